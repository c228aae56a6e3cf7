"""What the profilers' tables share: a name, a duration and perhaps a count, a start and a step."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..._model.breakdown import LAUNCH, NO_STEP
from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.measurement_array import Index
from ..._model.metric import parse_unit
from ..._model.names import name_key
from ..._wording.notes import Note, several_devices
from ..._wording.text import plural, quote
from ..text.column import Column
from ..text.headers import parse_header
from ..text.numbers import decimal_mark, parse_numbers
from ..text.table import Table
from .sums import Activity, Recording

EXPORT_AGAIN = "Export the profile again."
_NO_VALUE = ("", "-", "n/a", "na", "none", "nan", "no data")
_LARGEST_EXACT = 2**53


def time_column(table: Table, *stems: str) -> Column | None:
    """The first column whose `name_key` is one of `stems` followed by a unit of time."""
    for stem in stems:
        for column in table.columns:
            key = name_key(column.name)
            unit = parse_unit(key.removeprefix(stem)) if key.startswith(stem) else None
            if unit and unit.kind is MetricKind.TIME:
                return column
    return None


def column_numbers(table: Table, column: Column, *, whole: bool = False) -> Floats:
    """Each row's number, or NaN where the tool wrote none. Counts and nanoseconds are `whole`."""
    # These tools group thousands with commas, so only a spreadsheet's semicolons leave `1,234` in
    # doubt. Otherwise the column is judged alone, as a program's output.
    context = table
    if table.separator != ";":
        context = replace(table, columns=[column], separator="")
    values = parse_numbers(column, decimal_mark(context, [column], are_whole=whole)).values
    return checked_by_row(table, column, values)


def checked_by_row(table: Table, column: Column, values: Floats) -> Floats:
    """`values` has a number for each of the column's distinct texts."""
    is_valid = (values >= 0) & (values < 1e30)
    for index in np.flatnonzero(~is_valid).tolist():
        text = column.texts[index]
        if text.casefold() not in _NO_VALUE:
            raise table.bad_cell(column, text, "a time or a count", EXPORT_AGAIN)
    return values[column.codes]


def microseconds(table: Table, column: Column) -> Floats:
    unit = parse_header(column.name).unit
    if unit is None or unit.kind is not MetricKind.TIME:
        raise table.bad_header(f"column {quote(column.name)} has no unit of time", EXPORT_AGAIN)
    return column_numbers(table, column, whole=unit.scale < 1) * unit.scale


def recording_of(
    table: Table,
    name: Column,
    times: Floats,
    activity_of: Callable[[str], Activity] = lambda _: Activity.KERNEL,
    *,
    calls: Column | None = None,
    starts: Floats | None = None,
    lane: Column | None = None,
    step: Column | None = None,
) -> Recording:
    """A launch for each row. `times` and `starts` are in microseconds."""
    if "" in name.texts:
        fix = "Fill in the name, or delete the row."
        raise table.bad_row(name.first_row(""), "the row names no kernel", fix)

    launches = np.zeros(table.row_count, LAUNCH)
    launches["name"] = name.codes
    launches["time"] = times
    launches["start"] = np.nan if starts is None else starts
    launches["lane"] = lane.codes if lane else 0
    launches["calls"] = _call_counts(table, calls) if calls else 1
    launches["step"] = NO_STEP
    step_numbers: list[int] = []
    if step:
        step_numbers, launches["step"] = _number_steps(table, step)

    is_untimed = np.isnan(times)
    notes = table.caveats
    if is_untimed.any():
        text = f"Left out for having no duration: {plural(int(is_untimed.sum()), 'row')}."
        notes.append(Note(text, text))
    devices = table.column("device", "deviceid", "agentid", "gpuid")
    if devices and (count := len(set(devices.cells()) - {""})) > 1:
        notes.append(several_devices(count))
    names = [(text, activity_of(text)) for text in name.texts]
    lanes = [f"stream {text}" for text in lane.texts] if lane else []
    return Recording(names, [launches[~is_untimed]], step_numbers, notes=notes, lanes=lanes)


def _call_counts(table: Table, column: Column) -> Floats:
    counts = np.nan_to_num(column_numbers(table, column, whole=True))
    return np.clip(counts, 1, _LARGEST_EXACT)


def _number_steps(table: Table, column: Column) -> tuple[list[int], Index]:
    """The distinct step numbers, and each row's index into them."""
    numbers = np.clip(column_numbers(table, column), 0, _LARGEST_EXACT)
    distinct = np.unique(numbers[~np.isnan(numbers)])
    indices = np.where(np.isnan(numbers), NO_STEP, np.searchsorted(distinct, numbers))
    return distinct.astype(int).tolist(), indices
