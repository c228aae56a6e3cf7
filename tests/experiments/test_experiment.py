import pytest

from support.building import SCRIPT, changed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('x="N", y', "x=N, y", "plot.py, line 9: NameError"),
        (".where(batch=1)", "", "plot.py, line 13: exp/data/b.csv: batch varies"),
        ("return kp.sweep", "kp.sweep", "Return the chart"),
        ("def runtime", "def speedup", "Rename the function"),
        ("def runtime", "def run time", "plot.py, line 12: SyntaxError"),
        ("data/b.csv", "data/c.csv", "c.csv: no such file"),
    ],
)
def test_faults_in_a_script(cli, write, built, old, new, message):
    write(SCRIPT.replace(old, new), "exp/plot.py")
    done = cli("build", "--jobs", "1")
    assert done.status == 2
    assert message in done.err
    assert not any(name.endswith(".png") for name in changed(built))
