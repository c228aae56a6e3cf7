"""A results file as git has it: at one revision, or at each commit that changed it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .._analysis.history.run import HistoryRun, described_run
from .._errors import InputError, bad_file
from .._files import meta_path
from .._git import Commit, Repository
from .._model.results import Results
from .._readers.read import StoredFile, examine_file, refuse_overruled_roles
from .._roles import Roles
from .._wording.notes import Note
from .._wording.notes.history import ShallowClone, VersionsSkipped

WORKING_TREE = "this change"
UNCOMMITTED = "uncommitted"


class Versions(NamedTuple):
    """Oldest first."""

    parts: list[Results]
    runs: list[HistoryRun]
    notes: list[Note]


def run_at(commit: Commit, results: Results) -> HistoryRun:
    """The data's own word on what was measured, and when, is better than where it was kept."""
    run = described_run(commit.short_hash, results.rows)
    return HistoryRun(run.name, run.commit or commit.full_hash, run.date or commit.date)


def file_at_revision(path: Path, revision: str) -> StoredFile | None:
    if not path.exists():
        raise bad_file(path, None, "there is no such file", "Check the path.")
    repository = Repository.for_revisions_of(path)
    commit = repository.require_commit(revision)
    return _stored(repository, commit, repository.path_of(path), revision, path)


def read_versions(path: str, roles: Roles) -> Versions:
    """An old version that cannot be read is left out, with a note. The newest must be readable."""
    newest = examine_file(path, roles)
    repository = None if path == "-" else Repository.around(Path(path))
    stored = list(_stored_versions(repository, Path(path)))[::-1] if repository else []

    # The file on disk stands for the last commit, unless it has changed since.
    newest_run = described_run(UNCOMMITTED, newest.results.rows)
    if stored and same_content(stored[-1][1].content, Path(path).read_bytes()):
        newest_run = run_at(stored.pop()[0], newest.results)

    readings, runs = [], []
    faults = {}
    for commit, file in stored:
        try:
            readings.append(examine_file(file, roles))
        except InputError as error:
            faults[commit.short_hash] = str(error)
        else:
            runs.append(run_at(commit, readings[-1].results))
    readings.append(newest)
    refuse_overruled_roles(readings[::-1])

    notes = log_notes(repository, faults) if repository else []
    return Versions([reading.results for reading in readings], [*runs, newest_run], notes)


def log_notes(repository: Repository, faults: dict[str, str]) -> list[Note]:
    """`faults` are by the commit whose version could not be read."""
    notes: list[Note] = []
    if faults:
        notes.append(VersionsSkipped(tuple(faults), [*faults.values()][-1]))
    if repository.is_shallow():
        notes.append(ShallowClone())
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
    return StoredFile(f"{revision}:./{home}", entry.content(), meta_content, home)


def same_content(stored: bytes, on_disk: bytes) -> bool:
    """Git may change line ends at checkout."""
    return stored.replace(b"\r\n", b"\n") == on_disk.replace(b"\r\n", b"\n")
