"""Numbers as people write them: either decimal mark, grouped digits, a unit, a ± spread."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.shape import Value, as_value
from ..._model.units import Unit, parse_unit
from ..._wording.text import quote
from .column import Column, NumberColumn
from .table import Table

_GAPS = " '’_\u00a0\u2009\u202f"
_DIGITS = rf"[-+−]?(?:[0-9]+(?:[.,][0-9]+|[{_GAPS}][0-9]{{3}}(?![0-9]))*+[.,]?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_UNIT = r"[^\W\d_][\w/]*"
_QUANTITY = re.compile(
    rf"[~≈]?\s*(?P<value>{_DIGITS})\s*(?P<unit>{_UNIT})?"
    rf"(?:\s*\(?\s*(?:±|\+/?-)\s*(?P<spread>{_DIGITS})\s*(?P<spread_unit>%|{_UNIT})?\)?)?"
    r"(?:\s*\([-+−]?[\d.,]+\s*[x×%][^()]*\))?"
)
_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_ASK = "Say which is the decimal mark with --decimal . or --decimal , (decimal= in a Source)."


class Numbers(NamedTuple):
    """For each of a column's texts: its number (NaN if it has none), and any unit and ± spread in the cell."""

    values: Floats
    units: list[Unit | None] | None = None
    spreads: Floats | None = None


def looks_numeric(text: str) -> bool:
    found = _quantity(text)
    return bool(found and (_plain(found["value"], ".") or _plain(found["value"], ",")))


def parse_numbers(column: Column, mark: str) -> Numbers:
    if mark == "." and isinstance(column, NumberColumn):
        return Numbers(column.values)
    if mark == "." and not column.contains("_"):
        try:
            return Numbers(np.array([float(text or "nan") for text in column.texts]))
        except ValueError:
            pass
    values, spreads = np.full((2, len(column.texts)), np.nan)
    units: list[Unit | None] = [None] * len(column.texts)
    for index, text in enumerate(column.texts):
        if (found := _quantity(text)) and (plain := _plain(found["value"], mark)):
            own, shared = (
                parse_unit(unit) if unit else None for unit in found.group("unit", "spread_unit")
            )
            values[index], units[index] = float(plain), own or shared
            if found["spread"]:
                scale = shared.scale / own.scale if own and shared else 1.0
                per = float(plain) / 100 if found["spread_unit"] == "%" else scale
                spreads[index] = float(_plain(found["spread"], mark) or "nan") * per
    return Numbers(
        values, units if any(units) else None, None if np.isnan(spreads).all() else spreads
    )


def dimension_values(column: Column, mark: str) -> list[Value | None]:
    """Separators are undone only where every cell is a number, since `64,64` may well be a shape."""
    plain = [_plain(text, mark) if re.fullmatch(_DIGITS, text) else None for text in column.texts]
    numeric = all(digits or not text for digits, text in zip(plain, column.texts, strict=True))
    if numeric and "shape" not in column.name.casefold():
        return [as_value(digits.removeprefix("+")) if digits else None for digits in plain]
    return [as_value(text) if text else None for text in column.texts]


def decimal_mark(table: Table, measured: Sequence[Column]) -> str:
    """Decide from the measurements, then from the other columns, whether `1,234` is more or less than 2."""
    grouped_by_points = any(
        text.count(".") > 1 for column in measured for text in column.texts[:20_000]
    )
    if (
        table.separator != ";"
        and not grouped_by_points
        and not any(column.contains(",") for column in measured)
    ):
        return "."
    proofs = _proofs(measured)
    if len(proofs) > 1:
        (column, text), (_, other) = proofs.values()
        cause = f"{quote(text)} and {quote(other)} use different decimal marks"
        raise bad_file(
            table.file, table.line(column.first_row(text)), cause, "Write all numbers one way."
        )
    proofs = proofs or _proofs(
        column for column in table.columns if column not in measured and not _listy(column, table)
    )
    if len(proofs) == 1:
        return next(iter(proofs))
    doubtful = [
        (column, text)
        for column in measured
        for text in _digits(column)
        if _EITHER_WAY.fullmatch(text)
    ]
    if not doubtful:
        return "."
    column, text = doubtful[0]
    marks = {text[-4] for _, text in doubtful}
    beside_whole_numbers = any(map(str.isdigit, _digits(column)))
    if table.separator == ";" and len(marks) == 1 and not beside_whole_numbers:
        return text[-4]
    if not table.separator or (table.separator == "," and (beside_whole_numbers or "." in marks)):
        return "."
    row = column.first_row(next(cell for cell in column.texts if text in cell))
    raise bad_file(
        table.file,
        table.line(row),
        f"{quote(text)} could be {text[:-4]} or {text[:-4]} thousand",
        _ASK,
    )


def _listy(column: Column, table: Table) -> bool:
    """In a comma-separated file, `8,1` outside the measurements is more likely a pair than a number."""
    return table.separator == "," and any(re.fullmatch(r"\d+,\d+", text) for text in column.texts)


def _proofs(columns: Iterable[Column]) -> dict[str, tuple[Column, str]]:
    """For each mark, a cell that only makes sense with it."""
    proofs: dict[str, tuple[Column, str]] = {}
    for column in columns:
        for text in column.texts[:20_000]:
            if found := _quantity(text):
                marks = [mark for mark in ".," if _plain(found["value"], mark)]
                if len(marks) == 1:
                    proofs.setdefault(marks[0], (column, text))
    return proofs


def _digits(column: Column) -> list[str]:
    return [found["value"] for text in column.texts[:20_000] if (found := _quantity(text))]


def _quantity(text: str) -> re.Match[str] | None:
    found = _QUANTITY.fullmatch(text) if len(text) < 80 else None
    units = found.group("unit", "spread_unit") if found else ()
    return found if all(unit in (None, "%") or parse_unit(unit) for unit in units) else None


def _plain(digits: str, mark: str) -> str | None:
    """The number as Python spells it, or None if it makes no sense with this decimal mark."""
    groups = f"[{_GAPS}{',' if mark == '.' else '.'}]"
    found = re.fullmatch(
        rf"([-+−]?)(\d*|[1-9]\d{{0,2}}(?:{groups}\d{{3}})+)(?:[{mark}](\d*))?([eE].*)?", digits
    )
    if not found:
        return None
    sign, whole, fraction, exponent = found.groups("")
    return f"{sign.replace('−', '-')}{re.sub(groups, '', whole) or 0}{'.' if fraction else ''}{fraction}{exponent}"
