import json
import shlex
from pathlib import Path

import pytest

from support.building import python, snapshot

TOKEN = "hf_s3cr3t"
SCRIPT = """
import sys
import kernelplots as kp

def refused():
    raise PermissionError(f"bad token in {sys.argv[1:]}")

variants = [kp.Variant("base", list), kp.Variant("new", list), kp.Variant("remote", refused)]
kp.measure("x.csv", lambda N: variants, [{"N": 1}], timer=kp.WallTimer())
"""


def files_with_token():
    return [name for name, content in snapshot().items() if TOKEN.encode() in content]


@pytest.mark.parametrize("arguments", [["--hf-token", TOKEN], [f"--key={TOKEN}"], [TOKEN]])
@pytest.mark.parametrize("start", [[], ["-m", "kernelplots", "bench", "--runs", "1"]])
def test_no_argument_is_recorded(write, start, arguments):
    done = python(*start, write(SCRIPT, "b.py"), *arguments)
    assert done.returncode == 0
    assert json.loads(Path("x.meta.json").read_text())["command"].endswith(" b.py ...")
    assert "bad token in" in Path("x.csv").read_text()
    assert not files_with_token() and TOKEN not in done.stderr


@pytest.mark.parametrize("script", ["b.py", "it's my b.py"])
@pytest.mark.parametrize("start", ["python", "kernelplots bench --runs 3"])
def test_arguments_that_an_earlier_release_recorded_are_not_shown(cli, write, built, start, script):
    command = f"{start} {shlex.quote(script)}"
    meta = write(json.dumps({"command": f"{command} --hf-token {TOKEN}"}), "exp/data/a.meta.json")
    cli("compare", "exp/data/a.csv", "--out", "out", "--html")
    cli("site", "--out", "site")
    assert files_with_token() == [meta]
    assert json.loads(Path("site", meta).read_text()) == {"command": f"{command} ..."}
    assert "b.py" in Path("out/report.md").read_text()
