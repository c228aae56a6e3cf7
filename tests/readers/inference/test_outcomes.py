import pytest

import kernelplots as kp


def test_status_fails_or_warns(write):
    rows = "1,a,10,ok\n1,b,5,noisy clock\n2,a,10,ok\n2,b,1,FAILED\n3,a,10,ok\n3,b,,skipped\n"
    comparison = kp.compare(kp.read(write("n,impl,time_us,status\n" + rows)), baseline="a")
    assert comparison.geomean == pytest.approx(2)
    assert [case.verdict for case in comparison.unmatched] == ["failed", "missing"]
    assert any("noisy clock" in note for note in comparison.notes)


@pytest.mark.parametrize("column", ["correct", "allclose"])
def test_a_failed_check_column_fails_the_gate(cli, write, column):
    path = write(f"M,torch_us,mine_us,{column}\n1,10,5,True\n2,20,10,False\n")
    done = cli("compare", path, "--fail-on-regression", "--json")
    assert (done.status, done.json["unmatched"][0]["verdict"]) == (1, "wrong")


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ("correct", "1.0", "0.0"),
        ("is_correct", "Y", "N"),
        ("allclose", "tensor(True)", "tensor(False)"),
        ("match", "np.True_", "np.False_"),
        ("correct_output", "[True]", "\"tensor(False, device='cuda:0')\""),
        ("result", "PASS", "FAIL"),
        ("结果", "✅", "❌ FAILED (3 values)"),
        ("status", "ok", "FAILED"),
        ("mine_failed", "False", "True"),
        ("mine_error", "no", "yes"),
    ],
)
def test_a_bad_outcome_fails_the_gate_and_a_good_one_passes(cli, write, column, good, bad):
    header = f"N,torch_us,mine_us,{column}\n1,10,5,{good}\n"
    done = cli("compare", write(f"{header}2,20,5,{bad}\n"), "--fail-on-regression", "--json")
    assert (done.status, len(done.json["cases"])) == (1, 1)
    done = cli("compare", write(f"{header}2,20,5,{good}\n"), "--fail-on-regression", "--json")
    assert (done.status, len(done.json["cases"])) == (0, 2)


def test_a_skipped_row_is_no_failure(write):
    text = "N,impl,time_us,skipped\n1,a,4,No\n1,b,2,No\n2,a,4,No\n2,b,,Yes\n"
    assert [case.verdict for case in kp.compare(kp.read(write(text))).unmatched] == ["missing"]


def test_an_error_in_percent_is_a_number(cli, write):
    path = write("N,impl,us,err\n1,a,4,0.0%\n1,b,2,2.5%\n")
    assert cli("compare", path, "--baseline", "a", "--fail-on-regression").status == 0
    cases = cli("accuracy", path, "--tolerance", "0.01", "--json").json["cases"]
    assert [(case["error"], case["passed"]) for case in cases] == [(0, True), (0.025, False)]


@pytest.mark.parametrize(("cell", "flags"), [("10.53 us", []), ("10.53", ["--unit", "us"])])
def test_a_side_that_only_failed_is_still_a_side(cli, write, cell, flags):
    path = write(f"| N | torch | mine |\n|-|-|-|\n| 1 | {cell} | OOM |\n| 2 | {cell} | N/A |\n")
    done = cli("compare", path, *flags, "--fail-on-regression", "--json")
    assert (done.status, done.json["regressions"]) == (1, 2)


def test_a_remark_after_passed_does_not_make_it_a_failure(write):
    text = "N,time_us,status\n1,2.5,PASSED (max_err = 0.0)\n2,3.5,FAILED (max_err = 9.0)\n"
    assert [row.ok for row in kp.read(write(text)).rows] == [True, False]
