"""The hardware counters that stand beside a table's measurements."""

import numpy as np

from ..._model.measurement_array import Index
from ..inference.layout import without_impl
from ..schema import Role, SeriesSchema
from ..text.column import Factors
from .layout import Layout


def mean_counters(
    layout: Layout, series: SeriesSchema, rows: Index, groups: Factors
) -> dict[int, tuple[tuple[str, float], ...]]:
    """For each group of rows, the name and the mean of each counter that has a value there."""
    counters: dict[int, tuple[tuple[str, float], ...]] = {}
    for column in layout.schema.having(Role.COUNTER):
        # Where a row holds several implementations, a counter must name the one that it is of.
        if layout.schema.is_wide and column.owner != series.impl:
            continue

        name = without_impl(column.name, column.owner)
        numbers = layout.row_numbers(column)[rows]
        if column.is_percentage:
            numbers = numbers * 100
        is_known = np.isfinite(numbers)
        counts = np.bincount(groups.group_of_row, is_known)
        sums = np.bincount(groups.group_of_row, np.where(is_known, numbers, 0))
        for group in np.flatnonzero(counts).tolist():
            mean = float(sums[group] / counts[group])
            counters[group] = (*counters.get(group, ()), (name, mean))
    return counters
