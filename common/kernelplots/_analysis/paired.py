"""Ratios within each run, for sides that were measured in the same runs.

A run's clocks, temperature and neighbours move both sides alike, and cancel in its ratio. What is
left varies from run to run, often in all cases at once. So the run is the unit of evidence: each
gives one log ratio, and the interval is Student's, of their trimmed mean.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.measurement import SEPARATE_RUNS, Floats, Measurement, median_of
from .stats import student_p_value, student_quantile

#: Fewer runs than this say too little about how much runs differ.
MIN_PAIRED_RUNS = 5
#: One in this many ratios is trimmed at each end, so that a stalled run does not hide a change.
_TRIM_ONE_IN = 8
#: The other cases' typical variance counts for this many runs, if there are this many cases.
_BORROWED_RUNS = 3
_MIN_CASES_TO_BORROW = 6


class PairedTest(NamedTuple):
    """Of the logarithm of one case's ratio."""

    mean: float
    standard_error: float
    degrees: float

    @property
    def margin(self) -> float:
        """Half of the 95% interval."""
        return student_quantile(self.degrees) * self.standard_error

    @property
    def p_value(self) -> float:
        return student_p_value(self.mean / self.standard_error, self.degrees)


def run_medians(top: Measurement, bottom: Measurement) -> Floats | None:
    """A row for each side and a column for each run. None unless most runs have both sides."""
    if top.is_from_one_run or bottom.is_from_one_run:
        return None
    tops, bottoms = _by_run(top), _by_run(bottom)
    shared = [run for run in tops if run in bottoms]
    if len(shared) < 2 or 2 * len(shared) <= max(len(tops), len(bottoms)):
        return None
    return np.array([[side[run] for run in shared] for side in (tops, bottoms)])


def _by_run(row: Measurement) -> dict[object, float]:
    medians: dict[object, float] = {}
    for origin, name, samples, numbers in row.runs:
        if numbers is not None:
            medians |= {(origin, run): value for run, value in zip(numbers, samples, strict=True)}
        elif name != SEPARATE_RUNS:
            medians[origin, name] = median_of(samples)
    return medians


def paired_tests(log_ratios: Sequence[Floats]) -> list[PairedTest]:
    """For all cases together, since a case whose few runs agree by chance borrows their noise."""
    own_tests = list(map(_trimmed_test, log_ratios))
    if len(own_tests) < _MIN_CASES_TO_BORROW:
        return own_tests

    # A noisy case keeps its own variance. Lending it a quieter one would raise false alarms.
    counts = np.array(list(map(len, log_ratios)))
    variances = np.array([test.standard_error**2 for test in own_tests]) * counts
    typical = float(np.median(variances))
    tests = []
    for test, variance, count in zip(own_tests, variances.tolist(), counts.tolist(), strict=True):
        degrees = test.degrees + _BORROWED_RUNS
        moderated = (test.degrees * variance + _BORROWED_RUNS * typical) / degrees
        tests.append(PairedTest(test.mean, math.sqrt(max(variance, moderated) / count), degrees))
    return tests


def _trimmed_test(values: Floats) -> PairedTest:
    """Tukey and McLaughlin's: the trimmed mean, with the error of the winsorized values."""
    ranked = np.sort(values)
    trim = len(ranked) // _TRIM_ONE_IN
    kept = ranked[trim : len(ranked) - trim]
    winsorized = ranked.clip(kept[0], kept[-1])
    squares = float(((winsorized - winsorized.mean()) ** 2).sum())
    error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
    return PairedTest(float(kept.mean()), max(error, 1e-9), len(kept) - 1)
