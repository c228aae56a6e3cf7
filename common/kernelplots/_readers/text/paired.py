"""A column that holds several numbers a cell, as `p50 / p99 (ms)` does, becomes one for each."""

import re
from dataclasses import replace
from itertools import chain

from .column import Column, column_of
from .headers import parse_header
from .numbers import stands_for_a_number
from .table import Table

_SLASH = " / "
_UNIT_AT_END = re.compile(r"\s*[(\[][^()\[\]]+[)\]]$")


def split_paired_columns(table: Table) -> Table:
    columns = list(chain.from_iterable(map(_parts_of, table.columns)))
    return table if len(columns) == len(table.columns) else replace(table, columns=columns)


def _parts_of(column: Column) -> list[Column]:
    unit = _UNIT_AT_END.search(column.name)
    names = _UNIT_AT_END.sub("", column.name).split(_SLASH)
    if len(names) < 2 or not unit or not parse_header(column.name).unit:
        return [column]

    # One `OOM` or blank stands for all the parts.
    cells = []
    for text in column.texts:
        parts = [part.strip() for part in text.split("/")]
        cells.append([text] * len(names) if not text or stands_for_a_number(text) else parts)
    if any(len(parts) != len(names) for parts in cells):
        return [column]

    return [
        column_of(name + unit[0], [cells[code][index] for code in column.codes.tolist()])
        for index, name in enumerate(names)
    ]
