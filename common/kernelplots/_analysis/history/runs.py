"""The runs of a history: where they are found, their order, and how their set-up changed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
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
from ..._model.row import Origin, details_of, origins_of
from ..._model.shape import Value, all_numbers, as_value, distinct_values, names_a_label
from ..._model.tally import LeftOut
from ..._wording.notes import Note
from ..._wording.text import listing
from ..caveats import SETUP_ENTRIES

_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d(?:[ T]\d\d:\d\d[\d:.+Z-]*)?")
_LONG_HASH = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{13,}\b")


class HistoryRun(NamedTuple):
    #: Its label, its value of the column that tells runs apart, or its file's name.
    name: Value
    #: Empty where it is not known.
    commit: str = ""
    date: datetime | None = None
    #: The first line of its commit's message, where git has that.
    subject: str = ""

    def __str__(self) -> str:
        return short_hashes(str(self.name))

    @property
    def is_named_by_date(self) -> bool:
        return parse_date(str(self.name)) is not None


def described_run(name: Value, rows: Sequence[Measurement]) -> HistoryRun:
    """A date in its name is believed before that of its `.meta.json`."""
    commit = next(iter(details_of(rows, "commit")), "")
    dates = map(parse_date, [str(name), *details_of(rows, "date")])
    return HistoryRun(name, commit, next(filter(None, dates), None))


def short_hashes(text: str) -> str:
    return _LONG_HASH.sub(r"\1", text)


def commit_range(last_old: HistoryRun, first_new: HistoryRun) -> str:
    """As git writes the commits that lie between two runs."""
    if last_old.commit and first_new.commit and last_old.commit != first_new.commit:
        return short_hashes(f"{last_old.commit}..{first_new.commit}")
    return f"{last_old}..{first_new}"


def parse_date(text: str) -> datetime | None:
    """The first in the text. One without a time zone is taken to be in UTC."""
    found = _DATE.search(text)
    if not found:
        return None
    try:
        date = datetime.fromisoformat(found[0].replace("/", "-"))
    except ValueError:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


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
            f"{results.source}: {over} was ignored, like a timestamp. Read it with dims=[{over!r}]."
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


_LOCAL_DATE = re.compile(r"(?<!\d)(\d\d?)[/._-](\d\d?)[/._-](\d{4})(?!\d)")


def in_order(runs: Sequence[HistoryRun], over: str, source: str) -> list[HistoryRun]:
    """Of a column's runs. Numbers come before dates, as an old commit may be measured late."""
    names = [str(run.name) for run in runs]
    if all(map(_LOCAL_DATE.fullmatch, names)):
        return _by_local_dates(runs, over, source)
    if not names_commit(over):
        if all_numbers(run.name for run in runs) and not names_a_label(over):
            return sorted(runs, key=lambda run: float(run.name))
        if _are_numbered(names) and not all(run.is_named_by_date for run in runs):
            return sorted(runs, key=_number_in_name)
    return _by_dates(runs) or list(runs)


def newer_than_last(runs: Sequence[HistoryRun]) -> HistoryRun | None:
    """For runs in a given order: one that its number, or else its date, shows to be the newest."""
    names = [str(run.name) for run in runs]
    # A shell lists `run10` before `run2`.
    if all(map(_LOCAL_DATE.search, names)):
        lasts = [order[-1] for order in _orders_by_local_date(runs)] or [runs[-1]]
        newest = runs[-1] if runs[-1] in lasts else lasts[0]
    elif _are_numbered(names):
        newest = max(runs, key=_number_in_name)
    else:
        newest = (_by_dates(runs) or runs)[-1]
    return None if newest is runs[-1] else newest


def _by_dates(runs: Sequence[HistoryRun]) -> list[HistoryRun]:
    """Empty unless all have one."""
    dated = [(run.date, position) for position, run in enumerate(runs) if run.date]
    return [runs[position] for _, position in sorted(dated)] if len(dated) == len(runs) else []


def _are_numbered(names: Sequence[str]) -> bool:
    """Whether they differ only in their numbers, as `build-95` and `build-100` do."""
    are_hashes = all(re.fullmatch(r"[0-9a-f]{7,40}", name) for name in names)
    return len({re.sub(r"\d+", "0", name) for name in names}) == 1 and not are_hashes


def _number_in_name(run: HistoryRun) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,30}", str(run.name))]


def _by_local_dates(runs: Sequence[HistoryRun], over: str, source: str) -> list[HistoryRun]:
    """`01/08/2026` may have the day first or the month. Mostly only one is possible, or orderly."""
    orders = _orders_by_local_date(runs)
    if len(set(orders)) > 1:
        orders = [order for order in orders if order in (tuple(runs), tuple(runs)[::-1])]
    if len(set(orders)) != 1:
        raise InputError(
            f"{source}: the dates under {over}, such as {runs[0].name!s}, may have the day or "
            "the month first. Write them as 2026-01-31."
        )
    return list(orders[0])


def _orders_by_local_date(runs: Sequence[HistoryRun]) -> list[tuple[HistoryRun, ...]]:
    """With the day first and with the month first, as far as each gives real dates."""
    texts = {run: " ".join(_LOCAL_DATE.findall(str(run.name))[0]) for run in runs}
    orders = []
    for form in ("%d %m %Y", "%m %d %Y"):
        with suppress(ValueError):
            dates = {run: datetime.strptime(text, form) for run, text in texts.items()}
            orders.append(tuple(sorted(runs, key=dates.__getitem__)))
    return orders


def setup_changes(measured: Sequence[MeasuredRun]) -> Iterator[Note]:
    changes: dict[str, list[str]] = {}
    latest: dict[tuple[str, str], str] = {}
    for run, rows in measured:
        # Each device has series of its own, and so a set-up of its own.
        setups = {origin.device: _setup_of(origin) for origin in origins_of(rows)}
        for device, setup in setups.items():
            for entry, text in setup.items():
                if latest.setdefault((device, entry), text) != text:
                    latest[device, entry] = text
                    changes.setdefault(entry, []).append(str(run))
    for entry, runs in changes.items():
        what = entry.replace("_", " ")
        yield Note(
            f"The {what} changed at {listing(runs, 5)}.",
            f"The {what} changed at {listing(runs, 1)}.",
        )


def _setup_of(origin: Origin) -> dict[str, str]:
    setup = {entry: origin.detail(entry) for entry in (*SETUP_ENTRIES, "software")}
    return {entry: text for entry, text in (setup | {"timer": origin.timer}).items() if text}
