import shutil
import tempfile
from pathlib import Path

import pytest

from support.building import SCRIPT, git
from support.samples import PROFILES, grid


def test_report_compares_with_a_revision(cli, write, committed):
    write(grid(lambda *_: 0.75), "exp/data/a.csv")
    out = cli("report", "exp", "--base", "main", "--out", "out").out
    assert "new (this change) is slower than main in all 9 cases: geomean 0.50×" in out
    assert "the same data as in main: data/b.csv" in out
    assert out.count("Data: a.csv") == 1
    assert [path.name for path in Path("out").glob("*.png")] == ["exp_1_new.png"]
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


def with_column(text, name, value):
    header, *rows = text.splitlines()
    return "\n".join([f"{name},{header}", *(f"{value},{row}" for row in rows), ""])


@pytest.mark.parametrize(
    ("text", "strict_status"),
    [
        (with_column(grid(), "dtype", "f16"), 0),
        ("batch,N,base_us,new_us\n777,777,20,10\n", 1),
        (grid(lambda *_: 0.75), 1),
    ],
)
def test_the_rest_is_reported_whatever_became_of_one_file(
    cli, write, committed, text, strict_status
):
    write(text, "exp/data/a.csv")
    write(grid(lambda *_: 3, seed=1), "exp/data/b.csv")
    done = cli("report", ".", "--base", "main")
    assert done.status == 0
    assert "new (this change) is faster than main in all 9 cases" in done.out
    assert tempfile.gettempdir() not in done.out
    assert cli("report", ".", "--base", "main", "--strict").status == strict_status


def test_a_broken_file_is_an_error_after_the_rest_is_reported(cli, write, committed):
    write("", "exp/data/a.csv")
    done = cli("report", ".", "--base", "main")
    assert (done.status, done.err.count("Error: exp/data/a.csv")) == (2, 1)
    assert "the same data as in main: data/b.csv" in done.out


def test_a_renamed_source_does_not_pass_as_a_new_one(cli, write, committed):
    Path("exp/figures/runtime.png").unlink()
    assert cli("report", ".", "--base", "main", "--strict").status == 0

    Path("exp/data/a.csv").rename("exp/data/c.csv")
    write(SCRIPT.replace("a.csv", "c.csv"), "exp/plot.py")
    done = cli("report", ".", "--base", "main", "--strict")
    assert done.status == 1
    assert "gone now and not compared: data/a.csv" in done.out


def test_a_deleted_experiment_is_not_cleared(cli, committed):
    shutil.move("exp", "renamed")
    done = cli("report", ".", "--base", "main", "--strict")
    assert done.status == 1 and "gone now and not compared: exp." in done.out


def test_new_results_beside_the_old_are_not_cleared(cli, write, committed):
    write("Just notes.\n", "exp/data/notes.txt")
    assert cli("report", "exp", "--base", "main", "--strict").status == 0
    write(grid(lambda *_: 0.5), "exp/data/a_new.csv")
    done = cli("report", "exp", "--base", "main", "--strict")
    assert done.status == 1 and "read by no figure and not compared: data/a_new.csv" in done.out


def test_data_that_git_ignores_is_not_cleared(cli, write, committed):
    write("*.csv\n", ".gitignore")
    assert "git ignores other/data/results.csv" in cli("new", "other", write(grid())).err
    assert cli("report", "other", "--base", "main", "--strict").status == 1
    assert cli("report", "exp", "--base", "main", "--strict").status == 0
