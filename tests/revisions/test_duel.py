"""Real repositories and processes. The kernels report their cost, so that no test is timed."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import kernelplots as kp
from kernelplots._revisions import duel as duel_module
from kernelplots._revisions.duel import Duel
from kernelplots._revisions.harness import Harness
from support.building import git, snapshot

SCRIPT = """
import random, lib
print("N,impl,time_us")
for n in (1, 2):
    print(f"{n},mine,{lib.cost(n) * random.uniform(0.999, 1.001):.4f}")
"""


def library(factor=1.0):
    return f"def cost(n):\n    return 100 * n * ({factor} if n == 2 else 1)\n"


def commit(message="Change"):
    git("add", ".")
    git("commit", "--allow-empty", "-m", message)
    return git("rev-parse", "HEAD")


@pytest.fixture
def repository(write):
    git("init", "-b", "main")
    write(library(), "lib.py")
    base = commit()
    write(SCRIPT, "bench.py")
    return base


def speedups(done):
    return [round(case["speedup"], 2) for case in done.json["cases"]]


def state():
    return snapshot(), git("status", "--short"), git("worktree", "list"), git("stash", "list")


def test_a_new_benchmark_finds_an_uncommitted_loss_and_compare_repeats_it(cli, write, repository):
    write(library(1.03), "lib.py")

    done = cli("bench", "--base", "main", "--out", "pr", "--json", "--strict", "bench.py")

    assert (done.status, speedups(done), done.json["runs"]) == (1, [1, 0.97], 6)
    assert cli("compare", "pr/runs.csv", "--json").json["cases"] == done.json["cases"]
    assert json.loads(Path("pr/runs.meta.json").read_text())["base"] == repository
    order = [line.split(",")[1][:4] for line in Path("pr/runs.csv").read_text().splitlines()[1:9:2]]
    assert order == ["base", "head", "head", "base"]
    assert cli("new", "exp", "pr/runs.csv").status == cli("build", "exp").status == 0
    assert "kp.compare(" in Path("exp/plot.py").read_text()


def test_a_real_kernel_under_measure(write, repository):
    write("import numpy as np\ndef square(x):\n    return x * x\n", "lib.py")
    commit()
    write("def square(x):\n    return x * x + 1\n", "lib.py")
    write(
        "import numpy as np, kernelplots as kp, lib\nx = np.ones(64)\n"
        "variants = lambda N: [kp.Variant('k', lambda: lib.square(x), x, 1e-6)]\n"
        "kp.measure('r.csv', variants, [{'N': 64}], timer=kp.WallTimer())\n",
        "bench.py",
    )
    before = state()

    (case,) = kp.bench("bench.py", base="main", runs=1).regressions

    assert (case.verdict, state()) == ("wrong", before)


def test_a_command_is_built_once_and_its_file_is_read(cli, write, repository, tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "builds"
    write("20.5", "cost.txt")
    write("N,time_us\n1,999.5\n", "out.csv")
    commit()
    write("10.25", "cost.txt")
    options = [
        "--build",
        f"cp cost.txt built && echo x >> {log}",
        "--results",
        "out.csv",
        "--runs",
        2,
    ]
    command = 'echo N,time_us >> out.csv; echo "1,$(cat built)" >> out.csv'
    before = state()

    for _ in range(2):
        assert speedups(
            cli("bench", "--base", "main", "--command", command, *options, "--json")
        ) == [2]
    assert (len(log.read_text().split()), state()) == (3, before)


@pytest.mark.parametrize("how", ["PYTHONPATH", "script", "editable install"])
def test_each_side_runs_its_own_code(cli, write, repository, monkeypatch, how):
    git("mv", "lib.py", write("", "src/keep") and "src/lib.py")
    commit()
    write(library(2), "src/lib.py")
    source = Path("src").resolve()
    if how == "PYTHONPATH":
        monkeypatch.setenv("PYTHONPATH", str(source))
    elif how == "script":
        write(f"import sys; sys.path.insert(0, {str(source)!r})\n{SCRIPT}", "bench.py")
    else:
        finder = (
            "import sys, importlib.util as u\nclass F:\n    def find_spec(name, *_):\n"
            f"        return u.spec_from_file_location(name, '{source}/lib.py') if name == 'lib' else None\n"
        )
        write(f"{finder}sys.meta_path.append(F)\n{SCRIPT}", "bench.py")

    assert speedups(cli("bench", "--base", "main", "--runs", 1, "--json", "bench.py")) == [1, 0.5]


def test_an_installed_copy_is_refused_by_name(
    cli, write, repository, monkeypatch, tmp_path_factory
):
    git("mv", "lib.py", write("", "src/lib/keep") and "src/lib/__init__.py")
    commit()
    installed = tmp_path_factory.mktemp("site-packages")
    write(library(), installed / "lib/__init__.py")
    monkeypatch.setenv("PYTHONPATH", str(installed))

    done = cli("bench", "--base", "main", "bench.py")

    assert (done.status, "loaded lib from" in done.err) == (2, True)


def test_a_submodule_is_at_each_sides_own_commit(cli, write, repository):
    write(library(), "vendor/lib.py")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git("-C", "vendor", *arguments)
    git("submodule", "add", "./vendor.git", "vendor")
    write("from vendor.lib import cost\n", "lib.py")
    commit()
    write(library(2), "vendor/lib.py")

    assert speedups(cli("bench", "--base", "main", "--runs", 1, "--json", "bench.py")) == [1, 0.5]


def test_a_failed_build_shows_its_log_and_is_not_cached(cli, repository):
    before = state()
    for _ in range(2):
        done = cli("bench", "--base", "main", "--build", "echo no nvcc >&2; exit 3", "bench.py")
        assert done.status == 2
        assert "base" in done.err and "status 3" in done.err and "  no nvcc" in done.err
    assert state() == before


def test_an_interruption_keeps_the_finished_runs(write, repository):
    write(f"import time; time.sleep(0.1)\n{SCRIPT}", "bench.py")
    command = [sys.executable, "-m", "kernelplots", "bench", "--base", "main", "--runs", "999"]
    with subprocess.Popen(
        [*command, "--out", "pr", "bench.py"], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "Run 2 done" in line)
        process.send_signal(signal.SIGTERM)
        process.stderr.read()

    assert process.returncode == 130
    assert len(kp.compare(kp.read("pr/runs.csv")).cases) == 2


def history(write, broken=()):
    hashes = []
    for number in range(1, 9):
        write("syntax error" if number in broken else library(1.1 if number >= 5 else 1), "lib.py")
        hashes.append(commit(f"Change {number}"))
    return hashes


def test_bisect_skips_a_broken_commit_and_confirms_the_guilty_one(cli, write, repository):
    hashes = history(write, broken=[2, 6])

    found = cli("bisect", "--good", repository, "--json", "--out", "out", "bench.py").json

    assert (found["commit"], round(found["speedup"], 2)) == (hashes[4], 0.91)
    assert "skipped" in [step["outcome"] for step in found["steps"]]
    assert "Change 5" in Path("out/report.md").read_text() and Path("out/commits.png").exists()


def test_bisect_gives_a_range_and_no_guess(cli, write, repository):
    hashes = history(write, broken=[4])

    done = cli("bisect", "--good", repository, "--json", "bench.py")

    assert (done.status, done.json["commit"]) == (1, None)
    assert done.json["range"] == f"{hashes[2]}..{hashes[4]}"
    assert kp.bisect("bench.py", good=repository, where={"N": 1}).commit is None


def test_bisect_confirms_a_small_change_from_few_runs(write, repository, monkeypatch):
    hashes = []
    for number in range(1, 4):
        write(library(1.03 if number >= 2 else 1), "lib.py")
        hashes.append(commit(f"Change {number}"))
    fight = Duel.fight
    counts = iter([6, 4, 4, 4])
    monkeypatch.setattr(
        Duel, "fight", lambda duel, *rest: fight(replace(duel, runs=next(counts)), *rest)
    )

    assert kp.bisect("bench.py", good=repository).commit == hashes[1]


@pytest.mark.parametrize(("runs", "is_advised"), [(4, True), (5, False)])
def test_too_few_runs_for_a_small_change_are_named(write, repository, runs, is_advised):
    write(library(1.03), "lib.py")
    notes = kp.bench("bench.py", base="main", runs=runs).notes
    assert any("Give more --minutes" in str(note) for note in notes) == is_advised


@pytest.mark.parametrize(("minutes", "runs"), [(2, 5), (2.4, 5), (0.1, 2)])
def test_a_run_may_end_late_only_while_runs_are_too_few(
    cli, repository, monkeypatch, minutes, runs
):
    clock = SimpleNamespace(now=0)
    measure = Harness.measure

    def measure_for_13_seconds(*arguments):
        clock.now += 13
        return measure(*arguments)

    monkeypatch.setattr(Harness, "measure", measure_for_13_seconds)
    monkeypatch.setattr(duel_module, "time", SimpleNamespace(monotonic=lambda: clock.now))

    done = cli("bench", "--base", "main", "--json", "--minutes", str(minutes), "bench.py")
    assert done.json["runs"] == runs
