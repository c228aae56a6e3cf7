"""A results file as git has it: at one revision, or at each commit that changed it."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .._analysis.history.runs import HistoryRun, described_run
from .._errors import InputError, bad_file
from .._files import meta_path
from .._git.repository import Commit, Repository
from .._model.names import unique_name
from .._model.results import Results
from .._readers.read import StoredFile
from .._wording.notes import SHALLOW_CLONE, Note
from .._wording.text import listing, plural

WORKING_TREE = "this change"
UNCOMMITTED = "uncommitted"


class Versions(NamedTuple):
    """Oldest first."""

    parts: list[Results]
    runs: list[HistoryRun]
    notes: list[Note]


def file_at_revision(path: Path, revision: str) -> StoredFile | None:
    if not path.exists():
        raise bad_file(path, None, "there is no such file", "Check the path.")
    repository = Repository.for_revisions_of(path)
    commit = repository.base_commit(revision)
    return _stored(repository, commit, repository.path_of(path), revision, path)


def read_versions(
    path: Path, read: Callable[[Path | StoredFile], Results], most: int | None = None
) -> Versions:
    """An old version that cannot be read is left out, with a note. The newest must be readable."""
    newest = read(path)
    repository = Repository.around(path) if path.is_file() else None
    if repository is None:
        return Versions([newest], [described_run(UNCOMMITTED, newest.rows)], [])
    stored = list(islice(_stored_versions(repository, path), most))[::-1]

    # The file on disk stands for the last commit, unless it has changed since.
    newest_run = described_run(UNCOMMITTED, newest.rows)
    if stored and same_content(stored[-1][1].content, path.read_bytes()):
        newest_run = _run_at(repository, stored.pop()[0], newest)

    parts, runs = [], []
    faults = {}
    for commit, file in stored:
        try:
            parts.append(read(file))
        except InputError as error:
            faults[commit.short_hash] = str(error)
        else:
            runs.append(_run_at(repository, commit, parts[-1]))

    named: dict[str, HistoryRun] = {}
    for run in [*runs, newest_run]:
        name = unique_name(str(run.name), named)
        named[name] = run._replace(name=name)
    return Versions([*parts, newest], list(named.values()), _log_notes(repository, faults))


def _run_at(repository: Repository, stored_in: Commit, results: Results) -> HistoryRun:
    """A run is called after the commit that was measured, if the data names one."""
    run = described_run(stored_in.short_hash, results.rows)
    # Uncommitted changes that were measured are most likely in the commit that stored the results.
    if not re.fullmatch(r"[0-9a-f]{7,64}", run.commit):
        return HistoryRun(
            run.name, stored_in.full_hash, run.date or stored_in.date, stored_in.subject
        )
    measured = repository.describe(run.commit)
    subject = measured.subject if measured else ""
    return HistoryRun(run.commit[:7], run.commit, run.date or stored_in.date, subject)


def _log_notes(repository: Repository, faults: dict[str, str]) -> list[Note]:
    """`faults` are by the commit whose version could not be read."""
    notes: list[Note] = []
    if faults:
        notes.append(
            Note(
                f"Left out: {plural(len(faults), 'version')} that cannot be read "
                f"({listing(faults, 5)}). {[*faults.values()][-1]}"
            )
        )
    if repository.is_shallow():
        notes.append(SHALLOW_CLONE)
    return notes


def _stored_versions(repository: Repository, path: Path) -> Iterator[tuple[Commit, StoredFile]]:
    """From the newest, through any renames."""
    for commit, name in repository.follow(repository.path_of(path)):
        if file := _stored(repository, commit.full_hash, name, commit.short_hash, path):
            yield commit, file


def _stored(
    repository: Repository, commit: str, path: str, revision: str, home: Path
) -> StoredFile | None:
    entry = repository.entries(commit, path).get(path)
    if entry is None or entry.is_submodule:
        return None
    meta = meta_path(Path(path)).as_posix()
    meta_entry = repository.entries(commit, meta).get(meta)
    meta_content = meta_entry.content() if meta_entry else b""
    return StoredFile(f"{revision}:./{os.path.relpath(home)}", entry.content(), meta_content, home)


def same_content(stored: bytes, on_disk: bytes) -> bool:
    """Git may change line ends at checkout."""
    return stored.replace(b"\r\n", b"\n") == on_disk.replace(b"\r\n", b"\n")
