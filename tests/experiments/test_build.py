from pathlib import Path

import pytest

from support.building import changed, python
from support.samples import grid


def test_an_idle_build_loads_no_numerical_library(built):
    script = "import sys; from kernelplots._cli import run; run(['build']); print({'numpy', 'matplotlib'} & set(sys.modules))"
    assert python("-c", script).stdout.endswith("set()\n")


def test_a_broken_file_keeps_its_figures_and_lets_the_others_finish(cli, write, built):
    write(grid() + "1,2", "exp/data/a.csv")
    write(grid(lambda *_: 3), "exp/data/b.csv")
    done = cli("build")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "exp/data/a.csv, line 362: the last row is truncated" in done.err
    assert {name for name in changed(built) if name.endswith(".png")} == {"exp/figures/runtime.png"}
    assert "figures/speedup.png" in Path("exp/README.md").read_text()


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("exp/data/a.csv", b"\n", b"\r\n", 0),
        ("exp/data/a.csv", b"new,0,", b"new,0,1", 1),
        ("exp/plot.py", b'x="N", y="batch"', b'y="N", x="batch"', 1),
        ("exp/figures/speedup.png", b"IEND", b"iend", 1),
        ("exp/README.md", b"1.50", b"2.50", 1),
        ("README.md", b"24%", b"25%", 1),
        ("exp/README.md", b"<!-- /kernelplots:gallery -->", b"", 2),
    ],
)
def test_check_writes_nothing_and_notices_changes(cli, write, built, name, old, new, status):
    assert old in built[name]
    write(built[name].replace(old, new), name)
    assert cli("build", "--check", "--jobs", "1").status == status
    assert changed(built) == {name}


def test_check_recomputes_text_that_was_edited_everywhere(cli, write, built):
    for name in ("README.md", "exp/README.md", "exp/figures/manifest.json"):
        write(built[name].replace(b"1.50", b"2.50"), name)
    assert cli("build", "--check", "--jobs", "1").status == 1
