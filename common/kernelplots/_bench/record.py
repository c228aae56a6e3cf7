"""Write the native CSV and its `.meta.json`."""

import csv
import gzip
import io
import json
import os
import platform
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from .._arguments import command_text
from .._collections import unique
from .._errors import InputError
from .._files import META_VERSION, meta_path, write_files
from .._git.repository import Repository
from .staging import staged_path


def record(
    path: str | Path, rows: Iterable[Mapping[str, object]], setup: Mapping[str, str]
) -> None:
    """Write rows that were measured some other way than by `measure`, with the same metadata.

    Args:
        path: The CSV to write, gzipped if it ends in `.gz`. Its `.meta.json` goes beside it.
        rows: A dictionary for each row. Nothing is replaced until they are exhausted.
        setup: The `device`, `timer` and `cache`. Versions, commit, date and command are added.

    Example:
        >>> rows = [{"N": 256, "impl": "mine", "time_us": 5.2}]
        >>> kp.record("mine.csv", rows, kp.WallTimer().describe())
    """
    path, rows = Path(path), list(rows)
    if not rows:
        raise InputError(
            f"{path}: nothing was measured, so nothing is written. Give at least one shape."
        )
    meta = {
        "format_version": META_VERSION,
        **setup,
        "software": _software(),
        "commit": _commit(),
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "command": command_text(["python", *sys.argv[:1]], sys.argv[1:]),
    }
    write_files(results_files(staged_path(path), rows, meta))


def results_files(
    path: Path, rows: Sequence[Mapping[str, object]], meta: Mapping[str, object]
) -> dict[Path, bytes | str]:
    table = io.StringIO()
    writer = csv.DictWriter(table, _header(rows), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    content = table.getvalue().encode(errors="backslashreplace")
    if path.suffix == ".gz":
        content = gzip.compress(content, mtime=0)
    return {path: content, meta_path(path): json.dumps(meta, indent=2) + "\n"}


def _header(rows: Sequence[Mapping[str, object]]) -> list[str]:
    """Every key, each placed after the one it followed, so settings stay among the dimensions."""
    header: list[str] = []
    for keys in unique(tuple(row) for row in rows):
        position = 0
        for key in keys:
            if key not in header:
                header.insert(position, key)
            position = header.index(key) + 1
    return header


def _software() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in ("numpy", "torch", "torch_npu", "triton"):
        if version := getattr(sys.modules.get(name), "__version__", None):
            versions[name] = str(version)
    return versions


def _commit() -> str | None:
    # GIT_COMMIT serves machines that are sent the files without the repository.
    if commit := os.environ.get("GIT_COMMIT"):
        return commit
    # A repository that git refuses to read must not cost the measurements.
    with suppress(InputError):
        repository = Repository.around(Path())
        if repository and (head := repository.find_commit("HEAD")):
            return f"{head}-dirty" if repository.is_dirty() else head
    return None
