"""What the profilers' tables share: a name, a duration and perhaps a count, a start and a step."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.names import name_key
from ..._model.profile import LAUNCH, NO_STEP
from ..._model.units import parse_unit
from ..._wording.text import plural, quote
from ..text.column import Column
from ..text.decimal_mark import decimal_mark
from ..text.headers import parse_header
from ..text.numbers import parse_numbers
from ..text.table import Table
from .tally import Kind, Recording

_NO_VALUE = ("", "n/a", "na", "none", "nan")


def time_column(table: Table, *stems: str) -> Column | None:
    """The first column that is called one of `stems` followed by a unit of time."""
    for stem in stems:
        for column in table.columns:
            key = name_key(column.name)
            if (
                key.startswith(stem)
                and (unit := parse_unit(key.removeprefix(stem)))
                and unit.kind == "time"
            ):
                return column
    return None


def numbers(table: Table, column: Column, *, whole: bool = False) -> Floats:
    """Each row's number, or NaN where the tool wrote none. Counts and nanoseconds are `whole`."""
    # These tools group thousands with commas, so only a spreadsheet's semicolons leave `1,234` in doubt.
    context = (
        table
        if table.separator == ";" and not whole
        else replace(table, columns=[column], separator="")
    )
    values = parse_numbers(column, decimal_mark(context, [column])).values
    for index in np.flatnonzero(~((values >= 0) & (values < 1e30))).tolist():
        if (text := column.texts[index]).casefold() not in _NO_VALUE:
            cause = f"{quote(text)} under {quote(column.name)} is not a time or a count"
            raise bad_file(
                table.file, table.line(column.first_row(text)), cause, "Export the profile again."
            )
    return values[column.codes]


def microseconds(table: Table, column: Column) -> Floats:
    unit = parse_header(column.name).unit
    if unit is None or unit.kind != "time":
        raise bad_file(
            table.file,
            table.header_line,
            f"column {quote(column.name)} has no unit of time",
            "Export the profile again.",
        )
    return numbers(table, column, whole=unit.scale < 1) * unit.scale


def recording_of(
    table: Table,
    name: Column,
    times: Floats,
    kind: Callable[[str], Kind] = lambda _: "kernel",
    *,
    calls: Column | None = None,
    starts: Floats | None = None,
    lane: Column | None = None,
    step: Column | None = None,
) -> Recording:
    if "" in name.texts:
        line = table.line(name.first_row(""))
        raise bad_file(
            table.file, line, "the row names no kernel", "Fill in the name, or delete the row."
        )
    launches = np.zeros(len(table.lines), LAUNCH)
    launches["name"], launches["time"] = name.codes, times
    launches["calls"] = (
        np.clip(np.nan_to_num(numbers(table, calls, whole=True)), 1, 2**53) if calls else 1
    )
    launches["start"], launches["lane"] = (
        np.nan if starts is None else starts,
        lane.codes if lane else 0,
    )
    marked = np.clip(numbers(table, step), 0, 2**53) if step else np.full(len(launches), np.nan)
    steps = np.unique(marked[~np.isnan(marked)])
    launches["step"] = np.where(np.isnan(marked), NO_STEP, np.searchsorted(steps, marked))
    untimed = int(np.isnan(times).sum())
    notes = [
        *table.notes,
        *[f"Left out for having no duration: {plural(untimed, 'row')}."] * bool(untimed),
    ]
    names = [(text, kind(text)) for text in name.texts]
    return Recording(names, [launches[~np.isnan(times)]], steps.astype(int).tolist(), notes=notes)
