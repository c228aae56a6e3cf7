"""Columns of model quality, which stand beside the speeds of an end-to-end result."""

import re

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.units import SCORE_UNITS
from ..schema import Role
from ..text.headers import parse_header
from .field import Field, with_role

_PERCENT = re.compile(r"(?i)%|(?<![a-z])(pct|percent)(?![a-z])")
#: Under `accuracy`, smaller numbers are errors against a reference, where lower is better.
_LOWEST_ACCURACY = 0.1


def find_scores(fields: list[Field]) -> None:
    """Give each such column's header a unit, as a time's would have."""
    accuracies = []
    for field in with_role(fields, Role.MEASUREMENT, None):
        found = vocabulary.SCORE.search(field.name)
        if not found or field.header.unit or not field.is_numeric or field.numbers.units:
            continue
        header = parse_header(_PERCENT.sub("", vocabulary.SCORE.sub("", field.name)))
        if header.statistic not in ("", "mean", "median") or _holds_scores(field, found):
            field.header = header._replace(
                unit=SCORE_UNITS["accuracy" if found["accuracy"] else "perplexity"]
            )
            if found["accuracy"]:
                accuracies.append(field)

    if any(_PERCENT.search(field.name) for field in accuracies):
        for columns in group_by(accuracies, lambda field: field.header.name.casefold()).values():
            _make_percentages(columns)


def _make_percentages(columns: list[Field]) -> None:
    """A value and its spread have one unit, though only one of their headers may say it."""
    are_fractions = not any(
        _PERCENT.search(field.name) or (field.numbers.values > 1).any() for field in columns
    )
    unit = SCORE_UNITS["accuracy"]._replace(symbol="%", scale=100.0 if are_fractions else 1.0)
    for field in columns:
        field.header = field.header._replace(unit=unit)


def _holds_scores(field: Field, found: re.Match[str]) -> bool:
    """Whole numbers under `acc` may be a flag, or the bits of an accumulator."""
    if not field.is_fractional:
        return False
    values = field.numbers.values
    if found["accuracy"]:
        return not ((values < _LOWEST_ACCURACY) | (values > 100)).any()
    return not (values < 1).any()
