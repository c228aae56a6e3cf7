"""Join the rows that hold one case's mean, deviation and percentiles, as `describe()` prints them.

Read as cases of their own, a smaller deviation would pass for a speedup.
"""

import re
import shlex
from collections import Counter
from dataclasses import replace
from statistics import median_low

import numpy as np

from ..._model import vocabulary
from ..._model.dim_kinds import names_kernel
from ..._model.measurement_array import Index, Mask
from ..._model.names import name_key, split_words
from ..._model.tally import LeftOut
from ..._roles import Roles
from ..._wording.notes import Note
from ..._wording.text import listing, quote
from ..schema import Role
from ..text.column import Column, column_of, factorize, recode
from ..text.numbers import looks_numeric
from ..text.table import Table
from .classify import classify
from .field import Field, with_role

_MAX_STATISTICS = 30
_STATISTIC_COLUMN = re.compile(r"stat(istic)?s?|metric|percentile|quantile")
_PERCENTILE = re.compile(r"(?i)p ?(\d\d?(?:\.\d+)?)|(\d\d?(?:\.\d+)?) ?(?:%|th\b)(?: ?percentile)?")
_SAMPLE_COUNT = re.compile(r"(n|num)?(count|samples|runs|iterations|trials)|n")
#: "other" stands for a variance or a standard error.
_SPREADS = {"std", "iqr", "cv", "other"}
#: A ratio of these is no speedup.
_NOT_COMPARABLE = {*_SPREADS, "count"}
#: Only these are in the value's own unit, and can become its spread.
_KEPT = re.compile(r"std|iqr|min|max|p\d\d")
_OUTCOME_ROLES = (Role.STATUS, Role.FAILURE_REASON, Role.ERROR, Role.TOLERANCE)


def statistics_as_columns(table: Table, roles: Roles) -> Table | None:
    label = next(filter(_holds_statistics, table.columns), None)
    if label is None:
        return None

    fields = classify(table, roles)
    if fields[table.columns.index(label)].is_explicit:
        return None
    others = [field for field in fields if field.column is not label]
    values = with_role(others, Role.MEASUREMENT)
    keys = with_role(others, Role.DIMENSION, Role.IMPL, Role.TRIAL, Role.RUN, Role.METRIC_NAME)
    rows_of = _rows_by_statistic(label, keys)
    if not values or not rows_of or _are_cases(label, values, rows_of):
        return None
    if _would_hide_a_failure(others, rows_of):
        return None
    return _joined(table, label, fields, rows_of)


def _joined(table: Table, label: Column, fields: list[Field], rows_of: dict[str, Index]) -> Table:
    centre = _centre_in(rows_of)
    # A slower tail must fail the gate, so it stays a case of its own.
    tails = list(filter(_is_tail, rows_of))
    spreads = [name for name in rows_of if _KEPT.fullmatch(name) and name not in tails]

    columns = []
    for field in fields:
        if field.role is not Role.MEASUREMENT:
            if tails or field.column is not label:
                columns.append(field.column)
            continue
        # The user's flags must still find the column, and a tail is no mean.
        name = field.name if field.is_explicit or tails else f"{field.name} {centre}"
        columns.append(replace(field.column, name=name))
        for spread in spreads:
            cells = _moved_cells(field.column, rows_of[spread], rows_of[centre])
            columns.append(column_of(f"{field.name} {spread}", cells))

    is_compared = label.rows_where(_statistic_in(text) in (centre, *tails) for text in label.texts)
    joined = replace(table, columns=columns).only(is_compared)

    names = [quote(text) for text in label.texts if _statistic_in(text) not in tails]
    text = f"{table.short_name}: {listing(names, 4)} were read as statistics"
    text += f" of one case, and the {centre} is compared."
    if label.name:
        text += f" To compare each, give --dim {shlex.quote(label.name)}."
    return joined.with_omission(LeftOut.SUMMARY, table.row_count - joined.row_count, Note(text))


def _holds_statistics(column: Column) -> bool:
    return 1 < len(column.texts) <= _MAX_STATISTICS and all(map(_statistic_in, column.texts))


def _statistic_in(text: str) -> str:
    """Empty if the text is anything more or less than the name of one."""
    if percentile := _PERCENTILE.fullmatch(text):
        key = f"p{percentile[1] or percentile[2]}"
        return vocabulary.STATISTICS.get(key, key)
    key = name_key(text).replace("standard", "std").replace("deviation", "dev")
    if _SAMPLE_COUNT.fullmatch(key):
        return "count"
    # An error may be that of the output, which must not be dropped.
    return "" if key in vocabulary.ERROR_WORDS else vocabulary.STATISTICS.get(key, "")


def _rows_by_statistic(label: Column, keys: list[Field]) -> dict[str, Index]:
    """Each case's row of each statistic, or -1. Empty unless each case has a mean or a median."""
    row_count = len(label.codes)
    codes = []
    for key in keys:
        folded = [text.casefold() for text in key.column.texts]
        codes.append(recode(key.column, folded).codes)
    statistics = recode(label, [_statistic_in(text) for text in label.texts])

    # Where a case was run again, its second deviation belongs to its second mean.
    alike = factorize([*codes, statistics.codes], row_count)
    seen: Counter[int] = Counter()
    repeats = []
    for group in alike.group_of_row.tolist():
        repeats.append(seen[group])
        seen[group] += 1
    cases = factorize([*codes, np.array(repeats)], row_count)

    rows_of: dict[str, Index] = {}
    for code, statistic in enumerate(statistics.labels):
        own = np.flatnonzero(statistics.codes == code)
        rows_of[statistic] = np.full(cases.group_count, -1)
        rows_of[statistic][cases.group_of_row[own]] = own

    centres = rows_of.get(_centre_in(rows_of))
    return rows_of if centres is not None and (centres >= 0).all() else {}


def _is_tail(statistic: str) -> bool:
    """A time's slow tail is a high percentile, and a rate's is a low one."""
    return statistic.startswith("p") and not 10 < float(statistic[1:]) < 90


def _centre_in(rows_of: dict[str, Index]) -> str:
    return "median" if "median" in rows_of else "mean"


def _are_cases(label: Column, values: list[Field], rows_of: dict[str, Index]) -> bool:
    """Whether the rows only share their names with statistics.

    `mean`, `max` and `std` are also reduction kernels, and `25%` may be a sparsity.
    """
    if names_kernel(label.name) or not all(_is_in_order(value, rows_of) for value in values):
        return True
    # People list percentiles in order to compare them.
    if any(map(_PERCENTILE.fullmatch, label.texts)):
        return _NOT_COMPARABLE.isdisjoint(rows_of)
    return not _names_statistics(label) and not spread_labels(label, values)


def _names_statistics(label: Column) -> bool:
    return bool(_STATISTIC_COLUMN.fullmatch(name_key(label.name)))


def _is_in_order(value: Field, rows_of: dict[str, Index]) -> bool:
    """Whether each case's mean or median lies between its minimum and its maximum."""
    # A row of -1 stands for a statistic that the case lacks, and takes the NaN at the end.
    numbers = np.append(value.scaled_numbers(), np.nan)
    centres = rows_of[_centre_in(rows_of)]
    is_under = numbers[centres] < numbers[rows_of.get("min", centres)]
    is_over = numbers[centres] > numbers[rows_of.get("max", centres)]
    return not (is_under | is_over).any()


def spread_labels(label: Column, values: list[Field]) -> list[str]:
    """The labels that name the spread of another row's mean or median."""
    if len(label.texts) > _MAX_STATISTICS or not values:
        return []
    parts = list(map(_statistic_and_subject, label.texts))

    found = []
    for code, (statistic, subject) in enumerate(parts):
        if statistic not in _SPREADS:
            continue
        centres = [("mean", subject), ("median", subject)]
        is_centre = label.rows_where(part in centres for part in parts)
        # A kernel that finds a deviation takes at least half as long as one that finds a mean.
        is_small = all(
            2 * _typical(value, label.codes == code) < _typical(value, is_centre)
            for value in values
        )
        if is_centre.any() and (is_small or _names_statistics(label)):
            found.append(label.texts[code])
    return found


def _statistic_and_subject(text: str) -> tuple[str, str]:
    """`gemm_stddev` is the `std` of `gemm`. A bare `std` has no subject."""
    if statistic := _statistic_in(text):
        return statistic, ""
    words = list(split_words(text))
    for word in words:
        if word in vocabulary.STATISTICS and (statistic := _statistic_in(word)):
            words.remove(word)
            return statistic, " ".join(words)
    return "", text


def _typical(value: Field, rows: Mask) -> float:
    """The lower median, since one of two sides may be slow."""
    numbers = value.scaled_numbers()[rows]
    return float(median_low(numbers[np.isfinite(numbers)].tolist() or [np.nan]))


def _would_hide_a_failure(fields: list[Field], rows_of: dict[str, Index]) -> bool:
    """Only the row of a case's mean or median is kept, so no other row may report a failure."""
    centre = _centre_in(rows_of)
    for statistic, rows in rows_of.items():
        if statistic == centre:
            continue
        is_present = rows >= 0
        for row, centre_row in zip(rows[is_present], rows_of[centre][is_present], strict=True):
            for outcome in with_role(fields, *_OUTCOME_ROLES):
                if outcome.column.at(row) not in ("", outcome.column.at(centre_row)):
                    return True
            for value in with_role(fields, Role.MEASUREMENT):
                if _is_failure(value.column.at(row), statistic):
                    return True
    return False


def _is_failure(cell: str, statistic: str) -> bool:
    # A single sample has no deviation, so a lacking one is no failure.
    if statistic in _SPREADS and cell.casefold() in ("nan", "n/a", "na", "-", "–", "—"):
        return False
    return bool(cell) and not looks_numeric(cell)


def _moved_cells(column: Column, from_rows: Index, to_rows: Index) -> list[str]:
    cells = [""] * len(column.codes)
    for source, target in zip(from_rows.tolist(), to_rows.tolist(), strict=True):
        if source >= 0:
            cells[target] = column.at(source)
    return cells
