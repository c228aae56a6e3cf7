"""Run a benchmark script in several fresh processes, and pool what they record.

A process draws its own memory addresses, clock state and library heuristics, and keeps them for all
its samples. Only another process shows how much they matter. Whole passes of the script also lie
minutes apart, so they meet some of the drift that a reviewer's rerun will.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._arguments import command_text
from .._collections import unique
from .._errors import InputError, bad_file
from .._files import PEAK_ENTRIES, meta_path, write_files
from .record import results_files
from .staging import RUN_FOLDER_VARIABLE, staged_files

#: Called before each run with its number, and the seconds left once they can be estimated.
OnRun = Callable[[int, float | None], None]


def measure_runs(script: Path, arguments: Sequence[str], runs: int, on_run: OnRun) -> list[Path]:
    """Returns the CSVs that were written. None is replaced until every run has ended well."""
    scratch = Path(tempfile.mkdtemp(prefix="kernelplots-runs-"))
    finished: list[dict[Path, Path]] = []
    seconds = None
    try:
        for number in range(1, runs + 1):
            # The latest run is the best guide, since the first one also compiles the kernels.
            on_run(number, seconds * (runs - len(finished)) if seconds else None)
            start = time.monotonic()
            finished.append(_run_once(script, arguments, scratch / str(number)))
            seconds = time.monotonic() - start

        command = ["kernelplots", "bench", "--runs", str(runs), str(script)]
        written = _pool_files(finished, command_text(command, arguments))
    except InputError as error:
        if not finished:
            raise
        raise InputError(f"{error} The runs before it are kept in {scratch}.") from None
    finally:
        if not finished:
            shutil.rmtree(scratch)
    shutil.rmtree(scratch)
    return written


def _run_once(script: Path, arguments: Sequence[str], folder: Path) -> dict[Path, Path]:
    environment = os.environ | {RUN_FOLDER_VARIABLE: str(folder)}
    status = subprocess.run([sys.executable, script, *arguments], env=environment).returncode
    if status:
        cause = f"run {folder.name} ended with status {status}, so no results were replaced"
        raise bad_file(script, None, cause, "Fix the fault above, and measure again.")
    files = staged_files(folder)
    if not files:
        cause = f"run {folder.name} recorded nothing"
        raise bad_file(script, None, cause, "Have it call kp.measure or kp.record.")
    return files


def _pool_files(finished: Sequence[Mapping[Path, Path]], command: str) -> list[Path]:
    targets = sorted({target for files in finished for target in files})
    contents: dict[Path, bytes | str] = {}
    for target in targets:
        staged = [files[target] for files in finished if target in files]
        tables = [_read_rows(path) for path in staged]
        metas = [json.loads(meta_path(path).read_text("utf-8")) for path in staged]
        meta = _pool_metas(metas) | {"command": command}

        # Counts that come out the same every time are copies, and no repeats.
        are_copies = "trial" not in tables[0][0] and all(rows == tables[0] for rows in tables)
        if are_copies:
            contents |= results_files(target, tables[0], meta)
        else:
            contents |= results_files(target, _pool_rows(tables), meta | {"runs": len(tables)})
    write_files(contents)
    return targets


def _read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _pool_rows(tables: Sequence[Sequence[Mapping[str, str]]]) -> list[dict[str, str]]:
    pooled = []
    for number, rows in enumerate(tables, 1):
        for row in rows:
            # A script may number repeats of its own.
            run = f"{number}-{row['run']}" if "run" in row else str(number)
            others = {name: cell for name, cell in row.items() if name != "run"}
            pooled.append({"run": run, **others})
    return pooled


def _pool_metas(metas: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    pooled = {}
    for name in unique(name for meta in metas for name in meta):
        values = [meta[name] for meta in metas if name in meta]
        if name == "date" or all(value == values[0] for value in values):
            pooled[name] = values[0]
        elif name in PEAK_ENTRIES:
            pooled[name] = max(values, key=float)
        else:
            pooled[name] = ", ".join(unique(map(str, values)))
    return pooled
