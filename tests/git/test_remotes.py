import os
from pathlib import Path

import pytest

from kernelplots._git.remotes import web_address
from kernelplots._git.repository import Repository
from support.building import git


@pytest.mark.parametrize(
    ("remote", "host"),
    [
        ("work:own/repo.git", "github.com"),
        ("git@github.com-work:own/repo.git", "github.com"),
        ("git@github-work:own/repo", "github.com"),
        ("gh:own/repo", "github.com"),
        ("git@git.example.com:own/repo.git", "git.example.com"),
        ("ssh://git@github.example.com:2222/own/repo.git", "github.example.com"),
        ("https://user:secret@ghe.example.com:8443/own/repo/", "ghe.example.com:8443"),
        ("git@gitlab.example.com:own/repo.git", None),
        ("https://gitee.com/own/repo", None),
        ("/srv/own/repo.git", None),
        ("../own/repo", None),
    ],
)
def test_the_address_of_a_remote(write, monkeypatch, remote, host):
    ssh = '#!/bin/sh\n[ "$2" = work ] && echo hostname github.com || echo hostname "$2"\n'
    Path(write(ssh, "bin/ssh")).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}")
    git("init")
    git("config", "url.https://github.com/.insteadOf", "gh:")
    git("remote", "add", "origin", remote)

    assert web_address(Repository.around(Path())) == (host and f"https://{host}/own/repo")
