"""A column that holds several numbers a cell, as `p50 / p99 (ms)` does, becomes one for each."""

import re
from dataclasses import replace
from itertools import chain

from ..._model.units import parse_unit
from .column import Column, column_of
from .headers import parse_header
from .numbers import digits_in, stands_for_a_number
from .table import Table

_SLASH = " / "
_UNIT_AT_END = re.compile(r"\s*[(\[][^()\[\]]+[)\]]$")


def split_paired_columns(table: Table) -> Table:
    columns = list(chain.from_iterable(map(_parts_of, table.columns)))
    return table if len(columns) == len(table.columns) else replace(table, columns=columns)


def _parts_of(column: Column) -> list[Column]:
    has_unit = parse_header(column.name).unit
    unit = _UNIT_AT_END.search(column.name) if has_unit else None
    names = (_UNIT_AT_END.sub("", column.name) if unit else column.name).split(_SLASH)
    if len(names) < 2 or (has_unit and not unit):
        return [column]

    # One `OOM` or blank stands for all the parts.
    cells = []
    for text in column.texts:
        if not text or stands_for_a_number(text):
            cells.append([text] * len(names))
        else:
            cells.append(_parts_of_cell(text) if not unit else text.split("/"))
    if any(len(parts) != len(names) for parts in cells):
        return [column]
    suffix = unit[0] if unit else ""
    return [
        column_of(name + suffix, [cells[code][index] for code in column.codes.tolist()])
        for index, name in enumerate(names)
    ]


def _parts_of_cell(text: str) -> list[str]:
    """In `45.4 / 74.8 ms` the last unit is for all. Without one, they are no measurements."""
    parts = text.split(_SLASH)
    unit = parts[-1].removeprefix(digits_in(parts[-1]) or parts[-1])
    if not parse_unit(unit):
        return []
    return [part + unit if digits_in(part) == part else part for part in parts]
