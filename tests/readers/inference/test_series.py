import pytest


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
