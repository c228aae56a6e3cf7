import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from support.building import changed, git, snapshot
from support.samples import grid


def make(*arguments):
    """With the environment that runs the tests in place of its own."""
    tool = Path(sys.executable).with_name("kernelplots")
    command = ["make", "-o", ".venv-plots/ready", f"KERNELPLOTS={tool}", *arguments]
    return subprocess.run(
        command, capture_output=True, env=os.environ | {"MAKEFLAGS": ""}
    ).returncode


def test_from_an_empty_folder_to_a_gallery_a_gate_and_a_site(cli, write):
    git("init", "-b", "main")
    assert cli("init").status == 0
    assert make("plots") == 0
    git("add", ".")
    git("commit", "-m", "Start")
    assert [make(target) for target in ("plots-check", "gate", "site")] == [0, 2, 0]

    cli("new", "exp", write(grid()))
    assert (make("plots-check"), make("plots"), make("report", "EXP=exp")) == (2, 0, 0)
    assert (
        "exp/figures/" in Path("README.md").read_text() and Path("reports/exp/report.md").exists()
    )
    git("add", ".")
    git("commit", "-m", "Measure")
    assert (make("gate"), make("site"), git("status", "--short")) == (0, 0, "")
    write(grid(lambda *_: 1.1), "exp/data/results.csv")
    assert make("gate") == 2


def test_nothing_is_overwritten_and_what_is_left_to_do_is_said(cli, write):
    for name in ("Makefile", "README.md", ".gitignore", ".github/workflows/plots-gate.yml"):
        write("all:\n", name)
    before = snapshot()
    done = cli("init")
    assert done.status == 0 and not changed(before) & before.keys()
    for advice in ("include kernelplots.mk", "<!-- kernelplots:gallery -->", "/site/"):
        assert advice in done.out
    write("report:\n\t@touch theirs\ninclude kernelplots.mk\n", "Makefile")
    assert make("report") == 0 and Path("theirs").exists()
    cli("new", "exp", write(grid()))
    assert make("plots") == 0

    before = snapshot()
    assert "include" not in cli("init").out and not changed(before)


def test_a_second_time_changes_nothing(cli):
    cli("init", "a b")
    before = snapshot()
    assert cli("init", "a b").status == 0 and not changed(before)


def test_without_a_commit_to_pin_its_own_wheel_installs(cli):
    cli("init")
    _, own, *libraries = Path("requirements-plots.txt").read_text().splitlines()
    assert f"matplotlib=={metadata.version('matplotlib')}" in libraries
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--target",
        "lib",
        own,
    ]
    subprocess.run(pip, check=True)
    installed = os.environ | {"PYTHONPATH": str(Path("lib").resolve())}
    subprocess.run(["lib/bin/kernelplots", "init", "other"], env=installed, check=True)
    assert Path("lib/kernelplots/_report/templates/html/page.js").exists()
    assert Path("other", own).read_bytes() == Path(own).read_bytes()


@pytest.mark.parametrize(
    ("url", "pinned"),
    [
        ("https://token@example.com/a/b.git", "https://example.com/a/b.git"),
        ("ssh://git@example.com/a/b", "ssh://git@example.com/a/b"),
        ("file:///a/b", "file://localhost/a/b"),
    ],
)
def test_an_installation_from_git_is_pinned_to_its_commit(cli, monkeypatch, url, pinned):
    read_text = metadata.PathDistribution.read_text
    origin = json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "a" * 40}})
    monkeypatch.setattr(
        metadata.PathDistribution,
        "read_text",
        lambda self, name: origin if name == "direct_url.json" else read_text(self, name),
    )
    cli("init")
    assert (
        f"\nkernelplots @ git+{pinned}@{'a' * 40}\n" in Path("requirements-plots.txt").read_text()
    )
    assert not Path("plots-wheel").exists()


PAGES = Path(".github/workflows/plots-pages.yml")


def test_the_site_is_published_only_when_asked(cli):
    cli("init")
    assert not PAGES.exists()
    assert [cli("init", "--pages").status for _ in range(2)] == [0, 0]
    assert "deploy-pages" in PAGES.read_text()


@pytest.mark.parametrize(
    "step", ["uses: actions/deploy-pages@v4", "uses: peaceiris/actions-gh-pages@v4", "pages: write"]
)
def test_a_teams_own_site_is_not_replaced(cli, write, step):
    write(f"jobs:\n  {step}\n", ".github/workflows/docs.yaml")
    before = snapshot()

    done = cli("init", "--pages")

    assert (done.status, changed(before)) == (2, set())
    assert "docs.yaml: it deploys GitHub Pages" in done.err


def test_the_wheel_is_committed_whatever_is_usually_ignored(cli, write):
    git("init")
    write("vendor/\n*.whl\n*.txt\n", ".gitignore")

    assert "git ignores requirements-plots.txt." in cli("init").out
    git("add", ".")
    assert git("ls-files", "*.whl")


def test_an_old_python_is_named_before_pip_runs(cli, write):
    cli("init")
    old = "#!/bin/sh\n" + f'exec {sys.executable} -c "import sys; sys.version_info = (3, 10); $2"\n'
    Path(write(old, "python3.10")).chmod(0o755)

    done = subprocess.run(["make", "plots", "PYTHON=./python3.10"], capture_output=True, text=True)

    assert "or later is needed" in done.stderr
    assert not Path(".venv-plots").exists()


def test_the_benchmark_workflow_skips_forks_and_has_a_make_target(cli):
    cli("init")
    workflow = Path(".github/workflows/plots-bench.yml").read_text()
    assert "head.repo.full_name == github.repository" in workflow
    planned = subprocess.check_output(["make", "-n", "bench", "BASE=v1"], text=True)
    assert "kernelplots bench --base v1 --out reports/bench bench.py" in planned
