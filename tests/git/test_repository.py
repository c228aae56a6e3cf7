"""Git as teams have it: in hooks and containers, with settings, LFS and submodules."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from support.building import git, python
from support.samples import grid

DATA = "exp/data/a.csv"


def commit(message="Measure"):
    git("add", ".")
    git("commit", "-m", message)


def gate(cli):
    return cli("report", ".", "--base", "main", "--strict")


def runs_of(cli, path):
    done = cli("history", path, "--json")
    assert done.status == 0, done.err
    return len(json.loads(done.out)["runs"])


def test_gits_own_error_is_shown(cli, committed, monkeypatch):
    Path(".git/config").write_text("[core\n")
    done = cli("compare", DATA, "--base", "main")
    assert done.status == 2
    assert "git says: fatal: bad config line 1" in done.err


def test_a_repository_of_another_user_is_named_as_such(cli, committed, monkeypatch):
    if tuple(map(int, git("version").split()[2].split(".")[:2])) < (2, 36):
        pytest.skip("This git does not check the owner.")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in gate(cli).err


def test_a_shallow_clone_is_named_as_the_cause(cli, write, committed, monkeypatch):
    write(grid(lambda *_: 3), DATA)
    commit()
    git("clone", "--depth=1", Path.cwd().as_uri(), "shallow")
    monkeypatch.chdir("shallow")

    for done in (cli("compare", DATA, "--base", "HEAD~1"), cli("history", DATA)):
        assert done.status == 2
        assert "shallow clone" in done.err
    assert "shallow clone" in cli("site", "--out", "site").err


def test_the_variables_of_a_hook_change_nothing(cli, committed, monkeypatch):
    git("worktree", "add", "-b", "work", "linked")
    monkeypatch.setenv("GIT_DIR", str(Path(".git/worktrees/linked").resolve()))
    monkeypatch.setenv("GIT_INDEX_FILE", "nowhere")
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    monkeypatch.chdir("linked")

    done = gate(cli)

    assert done.status == 0
    assert "the same data" in done.out


def test_settings_merges_and_renames_lose_no_run(cli, write, committed):
    git("checkout", "-b", "work")
    for speedup in (1.7, 1.8):
        write(grid(lambda *_, speedup=speedup: speedup), DATA)
        commit()
    git("checkout", "main")
    git("merge", "--no-ff", "work", "-m", "Merge")
    git("mv", DATA, "exp/data/c.csv")
    commit("Rename")
    write(grid(lambda *_: 1.9), "exp/data/c.csv")
    commit()
    for setting in ("diff.relative=true", "log.showRoot=false", "diff.renames=false"):
        git("config", *setting.split("="))

    assert runs_of(cli, "exp/data/c.csv") == 3


def store_as_pointer(path):
    content = Path(path).read_bytes()
    checksum = hashlib.sha256(content).hexdigest()
    stored = Path(".git/lfs/objects", checksum[:2], checksum[2:4], checksum)
    stored.parent.mkdir(parents=True)
    stored.write_bytes(content)
    Path(path).write_text(
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{checksum}\nsize {len(content)}\n"
    )
    commit()
    return stored


def test_an_lfs_pointer_is_followed_or_named(cli, committed):
    stored = store_as_pointer(DATA)
    assert "Git LFS pointer" in cli("compare", DATA).err

    shutil.copy(stored, DATA)
    assert gate(cli).status == 0

    stored.unlink()
    done = cli("compare", DATA, "--base", "main")
    assert done.status == 2
    assert "git lfs fetch" in done.err


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")
def test_data_in_lfs_is_gated_like_any_other(cli, write, committed):
    git("lfs", "install", "--local")
    git("lfs", "track", "*.csv")
    git("add", "--renormalize", ".")
    commit()
    assert git("show", f"main:{DATA}").startswith("version")
    assert gate(cli).status == 0

    write(grid(lambda *_: 0.5), DATA)
    assert "regression" in gate(cli).err


@pytest.fixture
def submodule(built):
    git("init", "-b", "main")
    git("-C", "exp/data", "init", "-b", "trunk")
    git("-C", "exp/data", "add", ".")
    git("-C", "exp/data", "commit", "-m", "Measure")
    git("submodule", "add", "./data.git", "exp/data")
    commit()


def test_data_in_a_submodule_is_compared(cli, write, submodule):
    assert gate(cli).status == 0

    write(grid(lambda *_: 0.5), DATA)
    git("-C", "exp/data", "commit", "-am", "Slow down")

    assert "regression" in gate(cli).err
    assert cli("compare", DATA, "--base", "main", "--strict").status == 1
    assert runs_of(cli, DATA) == 2


def test_data_in_another_repository_does_not_pass_as_new(cli, built):
    git("init", "-b", "main")
    git("add", "exp/plot.py")
    git("commit", "-m", "Start")
    git("-C", "exp/data", "init")

    done = gate(cli)

    assert done.status == 1
    assert "outside the repository" in done.err


def test_a_redirected_report_is_utf8_whatever_the_code_page(write):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = python("-m", "kernelplots", "compare", write(grid()), env=environment, encoding="utf-8")
    assert "×" in done.stdout
