"""A column with several numbers a cell, as `p50 / p99 (ms)` or `9 → 4 us`, becomes one for each."""

import re
from dataclasses import replace
from itertools import chain

from ..._model.metric import parse_unit
from .column import Column, column_of
from .headers import parse_header
from .numbers import digits_in, is_measured, looks_numeric, stands_for_a_number
from .table import Table

_SLASH = " / "
_ARROW = re.compile(r" ?(?:→|⟶|➡|⇒|[-=]+>) ?")
_UNIT_AT_END = re.compile(r"\s*[(\[][^()\[\]]+[)\]]$")


def split_paired_columns(table: Table) -> Table:
    columns = list(chain.from_iterable(map(_parts_of, table.columns)))
    return table if len(columns) == len(table.columns) else replace(table, columns=columns)


def _parts_of(column: Column) -> list[Column]:
    if any(map(_is_change, column.texts[:20])):
        return _before_and_after(column)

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
            cells.append(_with_last_unit(text.split(_SLASH)) if not unit else text.split("/"))
    if any(len(parts) != len(names) for parts in cells):
        return [column]
    suffix = unit[0] if unit else ""
    return _columns(column, [name + suffix for name in names], cells)


def _is_change(text: str) -> bool:
    parts = _ARROW.split(text)
    return len(parts) == 2 and all(map(looks_numeric, parts)) and any(map(is_measured, parts))


def _before_and_after(column: Column) -> list[Column]:
    """The header names the two sides, as `FP16 old → new` does, or only what was measured."""
    unit = _UNIT_AT_END.search(column.name) if parse_header(column.name).unit else None
    suffix = unit[0] if unit else ""
    old, *new = _ARROW.split(column.name.removesuffix(suffix), maxsplit=1)
    if new:
        shared = old.split()[: -len(new[0].split()) or None]
        names = [old, " ".join([*shared, new[0]])]
    else:
        names = [f"before {old}", f"after {old}"]

    cells = []
    for text in column.texts:
        parts = _ARROW.split(text)
        if len(parts) == 2:
            cells.append(_with_last_unit(parts) or parts)
        elif not text or stands_for_a_number(text):
            cells.append([text, text])
        else:
            return [column]
    return _columns(column, [name + suffix for name in names], cells)


def _columns(column: Column, names: list[str], cells: list[list[str]]) -> list[Column]:
    """`cells` has the parts of each of the column's distinct texts."""
    return [
        column_of(name, [cells[code][index] for code in column.codes.tolist()])
        for index, name in enumerate(names)
    ]


def _with_last_unit(parts: list[str]) -> list[str]:
    """In `45.4 / 74.8 ms` the last unit is for all. Without one, they are no measurements."""
    unit = parts[-1].removeprefix(digits_in(parts[-1]) or parts[-1]).partition("(")[0]
    if not parse_unit(unit):
        return []
    return [part + unit.rstrip() if digits_in(part) == part else part for part in parts]
