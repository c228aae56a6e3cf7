"""The rule that turns pairs of measurements into speedups, intervals and verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._collections import group_by
from .._model.measurement import SEPARATE_RUNS, Measurement
from .stats import can_decide, rank_compare, survives_correction

WITHIN_RUN, ACROSS_RUNS = 0.02, 0.05

Pair = tuple[Measurement, Measurement]


class Judgement(NamedTuple):
    speedup: float
    low: float | None
    high: float | None
    verdict: str
    threshold: float


def judge(
    pairs: Sequence[Pair], threshold: float | None, *, separate_runs: bool
) -> list[Judgement]:
    """Judge (baseline, candidate) pairs together, since the correction runs across all of them."""
    # With the side that is better when larger on top, every ratio is a speedup.
    pairs = [pair[::-1] if pair[0].metric.higher_is_better else pair for pair in pairs]
    tests = _rank_tests(pairs)
    judgements = []
    for index, (top, bottom) in enumerate(pairs):
        speedup = top.value / bottom.value
        measured = index in tests or bool(top.band and bottom.band)
        one_run = measured and not separate_runs and _in_one_run(top, bottom)
        limit = threshold if threshold is not None else WITHIN_RUN if one_run else ACROSS_RUNS
        if index in tests:
            low, high, significant = tests[index]
            if len(top.runs) > 1 or len(bottom.runs) > 1:
                between = _between_runs(top, bottom)
                low, high = min(low, between[0]), max(high, between[1])
        else:
            above, below = (side.band or (side.value, side.value) for side in (top, bottom))
            low, high, significant = above[0] / below[1], above[1] / below[0], True
        low, high = min(low, speedup), max(high, speedup)
        decidable = index not in tests or can_decide(len(top.samples), len(bottom.samples))
        verdict = _verdict(low, high, limit, significant) if decidable else "inconclusive"
        judgements.append(
            Judgement(
                speedup, low if measured else None, high if measured else None, verdict, limit
            )
        )
    return judgements


def _verdict(low: float, high: float, threshold: float, significant: bool) -> str:
    edge = (
        1 + threshold + 1e-8
    )  # A ratio that is exactly on the threshold is inside it, in any unit.
    if 1 / edge <= low and high <= edge:
        return "same"
    if significant and low > edge:
        return "faster"
    return "slower" if significant and high < 1 / edge else "inconclusive"


def _rank_tests(pairs: Sequence[Pair]) -> dict[int, tuple[float, float, bool]]:
    sampled = [
        index for index, (top, bottom) in enumerate(pairs) if top.has_samples and bottom.has_samples
    ]
    low, high, p_values = np.ones((3, len(pairs)))
    samples = {index: (pairs[index][0].samples, pairs[index][1].samples) for index in sampled}
    for alike in group_by(sampled, lambda index: tuple(map(len, samples[index]))).values():
        tops, bottoms = (np.array([samples[index][side] for index in alike]) for side in (0, 1))
        low[alike], high[alike], p_values[alike] = rank_compare(tops, bottoms)
    significant = survives_correction(p_values[sampled])
    columns = zip(low[sampled].tolist(), high[sampled].tolist(), significant.tolist(), strict=True)
    return dict(zip(sampled, columns, strict=True))


def _between_runs(top: Measurement, bottom: Measurement) -> tuple[float, float]:
    tops, bottoms = (
        np.array([[np.median(run.samples) for run in side.runs]]) for side in (top, bottom)
    )
    low, high, _ = rank_compare(tops, bottoms)
    return float(low[0]), float(high[0])


def _in_one_run(top: Measurement, bottom: Measurement) -> bool:
    first = top.runs[0]
    return first.name != SEPARATE_RUNS and all(
        run[:2] == first[:2] for run in top.runs[1:] + bottom.runs
    )
