"""Whether stopping early raises the false alarms of `bench --base`, against a fixed count of runs.

Usage: python benchmarks/stopping.py [RUNS.csv]

It simulates unchanged code. Given the saved runs of unchanged code, it also draws from those, with
the sides swapped at random in each run.
"""

import sys
from collections.abc import Callable

import numpy as np

import kernelplots as kp
from kernelplots._analysis.case import Case, Pairing, judge_cases
from kernelplots._analysis.paired import run_medians
from kernelplots._model.enums import CHANGED, MetricKind
from kernelplots._model.measurement import SEPARATE_RUNS, Floats, Measurement, Run
from kernelplots._model.metric import Metric
from kernelplots._model.row import Origin
from kernelplots._model.shape import Shape
from kernelplots._revisions.stopping import FIRST_LOOK, are_settled, next_look

MOST_RUNS = 30
TRIALS = 400
TIME = Metric("time", "µs", higher_is_better=False, kind=MetricKind.TIME)
RANDOM = np.random.default_rng(0)


def judged(log_ratios: Floats) -> list[Case]:
    """`log_ratios` has a row for each case and a column for each run."""
    numbers = np.arange(log_ratios.shape[1], dtype=float)

    def side(name: str, times: Floats) -> list[Measurement]:
        runs = [Run(Origin(""), SEPARATE_RUNS, own, numbers) for own in times]
        return [
            Measurement(name, Shape(N=at), TIME, float(np.median(run.samples)), (run,))
            for at, run in enumerate(runs)
        ]

    base, head = side("base", np.exp(log_ratios)), side("head", np.ones_like(log_ratios))
    return judge_cases([base], head, Pairing("base", "head", "", False, None))[0]


def with_early_stop(log_ratios: Floats) -> list[Case]:
    look = FIRST_LOOK
    while look < MOST_RUNS:
        if are_settled(cases := judged(log_ratios[:, :look])):
            return cases
        look = next_look(look)
    return judged(log_ratios)


def report(name: str, draw: Callable[[], Floats]) -> None:
    alarms = np.zeros(2)
    for _ in range(TRIALS):
        log_ratios = draw()
        outcomes = judged(log_ratios), with_early_stop(log_ratios)
        alarms += [any(case.verdict in CHANGED for case in cases) for cases in outcomes]
    fixed, early = alarms / TRIALS
    print(f"| {name} | {fixed:.1%} | {early:.1%} |")


def simulated(cases: int, own: float, shared: float) -> Callable[[], Floats]:
    return lambda: RANDOM.normal(0, own, (cases, MOST_RUNS)) + RANDOM.normal(0, shared, MOST_RUNS)


def resampled(path: str) -> Callable[[], Floats]:
    cases = kp.compare(kp.read(path), baseline="base", candidate="head").cases
    medians = [
        run_medians(each.baseline, each.candidate)
        for each in cases
        if each.baseline and each.candidate
    ]
    real = np.array([np.log(own[0] / own[1]) for own in medians if own is not None])
    return lambda: (
        real[:, RANDOM.integers(real.shape[1], size=MOST_RUNS)] * RANDOM.choice([-1, 1], MOST_RUNS)
    )


if __name__ == "__main__":
    print(f"| Unchanged code | Any false alarm after {MOST_RUNS} runs | With the early stop |")
    print("| --- | --: | --: |")
    report("1 case, 1% noise", simulated(1, 0.01, 0))
    report("1 case, 5% noise", simulated(1, 0.05, 0))
    report("20 cases, 1% noise each and 2% shared", simulated(20, 0.01, 0.02))
    for path in sys.argv[1:]:
        report(f"Drawn from {path}", resampled(path))
