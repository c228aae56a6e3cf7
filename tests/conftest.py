import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from kernelplots._cli import run
from kernelplots._style import Style, using_style
from support.building import SCRIPT, TOP, git, snapshot
from support.samples import grid

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status < 2, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)
    with using_style(Style()):
        yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def write():
    def write(content, name="results.csv"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def cli(capsys):
    def cli(*arguments):
        status = run([str(argument) for argument in arguments])
        return Done(status, *capsys.readouterr())

    return cli


@pytest.fixture
def built(cli, write):
    write(SCRIPT, "exp/plot.py")
    write(grid(), "exp/data/a.csv")
    write(grid(seed=1), "exp/data/b.csv")
    write(TOP.encode(errors="surrogateescape"), "README.md")
    assert cli("build", "--jobs", "1").out == "Drew 2 of 2 figures.\n"
    return snapshot()


@pytest.fixture
def committed(built):
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    return git("rev-parse", "HEAD")
