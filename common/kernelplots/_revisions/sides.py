"""A copy of each revision, in the user's cache."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .._files import digest
from .._git.copies import check_out, copy_working_tree
from .._git.repository import Repository

#: So many copies of commits are kept for each repository.
_KEPT_COPIES = 8
_WORKING_TREE = "working-tree"
_READY = "ready"


@dataclass(frozen=True)
class Side:
    #: As reports call it, such as `base 1a2b3c4`.
    name: str
    #: The full hash, with `-dirty` if there are uncommitted changes.
    commit: str
    #: Holds the copy, its compile caches and its logs.
    folder: Path
    user_top: Path

    @property
    def top(self) -> Path:
        return self.folder / "tree"

    @property
    def cwd(self) -> Path:
        """Where the user is, within the copy."""
        return self.top / Path.cwd().relative_to(self.user_top)

    @property
    def store(self) -> Path:
        """Holds the copies of all sides."""
        return self.folder.parent

    @property
    def is_built(self) -> bool:
        return (self.folder / _READY).exists()

    def mark_built(self) -> None:
        if self.folder.name != _WORKING_TREE:
            (self.folder / _READY).touch()


def cache_folder(repository: Repository) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache.resolve() / "kernelplots" / "revisions" / digest(os.fsencode(repository.top))


def working_side(repository: Repository) -> Side:
    """A copy too, so that building and measuring change nothing of the user's."""
    head = repository.require_commit("HEAD")
    suffix = "-dirty" if repository.is_dirty() else ""
    folder = cache_folder(repository) / "copies" / _WORKING_TREE
    side = Side(f"head {head[:7]}{suffix}", head + suffix, folder, repository.top)
    copy_working_tree(repository, side.top)
    side.cwd.mkdir(parents=True, exist_ok=True)
    return side


def commit_side(repository: Repository, commit: str, role: str, build: str | None) -> Side:
    """It is cached by the commit and the build command, once that has succeeded."""
    folder = cache_folder(repository) / "copies" / f"{commit[:12]}-{digest(build or '')[:6]}"
    side = Side(f"{role} {commit[:7]}", commit, folder, repository.top)
    if side.is_built:
        folder.touch()
    else:
        shutil.rmtree(folder, ignore_errors=True)
        check_out(repository, commit, side.top)
    side.cwd.mkdir(parents=True, exist_ok=True)

    copies = [each for each in side.store.iterdir() if each.name != _WORKING_TREE]
    for old in sorted(copies, key=lambda each: each.stat().st_mtime)[:-_KEPT_COPIES]:
        shutil.rmtree(old, ignore_errors=True)
    return side
