import pytest

import kernelplots as kp
from support.nights import history_of, history_of_samples, noisy


def regressions(write, values, **options):
    series = {("a", 1): values, ("a", 2): noisy([5] * len(values), seed=9)}
    return history_of(write, series, **options).regressions


def test_the_newest_run_is_set_against_the_level_before_it(write):
    (found,) = regressions(write, noisy([20] * 10 + [10] * 10 + [12]))
    assert (found.before, found.after, found.speedup) == pytest.approx((10, 12, 0.833), rel=0.01)
    assert found.since == 21
    assert regressions(write, noisy([10] * 10 + [20] * 10)) == ()


def test_a_bad_night_before_neither_hides_nor_makes_one(write):
    assert regressions(write, noisy([10] * 10 + [5, 10])) == ()
    assert [found.since for found in regressions(write, noisy([10] * 10 + [13, 13]))] == [11]
    assert regressions(write, noisy([10] * 5 + [30] + [10] * 8 + [11.5]))


def test_each_case_has_its_own_noise(write):
    assert regressions(write, [*noisy([10] * 30, 0.005), 11])
    assert not regressions(write, [*noisy([10] * 30, 0.06), 11])


def test_a_gain_and_a_loss_within_the_threshold_pass(write):
    assert not regressions(write, noisy([10] * 10 + [5]))
    assert not regressions(write, noisy([10] * 20 + [10.4], 0.001))
    assert regressions(write, noisy([10] * 20 + [10.4], 0.001), threshold=2)
    assert regressions(write, noisy([10] * 10 + [8]), unit="tflops")


def test_a_habitual_bad_run_is_excused_until_it_lasts(write):
    habit = ([10] * 12 + [15]) * 3 + [10] * 12
    assert not regressions(write, noisy([*habit, 15]))
    assert regressions(write, noisy([*habit, 15, 15, 15]))
    assert regressions(write, noisy([*habit, 11.5]))


def test_a_run_whose_best_samples_are_as_ever_was_only_disturbed(write):
    quiet = [noisy([10] * 7, seed=night) for night in range(12)]
    assert not history_of_samples(write, [*quiet, [10, 10, 14, 19, 25, 30, 40]]).regressions
    assert history_of_samples(write, [*quiet, [12, 12, 14, 19, 25, 30, 40]]).regressions


def test_a_run_with_no_clean_sample_is_excused_only_where_the_host_has_stalled_before(write):
    quiet = [noisy([10] * 7, seed=night) for night in range(12)]
    disturbed = [*quiet, [10, 10, 14, 19, 25, 30, 40], *quiet]
    stalled = [13, 17, 19, 22, 25, 30, 40]
    assert not history_of_samples(write, [*disturbed, stalled]).regressions
    assert history_of_samples(write, [*quiet, stalled]).regressions
    assert history_of_samples(write, [*disturbed, noisy([13] * 7)]).regressions
    assert history_of_samples(write, [*disturbed, stalled, stalled, stalled]).regressions


def test_a_new_failure_is_a_regression_and_an_old_one_is_not(write):
    (found,) = regressions(write, [*noisy([10] * 8), "nan"])
    assert (found.after, found.since) == (None, 9) and found.reason
    assert not regressions(write, [*noisy([10] * 8), *["nan"] * 5])


def test_what_was_not_judged_is_said(write):
    series = {("a", 1): noisy([5] * 8), ("a", 2): [None] * 6 + [5, 9], ("a", 3): noisy([5] * 7)}
    history = history_of(write, series)
    assert history.headline.endswith("no regression in 1 of 2 cases.")
    assert "lacks 1 case that the one before had: N=3." in " ".join(history.notes)


@pytest.mark.parametrize(
    ("levels", "before"),
    [
        ([20, 20, 20, 20, 10, 10, 15], 10),
        ([10, 10, 15, 10, 10, 13], 10),
        ([10, 10, 15, 15, 15], 10),
    ],
)
def test_a_short_history_has_a_level_that_was_measured(write, levels, before):
    (found,) = regressions(write, noisy(levels))
    assert found.before == pytest.approx(before, rel=0.02)


def test_among_many_cases_one_must_stand_out_further(write):
    def regressions(cases):
        times = [100 * (1 + 0.02 * (-1) ** run) for run in range(40)]
        rows = [f"{run},{n},{time:.2f}" for run, time in enumerate(times) for n in range(cases)]
        rows += [f"40,{n},{108.5 if n == 0 else 100}" for n in range(cases)]
        results = kp.read(write("\n".join(["night,N,time_us", *rows])))
        return len(kp.history(results, over="night").regressions)

    assert (regressions(1), regressions(200)) == (1, 0)
