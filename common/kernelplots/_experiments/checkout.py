"""Copy a source's files, as they were at a commit, into a scratch folder."""

import os
import posixpath
from pathlib import Path

from .._api.sources import FileSource, fixed_prefix, match_files
from .._errors import InputError
from .._files import meta_path
from .._git.repository import Repository


def source_at_commit(
    source: FileSource, repository: Repository, commit: str, scratch: Path
) -> FileSource | None:
    """The source over that copy, or None if it had no files. `scratch` stands for the top."""
    prefix = repository.path_of(source.folder)
    checkout = _Checkout(repository, commit, scratch)
    for pattern in source.patterns:
        wanted = posixpath.normpath(posixpath.join(prefix, fixed_prefix(pattern)))
        checkout.copy(wanted)
        if Path(wanted).suffix:
            checkout.copy(meta_path(Path(wanted)).as_posix())

    earlier = source.relative_to(scratch / prefix)
    earlier.folder.mkdir(parents=True, exist_ok=True)

    # A file that is new in this change does not make the others new.
    earlier.patterns = tuple(each for each in source.patterns if _has_files(earlier.folder, each))
    return earlier if earlier.patterns else None


def _has_files(folder: Path, pattern: str) -> bool:
    # Git has no earlier version of what an absolute path names.
    if Path(pattern).is_absolute():
        return False
    try:
        return bool(match_files(folder, pattern))
    except InputError:
        return False


class _Checkout:
    """Paths are relative to the repository's top, as git writes them."""

    def __init__(self, repository: Repository, commit: str, scratch: Path) -> None:
        self._repository = repository
        self._commit = commit
        self._scratch = scratch
        self._copied: set[str] = set()

    def copy(self, wanted: str) -> None:
        """A file or a folder, with whatever the links on the way and inside it lead to."""
        for path, entry in self._repository.entries(self._commit, wanted).items():
            if entry.is_submodule or path in self._copied:
                continue

            self._copied.add(path)
            (self._scratch / path).parent.mkdir(parents=True, exist_ok=True)
            if entry.is_link:
                self._link(path, os.fsdecode(entry.content()))
            else:
                (self._scratch / path).write_bytes(entry.content())

    def _link(self, path: str, text: str) -> None:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), text))
        # Git has no earlier version of what lies outside the repository.
        if target.split("/")[0] not in ("", ".."):
            self.copy(target)
            (self._scratch / path).symlink_to(self._scratch / target)
