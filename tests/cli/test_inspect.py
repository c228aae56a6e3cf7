import pytest

from support.samples import RESULTS


def test_inspect(cli, write):
    out = cli("inspect", write(RESULTS["pto"][0], "x_bd20.csv")).out
    for expected in (
        "pto-kernels",
        "fused, separate",
        "block_dim",
        "lower is better",
        "min to max",
        "a stored ratio",
    ):
        assert expected in out


def test_every_row_is_accounted_for(cli, write):
    rows = "1,a,4,ms,\n1,b,2,ms,\n2,a,5,zorks,\n3,a,,ms,skipped\nTotal,,11,ms,\n"
    out = cli("inspect", write("n,impl,value,unit,status\n" + rows)).out
    assert (
        "Rows: 2 read, 1 left out (a summary of other rows), 1 left out (not in a known unit), "
        "1 left out (skipped, or with no value)"
    ) in out


@pytest.mark.parametrize(
    ("rows", "cases"),
    [("1,,a,5\n2,,a,5\n3,,b,5\n", 3), ("1,,a,5\n1,8,b,5\n1,16,b,5\n2,,a,5\n", 3)],
)
def test_cases_are_distinct_shapes(cli, write, rows, cases):
    assert f"Cases: {cases}\n" in cli("inspect", write("n,tile,impl,time_us\n" + rows)).out
