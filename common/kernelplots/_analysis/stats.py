"""Rank statistics, computed for many cases at once.

Every array of samples has a row for each case. On logarithms a ratio is a difference, so both
statistics come from the n * m differences between one side's samples and the other's: the
Mann-Whitney U counts the positive ones, and the Hodges-Lehmann interval is two of them, picked by
rank.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._model.measurement import Floats

ALPHA = 0.05
#: The normal quantile at 1 - ALPHA / 2.
_Z = 1.959963984540054
#: Up to this many pairs a case, all are listed and the test is exact.
_MAX_EXACT_PAIRS = 2500
#: Logarithms are held as integer multiples of this, so that ties survive a change of unit.
_LOG_STEP = 1e-9
#: Bisection stops at this many steps, which is a thousandth of a percent.
_GRID = 10_000
#: Differences are listed in batches that fit the processor's cache.
_PAIRS_AT_ONCE = 2**15

Ints = NDArray[np.int64]


class RankTest(NamedTuple):
    """One entry for each case."""

    #: The bounds of the 95% Hodges-Lehmann interval of the ratio.
    low: Floats
    high: Floats
    #: Of the two-sided Mann-Whitney test.
    p_value: Floats


class _Differences(NamedTuple):
    """What is needed of each case's pairwise differences."""

    #: The one of the given rank from the bottom, and the one of that rank from the top.
    low: Ints
    high: Ints
    #: How many are positive. A zero counts as a half.
    u_statistic: Floats


def rank_compare(x: Floats, y: Floats) -> RankTest:
    """Test x / y. With too few samples for 95%, the interval is the whole range of ratios."""
    log_x, log_y = _sorted_logs(x), _sorted_logs(y)
    n, m = x.shape[1], y.shape[1]

    if n * m <= _MAX_EXACT_PAIRS:
        differences = _list_differences(log_x, log_y, max(_exact_rank(n, m), 1))
        p_values = _exact_p_values(differences.u_statistic, n, m)
    else:
        differences = _search_differences(log_x, log_y, max(_approximate_rank(n, m), 1))
        p_values = _approximate_p_values(differences.u_statistic, log_x, log_y)

    low = np.exp(differences.low * _LOG_STEP)
    high = np.exp(differences.high * _LOG_STEP)
    return RankTest(low, high, p_values)


def geomean_of(values: Sequence[float]) -> float:
    return math.exp(math.fsum(map(math.log, values)) / len(values))


def survives_correction(p_values: Floats) -> NDArray[np.bool_]:
    """Benjamini-Hochberg at a false discovery rate of 5%."""
    ranked = np.sort(p_values)
    limits = ALPHA * np.arange(1, len(ranked) + 1) / max(len(ranked), 1)
    largest_passing = ranked[ranked <= limits].max(initial=-1.0)
    return np.asarray(p_values <= largest_passing)


@cache
def can_decide(n: int, m: int, cases: int = 1) -> bool:
    """Whether n against m samples could show a change in just one of this many cases."""
    if min(n, m) > 30:
        return True
    smallest_p_value = 2 / math.comb(n + m, n)
    return smallest_p_value <= ALPHA / cases


def samples_needed(cases: int) -> int:
    """The fewest samples a side for which `can_decide` holds."""
    samples = 2
    while not can_decide(samples, samples, cases):
        samples += 1
    return samples


def _sorted_logs(samples: Floats) -> Ints:
    return np.sort(np.rint(np.log(samples) / _LOG_STEP).astype(np.int64), axis=1)


def _list_differences(x: Ints, y: Ints, rank: int) -> _Differences:
    """By listing and sorting every difference."""
    pairs = x.shape[1] * y.shape[1]
    low, high = np.empty((2, len(x)), dtype=np.int64)
    u_statistic = np.empty(len(x))

    cases_at_once = _PAIRS_AT_ONCE // pairs
    for start in range(0, len(x), cases_at_once):
        batch = slice(start, start + cases_at_once)
        differences = (x[batch, :, None] - y[batch, None, :]).reshape(-1, pairs)
        differences.sort(axis=1)
        low[batch] = differences[:, rank - 1]
        high[batch] = differences[:, -rank]
        u_statistic[batch] = (pairs + np.sign(differences).sum(axis=1)) / 2
    return _Differences(low, high, u_statistic)


def _search_differences(x: Ints, y: Ints, rank: int) -> _Differences:
    """By bisection, in O(n log n), with the bounds rounded outwards to the grid."""
    cases, n = x.shape
    pairs = n * y.shape[1]

    # Move the cases far apart on one number line, so that one search serves them all.
    span = int(max(x.max(), y.max()) - min(x.min(), y.min())) + _GRID
    offsets = 4 * span * np.arange(cases)[:, None]
    all_x = (x + offsets).ravel()
    moved_y = y + offsets

    def count_up_to(limit: Ints) -> Ints:
        """For each case, how many of its differences are at most its `limit`."""
        positions = np.searchsorted(all_x, moved_y + limit[:, None], side="right")
        in_earlier_cases = np.arange(cases) * pairs
        return np.asarray(positions.sum(axis=1) - in_earlier_cases)

    def first_grid_line(count: int, shift: int) -> Ints:
        """The lowest multiple of the grid which, plus `shift`, has `count` differences up to it."""
        low = (x[:, 0] - y[:, -1]) // _GRID - 1
        high = (x[:, -1] - y[:, 0]) // _GRID + 1
        while (low < high).any():
            middle = (low + high) // 2
            is_enough = count_up_to(middle * _GRID + shift) >= count
            low = np.where(is_enough, low, middle + 1)
            high = np.where(is_enough, middle, high)
        return np.asarray(low * _GRID)

    zero = np.zeros(cases, dtype=np.int64)
    return _Differences(
        low=first_grid_line(rank, shift=_GRID - 1),
        high=first_grid_line(pairs + 1 - rank, shift=0),
        u_statistic=pairs - (count_up_to(zero) + count_up_to(zero - 1)) / 2,
    )


def _exact_rank(n: int, m: int) -> int:
    return int(np.count_nonzero(_exact_cdf(n, m) <= ALPHA / 2 + 1e-12))


def _approximate_rank(n: int, m: int) -> int:
    deviation = math.sqrt(n * m * (n + m + 1) / 12)
    return math.floor(n * m / 2 + 0.5 - _Z * deviation)


def _exact_p_values(u_statistic: Floats, n: int, m: int) -> Floats:
    smaller_u = np.minimum(u_statistic, n * m - u_statistic)
    # Rounding up makes the test a little conservative where samples tie.
    one_sided = _exact_cdf(n, m)[np.ceil(smaller_u).astype(int)]
    return np.asarray(np.minimum(2 * one_sided, 1.0))


def _approximate_p_values(u_statistic: Floats, x: Ints, y: Ints) -> Floats:
    """From the normal distribution, with corrections for ties and for continuity."""
    n, m = x.shape[1], y.shape[1]
    p_values = []
    for u, samples in zip(u_statistic.tolist(), np.hstack([x, y]), strict=True):
        _, tie_sizes = np.unique(samples, return_counts=True)
        ties = np.sum(tie_sizes**3.0) - n - m
        variance = n * m / 12 * (n + m + 1 - ties / ((n + m) * (n + m - 1)))
        score = max(abs(u - n * m / 2) - 0.5, 0) / math.sqrt(max(variance, 1e-9))
        p_values.append(math.erfc(score / math.sqrt(2)))
    return np.array(p_values)


@cache
def _exact_cdf(n: int, m: int) -> Floats:
    """P(U <= u) for the lower half of U's range.

    The number of orderings with each U is a coefficient of the Gaussian binomial (n + m choose n),
    which is the product over i from 1 to n of (1 - q^(m + i)) / (1 - q^i).
    """
    n, m = sorted((n, m))
    orderings = np.zeros(n * m // 2 + 2)
    orderings[0] = 1
    for i in range(1, n + 1):
        # Multiply by the numerator.
        orderings[m + i :] -= orderings[: max(len(orderings) - m - i, 0)].copy()
        # Divide by the denominator.
        for start in range(i):
            orderings[start::i] = orderings[start::i].cumsum()
    return np.asarray(orderings.cumsum() / float(math.comb(n + m, n)))


def student_quantile(degrees: float, z: float = _Z) -> float:
    """The t that is as rare as the normal score `z`, by Wallace's approximation."""
    stretched = z * (8 * degrees + 3) / (8 * degrees + 1)
    return math.sqrt(degrees * math.expm1(stretched**2 / degrees))


def student_p_value(t: float, degrees: float) -> float:
    """Two-sided, by the same approximation."""
    z = (8 * degrees + 1) / (8 * degrees + 3) * math.sqrt(degrees * math.log1p(t**2 / degrees))
    return math.erfc(z / math.sqrt(2))
