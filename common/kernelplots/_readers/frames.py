"""Results to and from pandas."""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from .._errors import InputError
from .._model.names import unique_name
from .._model.results import Results
from .._model.row import Origin, origins_of
from .._roles import Roles
from .read import read_tables
from .text.table import Table, column_of

_OWN_COLUMNS = (
    "impl",
    "run",
    "trial",
    "metric",
    "unit",
    "better",
    "value",
    "low",
    "high",
    "tolerance",
    "status",
)


def to_frame(results: Results) -> pd.DataFrame:
    names = {dim: unique_name(dim, _OWN_COLUMNS) for dim in results.dims}
    several_files = len(origins := origins_of(results.rows)) > 1
    records = []
    for row in results.rows:
        shape, metric = [row.shape.get(dim) for dim in names], row.metric
        kind = metric.name, metric.unit or "error", "higher" if metric.higher_is_better else "lower"
        failure = row.failure and f"failed: {row.failure.removeprefix('failed: ')}"
        tail = (
            *(row.spread or (np.nan, np.nan)),
            row.tolerance,
            failure or (row.wrong and "wrong") or row.warning or "ok",
        )
        for run in row.runs:
            name = f"{run.origin.file} {run.name}".strip() if several_files else run.name
            samples = run.samples.tolist() or [np.nan]
            records += [
                (*shape, row.impl, name, trial, *kind, value, *tail)
                for trial, value in enumerate(samples)
            ]
    frame = pd.DataFrame.from_records(records, columns=[*names.values(), *_OWN_COLUMNS])
    frame.attrs["kernelplots"] = {
        "dims": list(names.values()),
        "notes": list([str(note) for note in results.recorded_notes]),
    }
    for name in ("device", "timer"):
        frame.attrs["kernelplots"][name] = ", ".join(
            dict.fromkeys(getattr(origin, name) for origin in origins)
        )
    return frame


def from_frame(frame: pd.DataFrame, **roles: Unpack[Roles]) -> Results:
    if frame.empty:
        raise InputError("DataFrame: it has no rows. Give one with at least one measurement.")
    carried = frame.attrs.get("kernelplots", {})
    frame = frame.reset_index() if any(frame.index.names) else frame
    columns = [
        column_of(
            str(name),
            ["" if blank else str(cell) for cell, blank in zip(cells, cells.isna(), strict=True)],
        )
        for name, cells in frame.items()
    ]
    table = Table(
        "DataFrame", columns, np.arange(1, len(frame) + 1), dims=frozenset(carried.get("dims", ()))
    )
    origin = Origin("DataFrame", carried.get("device", ""), carried.get("timer", ""))
    return read_tables([replace(table, notes=tuple(carried.get("notes", ())))], roles, origin)[1]
