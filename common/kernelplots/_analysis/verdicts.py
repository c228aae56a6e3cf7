"""The rule that turns pairs of measurements into speedups, intervals and verdicts.

A change must clear two bars. Its whole interval must lie beyond a threshold, since two runs of one
kernel differ by more than a test allows for. And where there are samples, the rank test must still
see it after the correction for testing many cases. Paired runs measure that difference, so
there the noise itself is the threshold, with a floor. docs/statistics.md has the reasons.
"""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .._collections import group_by
from .._model.enums import Verdict
from .._model.measurement import SEPARATE_RUNS, Floats, Measurement, median_of
from .paired import MIN_PAIRED_RUNS, paired_tests, run_medians
from .stats import can_decide, rank_compare, survives_correction

#: The smallest change that counts, as a fraction, unless the user gives another.
THRESHOLD_PAIRED = 0.01
THRESHOLD_WITHIN_RUN = 0.02
THRESHOLD_ACROSS_RUNS = 0.05
THRESHOLD_HOST = 0.25
#: On an H200's host, one Triton launch took from 24 to 102 µs, depending on the process.
_HOST_NOISE_US = 75.0
#: A change by this factor is not hidden by a long tail of slow samples.
_LARGE = 1.5

Pair = tuple[Measurement, Measurement]


class Judgement(NamedTuple):
    speedup: float
    #: The speedup's interval. None where noise was not measured.
    low: float | None
    high: float | None
    verdict: Verdict
    #: The one that applied, as a fraction.
    threshold: float
    #: Whether there would be a verdict, had the values been printed with more digits.
    is_too_coarse: bool = False
    #: How many runs its ratios within runs came from. 0 where it was not judged by those.
    paired_runs: int = 0


class _Evidence(NamedTuple):
    """What the data says of one ratio, before any threshold."""

    low: float
    high: float
    #: False where the bounds do not come from any measured noise.
    has_noise: bool
    #: Whether the rank test sees a difference. True where there is no test to make.
    is_significant: bool = True
    has_enough_samples: bool = True
    #: None for the ratio of the medians.
    speedup: float | None = None
    paired_runs: int = 0
    #: Whether the interval holds all the noise between runs, so that it serves as the threshold.
    sets_threshold: bool = False


def host_threshold(time_us: float) -> float:
    """The smallest change in the host's time that counts between two processes."""
    return max(THRESHOLD_HOST, _HOST_NOISE_US / time_us)


def judge(
    pairs: Sequence[Pair],
    threshold: float | None,
    *,
    separate_runs: bool,
    is_host_time: bool = False,
) -> list[Judgement]:
    """Judge (baseline, candidate) pairs together, since the correction runs across all of them."""
    fractions = [_as_speedup(*pair) for pair in pairs]
    medians = {}
    if not separate_runs:
        medians = {
            at: own for at, pair in enumerate(fractions) if (own := run_medians(*pair)) is not None
        }
    paired = _test_runs({at: own for at, own in medians.items() if own.shape[1] >= MIN_PAIRED_RUNS})
    tested = paired | _test_samples(fractions, medians, skipped=paired)

    judgements = []
    for index, (numerator, denominator) in enumerate(fractions):
        evidence = tested.get(index) or _from_bands(numerator, denominator)
        if is_host_time and not separate_runs and _share_their_runs(numerator, denominator):
            applied = THRESHOLD_HOST
        elif is_host_time:
            applied = host_threshold(min(numerator.value, denominator.value))
        elif threshold is not None:
            applied = threshold
        elif index in paired:
            applied = THRESHOLD_PAIRED
            evidence = evidence._replace(sets_threshold=True)
        elif evidence.has_noise and not separate_runs and _share_their_runs(numerator, denominator):
            applied = THRESHOLD_WITHIN_RUN
        else:
            applied = THRESHOLD_ACROSS_RUNS

        speedup = evidence.speedup or numerator.value / denominator.value
        judgement = _decide(speedup, evidence, applied)
        if judgement.verdict is Verdict.INCONCLUSIVE and (
            plain := _plain_change(numerator, denominator)
        ):
            evidence = plain
            judgement = _decide(speedup, evidence, applied)
        judgements.append(_allow_for_rounding(judgement, evidence, numerator, denominator))
    return judgements


def _allow_for_rounding(
    judgement: Judgement, evidence: _Evidence, numerator: Measurement, denominator: Measurement
) -> Judgement:
    """0.002 against 0.003 may be 0.00249 against 0.00251.

    Finer rounding is one of the small errors that the threshold is there to absorb. A verdict that
    survives the rounding keeps the interval that was measured.
    """
    top = numerator.rounding / numerator.value
    bottom = denominator.rounding / denominator.value
    if top + bottom <= max(judgement.threshold, THRESHOLD_WITHIN_RUN):
        return judgement

    # A value that prints as more than zero is at least half a step.
    top, bottom = min(top, 0.5), min(bottom, 0.5)
    widened = evidence._replace(
        low=evidence.low * (1 - top) / (1 + bottom), high=evidence.high * (1 + top) / (1 - bottom)
    )
    cautious = _decide(judgement.speedup, widened, judgement.threshold)
    if cautious.verdict is judgement.verdict:
        return judgement
    return cautious._replace(is_too_coarse=True)


def _as_speedup(baseline: Measurement, candidate: Measurement) -> Pair:
    """The numerator and denominator of a ratio that is above 1 where the candidate is better."""
    if baseline.metric.higher_is_better:
        return candidate, baseline
    return baseline, candidate


def _decide(speedup: float, evidence: _Evidence, threshold: float) -> Judgement:
    # The ratio of the medians can fall just outside an interval that is made from pairs.
    low = min(evidence.low, speedup)
    high = max(evidence.high, speedup)

    # A ratio that is exactly on the threshold is inside it, in any unit.
    edge = 1 + threshold + 1e-8
    if evidence.sets_threshold:
        is_gain, is_loss = low > 1 and speedup > edge, high < 1 and speedup < 1 / edge
    else:
        is_gain, is_loss = low > edge, high < 1 / edge

    if not evidence.has_enough_samples:
        verdict = Verdict.INCONCLUSIVE
    elif 1 / edge <= low and high <= edge:
        verdict = Verdict.SAME
    elif evidence.is_significant and is_gain:
        verdict = Verdict.FASTER
    elif evidence.is_significant and is_loss:
        verdict = Verdict.SLOWER
    else:
        verdict = Verdict.INCONCLUSIVE

    if evidence.has_noise:
        return Judgement(speedup, low, high, verdict, threshold, paired_runs=evidence.paired_runs)
    return Judgement(speedup, None, None, verdict, threshold)


def _from_bands(numerator: Measurement, denominator: Measurement) -> _Evidence:
    """From the worst to the best pairing of the two spreads. A lone number is its own spread."""
    top_band, bottom_band = numerator.band, denominator.band
    top_low, top_high = top_band or (numerator.value, numerator.value)
    bottom_low, bottom_high = bottom_band or (denominator.value, denominator.value)
    return _Evidence(
        low=top_low / bottom_high,
        high=top_high / bottom_low,
        has_noise=bool(top_band and bottom_band),
    )


def _plain_change(numerator: Measurement, denominator: Measurement) -> _Evidence | None:
    """Evidence that needs no test, where the two sides lie far apart for their spreads."""
    speedup = numerator.value / denominator.value
    change = abs(math.log(speedup))
    if change <= math.log1p(THRESHOLD_ACROSS_RUNS):
        return None

    is_large = change > math.log(_LARGE)
    top_low, top_high = _extremes(numerator, without_tail=is_large)
    bottom_low, bottom_high = _extremes(denominator, without_tail=is_large)
    low, high = top_low / bottom_high, top_high / bottom_low
    needed_gap = max(top_high / top_low, bottom_high / bottom_low, 1 + THRESHOLD_ACROSS_RUNS)
    if max(low, 1 / high) <= needed_gap:
        return None
    return _Evidence(low, high, has_noise=bool(numerator.band and denominator.band))


def _extremes(row: Measurement, without_tail: bool) -> tuple[float, float]:
    """Noise only slows, so without its tail the slow side reaches as far as the fast side does."""
    low, high = row.spread or (float(row.samples.min()), float(row.samples.max()))
    if not without_tail:
        return low, high
    if row.metric.higher_is_better:
        return max(low, row.value**2 / high), high
    return low, min(high, row.value**2 / low)


def _test_runs(medians: Mapping[int, Floats]) -> dict[int, _Evidence]:
    tests = paired_tests([np.log(top / bottom) for top, bottom in medians.values()])
    is_significant = survives_correction(np.array([test.p_value for test in tests])).tolist()

    evidence = {}
    for index, test, significant in zip(medians, tests, is_significant, strict=True):
        evidence[index] = _Evidence(
            low=math.exp(test.mean - test.margin),
            high=math.exp(test.mean + test.margin),
            has_noise=True,
            is_significant=significant,
            speedup=math.exp(test.mean),
            paired_runs=medians[index].shape[1],
        )
    return evidence


def _at_one_level(row: Measurement, medians: Floats, own: Floats) -> Floats:
    """Its samples, less what each run did to both sides. `own` is its row of the `medians`."""
    levels = np.sqrt(medians[0] * medians[1])
    level_of = dict(zip(own.tolist(), (levels / levels.mean()).tolist(), strict=True))
    if len(row.runs) == 1:
        return np.array([value / level_of.get(value, 1.0) for value in row.samples.tolist()])
    return np.concatenate(
        [run.samples / level_of.get(median_of(run.samples), 1.0) for run in row.runs]
    )


def _test_samples(
    fractions: Sequence[Pair], medians: Mapping[int, Floats], skipped: Container[int]
) -> dict[int, _Evidence]:
    """The evidence of each fraction that has samples on both sides, by its index."""
    # Cases with the same numbers of samples are tested in one call.
    samples = {}
    batches: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, (numerator, denominator) in enumerate(fractions):
        if numerator.has_samples and denominator.has_samples and index not in skipped:
            top, bottom = numerator.samples, denominator.samples
            if (own := medians.get(index)) is not None:
                top, bottom = (
                    _at_one_level(numerator, own, own[0]),
                    _at_one_level(denominator, own, own[1]),
                )
            samples[index] = top, bottom
            batches[len(top), len(bottom)].append(index)

    low, high, p_values = np.ones((3, len(fractions)))
    has_enough = np.zeros(len(fractions), dtype=bool)

    for sizes, batch in batches.items():
        numerators = np.array([samples[index][0] for index in batch])
        denominators = np.array([samples[index][1] for index in batch])
        low[batch], high[batch], p_values[batch] = rank_compare(numerators, denominators)
        has_enough[batch] = can_decide(*sizes)

    tested = list(samples)
    is_significant = survives_correction(p_values[tested]).tolist()
    lows, highs, enough = low.tolist(), high.tolist(), has_enough.tolist()

    # Runs differ by more than their samples do, so cover the interval of their medians too.
    intervals = _intervals_between_runs(fractions, [at for at in tested if at not in medians])
    for index in medians.keys() & samples.keys():
        ratios = medians[index][0] / medians[index][1]
        intervals[index] = float(ratios.min()), float(ratios.max())
    for index, (run_low, run_high) in intervals.items():
        lows[index], highs[index] = min(lows[index], run_low), max(highs[index], run_high)

    evidence = {}
    for index, significant in zip(tested, is_significant, strict=True):
        evidence[index] = _Evidence(
            lows[index],
            highs[index],
            has_noise=True,
            is_significant=significant,
            has_enough_samples=enough[index],
        )
    return evidence


def _intervals_between_runs(
    fractions: Sequence[Pair], indices: Sequence[int]
) -> dict[int, tuple[float, float]]:
    """The interval of the runs' medians, for each of these fractions that has several runs."""
    batches = group_by(indices, lambda at: (len(fractions[at][0].runs), len(fractions[at][1].runs)))
    batches.pop((1, 1), None)

    intervals: dict[int, tuple[float, float]] = {}
    for batch in batches.values():
        numerators = _run_medians([fractions[index][0] for index in batch])
        denominators = _run_medians([fractions[index][1] for index in batch])
        low, high, _ = rank_compare(numerators, denominators)
        intervals.update(zip(batch, zip(low.tolist(), high.tolist(), strict=True), strict=True))
    return intervals


def _run_medians(measurements: Sequence[Measurement]) -> Floats:
    return np.array([[median_of(run.samples) for run in row.runs] for row in measurements])


def _share_their_runs(first: Measurement, second: Measurement) -> bool:
    """Whether every process that measured one side measured the other too."""
    origin, name, _, _ = first.runs[0]
    if name == SEPARATE_RUNS:
        return False
    other_runs = first.runs[1:] + second.runs
    if all(run.name == name and run.origin == origin for run in other_runs):
        return True

    # In anyone else's file, run 2 of one side need not be the process of run 2 of the other.
    was_pooled_by_bench = bool(origin.detail("runs"))
    if not was_pooled_by_bench or any(run.origin != origin for run in other_runs):
        return False
    return {run.name for run in first.runs} == {run.name for run in second.runs}
