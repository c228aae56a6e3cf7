import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import kernelplots as kp
from support.building import changed
from support.samples import grid
from support.timings import RUNTIME_SCRIPT, TWO_TIMES

# Staleness and orphans


def test_a_changed_meta_json_makes_a_figure_stale(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/results.csv")
    write('{"device": "First device"}', "exp/data/results.meta.json")
    assert cli("build", "exp").status == 0

    write('{"device": "Second device"}', "exp/data/results.meta.json")

    assert "runtime.png" in cli("build", "exp", "--check").out
    assert "Drew 1 of 1" in cli("build", "exp").out
    assert "Second device" in Path("exp/README.md").read_text()


def test_a_change_to_the_drawing_code_makes_a_figure_stale(cli, write, tmp_path):
    write(grid(), "exp/data/results.csv")
    write(
        "import kernelplots as kp\n"
        "@kp.figure(kp.Source('data/results.csv'))\n"
        "def speedup(results):\n"
        "    return kp.heatmap(kp.compare(results), x='N', y='batch')\n",
        "exp/plot.py",
    )
    assert cli("build", "exp").status == 0
    package = Path(inspect.getsourcefile(kp)).parent
    heatmap_file = Path(inspect.getsourcefile(inspect.unwrap(kp.heatmap)))
    copy = tmp_path / "site" / "kernelplots"
    shutil.copytree(package, copy)
    command = [sys.executable, "-m", "kernelplots", "build", "exp"]
    environment = os.environ | {"PYTHONPATH": str(copy.parent)}

    before = subprocess.check_output(command, env=environment, text=True)
    with (copy / heatmap_file.relative_to(package)).open("a") as file:
        file.write("# A change.\n")
    after = subprocess.check_output(command, env=environment, text=True)

    assert "Drew 0 of 1" in before
    assert "Drew 1 of 1" in after


def test_renaming_a_matched_folder_makes_a_figure_stale(cli, write):
    write(RUNTIME_SCRIPT.replace("data/*.csv", "data/int{bits}/results.csv"), "exp/plot.py")
    write(TWO_TIMES, "exp/data/int8/results.csv")
    assert cli("build").status == 0
    Path("exp/data/int8").rename("exp/data/int16")
    assert "Drew 1 of 1" in cli("build").out
    assert "int16" in Path("exp/README.md").read_text()


def test_other_drawing_code_redraws_and_rewrites_nothing(cli, built, monkeypatch):
    monkeypatch.setattr("kernelplots._experiments.digests.renderer_digest", lambda: "another")
    assert cli("build", "--check", "--jobs", "1").status == 0
    assert cli("build", "--jobs", "1").out.startswith("Drew 2 of 2")
    assert cli("build").out.startswith("Drew 0 of 2")
    assert not changed(built)


def test_without_a_usable_cache_everything_is_drawn(cli, built, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "README.md")
    for _ in range(2):
        assert cli("build", "--jobs", "1").out == "Drew 2 of 2 figures.\n"
