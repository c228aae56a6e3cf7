import pytest


@pytest.mark.parametrize(
    "text",
    [
        "n,a_ms,b_ms\n1,4.1,2.1\n",
        "n,a,b\n1,4.1 ms,2.1 ms\n",
        "n,impl,value,unit\n1,a,4.1,ms\n1,b,2.1,ms\n",
    ],
)
def test_a_flag_may_repeat_the_file_but_not_contradict_it(cli, write, text):
    assert cli("compare", write(text), "--unit", "ms", "--better", "lower").status == 0
    for flag, value in (("--unit", "us"), ("--unit", "GB/s"), ("--better", "higher")):
        done = cli("compare", "results.csv", flag, value)
        assert done.status == 2
        assert f"Leave out {flag}" in done.err


def test_a_unit_may_be_meant_for_one_of_two_files(cli, write):
    before, after = write("n,time_ms\n1,4.00\n", "a.csv"), write("n,time\n1,2000.0\n", "b.csv")
    assert cli("compare", before, after, "--unit", "us", "--json").json["geomean"] == 2
