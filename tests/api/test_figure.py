from support.building import python
from support.timings import RUNTIME_SCRIPT, TWO_TIMES


def test_a_figure_in_a_helper_module_is_built(cli, write):
    write(RUNTIME_SCRIPT, "exp/more.py")
    write(TWO_TIMES, "exp/data/results.csv")
    write("import kernelplots as kp\nimport more\nkp.main()\n", "exp/plot.py")
    assert "Drew 1 of 1" in cli("build").out
    assert "Drew 1 of 1" in python("exp/plot.py", "--force").stdout
