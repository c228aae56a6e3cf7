import gzip
import io
import json

import pandas as pd
import pytest

import kernelplots as kp
from kernelplots._readers.text import document
from samples import RESULTS, grid


def times(comparison):
    return [side.value for case in comparison.cases for side in case.sides]


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize(
    "save", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_each_format_gives_the_same_times(write, name, save):
    text, baseline, candidate = RESULTS[name]
    comparison = kp.compare(
        kp.read(write(save(text), "file")), baseline=baseline, candidate=candidate
    )
    assert times(comparison) == pytest.approx([10, 5, 80, 10])
    assert comparison.geomean == pytest.approx(4)
    assert not comparison.unmatched


@pytest.mark.parametrize(
    "name", ["pto", "liger", "gbench json", "gbench csv", "nvbench", "pytest-benchmark"]
)
def test_spread_is_used_where_the_format_has_it(write, name):
    text, baseline, candidate = RESULTS[name]
    assert kp.compare(kp.read(write(text)), baseline=baseline, candidate=candidate).interval


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(RESULTS["flaggems"][0].encode())))
    )
    assert cli("compare", "-", "--json").json["geomean"] == pytest.approx(4)


@pytest.mark.parametrize(
    ("header", "impl", "unit", "value"),
    [
        ("fused_effective_bandwidth_gbs", "fused", "GB/s", 2),
        ("ck TB/s", "ck", "GB/s", 2000),
        ("ck_pr_6764 (ms)", "ck_pr_6764", "µs", 2000),
        ("delta_rule_us", "delta_rule", "µs", 2),
        ("max_pool_us", "max_pool", "µs", 2),
        ("torch.compile(naive) (GiB/s)", "torch.compile(naive)", "GB/s", 2.147483648),
        ("mine_tokens_per_sec", "mine", "tokens/s", 2),
        ("mine frames/s", "mine", "frames/s", 2),
        ("time/ms", "kernel", "µs", 2000),
        ("MineGFLOPs", "Mine", "TFLOP/s", 0.002),
        ("peak_mem_mb", "kernel", "MB", 2),
    ],
)
def test_headers(write, header, impl, unit, value):
    results = kp.read(write(f"size_mb,{header}\n1,2\n"))
    assert (results.impls, results.metrics[0].unit, results.dims) == ((impl,), unit, ("size_mb",))
    assert results.to_frame()["value"].item() == pytest.approx(value)


def test_a_unit_is_never_guessed(cli, write):
    path = write("N,Triton,Torch\n1024.000000,200.5,100.25\n2048.000000,401.0,200.5\n")
    assert (done := cli("compare", path)).status == 2
    assert "--unit" in done.err
    assert cli("compare", path, "--unit", "GB/s", "--json").json["geomean"] == pytest.approx(2)
    assert cli("compare", path, "--unit", "ms", "--json").json["geomean"] == pytest.approx(0.5)
    assert "--better" in cli("compare", path, "--unit", "joules").err
    assert cli("compare", path, "--unit", "joules", "--better", "lower", "--json").json[
        "geomean"
    ] == pytest.approx(0.5)


@pytest.mark.parametrize("bad", ["0", "0.0", "-1", "nan", "inf", "OOM", "#DIV/0!"])
def test_invalid_times_are_failures(write, bad):
    comparison = kp.compare(kp.read(write(f"M,base_us,new_us\n1,10,5\n2,20,{bad}\n3,30,\n")))
    assert [case.shape["M"] for case in comparison.cases] == [1]
    assert [case.verdict for case in comparison.unmatched] == ["failed", "missing"]


def test_status_fails_or_warns(write):
    rows = "1,a,10,ok\n1,b,5,noisy clock\n2,a,10,ok\n2,b,1,FAILED\n3,a,10,ok\n3,b,,skipped\n"
    comparison = kp.compare(kp.read(write("n,impl,time_us,status\n" + rows)), baseline="a")
    assert comparison.geomean == pytest.approx(2)
    assert [case.verdict for case in comparison.unmatched] == ["failed", "missing"]
    assert any("noisy clock" in note for note in comparison.notes)


def test_repeats_become_samples(write):
    results = kp.read(write("n,impl,time_us\n1,a,10\n1,a,30\n1,a,11\n"))
    assert results.rows[0].value == 11
    assert "2 rows repeating a case" in results.notes[0]


def test_a_copied_baseline_is_not_a_set_of_samples(write):
    header = "M,torch_time_us,torch_error,custom_swizzle,custom_time_us,custom_bandwidth_gbs\n"
    results = kp.read(
        write(header + "1,10,,a,5,1\n1,10,,b,4,1\n2,,disabled,a,5,1\n2,,disabled,b,8,1\n")
    )
    frame = results.to_frame()
    assert len(frame[frame["impl"] == "torch"]) == 1
    assert frame[frame["metric"] == "bandwidth"]["value"].iloc[0] == pytest.approx(2**30 / 1e9)
    assert [case.speedup for case in kp.compare(results).cases] == [2, 2.5]
    best = results.reduce("custom_swizzle")
    assert kp.compare(best).geomean == 2.5
    assert "best custom_swizzle" in best.notes[0]


def test_a_failed_flaggems_row_is_a_regression(write):
    text = RESULTS["flaggems"][0].replace(
        "1 passed", "FAILED   0.3   N/A   N/A   [torch.Size([7])]\nFAILED t.py::test - x"
    )
    assert [case.shape["shape"] for case in kp.compare(kp.read(write(text))).regressions] == ["[7]"]


def test_each_role_has_a_flag(cli, write):
    path = write("id,who,try,day,ok?,t,a,b,junk\n7,x,1,m,y,10,9,11,p\n7,z,1,m,y,5,4,6,q\n")
    flags = "--dim id --impl who --trial try --run day --ignore ok? --ignore junk --value t --unit us --low a --high b"
    (case,) = cli("compare", path, *flags.split(), "--json").json["cases"]
    assert (case["shape"], case["speedup"], case["low"], case["high"]) == ({"id": 7}, 2, 1.5, 2.75)
    assert "no column 'nope'" in cli("compare", path, *flags.split(), "--std", "nope").err


def test_inspect(cli, write):
    out = cli("inspect", write(RESULTS["pto"][0], "x_bd20.csv")).out
    for expected in (
        "pto-kernels",
        "fused, separate",
        "block_dim",
        "lower is better",
        "min to max",
        "ignored: a stored",
    ):
        assert expected in out


def test_sources_take_dimensions_from_file_names(write, tmp_path):
    for block, time in ((8, 20), (24, 10)):
        write(f"N,duration_us\n1,{time}\n", f"data/k_b{block}.csv")
    write('{"device": "910B"}', "data/k_b8.meta.json")
    results = kp.Source(tmp_path / "data/k_b{block}.*").read()
    assert results.values("block") == [8, 24]
    assert kp.compare(results, by="block", baseline=8, candidate=24).geomean == 2


def test_frames_round_trip(write):
    for text in (
        grid(),
        RESULTS["pto"][0],
        RESULTS["liger"][0],
        "count,value,a_us,b_us\n1,x,4,2\n2,y,4,OOM\n",
    ):
        results = kp.read(write(text))
        again = kp.Results.from_frame(results.to_frame())
        first, second = (kp.compare(one, baseline=results.impls[0]) for one in (results, again))
        assert [(c.speedup, c.low, c.verdict) for c in first.cases] == [
            (c.speedup, c.low, c.verdict) for c in second.cases
        ]
        assert [c.verdict for c in first.unmatched] == [c.verdict for c in second.unmatched]
    wide = pd.DataFrame({"n": [1, 2], "torch_ms": [2.0, 4.0], "mine_ms": [1.0, None]}).set_index(
        "n"
    )
    assert kp.compare(kp.Results.from_frame(wide)).geomean == 2


def test_results_are_immutable(write):
    results = kp.read(write(grid()))
    with pytest.raises(AttributeError):
        results.dims = ()
    with pytest.raises(TypeError):
        kp.compare(results).cases[0].shape["N"] = 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\x1b[32m", "empty"),
        ("n,a_us,b_us\n", "line 1: there are no rows"),
        ("n,a_us,b_us\n1,2,3\n2,3", "line 3: the last row is truncated"),
        ("n,a_us,b_us\n1,2,3\n2,3,4,5\n3,4,5\n", "line 3: the row has 4 cells"),
        ('n,a_us,b\n1,2,x\n2,3,"y\n3,4,z\n', "line 3: a quote"),
        ("n,a_us,b_us\n1,2,3\nn,b_us,a_us\n2,3,4\n", "line 3: a second header"),
        ("n\ta_us\tb_us\n1\t1,234\t2,345\n", "--decimal"),
        ("n;a_us;b_us\n1;1,5;2.5\n", "different decimal marks"),
        (
            "| n | a (us) | b (us) |\n|-|-|-|\n| 1 | 2 | 3 |\n| 2 | 3 | 4",
            "line 4: the last row is truncated",
        ),
        (RESULTS["flaggems"][0].partition(", {'f'")[0], "line 6: the row is truncated"),
        (RESULTS["flaggems record"][0][:-30], "line 2: the JSON is broken"),
        (RESULTS["triton printed"][0][:-12], "line 5: the row is truncated"),
        ('{"benchmarks": [1]}', "structure of Google Benchmark"),
        ('{"benchmarks": ' + "[" * 201 + "]" * 201 + "}", "nested more than 200"),
        (b"PK\x03\x04", "Save the table as CSV"),
        (gzip.compress(b"n,a_us\n1,2\n")[:-6], "gzip"),
    ],
    ids=range(17),
)
def test_bad_files_get_one_clear_message(cli, write, content, message):
    done = cli("compare", write(content))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "results.csv" in done.err
    assert message in done.err


def test_a_value_cut_short_is_reported(write):
    assert "truncated" in kp.read(write("n,a_us\n1,10.25\n2,20.50\n3,3")).notes[0]
    assert not kp.read(write("n,a_us\n1,10.25\n2,20.50\n3,30.75")).notes


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_counts_decompressed_bytes(write, monkeypatch, pack):
    monkeypatch.setattr(document, "MAX_BYTES", 5000)
    assert kp.read(write(pack(b"n,a_us\n" + b"1,2\n" * 1200))).impls == ("a",)
    with pytest.raises(kp.InputError, match="limit"):
        kp.read(write(pack(b"n,a_us\n" + b"1,2\n" * 1300)))


def test_metadata_from_a_later_release_is_refused(write):
    write(json.dumps({"format_version": 2}), "results.meta.json")
    with pytest.raises(kp.InputError, match="Upgrade"):
        kp.read(write(grid()))


def test_warm_up_rows_are_not_pooled_with_the_rest(write):
    assert kp.read(write("impl,warmup,trial,time_us\na,1,0,90\na,0,1,10\n")).dims == ("warmup",)


def test_a_table_that_is_left_out_is_said(write):
    text = (
        RESULTS["markdown"][0] + "\n## Other\n\n| n | old | new |\n|-|-|-|\n| 1 | 1.25 | 2.75 |\n"
    )
    assert any("was left out" in note and "--unit" in note for note in kp.read(write(text)).notes)


@pytest.mark.parametrize(
    "rows",
    [
        "|f16|1|4|\n||2|5|\n|f32|1|6|\n||2|7|\n",
        "|**f16**|||\n|x|1|4|\n|x|2|5|\n|**f32**|\n|x|1|6|\n|x|2|7|\n",
    ],
)
def test_groups_of_markdown_rows_stay_apart(write, rows):
    frame = kp.read(write("|kind|n|a (us)|\n|-|-|-|\n" + rows)).to_frame()
    assert list(frame["section" if "x" in rows else "kind"]) == ["f16", "f16", "f32", "f32"]
    assert list(frame["trial"]) == [0] * 4


def test_points_that_group_thousands_are_recognised_without_any_comma(write):
    frame = kp.read(write("n\ta_ns\n1\t1.024\n2\t11.088.176\n")).to_frame()
    assert list(frame["value"]) == pytest.approx([1.024, 11088.176])
