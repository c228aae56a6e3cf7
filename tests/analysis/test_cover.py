from itertools import combinations

import numpy as np
import pytest

from kernelplots._analysis import cover


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("is_exact", [True, False])
def test_the_cover_is_the_best_set_or_very_near_it(monkeypatch, seed, is_exact):
    if not is_exact:
        monkeypatch.setattr(cover, "_MAX_EXACT_WORK", 0)
    logs = np.log(np.random.default_rng(seed).uniform(0.3, 1, (14, 9)))

    def share(chosen):
        return np.exp(logs[list(chosen)].max(axis=0).mean())

    best = max(map(share, combinations(range(14), 3)))
    assert share(cover.best_cover(logs, 3)) >= best * (1 - 1e-9 if is_exact else 0.99)


def test_two_specialists_beat_the_all_rounder_that_greed_would_take():
    logs = np.log([[0.8, 0.8], [1, 0.1], [0.1, 1]])
    assert (cover.best_cover(logs, 1), sorted(cover.best_cover(logs, 2))) == ([0], [1, 2])
