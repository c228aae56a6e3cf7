"""The few configurations that together come nearest to the best on every shape.

Each shape runs whichever of them suits it best, and the geomean of those shares is to be highest.
That is the k-median problem. It is solved exactly where all the sets can be tried, and otherwise by
adding the most useful configuration and then swapping, from several starts.
"""

import math
from itertools import combinations

import numpy as np

from .._model.measurement import Floats

#: Stands for the logarithm of a share of zero: no gain elsewhere makes up for a shape with none.
NO_SHARE = -1e4
#: The sets times the shapes times their size, up to which all are tried.
_MAX_EXACT_WORK = 5_000_000
_STARTS = 6


def best_cover(log_shares: Floats, count: int) -> list[int]:
    """`log_shares` has a row for each configuration. Those that would add nothing are left out."""
    configs, shapes = log_shares.shape
    count = min(count, configs, shapes)
    if math.comb(configs, count) * max(shapes, 10) * count <= _MAX_EXACT_WORK:
        sets = np.array(list(combinations(range(configs), count)))
        chosen = sets[log_shares[sets].max(axis=1).sum(axis=1).argmax()].tolist()
    else:
        starts = np.argsort(-log_shares.sum(axis=1), kind="stable")[:_STARTS].tolist()
        attempts = [_search(log_shares, start, count) for start in starts]
        chosen = max(attempts, key=lambda attempt: _score(log_shares, attempt))
    return _by_usefulness(log_shares, chosen)


def _score(log_shares: Floats, chosen: list[int]) -> float:
    return float(log_shares[chosen].max(axis=0).sum())


def _best_addition(log_shares: Floats, chosen: list[int]) -> int:
    so_far = log_shares[chosen].max(axis=0, initial=NO_SHARE)
    return int(np.maximum(log_shares, so_far).sum(axis=1).argmax())


def _search(log_shares: Floats, start: int, count: int) -> list[int]:
    chosen = [start]
    while len(chosen) < count:
        chosen.append(_best_addition(log_shares, chosen))

    has_improved = True
    while has_improved:
        has_improved = False
        for position in range(count):
            others = chosen[:position] + chosen[position + 1 :]
            swapped = [*others, _best_addition(log_shares, others)]
            if _score(log_shares, swapped) > _score(log_shares, chosen) + 1e-9:
                chosen, has_improved = swapped, True
    return chosen


def _by_usefulness(log_shares: Floats, chosen: list[int]) -> list[int]:
    ordered: list[int] = []
    own = log_shares[chosen]
    while not ordered or _score(own, ordered) < _score(log_shares, chosen) - 1e-9:
        ordered.append(_best_addition(own, ordered))
    return [chosen[position] for position in ordered]
