import pytest

import kernelplots as kp

HEAD = "N      old (us)    new (us)\n1          10.0         5.0\n"


def values(path, **roles):
    frame = kp.read(path, **roles).to_frame()
    return {(row.N, row.impl): row.value for row in frame.itertuples() if row.status == "ok"}


def test_a_blank_cell_does_not_move_its_neighbour(write):
    assert values(write(HEAD + "2                       7.5\n")) == {
        (1, "old"): 10,
        (1, "new"): 5,
        (2, "new"): 7.5,
    }


def test_a_failure_in_a_row_fails_the_gate(write):
    comparison = kp.compare(kp.read(write(HEAD + "2          20.0         OOM\n")))
    assert [case.verdict for case in comparison.unmatched] == ["failed"]
    assert not comparison.passes()


def test_rows_go_on_after_a_warning(write):
    results = kp.read(write(HEAD + "Warning: the cache is cold.\n2          20.0         7.5\n"))
    assert (results.dims, results.values("N")) == (("N",), [1, 2])
    assert "line 3" in str(results.notes[0])


@pytest.mark.parametrize("row", ["2          20.0", "2   20.0   7.5   3.5   1.5\n"])
def test_a_row_that_does_not_fit_is_refused(write, row):
    with pytest.raises(kp.InputError, match="line 3: the row is cut short"):
        kp.read(write(HEAD + row))


def test_settings_over_each_table_become_dimensions(write):
    results = kp.read(write(f"gemm M=8 K=64\n{HEAD}\ngemm M=16 K=64\n{HEAD}"))
    assert (results.dims, results.values("M")) == (("M", "K", "N"), [8, 16])


def test_two_tables_under_side_names_compare_with_no_flags(write):
    text = "This PR:\nN   time (us)\n1   5.0\n\nMain:\nN   time (us)\n1   10.0\n"
    comparison = kp.compare(kp.read(write(text)))
    assert (comparison.baseline, comparison.geomean) == ("Main", pytest.approx(2))


def test_a_box_without_its_right_border_is_refused(write):
    text = "│ N │ old (us) │ new (us) │ gain │\n│ 1 │ 10.0 │ 5.0 │ 2.0x │\n│ 2 │ 80.0 │ 1"
    with pytest.raises(kp.InputError, match="line 3: the row is cut short"):
        kp.read(write(text))


def test_a_last_value_that_looks_cut_gets_a_note(write):
    assert "line 3" in str(kp.read(write(HEAD + "2          20.0         7")).notes[0])


@pytest.mark.parametrize(
    "rest", ["Segmentation fault\n", "CUDA error: bad access\n4   9.0   8.0\n"]
)
def test_a_row_with_a_crash_for_its_numbers_is_refused(write, rest):
    with pytest.raises(kp.InputError, match="line 3: the row is cut short"):
        kp.read(write(f"{HEAD}2    {rest}"))


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("gelu       illegal memory access\n", 1),
        ("gelu       Segmentation fault    (core dumped)\n", 1),
        ("All done\n", 0),
        ("Device:    H100\n", 0),
    ],
)
@pytest.mark.parametrize("is_last", [True, False])
def test_a_named_row_with_a_message_fails_the_strict_gate(cli, write, line, status, is_last):
    rows = ["softmax    10.5        5.2\n", "norm       20.5        9.1\n"]
    rows.insert(2 if is_last else 1, line)
    done = cli(
        "compare", write("op         torch_us    mine_us\n" + "".join(rows), "r.txt"), "--strict"
    )
    assert done.status == status


def test_a_measurement_on_a_very_long_line_is_not_skipped_in_silence(cli, write):
    log = "N=1 torch=9.5 ms mine=4.5 ms\nN=2 torch=9.6 ms mine=4.6 ms\n"
    assert cli("compare", write(log + "." * 5000 + "\n", "r.log"), "--strict").status == 0
    done = cli(
        "compare", write(log + "." * 5000 + " N=3 torch=1.0 ms mine=9.0 ms\n", "r.log"), "--strict"
    )
    assert done.status == 1 and "line 3" in done.out


def test_a_command_line_with_commas_is_no_csv_header(write):
    text = (
        "$ run --only torch_ms,mine_ms,other\n"
        "      (M, H)    torch-latency      mine-latency\n"
        "------------  ---------------  ----------------\n"
        "(2048, 1024)   0.054 (±1.47%)    0.027 (±0.51%)\n"
        "(2048, 2048)   0.086 (±0.70%)    0.043 (±0.84%)\n"
    )
    assert kp.compare(kp.read(write(text, "r.txt"), unit="ms")).geomean == pytest.approx(2)


def test_torchs_tables_may_each_have_their_own_unit(write):
    table = "[---- {} ----]\n         |  Eager  |  Compiled\n1 threads: ------\n      a  |   4.0   |     2.0\n\nTimes are in {}.\n\n"
    results = kp.read(
        write(
            table.format("cpu", "milliseconds (ms)") + table.format("cuda", "microseconds (us)"),
            "r.txt",
        )
    )
    assert results.impls == ("Eager", "Compiled")
    assert [row.value for row in results.rows if row.impl == "Eager"] == [4000, 4]


def test_a_number_and_a_word_one_space_apart_are_two_columns(write):
    text = """version        ms   max_abs_err check
v0          1.036      4.77e-06 PASS
v1          0.518      4.77e-07 PASS
"""
    assert kp.compare(kp.read(write(text))).geomean == pytest.approx(2)


def test_a_score_its_error_and_its_unit_under_three_names_are_one_value(write):
    text = """Benchmark    (size)   Mode  Cnt    Score    Error   Units
Dot.fast       1024  thrpt    5    6.000 ±  0.023  ops/us
Dot.slow       1024  thrpt    5 2000.000 ±  5.005  ops/ms
"""
    comparison = kp.compare(kp.read(write(text)), baseline="slow", candidate="fast")
    assert (comparison.metric.unit, comparison.geomean) == ("ops/s", pytest.approx(3))


def test_rows_above_the_first_header_are_said_to_be_unread(write):
    text = "64     1.25     2.75\n\nN      a_us     b_us\n128    3.25     4.75\n"
    assert "not read, at line 1" in " ".join(kp.read(write(text)).notes)


FORWARD = """\
FORWARD
N       torch      mine
128     2.51ms     1.21ms
256     4.52ms     2.22ms
"""


def test_a_name_between_two_columns_goes_to_the_one_without_a_name(write):
    backward = """
BACKWARD
N     h_v #seq    torch      mine
128     32    1   8.51ms     9.21ms
256     32    2   9.52ms     9.92ms
"""
    comparison = kp.compare(kp.read(write(FORWARD + backward, "log.txt")))
    assert comparison.counts["faster"] == 2 and len(comparison.cases) == 4


def test_rows_under_no_readable_header_fail_the_gate(write):
    stray = "\nAnd now (again):\n7  64  x  y  8.51ms  9.21ms\n9  64  x  y  9.52ms  9.92ms\n"
    comparison = kp.compare(kp.read(write(FORWARD + stray, "log.txt")))
    assert comparison.coverage.unread_rows == 2 and not comparison.passes()
