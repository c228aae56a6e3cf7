import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from kernelplots._analysis.stats import rank_compare, survives_correction
from support.strategies import seeds


@pytest.mark.parametrize(
    ("n", "m"), [(4, 4), (5, 9), (20, 20), (50, 50), (3, 400), (70, 90), (300, 200)]
)
def test_rank_statistics_agree_with_scipy(n, m):
    random = np.random.default_rng(n)
    x, y = random.lognormal(0.03, 0.05, (3, n)), random.lognormal(0, 0.05, (3, m))
    method = "exact" if n * m <= 2500 else "asymptotic"
    for a, b, low, high, p in zip(x, y, *rank_compare(x, y), strict=True):

        def p_at(shift, a=a, b=b):
            return stats.mannwhitneyu(a / shift, b, method=method).pvalue

        assert p == pytest.approx(p_at(1), rel=1e-6)
        # The interval is the set of ratios that the test does not reject.
        nudge = 1 + (1e-8 if method == "exact" else 3e-5)
        assert (
            max(p_at(low / nudge), p_at(high * nudge))
            <= 0.05
            < min(p_at(low * nudge), p_at(high / nudge))
        )


def test_ties_are_corrected_for():
    random = np.random.default_rng(0)
    x, y = (
        random.integers(100, 104, (1, 80)).astype(float),
        random.integers(100, 105, (1, 80)).astype(float),
    )
    assert rank_compare(x, y)[2][0] == pytest.approx(stats.mannwhitneyu(x[0], y[0]).pvalue)


@given(seeds)
def test_the_correction_agrees_with_scipy(seed):
    p_values = np.random.default_rng(seed).random(30) ** 5
    assert list(survives_correction(p_values)) == list(
        stats.false_discovery_control(p_values) <= 0.05
    )
