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
