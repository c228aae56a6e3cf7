"""Decide whether a table's `1,234` is more or less than 2.

A number such as `1,5` or `1.234,5` can be read in only one way, and so proves the mark. The
measurements are asked first, then the other columns. Without a proof the separator may settle it,
and otherwise the user must.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..._wording.text import quote
from .column import Column, NumberColumn
from .numbers import digits_in, python_spelling
from .table import Table

_AMBIGUOUS = re.compile(r"[-+−]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_MAX_TEXTS_EXAMINED = 20_000


class _Cell(NamedTuple):
    column: Column
    text: str
    digits: str

    @property
    def row(self) -> int:
        return self.column.first_row(self.text)


def decimal_mark(table: Table, measured: Sequence[Column], *, are_whole: bool = False) -> str:
    """`are_whole` says that the measured columns can hold no fractions, as counts cannot."""
    if table.separator != ";" and not any(map(_may_use_decimal_comma, measured)):
        return "."

    proofs = _find_proofs(measured)
    if len(proofs) > 1:
        first, second = proofs.values()
        cause = f"{quote(first.text)} and {quote(second.text)} use different decimal marks"
        raise table.bad_row(first.row, cause, "Write all numbers one way.")
    if not proofs:
        others = [column for column in table.columns if column not in measured]
        proofs = _find_proofs([column for column in others if not _holds_pairs(column, table)])
    if len(proofs) == 1:
        return next(iter(proofs))
    return _without_proof(table, measured, are_whole)


def _may_use_decimal_comma(column: Column) -> bool:
    if isinstance(column, NumberColumn):
        return False
    if any(text.count(".") > 1 for text in column.texts[:_MAX_TEXTS_EXAMINED]):
        return True
    return column.contains(",")


def _holds_pairs(column: Column, table: Table) -> bool:
    """Between commas, a quoted `8,1` is more likely a pair than a number."""
    return table.separator == "," and any(re.fullmatch(r"\d+,\d+", text) for text in column.texts)


def _numeric_cells(columns: Sequence[Column]) -> Iterator[_Cell]:
    for column in columns:
        for text in column.texts[:_MAX_TEXTS_EXAMINED]:
            if digits := digits_in(text):
                yield _Cell(column, text, digits)


def _find_proofs(columns: Sequence[Column]) -> dict[str, _Cell]:
    """For each mark, the first cell that only makes sense with it."""
    proofs: dict[str, _Cell] = {}
    for cell in _numeric_cells(columns):
        marks = [mark for mark in ".," if python_spelling(cell.digits, mark)]
        if len(marks) == 1:
            proofs.setdefault(marks[0], cell)
    return proofs


def _without_proof(table: Table, measured: Sequence[Column], are_whole: bool) -> str:
    ambiguous = [cell for cell in _numeric_cells(measured) if _AMBIGUOUS.fullmatch(cell.digits)]
    if not ambiguous:
        return "."
    first = ambiguous[0]
    marks = {cell.digits[-4] for cell in ambiguous}

    if are_whole and len(marks) == 1:
        return "," if "." in marks else "."

    # Beside `950`, a cell of `1.200` may well be the larger number.
    beside_whole_numbers = any(cell.digits.isdigit() for cell in _numeric_cells(measured))
    if table.separator == ";" and len(marks) == 1 and not beside_whole_numbers:
        return marks.pop()

    # Programs that print tables, and spreadsheets that separate with commas, use the point.
    if not table.separator or (table.separator == "," and (beside_whole_numbers or "." in marks)):
        return "."

    whole = first.digits[:-4]
    cause = f"{quote(first.digits)} could be {whole} or {whole} thousand"
    fix = "Say which is the decimal mark with --decimal . or --decimal , (decimal= in a Source)."
    raise table.bad_row(first.row, cause, fix)
