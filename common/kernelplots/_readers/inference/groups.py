"""Collect the rows of each case into sorted samples, for all cases at once."""

import math

import numpy as np

from ..._model.measurement import Floats
from ..._wording.text import plural
from ..text.column import Index
from .cells import Cells, Remarks


class Groups:
    """The valid values of each group of rows, sorted, with what went wrong in the rest."""

    def __init__(self, cells: Cells, rows: Index, group: Index, count: int) -> None:
        def first_of_each(remarks: Remarks) -> dict[int, str]:
            codes = remarks.codes[rows]
            return {int(group[i]): remarks.texts[codes[i]] for i in np.flatnonzero(codes)[::-1]}

        self.failures, self.warnings, self.wrongs = map(
            first_of_each, (cells.failures, cells.warnings, cells.wrongs)
        )
        failed = cells.failures.codes[rows]
        self.failed_counts = np.bincount(group[failed > 0], minlength=count)
        self.rows, self.group = rows[failed == 0], group[failed == 0]
        sizes = np.bincount(self.group, minlength=count)
        self.values = _sorted_within(cells.values[self.rows], self.group, sizes)
        self.values.flags.writeable = False
        ends = sizes.cumsum()
        starts, padded = ends - sizes, np.append(self.values, np.nan)
        self.bounds = list(zip(starts.tolist(), ends.tolist(), strict=True))
        self.medians = (
            (padded[starts + (sizes - 1) // 2] + padded[starts + sizes // 2]) / 2
        ).tolist()
        self.repeats = int(np.maximum(sizes - 1, 0).sum())
        self.repeats_are_identical = bool((padded[starts] == padded[ends - 1])[sizes > 1].all())
        self.spreads: dict[int, tuple[float, float]] = {}
        if cells.low is not None and cells.high is not None:
            low, high = np.full((2, count), np.nan)
            np.fmin.at(low, self.group, cells.low[self.rows])
            np.fmax.at(high, self.group, cells.high[self.rows])
            self.spreads = {
                int(i): (float(low[i]), float(high[i]))
                for i in np.flatnonzero((low > 0) & (high < 1e60))
            }

    def outcome(self, index: int) -> tuple[Floats, float, str, str]:
        """The samples, their median, the failure if half or more are invalid, and any warning."""
        start, end = self.bounds[index]
        samples, failure = self.values[start:end], self.failures.get(index, "")
        if start == end:
            return samples, math.nan, failure, ""
        failed = (
            f"{plural(self.failed_counts[index], 'sample')} failed: {failure}" if failure else ""
        )
        if failure and self.failed_counts[index] >= end - start:
            return samples[:0], math.nan, failed, ""
        return samples, self.medians[index], "", failed or self.warnings.get(index, "")

    def repeated_rows(self) -> Index:
        return np.delete(self.rows, np.unique(self.group, return_index=True)[1])


def _sorted_within(values: Floats, group: Index, sizes: Index) -> Floats:
    if sizes.min() == sizes.max() > 0:
        # The usual case, and ten times faster.
        return np.sort(
            values[np.argsort(group, kind="stable")].reshape(len(sizes), -1), axis=1
        ).ravel()
    return values[np.lexsort((values, group))]
