"""Tests of whether a column's values follow from the measurements, whatever it is called."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ..._model.measurement import Floats
from ..._model.measurement_array import Index
from ..text.column import Factors, factorize
from ..text.numbers import parse_numbers
from .field import Field
from .outcomes import truth_of

#: Only the first measurements are tried against each other, as that takes quadratic time.
_MAX_MEASUREMENTS = 12
_MAX_GROUPINGS = 8
#: A stored figure agrees if most rows are this near to what the measurements give.
_TOLERANCE = 0.03
_MIN_AGREEING_SHARE = 0.8
_DECORATION = re.compile(r"[x×%~+ ]")


def is_stored_ratio(field: Field, measurements: Sequence[Field]) -> bool:
    """Whether it is a ratio or a difference of two measurements in its row."""
    stored = _loose_numbers(field)
    columns = [other.row_numbers() for other in measurements[:_MAX_MEASUREMENTS]]
    with np.errstate(all="ignore"):
        for first, second in permutations(columns, 2):
            change = (first - second) / second
            formulas = [first - second, first / second, 100 * first / second]
            formulas += [change, -change, 100 * change, -100 * change]
            if any(_agrees(stored, formula, field.printed_step) for formula in formulas):
                return True
    return False


def is_ratio_to_a_row(field: Field) -> bool:
    """In a long table, the baseline's own rows have a ratio of exactly 1 and a change of 0."""
    stored = _loose_numbers(field)
    is_neutral = (stored == 1) | (stored == 0) | np.isnan(stored)
    return bool(is_neutral.mean() >= 0.1 and (stored[~is_neutral] % 1 != 0).any())


def is_scaled_measurement(field: Field, measurements: Sequence[Field], groups: Factors) -> bool:
    """Whether within each group of rows it rises or falls with a measurement, in proportion."""
    stored = _loose_numbers(field)
    first_rows = groups.first_row[groups.group_of_row]
    is_repeat = first_rows != np.arange(len(stored))
    with np.errstate(all="ignore"):
        for measurement in measurements[:_MAX_MEASUREMENTS]:
            values = measurement.row_numbers()
            factor = values / values[first_rows]
            for expected in (stored[first_rows] * factor, stored[first_rows] / factor):
                if _agrees(stored[is_repeat], expected[is_repeat], field.printed_step):
                    return True
    return False


def is_rank(field: Field, measurements: Sequence[Field], dims: Sequence[Field]) -> bool:
    """Whether it orders the rows by a measurement: all of them, or those that share some `dims`.

    A flag that marks the best row is a rank with two places.
    """
    truths = [truth_of(text) for text in field.column.texts]
    if None in truths:
        places = field.row_numbers()
    else:
        places = field.column.by_row(np.array(truths, dtype=float))
    known = np.isfinite(places)
    if not known.any() or (places[known] % 1 != 0).any() or places[known].max() > len(places):
        return False

    codes = [dim.column.codes for dim in dims[:_MAX_GROUPINGS]]
    groupings = [codes[:count] for count in range(len(codes) + 1)] + [[own] for own in codes[1:]]
    for grouping, measurement in product(groupings, measurements[:_MAX_MEASUREMENTS]):
        values = measurement.row_numbers()
        valid = known & (values > 0)
        group = factorize(grouping, len(places)).group_of_row[valid]
        if any(_rises_with(sign * places[valid], values[valid], group) for sign in (1, -1)):
            return True
    return False


def is_copied_reference(field: Field, measurements: Sequence[Field], dims: Sequence[Field]) -> bool:
    """Whether it repeats, on each row of a shape, the value that one implementation has there."""
    values = field.row_numbers()
    distinct = len(field.column.texts)
    if not 2 <= distinct <= len(values) / 2:
        return False

    for other in measurements[:_MAX_MEASUREMENTS]:
        is_original = other.row_numbers() == values
        if is_original.all() or len(set(values[is_original])) < distinct:
            continue
        for dim in dims[:_MAX_GROUPINGS]:
            if (is_original == (dim.column.codes == dim.column.codes[is_original][0])).all():
                return True
    return False


def _rises_with(places: Floats, values: Floats, group: Index) -> bool:
    order = np.lexsort((places, values, group))
    steps = np.diff(places[order])[np.diff(group[order]) == 0]
    return bool((steps >= 0).all() and (steps > 0).any())


def _loose_numbers(field: Field) -> Floats:
    """Each row's number, also where it is written as `1.8x` or `+3.5%`."""
    if field.is_numeric:
        return field.row_numbers()
    texts = [_DECORATION.sub("", text) for text in field.column.texts]
    numbers = parse_numbers(replace(field.column, texts=texts), field.decimal_mark)
    return field.column.by_row(numbers.values)


def _agrees(stored: Floats, expected: Floats, printed_step: float) -> bool:
    known = np.isfinite(stored) & np.isfinite(expected)
    slack = _TOLERANCE * np.abs(expected[known]) + min(printed_step, 0.1)
    near = np.abs(stored[known] - expected[known]) <= slack
    return bool(known.any() and near.mean() >= _MIN_AGREEING_SHARE)
