"""Find the runs of a history: in its files, or in a column."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from ..._collections import unique
from ..._errors import InputError
from ..._files import data_stem
from ..._model.dim_kinds import names_commit, names_date
from ..._model.measurement import Measurement, median_of
from ..._model.measurement_array import MeasurementArray
from ..._model.names import find_name, require_name, unique_name
from ..._model.results import Results
from ..._model.row import origins_of
from ..._model.shape import Value, as_value, distinct_values
from ..._model.tally import LeftOut
from .order import in_order
from .run import HistoryRun, described_run, parse_date


class MeasuredRun(NamedTuple):
    run: HistoryRun
    rows: MeasurementArray


def runs_of_parts(parts: Sequence[Results]) -> list[HistoryRun]:
    """One for each, called after its label or else its file."""
    runs: list[HistoryRun] = []
    taken: set[str] = set()
    for part, default in zip(parts, _default_names(parts), strict=True):
        name = unique_name(part.label or default, taken)
        taken.add(name)
        runs.append(described_run(name, part.rows))
    return runs


def rows_by_run(
    results: Results, rows: MeasurementArray, over: str
) -> dict[Value | None, MeasurementArray]:
    if find_name(over, results.dims) is None and over.casefold() == "run":
        return _split_pooled_runs(rows)

    over = require_name(over, (*results.dims, *unread_columns(results)), "column", results.source)
    if over not in results.dims:
        raise InputError(
            f"{results.source}: {over} was taken for bookkeeping. Read it with dims=[{over!r}]."
        )
    return rows.group_by(rows.column(over))


def runs_over(results: Results, rows: MeasurementArray, over: str) -> list[MeasuredRun]:
    by_name = rows_by_run(results, rows, over)
    over = find_name(over, results.dims) or over
    if None in by_name:
        raise InputError(
            f"{results.source}: {over} is empty in {len(by_name[None]):,} of the measurements, so "
            "their run is not known. Fill it in, or remove those rows."
        )
    if len(by_name) < 2:
        raise InputError(
            f"{results.source}: {over} has only one value, so there is only one run. Name another "
            "column."
        )

    # A file's own commit and date are those of only one of the runs that it holds.
    has_own_files = len(origins_of(rows)) >= len(by_name)
    runs = []
    for name, own_rows in by_name.items():
        assert name is not None
        run = described_run(name, own_rows if has_own_files else [])
        runs.append(_with_columns(run, own_rows, results.dims))
    return [MeasuredRun(run, by_name[run.name]) for run in in_order(runs, over, results.source)]


def unread_columns(results: Results) -> tuple[str, ...]:
    """Those that were taken for bookkeeping, as a date is."""
    omissions = results.tally.omissions
    return unique(
        each.column for each in omissions if each.column and each.reason is LeftOut.BOOKKEEPING
    )


def _with_columns(run: HistoryRun, rows: MeasurementArray, dims: Sequence[str]) -> HistoryRun:
    """With the commit and the date that its rows give."""
    for dim in filter(names_commit, dims):
        if len(commits := distinct_values(rows.column(dim))) == 1:
            run = run._replace(commit=str(commits[0]))
    for dim in filter(names_date, dims):
        dates = filter(
            None, (parse_date(str(value)) for value in distinct_values(rows.column(dim)))
        )
        if not run.is_named_by_date:
            run = run._replace(date=min(dates, default=run.date))
    return run


def _default_names(parts: Sequence[Results]) -> list[str]:
    """The files' names, or where those are alike, as in `COMMIT/results.csv`, their folders'."""
    paths = [PurePath(origins_of(part.rows)[0].file) for part in parts]
    for depth in range(max(len(path.parts) for path in paths)):
        names = [
            path.parts[-1 - min(depth, len(path.parts) - 1)] if depth else data_stem(path)
            for path in paths
        ]
        if len(set(names)) == len(set(paths)):
            return names
    return list(map(str, paths))


def _split_pooled_runs(rows: Sequence[Measurement]) -> dict[Value | None, MeasurementArray]:
    """Reading pools the values of a `run` column, but keeps their samples apart."""
    by_name: dict[Value | None, list[Measurement]] = {}
    for row in rows:
        for run in row.runs:
            value = median_of(run.samples) if len(run.samples) else row.value
            own = row._replace(value=value, runs=(run,))
            by_name.setdefault(as_value(run.name) if run.name else None, []).append(own)
    return {name: MeasurementArray.of(own) for name, own in by_name.items()}
