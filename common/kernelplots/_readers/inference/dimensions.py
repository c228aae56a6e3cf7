"""Among the columns that hold no measurement, tell dimensions from by-products.

Position and names give a first answer. The data then overrules it, since a dimension that is
taken for anything else has its cases pooled, and a loss in one of them vanishes in the median:
as long as two rows are of one case, any column that tells them apart is a dimension. Only what is
plainly an outcome of the run is exempt.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

import numpy as np

from ..._model import vocabulary
from ..._model.dim_kinds import describes_problem, is_setting, is_size
from ..._model.names import name_key, split_words
from ..._model.tally import LeftOut
from ..schema import Outcome, Role
from ..text.column import Factors, factorize
from ..text.numbers import looks_numeric
from ..text.table import Table
from .by_products import (
    is_copied_reference,
    is_rank,
    is_ratio_to_a_row,
    is_scaled_measurement,
    is_stored_ratio,
)
from .field import Field, with_role
from .outcomes import is_exit_code, outcome_of

KEY_ROLES = (Role.DIMENSION, Role.IMPL, Role.TRIAL, Role.RUN, Role.METRIC_NAME, Role.UNIT)
#: Runs of the same work are taken to agree within this factor.
_MAX_RUN_RATIO = 2
_TIME_OF_DAY = re.compile(r"\d:\d\d|\d{4}\D?\d\d\D?\d\d")
_PERCENTAGE = re.compile(r"\d+([.,]\d+)? ?%")


class RowGroups:
    """Rows, grouped by the columns that say what they are measurements of."""

    def __init__(self, fields: Iterable[Field], rows: int) -> None:
        self._rows = rows
        self._codes = [field.column.codes for field in fields]

    @cached_property
    def groups(self) -> Factors:
        return factorize(self._codes, self._rows)

    def is_split_by(self, field: Field) -> bool:
        if self.groups.group_count == self._rows:
            return False
        first_rows = self.groups.first_row[self.groups.group_of_row]
        return bool((field.column.codes != field.column.codes[first_rows]).any())

    def add(self, field: Field) -> None:
        if self.is_split_by(field):
            self.groups = factorize([self.groups.group_of_row, field.column.codes], self._rows)


def find_dimensions(fields: list[Field], table: Table) -> None:
    leading = _before_measurements(fields)
    inferred = [field for field in fields if not field.is_explicit and field.name not in table.dims]

    if _numbers_the_names(fields) and fields[0] in inferred:
        fields[0].ignore(LeftOut.ROW_INDEX)
    _settle_leading(leading, with_role(fields, Role.MEASUREMENT))
    _settle_trailing(fields, table.row_count)
    _settle_indexes(fields)

    key = RowGroups(with_role(fields, *KEY_ROLES), table.row_count)
    # A table's only measurement is no dimension, which spares the usual table any grouping.
    measurements = with_role(fields, Role.MEASUREMENT)
    for field in inferred:
        if field.role in KEY_ROLES or field.name in table.bookkeeping or [field] == measurements:
            continue
        if key.is_split_by(field) and not _is_outcome(field, fields, key, field in leading):
            field.settle(Role.DIMENSION, "it tells rows apart")
            key.add(field)
            leading = _before_measurements(fields)

    for field in with_role(inferred, Role.RUN):
        if _is_false_run(field, fields):
            field.settle(Role.DIMENSION, "its times disagree too much for repeats")

    for field in with_role(inferred, Role.DIMENSION):
        if _is_redundant_rank(field, fields, field in leading):
            field.ignore(LeftOut.RANK)

    dims = with_role(fields, Role.DIMENSION, Role.IMPL)
    for field in with_role(inferred, Role.MEASUREMENT):
        if is_copied_reference(field, with_role(fields, Role.MEASUREMENT), dims):
            field.ignore(LeftOut.REFERENCE)


def _before_measurements(fields: list[Field]) -> list[Field]:
    return list(takewhile(lambda field: field.role is not Role.MEASUREMENT, fields))


def _numbers_the_names(fields: list[Field]) -> bool:
    """As `Step` does in a ladder of optimisations, where each row has a name of its own."""
    if len(fields) < 3 or fields[0].role or describes_problem(fields[0].name):
        return False
    first, second = fields[0].column, fields[1].column
    numbers = [int(text) for text in first.texts if text.isdecimal()]
    counts_up = len(numbers) >= 4 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    has_names = len(second.texts) == len(second.codes) and not any(map(looks_numeric, second.texts))
    return counts_up and numbers[0] < 2 and has_names and not is_setting(first.name)


def _settle_leading(leading: list[Field], measurements: list[Field]) -> None:
    """Dimensions are written before the measurements."""
    # Where the table opens with nothing but measured-looking numbers, position says nothing.
    if all(field.is_fractional and not field.is_round for field in leading):
        return
    for field in leading:
        if (
            field.role is None
            and field.examples
            and (field.is_round or not field.is_named_as_share)
        ):
            field.settle(Role.DIMENSION, "it stands before the measurements")
        elif field.ignore_reason is LeftOut.STORED_RATIO and not field.header.unit:
            is_swept = field.is_whole or all(map(_PERCENTAGE.fullmatch, field.examples))
            if is_swept and not is_stored_ratio(field, measurements):
                field.settle(
                    Role.DIMENSION, "it holds chosen values, and is no ratio of the measurements"
                )


def _settle_trailing(fields: list[Field], rows: int) -> None:
    """After the measurements, numbers must look like parameters. The data may yet overrule this."""
    has_samples = any(len(trial.column.texts) > 1 for trial in with_role(fields, Role.TRIAL))
    has_other_dims = bool(with_role(fields, Role.DIMENSION, Role.IMPL))
    cases = RowGroups(with_role(fields, Role.DIMENSION, Role.IMPL), rows)

    for field in with_role(fields, None):
        if _names_the_winner(field, fields):
            field.ignore(LeftOut.RANK)
        elif reason := _why_no_dimension(field):
            field.ignore(reason)
        elif describes_problem(field.name) or not has_other_dims:
            field.settle(Role.DIMENSION, "by its name, or as the table has no other dimension")
            cases.add(field)
            has_other_dims = True
        elif field.is_numeric and not is_setting(field.name) and not field.is_parameter:
            field.ignore(LeftOut.DERIVED)  # Such as a count of registers.
        elif has_samples and cases.is_split_by(field):
            field.ignore(LeftOut.DERIVED)  # It changes from sample to sample, as a clock does.
        else:
            field.settle(Role.DIMENSION, "it holds text or a few round values")


def _names_the_winner(field: Field, fields: list[Field]) -> bool:
    """Its cells are the names of the implementations that head other columns."""
    names = {name_key(other.header.name) for other in with_role(fields, Role.MEASUREMENT)} - {""}
    cells = set(map(name_key, field.examples)) - {"", "tie"}
    return len(names) > 1 and bool(cells) and cells <= names


def _why_no_dimension(field: Field) -> LeftOut | None:
    if not field.examples:
        return LeftOut.EMPTY
    if field.is_named_as_share or ("%" in field.name and field.holds_percentages):
        return LeftOut.STORED_SHARE
    # A number that is the same in every row, such as `cuda_runtime`, was not measured.
    is_constant = len(field.column.texts) == 1 and len(field.column.codes) > 2
    if field.is_numeric and field.header.names_a_quantity and not is_constant:
        return LeftOut.QUANTITY_WITHOUT_UNIT
    is_number = field.is_fractional or (field.is_numeric and field.header.names_a_quantity)
    return LeftOut.NUMBERS_WITHOUT_UNIT if is_number else None


def _settle_indexes(fields: list[Field]) -> None:
    for field in with_role(fields, Role.INDEX):
        if field.name and not with_role(fields, Role.DIMENSION, Role.TRIAL):
            field.settle(Role.DIMENSION, "nothing else names the rows")
        else:
            field.ignore(LeftOut.ROW_INDEX)


def _is_outcome(field: Field, fields: list[Field], key: RowGroups, is_leading: bool) -> bool:
    """Whether a column that differs between the rows of one case could differ between samples."""
    measurements = [other for other in with_role(fields, Role.MEASUREMENT) if other is not field]
    looks_chosen = field.is_whole or field.is_round

    match field.role:
        case Role.MEASUREMENT:
            return not (_is_swept_quantity(field, fields) or _is_grid_factor(field, fields, key))
        case Role.ERROR:
            return not (is_leading and looks_chosen)
        case Role.STATUS:
            outcomes = {outcome_of(text, field) for text in field.column.texts}
            return outcomes != {Outcome.UNKNOWN} and (is_exit_code(field) or not field.is_size_like)
        case Role.FAILURE_REASON:
            return not (is_leading and field.column.filled().all())
        case Role.TRIAL_COUNT:
            # A benchmark that runs for a fixed time gets a different count each time.
            return not (is_leading or field.is_size_like)

    match field.ignore_reason:
        case LeftOut.ROW_INDEX:
            numbers_every_row = len(set(field.column.texts)) == len(field.column.codes)
            return field.is_count and (numbers_every_row or not field.name)
        case LeftOut.BOOKKEEPING | LeftOut.METHOD if field.is_numeric:
            return not looks_chosen or bool((field.numbers.values > 1e9).any())
        case LeftOut.BOOKKEEPING | LeftOut.METHOD:
            return all(map(_TIME_OF_DAY.search, field.examples))
        case LeftOut.NOT_CHOSEN | LeftOut.CHOSEN_ELSEWHERE | LeftOut.REFERENCE:
            return True
        case LeftOut.STORED_RATIO if field.header.unit or is_ratio_to_a_row(field):
            return True

    # Time may well be in proportion to a parameter, but a parameter has round values.
    if field.ignore_reason is not LeftOut.STORED_RATIO and looks_chosen:
        return False
    if is_stored_ratio(field, measurements):
        return True
    return not is_leading and is_scaled_measurement(field, measurements, key.groups)


def _is_swept_quantity(field: Field, fields: list[Field]) -> bool:
    """Such as `window_ms`: the first with a unit, and rising through round values by factors."""
    first, *others = with_role(fields, Role.MEASUREMENT)
    if field is not first or not others or not (field.is_whole or field.is_round):
        return False
    # With only one other, it is more likely the baseline.
    names_impls = any(
        name_key(other.name) in vocabulary.IMPL_COLUMNS or other.role is Role.IMPL
        for other in fields
    )
    if len(others) < 2 and not names_impls:
        return False
    values = field.numbers.values
    return bool((np.diff(values) > 0).all() and values[-1] >= 2 * values[0])


def _is_grid_factor(field: Field, fields: list[Field], key: RowGroups) -> bool:
    """Such as a parameter called `min`: its few values come round again for every other shape."""
    first, *others = with_role(fields, Role.MEASUREMENT)
    names_a_measurement = field.header.name and field.header.unit
    if field is not first or names_a_measurement or not any(other.is_central for other in others):
        return False

    _, uses = np.unique(field.column.codes, return_counts=True)
    recurs_evenly = uses.sum() >= 5 and uses.mean() > 1.5 and uses.min() >= uses.max() - 1
    cells = factorize([key.groups.group_of_row, field.column.codes], len(field.column.codes))
    return bool(recurs_evenly) and cells.group_count >= 0.75 * len(uses) * key.groups.group_count


def _is_false_run(field: Field, fields: list[Field]) -> bool:
    """Whether a `run` that does not count up labels different work.

    Its times then disagree in every case and for every implementation, and not just in a bad one.
    """
    if field.is_count or with_role(fields, Role.TRIAL):
        return False
    others = [other for other in with_role(fields, *KEY_ROLES) if other is not field]
    cases = RowGroups(others, len(field.column.codes)).groups

    ratios: list[float] = []
    for measurement in with_role(fields, Role.MEASUREMENT):
        if measurement.is_central and not measurement.numbers.units:
            values = measurement.row_numbers()
            is_valid = np.isfinite(values) & (values > 0)
            lowest, highest = np.full((2, cases.group_count), np.nan)
            np.fmin.at(lowest, cases.group_of_row[is_valid], values[is_valid])
            np.fmax.at(highest, cases.group_of_row[is_valid], values[is_valid])
            ratios += (highest / lowest)[highest > lowest].tolist()
    return len(ratios) > 1 and min(ratios) > _MAX_RUN_RATIO


def _is_redundant_rank(field: Field, fields: list[Field], is_leading: bool) -> bool:
    """A rank that is needed to tell rows apart is a process's or a matrix's, and so a dimension."""
    words = split_words(field.name)
    # `batch` of 1, 2, 3 orders the times too, and so may `stages`.
    is_parameter = is_leading or is_size(field.name) or is_setting(field.name)
    may_be_rank = not vocabulary.RANK_WORDS.isdisjoint(words) or not is_parameter
    if not may_be_rank or len(field.column.texts) < 2:
        return False

    dims = [other for other in with_role(fields, Role.DIMENSION, Role.IMPL) if other is not field]
    if not is_rank(field, with_role(fields, Role.MEASUREMENT), dims):
        return False
    others = [other for other in with_role(fields, *KEY_ROLES) if other is not field]
    return not RowGroups(others, len(field.column.codes)).is_split_by(field)
