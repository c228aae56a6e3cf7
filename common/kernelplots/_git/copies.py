"""Copies of a commit and of the working tree, which leave no trace in the user's repository."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from .process import git, git_fields
from .repository import Repository

_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
#: Lists the files that the last copy of the working tree was given.
_COPIED = ".git/kernelplots-copied"


def check_out(repository: Repository, commit: str, folder: Path) -> None:
    """Into a new repository that borrows the objects, since a worktree would be listed."""
    _start_repository(repository, folder)
    git(folder, *_NO_HOOKS, "checkout", "--quiet", "--detach", commit)

    for path, entry in repository.entries(commit, ".", in_submodules=False).items():
        if not entry.is_submodule:
            continue
        own = Repository(repository.top / path)
        is_checked_out = (own.top / ".git").exists()
        if is_checked_out and own.find_commit(entry.object_hash):
            check_out(own, entry.object_hash, folder / path)
        # One that the user has left empty is not needed on either side.
        elif is_checked_out or not own.top.is_dir():
            git(folder, *_NO_HOOKS, "submodule", "update", "--init", "--recursive", "--", path)


def copy_working_tree(repository: Repository, folder: Path) -> None:
    """All that git tracks or would add. Unchanged files keep their dates, so builds stay quick."""
    if not (folder / ".git").exists():
        _start_repository(repository, folder)
    # Build scripts often ask git for the version.
    git(folder, "update-ref", "--no-deref", "HEAD", repository.require_commit("HEAD"))

    record = folder / _COPIED
    earlier = os.fsdecode(record.read_bytes()).split("\0") if record.exists() else []
    names = list(_working_files(repository))
    for name in set(filter(None, earlier)).difference(names):
        _remove(folder / name)
    record.write_bytes(os.fsencode("\0".join(names)))

    for name in names:
        source, target = repository.top / name, folder / name
        is_link = source.is_symlink() or target.is_symlink()
        if is_link or not (target.is_file() and _are_the_same(source, target)):
            _remove(target)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target, follow_symlinks=False)


def _start_repository(repository: Repository, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--template=")
    store = (repository.top / git(repository.top, "rev-parse", "--git-common-dir")).resolve()
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(store / "objects") + b"\n")
    if (store / "shallow").exists():
        shutil.copy(store / "shallow", folder / ".git")

    git(folder, "config", "lfs.storage", str(store / "lfs"))
    if url := git(repository.top, "config", "--get", "remote.origin.url", may_say_no=True):
        git(folder, "config", "remote.origin.url", url)


def _working_files(repository: Repository) -> Iterator[str]:
    options = ("-z", "--cached", "--others", "--exclude-standard")
    for name in dict.fromkeys(git_fields(repository.top, "ls-files", *options)):
        path = repository.top / name
        if path.is_symlink() or path.is_file():
            yield name
        # A name that ends in a slash is another repository, and no submodule.
        elif (path / ".git").exists() and not name.endswith("/"):
            yield from (f"{name}/{inner}" for inner in _working_files(Repository(path)))


def _are_the_same(source: Path, target: Path) -> bool:
    filecmp.clear_cache()
    has_same_mode = source.stat().st_mode == target.stat().st_mode
    return has_same_mode and filecmp.cmp(source, target, shallow=False)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    # Python would take its cached code for current if the size and the second were the same.
    if path.suffix == ".py":
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
