"""Collect the rows of each case into samples, for all cases at once."""

import numpy as np

from ..._model.measurement import Floats
from ..._model.measurement_array import Index
from ..._wording.text import plural
from ..text.column import Column, Factors, factorize, take_rows
from .cells import Bounds, Cells, Remarks


class SampleGroups:
    """The valid values of each group of rows, with what went wrong in the rest."""

    def __init__(self, cells: Cells, rows: Index, groups: Factors, trials: Floats | None) -> None:
        """`groups` numbers the `rows` that are to be read. `trials` is for all the table's rows."""
        self.failures = _first_remarks(cells.failures, rows, groups.group_of_row)
        self.warnings = _first_remarks(cells.warnings, rows, groups.group_of_row)
        self.failed_checks = _first_remarks(cells.failed_checks, rows, groups.group_of_row)

        has_failed = take_rows(cells.failures.codes, rows) > 0
        valid = np.flatnonzero(~has_failed)
        self._rows = take_rows(rows, valid)
        self._group = take_rows(groups.group_of_row, valid)

        # Lay all samples end to end, so that each group's are a slice.
        self._samples = _in_trial_order(
            take_rows(cells.values, self._rows),
            self._group,
            trials=None if trials is None else take_rows(trials, self._rows),
        )
        self._samples.flags.writeable = False
        sizes = np.bincount(self._group, minlength=groups.group_count)
        ends = sizes.cumsum()
        starts = ends - sizes
        self._ends = ends

        # The NaN at the end gives an empty last group something to index.
        ranked = np.append(_sort_each(self._samples, sizes), np.nan)
        lower_middle, upper_middle = starts + (sizes - 1) // 2, starts + sizes // 2
        #: Of the valid values. NaN where there is none.
        self.medians = np.where(
            sizes > 0, (ranked[lower_middle] + ranked[upper_middle]) / 2, np.nan
        )

        self.has_repeats = bool((sizes > 1).any())
        self.repeats_are_identical = bool((ranked[starts] == ranked[ends - 1])[sizes > 1].all())
        self._bounds = cells.bounds and self._widest_bounds(cells.bounds, groups.group_count)

        # A group that failed in any row keeps no samples and no warning.
        failed_counts = np.bincount(groups.group_of_row[has_failed])
        for group, failure in self.failures.items():
            if sizes[group]:
                self.failures[group] = f"{plural(failed_counts[group], 'sample')} failed: {failure}"
            self.warnings.pop(group, None)
        self.sizes = sizes
        self.sizes[list(self.failures)] = 0

    def samples(self, groups: Index, limit: int | None = None) -> list[Floats]:
        """In trial order."""
        ends = self._ends[groups]
        starts = ends - self.sizes[groups]
        if limit:
            ends = np.minimum(ends, starts + limit)
        return [self._samples[span] for span in map(slice, starts.tolist(), ends.tolist())]

    def spreads(self, groups: Index) -> list[tuple[float, float] | None]:
        if not self._bounds:
            return [None] * len(groups)
        lows, highs = (ends[groups].tolist() for ends in self._bounds)
        return [
            (low, high) if low > 0 and high < 1e60 else None
            for low, high in zip(lows, highs, strict=True)
        ]

    def in_sample_order(self, numbers: Floats) -> list[Floats]:
        """For each group, the entries of its samples' rows. `numbers` must be the `trials`."""
        own = numbers[self._rows]
        return np.split(_in_trial_order(own, self._group, own), self._ends[:-1])

    def differ_in(self, column: Column) -> bool:
        """Whether the rows of some group have different cells in this column."""
        with_column = factorize([self._group, column.codes[self._rows]], len(self._rows))
        return with_column.group_count > len(np.unique(self._group))

    def repeated_rows(self) -> Index:
        """The valid rows that are not the first of their group."""
        _, firsts = np.unique(self._group, return_index=True)
        return np.delete(self._rows, firsts)

    def _widest_bounds(self, bounds: Bounds, groups: int) -> tuple[Floats, Floats]:
        low, high = np.full((2, groups), np.nan)
        np.fmin.at(low, self._group, bounds.low[self._rows])
        np.fmax.at(high, self._group, bounds.high[self._rows])
        return low, high


def _first_remarks(remarks: Remarks, rows: Index, group: Index) -> dict[int, str]:
    codes = take_rows(remarks.codes, rows)
    first: dict[int, str] = {}
    for position in np.flatnonzero(codes).tolist():
        first.setdefault(int(group[position]), remarks.texts[codes[position]])
    return first


def _in_trial_order(samples: Floats, group: Index, trials: Floats | None) -> Floats:
    """By group, and within each by trial number, or without one as in the file.

    Most files are in that order already, or nearly, so each sort is made only where it is needed.
    """
    if (group[1:] < group[:-1]).any():
        order = np.argsort(group, kind="stable")
        samples, group = samples[order], group[order]
        trials = None if trials is None else trials[order]

    if trials is not None:
        steps_back = (trials[1:] < trials[:-1]) & (group[1:] == group[:-1])
        if steps_back.any():
            samples = samples[np.lexsort((trials, group))]
    return samples


def _sort_each(samples: Floats, sizes: Index) -> Floats:
    """Sort within each group, where the groups lie end to end."""
    # Groups of one size are the usual case, and ten times faster.
    if sizes.min() == sizes.max() > 0:
        return np.sort(samples.reshape(len(sizes), -1), axis=1).ravel()
    group = np.repeat(np.arange(len(sizes)), sizes)
    return samples[np.lexsort((samples, group))]
