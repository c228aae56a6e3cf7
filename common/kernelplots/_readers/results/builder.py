"""Make the Measurement of a group of rows, once it is asked for."""

import math
from typing import NamedTuple

import numpy as np

from ..._model.measurement import Floats, Measurement, Run
from ..._model.measurement_array import Arrays, Index, Objects
from ..inference.layout import without_impl
from ..schema import Layout, Role, SeriesSchema
from ..text.column import Factors
from .keys import RowShapes
from .samples import SampleGroups


class Builder(NamedTuple):
    """What is known of one series. Its arrays have an entry for each group, unless noted."""

    arrays: Arrays
    shapes: RowShapes
    first_rows: Index
    groups: SampleGroups
    #: Whether the rows of a group repeat one measurement, which then counts once.
    are_copies: bool
    run_names: Objects
    run_numbers: list[Floats] | None
    statistic: str
    roundings: Floats
    counters: dict[int, tuple[tuple[str, float], ...]]
    #: These have an entry for each row of the table.
    trial_counts: Floats | None
    tolerances: Floats | None
    unread: dict[str, Floats]

    def build(self, indices: Index) -> list[Measurement]:
        groups, rows = self.groups, self.first_rows[indices]
        columns = zip(
            indices.tolist(),
            self.arrays.impl[indices].tolist(),
            self.shapes.at(rows),
            self.arrays.metric[indices].tolist(),
            self.arrays.value[indices].tolist(),
            self._runs(indices),
            groups.spreads(indices),
            self.roundings[indices].tolist(),
            strict=True,
        )
        has_details = bool(groups.failures or groups.warnings or groups.failed_checks) or (
            self.trial_counts is not None
            or self.tolerances is not None
            or self.unread
            or self.counters
        )

        measurements = []
        for group, impl, shape, metric, value, run, spread, rounding in columns:
            row = Measurement(
                impl, shape, metric, value, (run,), spread, self.statistic, 0, rounding
            )
            if has_details:
                row = self._with_details(row, group)
            measurements.append(_as_error(row) if metric.is_error else row)
        return measurements

    def _runs(self, indices: Index) -> list[Run]:
        (origin,) = self.arrays.origins[0]
        names = self.run_names[indices].tolist()
        samples = self.groups.samples(indices, limit=1 if self.are_copies else None)
        runs = [Run(origin, name, own) for name, own in zip(names, samples, strict=True)]
        if self.run_numbers and not self.are_copies:
            for position, group in enumerate(indices.tolist()):
                if group not in self.groups.failures:
                    runs[position] = runs[position]._replace(run_numbers=self.run_numbers[group])
        return runs

    def _with_details(self, row: Measurement, group: int) -> Measurement:
        first_row = self.first_rows[group]
        count = math.nan if self.trial_counts is None else self.trial_counts[first_row]
        limit = math.nan if self.tolerances is None else self.tolerances[first_row]
        failure = self.groups.failures.get(group, "")
        return row._replace(
            trials=int(count) if 0 < count < 1e15 else 0,
            tolerance=float(limit) if 0 <= limit < math.inf else None,
            failure=failure,
            surviving_value=float(self.groups.medians[group]) if failure else math.nan,
            warning=self.groups.warnings.get(group, ""),
            failed_check=self.groups.failed_checks.get(group, ""),
            unread=tuple((name, float(own[first_row])) for name, own in self.unread.items()),
            counters=self.counters.get(group, ()),
        )


def _as_error(measurement: Measurement) -> Measurement:
    """A numerical error is the largest of its samples, and NaN where its run failed.

    What went wrong with the run is said once, by the timing beside it.
    """
    (run,) = measurement.runs
    worst = float(np.abs(run.samples).max()) if len(run.samples) else math.nan
    runs = (run._replace(samples=np.array([worst])),)
    return measurement._replace(value=worst, runs=runs, failure="", warning="", failed_check="")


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
