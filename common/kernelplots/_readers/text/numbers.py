"""Numbers as people write them: either decimal mark, grouped digits, a unit, a ± spread.

A number such as `1,5` or `1.234,5` can be read in only one way, and so proves a table's decimal
mark. The measurements are asked first, then the other columns. Without a proof the separator may
settle it, and otherwise the user must.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..._model import vocabulary
from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.metric import Unit, parse_unit
from ..._model.shape import Value, as_values
from ..._wording.text import quote
from .column import Column, NumberColumn
from .table import Table

#: What may stand between groups of three digits, besides a point or a comma.
_GAPS = " '’_\u00a0\u2009\u202f"
_DIGITS = (
    rf"[-+−]?(?:[0-9]+(?>(?:[.,][0-9]+|[{_GAPS}][0-9]{{3}}(?![0-9]))*)[.,]?|[.,][0-9]+)"
    r"(?:[eE][-+]?[0-9]+)?"
)
_UNIT = r"[^\W\d_][\w/]*"
_QUANTITY = re.compile(
    # ~1,234.5 ms
    rf"[~≈]?\s*(?P<value>{_DIGITS})\s*(?P<unit>{_UNIT})?"
    # (± 2 %)
    rf"(?:\s*\(?\s*(?:±|\+/?-)\s*(?P<spread>{_DIGITS})\s*(?P<spread_unit>%|{_UNIT})?\)?)?"
    # (1.2x faster), or after a unit any remark
    r"(?:\s*\((?(unit)|[-+−]?[\d.,]+\s*[x×%])[^()]*\))?"
)


_RATIO = re.compile(r"[-+−~]?\d+(?:[.,]\d+)? ?[x×%]")


class Numbers(NamedTuple):
    """One entry for each of a column's texts."""

    #: NaN where the text is no number.
    values: Floats
    #: The unit in each cell. None where no cell has one.
    units: list[Unit | None] | None = None
    #: The ± in each cell, in the unit of its value. None where no cell has one.
    spreads: Floats | None = None


def looks_numeric(text: str) -> bool:
    """With either decimal mark."""
    digits = digits_in(text)
    return bool(digits and (python_spelling(digits, ".") or python_spelling(digits, ",")))


def stands_for_a_number(text: str) -> bool:
    """Such as `OOM` or `N/A`."""
    return bool(vocabulary.IN_PLACE_OF_NUMBER.fullmatch(text))


def is_ratio(text: str) -> bool:
    """Such as `1.8x` or `+3%`."""
    return bool(_RATIO.fullmatch(text))


def is_measured(text: str) -> bool:
    """A number with a time's or a rate's unit, or with more digits than anyone would choose."""
    quantity = _match_quantity(text)
    if not quantity:
        return False
    if unit := parse_unit(quantity["unit"] or ""):
        return unit.kind is not MetricKind.MEMORY
    return "." in text and len(re.sub(r"\D", "", quantity["value"]).strip("0")) > 2


def digits_in(text: str) -> str | None:
    """The number in a cell as it is written there, without its unit and spread."""
    quantity = _match_quantity(text)
    return quantity["value"] if quantity else None


def parse_numbers(column: Column, mark: str) -> Numbers:
    """`mark` is the decimal mark."""
    if mark not in column.parsed:
        column.parsed[mark] = _parse_texts(column, mark)
    numbers: Numbers = column.parsed[mark]
    return numbers


def _parse_texts(column: Column, mark: str) -> Numbers:
    if mark == "." and isinstance(column, NumberColumn):
        return Numbers(column.values)

    # Most columns are plain numbers. Python alone would read `1_2` as 12.
    if mark == "." and not column.contains("_"):
        with suppress(ValueError):
            return Numbers(np.array([float(text or "nan") for text in column.texts]))

    values, spreads = np.full((2, len(column.texts)), np.nan)
    units: list[Unit | None] = [None] * len(column.texts)
    for index, text in enumerate(column.texts):
        values[index], units[index], spreads[index] = _parse_cell(text, mark)
    return Numbers(
        values,
        units=units if any(units) else None,
        spreads=None if np.isnan(spreads).all() else spreads,
    )


def _parse_cell(text: str, mark: str) -> tuple[float, Unit | None, float]:
    """The value, the unit and the spread."""
    quantity = _match_quantity(text)
    spelling = python_spelling(quantity["value"], mark) if quantity else None
    if not quantity or not spelling:
        return math.nan, None, math.nan

    # In `1.2 ± 0.1 ms` the one unit is for both numbers.
    value = float(spelling)
    value_unit = parse_unit(quantity["unit"] or "")
    spread_unit = parse_unit(quantity["spread_unit"] or "")
    if not quantity["spread"]:
        return value, value_unit, math.nan

    spread = float(python_spelling(quantity["spread"], mark) or "nan")
    if quantity["spread_unit"] == "%":
        spread *= value / 100
    elif value_unit and spread_unit:
        spread *= spread_unit.scale / value_unit.scale
    return value, value_unit or spread_unit, spread


def dimension_values(column: Column, mark: str) -> list[Value | None]:
    """For each text, its value as a dimension, or None for a blank."""
    # Separators are undone only where every cell is a number, since `64,64` may well be a shape.
    texts = column.texts
    if "shape" not in column.name.casefold():
        texts = _all_as_numbers(texts, mark) or texts
    filled = [text for text in texts if text]
    value_of = dict(zip(filled, as_values(column.name, filled), strict=True))
    return [value_of.get(text) for text in texts]


def _all_as_numbers(texts: Sequence[str], mark: str) -> list[str] | None:
    spellings = []
    for text in texts:
        spelling = python_spelling(text, mark) if re.fullmatch(_DIGITS, text) else None
        if text and not spelling:
            return None
        spellings.append((spelling or "").removeprefix("+"))
    return spellings


def _match_quantity(text: str) -> re.Match[str] | None:
    quantity = _QUANTITY.fullmatch(text) if len(text) < 80 else None
    if quantity:
        for unit in quantity.group("unit", "spread_unit"):
            if unit not in (None, "%") and not parse_unit(unit):
                return None
    return quantity


def python_spelling(digits: str, mark: str) -> str | None:
    """The number as `float` reads it, or None if it makes no sense with this decimal mark."""
    other_mark = "," if mark == "." else "."
    separator = f"[{_GAPS}{other_mark}]"
    whole_part = rf"\d*|[1-9]\d{{0,2}}(?:{separator}\d{{3}})+"
    found = re.fullmatch(rf"([-+−]?)({whole_part})(?:[{mark}](\d*))?([eE].*)?", digits)
    if not found:
        return None

    sign, whole, fraction, exponent = found.groups("")
    spelling = sign.replace("−", "-") + (re.sub(separator, "", whole) or "0")
    if fraction:
        spelling += f".{fraction}"
    return spelling + exponent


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
