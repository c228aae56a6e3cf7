import numpy as np
import pytest

import kernelplots as kp
from kernelplots._analysis.stats import student_p_value, student_quantile


def paired(write, slowdown, runs=9, cases=20, seed=0, samples=1, offset=0.007):
    """Runs differ by 10% in both sides alike, and by `offset` in one side for all its cases."""
    random = np.random.default_rng(seed)
    rows = ["run,N,impl,trial,time_us"]
    for run in range(runs):
        level, own = random.lognormal(0, 0.1), random.lognormal(0, offset)
        for size in range(1, cases + 1):
            for impl, factor in (("base", 1), ("new", slowdown * own)):
                times = 100 * size * level * factor * random.lognormal(0, 0.005, samples)
                rows += [f"{run},{size},{impl},{at},{time:.4f}" for at, time in enumerate(times)]
    return kp.compare(kp.read(write("\n".join(rows))))


@pytest.mark.parametrize("samples", [1, 5])
def test_three_percent_is_found_though_runs_differ_by_ten(write, samples):
    comparison = paired(write, 1.03, samples=samples)
    assert comparison.counts["slower"] == 20
    assert comparison.geomean == pytest.approx(1 / 1.03, abs=0.006)


def test_a_process_that_is_off_in_every_case_is_seldom_a_change(write):
    alarms = [paired(write, 1, seed=seed, offset=0.015).counts for seed in range(30)]
    assert sum(bool(each["slower"] or each["faster"]) for each in alarms) <= 3


def test_three_runs_prove_only_what_is_plain_in_each(write):
    assert paired(write, 1.03, runs=3, samples=20).counts["slower"] == 0
    assert paired(write, 1.10, runs=3, samples=20).counts["slower"] == 20


def test_a_measured_change_under_the_floor_is_not_called_noise(write):
    headline = paired(write, 1.005, runs=40, cases=1, offset=0).headline
    assert "is slower than base over 1 case, but under the 1% threshold" in headline


def test_it_says_how_many_more_runs_would_tell(write):
    comparison = paired(write, 1.02, runs=5, cases=1, offset=0.03, seed=3)
    assert comparison.counts["inconclusive"] == 1
    assert "more runs would" in comparison.notes[-1]


@pytest.mark.parametrize(("degrees", "t"), [(4, 2.776), (8, 2.306), (30, 2.042)])
def test_students_t_against_its_table(degrees, t):
    assert student_quantile(degrees) == pytest.approx(t, rel=0.006)
    assert student_p_value(t, degrees) == pytest.approx(0.05, rel=0.02)
