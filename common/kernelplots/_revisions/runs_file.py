"""The runs of two sides as one native CSV, which is what they are compared from."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._bench.record import results_files
from .._collections import group_by
from .._files import META_VERSION, as_bytes, meta_path
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.results import Results
from .._model.row import origins_of
from .._model.vocabulary import REVISION_COLUMN
from .._readers.read import StoredFile, examine_file
from .._roles import Roles
from .sides import Side

RUNS_FILE = "runs.csv"
_UNIT_SUFFIXES = {"µs": "_us", "GB/s": "_gbs", "MB": "_mb"}


class SideRun(NamedTuple):
    number: int
    side: Side
    results: Results


def runs_files(runs: Sequence[SideRun], base: Side, head: Side) -> dict[str, bytes]:
    """The CSV and its `.meta.json`, by name."""
    rows = []
    for number, side, results in runs:
        for row in _native_rows(results):
            rows.append({"run": number, REVISION_COLUMN: side.name, **row})

    origin = origins_of(runs[0].results.rows)[0]
    setup = {"device": origin.device, "timer": origin.timer, **dict(origin.details)}
    # The command may hold a secret.
    setup.pop("command", None)
    meta = {
        "format_version": META_VERSION,
        **{name: text for name, text in setup.items() if text},
        "commit": head.commit,
        "base": base.commit,
        "turns": runs[-1].number,
    }
    files = results_files(Path(RUNS_FILE), rows, meta)
    return {path.name: as_bytes(content) for path, content in files.items()}


def read_runs(files: dict[str, bytes], roles: Roles) -> Results:
    meta = files[meta_path(Path(RUNS_FILE)).name]
    stored = StoredFile(RUNS_FILE, files[RUNS_FILE], meta, Path(RUNS_FILE))
    return examine_file(
        stored, Roles(better=roles["better"]) if "better" in roles else Roles()
    ).results


def _native_rows(results: Results) -> Iterator[dict[str, object]]:
    for rows in group_by(results.rows, results.case_key).values():
        shape = {
            f"{dim}_2" if dim in ("run", "trial", REVISION_COLUMN) else dim: value
            for dim, value in rows[0].shape.items()
        }
        case = {**shape, "impl": rows[0].impl}
        timed = [row for row in rows if not row.metric.is_error and not row.failure]

        checks: dict[str, object] = {
            row.metric.name: row.value for row in rows if row.metric.is_error
        }
        for row in rows:
            if row.tolerance is not None:
                checks["tolerance"] = row.tolerance
        if status := next(filter(None, map(_status_of, timed or rows)), ""):
            checks["status"] = status

        if not timed:
            yield {
                **case,
                "trial": 0,
                **{_column_of(row.metric): "" for row in rows if row.failure},
                **checks,
            }
        samples = {_column_of(row.metric): row.samples.tolist() for row in timed}
        for trial in range(max(map(len, samples.values()), default=0)):
            values = {
                name: f"{own[trial]:.9g}" for name, own in samples.items() if trial < len(own)
            }
            yield {**case, "trial": trial, **values, **checks}


def _status_of(row: Measurement) -> str:
    if row.failure:
        return row.failure_text
    if row.failed_check:
        return "wrong"
    return f"warning: {row.warning}" if row.warning else ""


def _column_of(metric: Metric) -> str:
    name = re.sub(r"\s+", "_", metric.name)
    if metric.unit in _UNIT_SUFFIXES:
        return name + _UNIT_SUFFIXES[metric.unit]
    if metric.unit == "TFLOP/s":
        return name.removesuffix("compute") + "tflops"
    return name
