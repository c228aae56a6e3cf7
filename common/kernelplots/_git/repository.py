"""A repository's commits and files, through git's plumbing.

`git log` and `git diff` obey settings such as `diff.relative` and `log.showRoot`, so they are never
used. Paths are relative to the repository's top, as git writes them.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from .._errors import bad_file
from .lfs import without_pointer
from .process import GitError, git, git_bytes, git_fields

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
SHALLOW_ADVICE = (
    "This is a shallow clone, which lacks most of the history: run `git fetch --unshallow`, "
    "or set `fetch-depth: 0` for actions/checkout."
)


class Commit(NamedTuple):
    full_hash: str
    date: datetime
    #: Empty for the first commit.
    first_parent: str
    subject: str

    @property
    def short_hash(self) -> str:
        return self.full_hash[:7]


class Entry(NamedTuple):
    """A file, a link or a submodule in a commit."""

    #: The top of the repository that stores it, which may be a submodule's, and its path there.
    top: Path
    path: str
    mode: str
    object_hash: str

    @property
    def is_link(self) -> bool:
        return self.mode == _LINK_MODE

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE_MODE

    def content(self) -> bytes:
        """As a checkout would write it: filters such as Git LFS and git-crypt are applied."""
        if self.is_link:
            return git_bytes(self.top, "cat-file", "blob", self.object_hash)
        options = ("--filters", f"--path={self.path}")
        content = git_bytes(self.top, "cat-file", *options, self.object_hash)
        return without_pointer(self.top, self.path, content)


@dataclass(frozen=True)
class Repository:
    top: Path
    _trees: dict[str, dict[str, Entry]] = field(default_factory=dict, compare=False)

    @classmethod
    def around(cls, path: Path) -> "Repository | None":
        """The innermost one that holds the path, which need not exist."""
        real = path.resolve()
        folder = next(each for each in (real, *real.parents) if each.is_dir())
        has_repository = any((each / ".git").exists() for each in (folder, *folder.parents))
        if not (has_repository and shutil.which("git")):
            return None
        return cls(Path(git(folder, "rev-parse", "--show-toplevel")).resolve())

    @classmethod
    def for_revisions_of(cls, path: Path) -> "Repository":
        """For a path in a submodule, a revision belongs to the repository that the user is in."""
        repository = cls.around(path)
        if repository is None:
            cause = "it is in no git repository" if shutil.which("git") else "git is not installed"
            raise bad_file(path, None, cause, "A revision can only be read from git.")

        while not Path.cwd().is_relative_to(repository.top):
            outer = repository.superproject()
            if outer is None:
                break
            repository = outer
        return repository

    def superproject(self) -> "Repository | None":
        top = git(self.top, "rev-parse", "--show-superproject-working-tree")
        return Repository(Path(top).resolve()) if top else None

    def path_of(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.top)).as_posix()

    def can_store(self, path: Path) -> bool:
        """Whether the file is in this repository or one of its submodules, and is not ignored."""
        owner = Repository.around(path)
        while owner and owner != self:
            owner = owner.superproject()
        return bool(owner) and not ignored_files([path])

    def is_shallow(self) -> bool:
        return git(self.top, "rev-parse", "--is-shallow-repository") == "true"

    def is_dirty(self) -> bool:
        return bool(git(self.top, "status", "--porcelain", "--untracked-files=no"))

    def is_pushed(self) -> bool:
        return bool(git(self.top, "for-each-ref", "--contains=HEAD", "--count=1", "refs/remotes"))

    def branches(self) -> set[str]:
        """The last part of each name, for local and remote ones alike."""
        names = git(self.top, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        return {name.rpartition("/")[2] for name in names.splitlines()}

    def find_commit(self, revision: str) -> str | None:
        if revision.startswith("-"):
            return None
        wanted = f"{revision}^{{commit}}"
        return git(self.top, "rev-parse", "--verify", "--quiet", wanted, may_say_no=True) or None

    def require_commit(self, revision: str) -> str:
        commit = self.find_commit(revision)
        if commit is None:
            fix = SHALLOW_ADVICE if self.is_shallow() else "Fetch it, or name another."
            cause = f"git knows no revision '{revision}' here"
            raise bad_file(os.path.relpath(self.top), None, cause, fix)
        return commit

    def base_commit(self, revision: str) -> str:
        """For a branch, where this one left it. Later commits there are not this change's doing."""
        commit = self.require_commit(revision)
        full_name = git(self.top, "rev-parse", "--symbolic-full-name", revision)
        if not full_name.startswith(("refs/heads/", "refs/remotes/")):
            return commit

        base = git(self.top, "merge-base", commit, "HEAD", may_say_no=True)
        if not base:
            fix = SHALLOW_ADVICE if self.is_shallow() else "Give the hash of a commit instead."
            cause = f"'{revision}' and this branch have no commit in common"
            raise bad_file(os.path.relpath(self.top), None, cause, fix)
        return base

    def entries(self, commit: str, wanted: str, *, in_submodules: bool = True) -> dict[str, Entry]:
        """All that is at or below a path, and any link on the way to it, by path."""
        found: dict[str, Entry] = {}
        for path, entry in self._tree(commit).items():
            is_inside = wanted in (path, ".") or path.startswith(f"{wanted}/")
            is_on_the_way = wanted.startswith(f"{path}/")
            if not (is_inside or is_on_the_way):
                continue

            # One that is not checked out has no files to compare, unless a path leads into it.
            is_needed = is_on_the_way or (is_inside and (self.top / path / ".git").exists())
            if entry.is_submodule and in_submodules and is_needed:
                within = wanted.removeprefix(f"{path}/") if is_on_the_way else "."
                inner = self._submodule(entry).entries(entry.object_hash, within)
                found |= {f"{path}/{name}": each for name, each in inner.items()}
            elif is_inside or entry.is_link:
                found[path] = entry
        return found

    def _tree(self, commit: str) -> dict[str, Entry]:
        if commit not in self._trees:
            # Histories visit hundreds of commits, one after another.
            self._trees.clear()
            tree = self._trees[commit] = {}
            for line in git_fields(self.top, "ls-tree", "-r", "-z", commit):
                details, _, path = line.partition("\t")
                mode, _, object_hash = details.split()
                tree[path] = Entry(self.top, path, mode, object_hash)
        return self._trees[commit]

    def _submodule(self, entry: Entry) -> "Repository":
        submodule = Repository(self.top / entry.path)
        if (submodule.top / ".git").exists() and submodule.find_commit(entry.object_hash):
            return submodule
        raise GitError(
            f"{entry.path}: this submodule lacks its earlier commit {entry.object_hash[:7]}. "
            "Run `git submodule update --init`, and fetch its whole history."
        )

    def describe(self, revision: str) -> Commit | None:
        commit = self.find_commit(revision)
        return self.commits("--max-count=1", commit)[0] if commit else None

    def commits(self, *selection: str) -> list[Commit]:
        """Newest first, along first parents: what the branch itself held."""
        options = ("--first-parent", "--encoding=UTF-8", "--format=%ct%x00%P%x00%s")
        lines = git(self.top, "rev-list", *options, *selection).split("\n")
        commits = []
        for header, details in zip(lines[::2], lines[1::2], strict=False):
            seconds, parents, subject = details.split("\0")
            date = datetime.fromtimestamp(int(seconds), UTC)
            commits.append(Commit(header.split()[1], date, parents.partition(" ")[0], subject))
        return commits

    def commits_between(self, old: str, new: str) -> list[Commit]:
        """Oldest first, without `old`. Empty unless `new` descends from it."""
        if git(self.top, "merge-base", old, new, may_say_no=True) != old:
            return []
        return self.commits(new, f"^{old}")[::-1]

    def follow(self, path: str, start: str = "HEAD") -> Iterator[tuple[Commit, str]]:
        """The commits that changed a file, newest first, each with the name that it had there."""
        start_hash = self.find_commit(start)
        for commit in self.commits(start_hash, "--", f":(literal){path}") if start_hash else ():
            earlier_name, is_only_moved = self._renamed_from(commit, path)
            if not is_only_moved:
                yield commit, path
            if earlier_name:
                yield from self.follow(earlier_name, commit.first_parent)
                return

    def _renamed_from(self, commit: Commit, path: str) -> tuple[str, bool]:
        """The name before this commit if it was another, and whether the content is the same."""
        if not commit.first_parent:
            return "", False
        options = ("-r", "-z", "-M", "-l32767", "--name-status", "--diff-filter=R")
        fields = git_fields(self.top, "diff-tree", *options, commit.first_parent, commit.full_hash)
        for status, old, new in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            if new == path:
                return old, status == "R100"
        return "", False


def ignored_files(paths: Sequence[Path]) -> list[Path]:
    """Those that are not tracked and would not be added. Their folders need not exist yet."""
    ignored = []
    for path in paths:
        repository = Repository.around(path)
        if repository is None:
            continue
        name = f"./{repository.path_of(path)}"
        if git(repository.top, "check-ignore", "--", name, may_say_no=True):
            ignored.append(path)
    return ignored
