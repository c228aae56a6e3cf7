from pathlib import Path

import pytest

from support.building import git
from support.timings import RUNTIME_SCRIPT


@pytest.mark.parametrize(
    ("link", "target"),
    [("exp/data/results.csv", "../../store/results.csv"), ("exp/data", "../store")],
)
def test_links_are_followed_within_the_revision(cli, write, link, target):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write("n,time_us\n1,100\n", "store/results.csv")
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(target)
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    assert "the same data" in cli("report", ".", "--base", "main").out

    write("n,time_us\n1,200\n", "store/results.csv")
    assert "0.50×" in cli("report", ".", "--base", "main").out
