from pathlib import Path

from support.building import SCRIPT, git
from support.samples import PROFILES, grid


def test_report_compares_with_a_revision(cli, write, committed):
    write(grid(lambda *_: 0.75), "exp/data/a.csv")
    out = cli("report", "exp", "--base", "main", "--out", "out").out
    assert "new (this change) is slower than main in all 9 cases: geomean 0.50×" in out
    assert "the same data as in main: data/b.csv" in out
    assert len(list(Path("out").glob("*.png"))) == 2
    assert "no revision" in cli("report", "exp", "--base", "nope").err


def test_report_shows_changed_profiles(cli, write, built):
    write(PROFILES["rocprof stats"], "exp/p.csv")
    write(
        SCRIPT
        + '\n@kp.figure(kp.ProfileSource("p.csv"))\ndef parts(p):\n    return kp.breakdown(p)\n',
        "exp/plot.py",
    )
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    write(PROFILES["rocprof stats"].replace("30000", "90000"), "exp/p.csv")
    out = cli("report", "exp", "--base", "main").out
    assert out.index("is 40.0 µs") < out.index("is 100 µs")
