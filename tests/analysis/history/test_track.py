import numpy as np
import pytest

import kernelplots as kp
from support.nights import history_of, history_of_samples, noisy


def stalling_nights(levels, clean):
    """All but `clean` of each night's seven samples wait for the host, by up to half their time."""
    chance = np.random.default_rng(0)
    for night, level in enumerate(levels):
        delays = [1.0] * clean + [chance.uniform(1, 1.5)] * (7 - clean)
        yield noisy([level] * 7, seed=night) * delays


@pytest.mark.parametrize("clean", [1, 3])
def test_the_best_samples_show_a_step_that_stalls_hide_in_the_medians(write, clean):
    (step,) = history_of_samples(write, stalling_nights([10] * 20 + [10.5] * 20, clean)).steps
    assert (step.at, step.speedup) == (21, pytest.approx(1 / 1.05, rel=0.01))
    assert not history_of_samples(write, stalling_nights([10] * 40, clean)).steps


def test_a_step_in_the_medians_counts_though_the_best_sample_stays(write):
    nights = [noisy([10] + [10 if night < 20 else 13] * 6, seed=night) for night in range(40)]
    (step,) = history_of_samples(write, nights).steps
    assert (step.at, step.speedup) == (21, pytest.approx(1 / 1.3, rel=0.01))


def test_a_short_spell_that_only_the_best_samples_show_is_no_step(write):
    assert not history_of_samples(write, stalling_nights([10.5] * 5 + [10] * 35, 3)).steps


def stepped(factor, seed, runs=(10, 10)):
    return noisy([10] * runs[0] + [10 * factor] * runs[1], seed=seed)


@pytest.mark.parametrize(
    ("mine", "control", "is_mine"),
    [
        (1.2, 1.2, False),
        (1.2, 1.3, False),
        (0.8, 0.8, False),
        (1.2, 1, True),
        (1.5, 1.1, True),
        (1.2, 0.8, True),
    ],
)
def test_a_step_that_the_control_shares_is_the_machines(write, mine, control, is_mine):
    series = {("mine", 1): stepped(mine, 1), ("torch", 1): stepped(control, 2)}
    history = history_of(write, series, control="Torch")
    assert [step.shape["impl"] for step in history.steps] == ["mine"] * is_mine
    assert len(history.machine_steps) == (not is_mine) + (control != 1)


def test_a_control_on_another_shape_still_speaks_for_the_machine(write):
    series = {("mine", 1): stepped(1.2, 1), ("torch", 7): stepped(1.2, 2)}
    assert history_of(write, series, control="torch").steps == ()


def test_the_control_on_the_same_shape_comes_first(write):
    series = {("torch", n): stepped(1.2 if n > 1 else 1, n) for n in (1, 2, 3)}
    history = history_of(write, series | {("mine", 1): stepped(1.2, 0)}, control="torch")
    assert [step.shape for step in history.steps] == [{"impl": "mine", "N": 1}]


def test_a_shared_drift_is_the_machines(write):
    ramp = np.linspace(10, 12, 50)
    series = {("mine", 1): noisy(ramp), ("torch", 1): noisy(ramp, seed=1)}
    assert len(history_of(write, series).drifts) == 2
    assert history_of(write, series, control="torch").drifts == ()


@pytest.mark.parametrize(
    ("mine", "control", "count"), [(1.2, 1.2, 0), (1.5, 1.2, 1), (1, 0.7, 0), (1, 1.5, 0)]
)
def test_the_gate_excuses_only_what_the_control_lost(write, mine, control, count):
    series = {("mine", 1): stepped(mine, 1, (12, 1)), ("torch", 1): stepped(control, 2, (12, 1))}
    assert len(history_of(write, series, control="torch").regressions) == count


def test_a_control_must_exist_beside_something_else(write):
    for control, message in (("torch", "no implementation 'torch'"), ("a", "only implementation")):
        with pytest.raises(kp.InputError, match=message):
            history_of(write, {("a", 1): stepped(1, 1)}, control=control)
