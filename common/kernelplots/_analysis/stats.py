"""Rank statistics, computed for many cases at once."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .._model.measurement import Floats

ALPHA = 0.05
_Z = 1.959963984540054
#: Up to this many pairs a case, all are listed and the test is exact.
_FEW_PAIRS = 2500
#: Logarithms are held as integers of this size, so that ties survive a change of unit.
_STEP = 1e-9
_GRID = 10_000
_PAIRS_AT_ONCE = 2**15

Ints = NDArray[np.int64]


def rank_compare(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """For each row of `x` and `y`: the 95% Hodges-Lehmann interval of x/y, and the Mann-Whitney p-value.

    With too few samples for 95%, the interval is the whole range of ratios.
    """
    a, b = (np.sort(np.rint(np.log(side) / _STEP).astype(np.int64), axis=1) for side in (x, y))
    n, m = a.shape[1], b.shape[1]
    low, high, wins = (_by_listing if n * m <= _FEW_PAIRS else _by_searching)(
        a, b, max(_rank_of_bound(n, m), 1)
    )
    return np.exp(low * _STEP), np.exp(high * _STEP), _p_values(wins, a, b)


def survives_correction(p_values: Floats) -> NDArray[np.bool_]:
    """Benjamini-Hochberg at a false discovery rate of 5%."""
    ranked = np.sort(p_values)
    passing = ranked[ranked <= ALPHA * np.arange(1, len(ranked) + 1) / max(len(ranked), 1)]
    return np.asarray(p_values <= passing.max(initial=-1.0))


@cache
def can_decide(n: int, m: int, cases: int = 1) -> bool:
    """Whether n against m samples could show a change in just one of this many cases."""
    return min(n, m) > 30 or 2 / math.comb(n + m, n) <= ALPHA / cases


def samples_needed(cases: int) -> int:
    return next(n for n in range(2, 32) if can_decide(n, n, cases))


def _by_listing(a: Ints, b: Ints, rank: int) -> tuple[Ints, Ints, Floats]:
    parts = []
    pairs = a.shape[1] * b.shape[1]
    for start in range(0, len(a), _PAIRS_AT_ONCE // pairs):
        rows = slice(start, start + _PAIRS_AT_ONCE // pairs)
        differences = (a[rows, :, None] - b[rows, None, :]).reshape(-1, pairs)
        differences.sort(axis=1)
        wins = (pairs + np.sign(differences).sum(axis=1)) / 2
        parts.append((differences[:, rank - 1].copy(), differences[:, -rank].copy(), wins))
    low, high, wins = map(np.concatenate, zip(*parts, strict=True))
    return low, high, wins


def _by_searching(a: Ints, b: Ints, rank: int) -> tuple[Ints, Ints, Floats]:
    """The same by bisection, in O(n log n), with the bounds rounded outwards to a thousandth of a percent.

    Rows are moved apart so that one search serves them all.
    """
    (cases, n), m = a.shape, b.shape[1]
    apart = (
        4 * (int(max(a.max(), b.max()) - min(a.min(), b.min())) + _GRID) * np.arange(cases)[:, None]
    )
    flat_a, moved_b = (a + apart).ravel(), b + apart

    def at_most(difference: Ints) -> Ints:
        found = np.searchsorted(flat_a, moved_b + difference[:, None], side="right")
        return np.asarray(found.sum(axis=1) - np.arange(cases) * n * m)

    def first_grid_line(position: int, shift: int) -> Ints:
        """The lowest multiple of the grid which, plus `shift`, has `position` differences at or below it."""
        low, high = (a[:, 0] - b[:, -1]) // _GRID - 1, (a[:, -1] - b[:, 0]) // _GRID + 1
        while (low < high).any():
            middle = (low + high) // 2
            enough = at_most(middle * _GRID + shift) >= position
            low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
        return np.asarray(low * _GRID)

    zero = np.zeros(cases, dtype=np.int64)
    wins = n * m - (at_most(zero) + at_most(zero - 1)) / 2
    return first_grid_line(rank, _GRID - 1), first_grid_line(n * m + 1 - rank, 0), wins


def _p_values(wins: Floats, a: Ints, b: Ints) -> Floats:
    n, m = a.shape[1], b.shape[1]
    fewer = np.minimum(wins, n * m - wins)
    if n * m <= _FEW_PAIRS:
        # Rounding up makes the test a little conservative where samples tie.
        return np.asarray(np.minimum(2 * _exact_cdf(n, m)[np.ceil(fewer).astype(int)], 1.0))
    ties = np.array(
        [np.sum(np.unique(row, return_counts=True)[1] ** 3.0) - n - m for row in np.hstack([a, b])]
    )
    variance = n * m / 12 * (n + m + 1 - ties / ((n + m) * (n + m - 1)))
    scores = np.maximum(n * m / 2 - fewer - 0.5, 0) / np.sqrt(np.maximum(variance, 1e-9))
    return np.array([math.erfc(score / math.sqrt(2)) for score in scores])


def _rank_of_bound(n: int, m: int) -> int:
    if n * m <= _FEW_PAIRS:
        return int(np.count_nonzero(_exact_cdf(n, m) <= ALPHA / 2 + 1e-12))
    return math.floor(n * m / 2 + 0.5 - _Z * math.sqrt(n * m * (n + m + 1) / 12))


@cache
def _exact_cdf(n: int, m: int) -> Floats:
    """P(U <= u), from the coefficients of the Gaussian binomial (n + m choose n)."""
    n, m = sorted((n, m))
    ways = np.zeros(n * m // 2 + 2)
    ways[0] = 1
    for i in range(1, n + 1):
        ways[m + i :] -= ways[: max(len(ways) - m - i, 0)].copy()
        for start in range(i):
            ways[start::i] = ways[start::i].cumsum()
    return np.asarray(ways.cumsum() / float(math.comb(n + m, n)))
