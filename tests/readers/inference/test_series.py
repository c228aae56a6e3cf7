import pytest

import kernelplots as kp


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


@pytest.mark.parametrize(
    ("roles", "speedup"), [({}, 2), ({"values": ["gpu_us"]}, 2), ({"values": ["min_us"]}, 0.5)]
)
def test_a_minimum_is_used_only_when_it_is_asked_for(write, roles, speedup):
    results = kp.read(write("n,impl,min_us,gpu_us\n1,base,4,20\n1,new,8,10\n"), **roles)
    assert kp.compare(results).geomean == speedup


@pytest.mark.parametrize(("title", "cases"), [("rope-memory-fwd", 2), ("rope-shared-memory", 4)])
def test_a_given_unit_of_time_is_not_put_on_a_table_of_memory(write, title, cases):
    table = "{}:\n      n    Triton     Torch\n0  16.0  0.264255  0.507486\n1  32.0  0.555315  1.024399\n\n"
    comparison = kp.compare(
        kp.read(write(table.format("rope-speed-fwd") + table.format(title), "r.txt"), unit="ms")
    )
    assert (len(comparison.cases), "about memory" in " ".join(comparison.notes)) == (
        cases,
        cases == 2,
    )


def test_a_deviation_without_a_name_belongs_to_the_only_time(write):
    (row, _) = kp.read(write("impl,media_ms,sd_ms\na,4.5,0.5\nb,2.5,0.25\n")).rows
    assert row.spread == (4000, 5000)
