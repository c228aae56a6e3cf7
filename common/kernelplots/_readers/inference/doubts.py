"""The guesses about a table that could change a verdict."""

import re
import shlex
from collections.abc import Iterator

import numpy as np

from ..._model import vocabulary
from ..._model.measurement import Floats
from ..._model.metric import ERROR_UNIT
from ..._model.tally import LeftOut
from ..._wording.notes import Doubt
from ..._wording.text import listing, quote
from ..schema import Outcome, Role
from ..text.column import Factors
from .dimensions import RowGroups
from .field import Field
from .layout import Draft
from .outcomes import outcome_of
from .statistic_rows import spread_labels

#: Repeats of one measurement are taken to agree within this factor.
_REPEAT_FACTOR = 1.3
#: Among this many repeats or more, a few outliers are usual, and the quartiles are compared.
_MANY_REPEATS = 8
_CASE_ROLES = (Role.DIMENSION, Role.IMPL, Role.METRIC_NAME, Role.UNIT)
#: Columns that were left out, and that could still say what a row is a measurement of.
_MAY_NAME_ROWS = (LeftOut.ROW_INDEX, LeftOut.BOOKKEEPING, LeftOut.DERIVED)


def find_doubts(draft: Draft) -> Iterator[Doubt]:
    yield from _unknown_statuses(draft)
    yield from _unlike_repeats(draft)
    yield from _spreads_as_cases(draft)


def _unknown_statuses(draft: Draft) -> Iterator[Doubt]:
    for status in draft.having(Role.STATUS):
        texts = status.column.texts
        if unknown := [text for text in texts if outcome_of(text, status) is Outcome.UNKNOWN]:
            yield Doubt(
                f"{draft.table.short_name}: rows whose {status.name} is "
                f"{listing(map(quote, unknown), 3)} were counted, which may not be right",
                f"If they are valid, give --ignore {shlex.quote(status.name)}. "
                "If not, write their status as 'failed: REASON'",
                status.name,
            )


def _spreads_as_cases(draft: Draft) -> Iterator[Doubt]:
    """A deviation's row that could not be joined to its mean would pass for a case."""
    values = draft.having(Role.MEASUREMENT)
    for dim in draft.having(Role.DIMENSION):
        if not dim.is_explicit and (labels := spread_labels(dim.column, values)):
            fix = "Remove those rows"
            if dim.name:
                fix += f", or give --dim {shlex.quote(dim.name)} if they are cases"
            yield Doubt(
                f"{draft.table.short_name}: rows called {listing(map(quote, labels), 3)} were "
                "compared as cases, but may be the spread of a mean",
                fix,
                dim.name,
            )


def _unlike_repeats(draft: Draft) -> Iterator[Doubt]:
    """Rows that became samples of one case must look like repeats."""
    numbering = draft.having(Role.TRIAL, Role.RUN)
    declared = [field for field in numbering if _is_declared(field, numbering)]
    if numbering and declared == numbering:
        return

    asked_away = [field for field in draft.fields if field.ignore_reason is LeftOut.AS_ASKED]
    key = [*draft.having(*_CASE_ROLES), *declared, *asked_away]
    cases = RowGroups(key, draft.table.row_count)
    if cases.groups.group_count == draft.table.row_count:
        return

    measured = [series.value for series in draft.series if series.unit is not ERROR_UNIT]
    shares = [_share_unlike(field.scaled_numbers(), cases.groups) for field in measured]
    unread = [field for field in draft.fields if field.ignore_reason in _MAY_NAME_ROWS]
    unread += draft.having(Role.COUNTER)
    differing = [field for field in [*numbering, *unread] if cases.is_split_by(field)]

    # A few noisy cases are usual. But where the rows have names, one is enough.
    has_names = bool(differing) and differing[0].role is Role.RUN and not _is_numbered(differing[0])
    if max(shares, default=0) <= (0 if has_names else 0.5):
        return

    guess = f"{draft.table.short_name}: rows were pooled as repeats, though their values disagree"
    if not differing or not differing[0].name:
        yield Doubt(guess, "Add a column that tells them apart, or number them under 'trial'")
        return
    name = differing[0].name
    flag = {Role.TRIAL: "--trial", Role.RUN: "--run"}.get(differing[0].role or Role.IGNORED)
    yield Doubt(
        f"{guess} and they differ in {quote(name)}",
        f"Give --dim {shlex.quote(name)} if that is a dimension, "
        f"or {flag or '--ignore'} {shlex.quote(name)} if they are repeats",
        name,
    )


def _is_declared(field: Field, numbering: list[Field]) -> bool:
    """By the user, or by the native CSV's names. Alone, a few values of `run` may be anything."""
    if field.is_explicit:
        return True
    if field.name not in vocabulary.REPEAT_NUMBERS or not field.is_numeric:
        return False
    return field.name == "trial" or len(numbering) > 1 or len(field.examples) >= _MANY_REPEATS


def _is_numbered(field: Field) -> bool:
    return len({re.sub(r"\d+", "0", text) for text in field.examples}) == 1


def _share_unlike(values: Floats, groups: Factors) -> float:
    """Of the groups with several rows, the share whose values are too far apart for repeats."""
    is_valid = np.isfinite(values) & (values > 0)
    values, group = values[is_valid], groups.group_of_row[is_valid]
    ranked = values[np.lexsort((values, group))]

    sizes = np.bincount(group)
    ends = sizes.cumsum()[sizes > 1]
    sizes = sizes[sizes > 1]
    if not len(sizes):
        return 0.0
    trimmed = np.where(sizes >= _MANY_REPEATS, sizes // 4, 0)
    lowest, highest = ranked[ends - sizes + trimmed], ranked[ends - 1 - trimmed]
    return float((highest > _REPEAT_FACTOR * lowest).mean())
