"""Judge the newest run against the level before it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..._model.measurement import Floats
from ..._model.shape import Shape, Value
from ..verdicts import THRESHOLD_ACROSS_RUNS
from .levels import MIN_LEVEL_RUNS, Fit, Stretch, as_student, fit_stretches
from .runs import HistoryRun
from .track import Control, Track

#: In deviations. Noise that is known from few runs must not let anything pass.
_MAX_SCORE = 10.0
#: A few runs may agree by chance, so with fewer than this many the noise is at least this much.
_FEW_RUNS, _ASSUMED_NOISE = 6, 0.01
#: Outliers within this factor are similar. One is recurring if at least 2 earlier runs, and this
#: share of them, were similar.
_ALIKE, _RECURRING_SHARE = 1.5, 0.02
_CONTROL_RUNS = 12
#: Small losses are added up over this many runs.
_CREEP_RUNS = 50
#: A loss of a tenth is worth a word, however noisy the case is.
_SUSPECT = math.log(1.1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression:
    shape: Shape
    #: The level before the newest run, in the metric's unit.
    before: float
    #: The newest value, and its ratio to that level. None where it failed or is wrong.
    after: float | None
    speedup: float | None
    #: The first of the newest runs that are all this bad.
    since: Value
    #: Why there is no value.
    reason: str = ""


class Outcome(Enum):
    """Of one series in the newest run."""

    CLEAR = auto()
    REGRESSED = auto()
    #: Much worse than its level, and yet within its noise.
    SUSPECT = auto()
    STILL_FAILING = auto()
    TOO_NEW = auto()
    #: It is the control, or is not in that run.
    EXEMPT = auto()


def judge_newest(
    track: Track, runs: Sequence[HistoryRun], control: Control, threshold: float | None, cases: int
) -> tuple[Outcome, Regression | None]:
    """The more `cases` are judged together, the further one must stand out."""
    if track.line.positions[-1] < len(runs) - 1 or track.line.impl == control.name:
        return Outcome.EXEMPT, None
    if not track.line.rows.ok[-1]:
        breakage = _breakage(track, runs)
        return Outcome.REGRESSED if breakage else Outcome.STILL_FAILING, breakage
    if len(track.costs) <= MIN_LEVEL_RUNS:
        return Outcome.TOO_NEW, None

    outcome, regression = _judge_last_run(
        _without_reruns(track, runs), runs, control, threshold, cases
    )
    if not regression and (creep := _creeping_loss(track, runs, control, threshold)):
        return Outcome.REGRESSED, creep
    return outcome, regression


def _without_reruns(track: Track, runs: Sequence[HistoryRun]) -> Track:
    """Measuring a slow commit again must not make it the level that it is judged against."""
    commit = runs[-1].commit
    line = track.line
    end = len(line.positions) - 1
    while commit and end and runs[line.positions[end - 1]].commit == commit:
        end -= 1
    if end == len(line.positions) - 1:
        return track

    kept = [*range(end), -1]
    line = line._replace(positions=line.positions[kept], rows=line.rows.take(kept))
    if line.rows.ok.sum() <= MIN_LEVEL_RUNS:
        return track
    return Track.of(line, track.metric) or track


def _creeping_loss(
    track: Track, runs: Sequence[HistoryRun], control: Control, threshold: float | None
) -> Regression | None:
    """Recent drift and small steps, each under the threshold, that together are over it."""
    least = track.least_change(threshold, THRESHOLD_ACROSS_RUNS)
    fitted = track.fit.fitted
    start = max(len(fitted) - _CREEP_RUNS, 0)
    if len(large_steps := np.flatnonzero(abs(np.diff(fitted[start:])) > least)):
        start += int(large_steps[-1]) + 1

    best = start + int(fitted[start:].argmin())
    loss = float(fitted[-1] - fitted[best])
    if loss <= least or track.costs[-1] - fitted[best] <= least / 2:
        return None
    before, after = track.positions[best : best + MIN_LEVEL_RUNS], track.positions[-MIN_LEVEL_RUNS:]
    if not track.is_relative and loss - max(control.change(track, before, after), 0.0) <= least:
        return None
    return Regression(
        shape=track.line.shape,
        before=track.value_at(fitted[best]),
        after=track.value_at(fitted[-1]),
        speedup=math.exp(-loss),
        since=runs[track.positions[best]].name,
    )


def _judge_last_run(
    track: Track, runs: Sequence[HistoryRun], control: Control, threshold: float | None, cases: int
) -> tuple[Outcome, Regression | None]:

    # Most cases are near their best ever, which spares finding their level.
    least = track.least_change(threshold, THRESHOLD_ACROSS_RUNS)
    if track.costs[-1] - track.costs.min() <= least:
        return Outcome.CLEAR, None
    level = _fit_before(track.costs).stretches[-1]
    loss = float(track.costs[-1]) - level.last

    # Subtract the control's slowdown. Ignore its speedup.
    before = track.positions[max(level.start, level.end - _CONTROL_RUNS) : level.end]
    excused = max(control.change(track, before, track.positions[-1:]), 0.0)
    is_worse = loss - excused > least and _is_beyond_noise(track.best_costs(), excused, cases)
    if is_worse and not _is_another_stall(track, least):
        usual = np.flatnonzero(track.costs - level.last <= loss / 2)
        return Outcome.REGRESSED, Regression(
            shape=track.line.shape,
            before=track.value_at(level.last),
            after=float(track.line.rows.values[-1]),
            speedup=math.exp(-loss),
            since=runs[track.positions[usual[-1] + 1]].name,
        )

    # Among few runs, the level is hardly surer than the latest of them.
    if len(track.costs) <= _FEW_RUNS:
        loss = max(loss, float(track.costs[-1] - track.costs[-2]))
    return Outcome.SUSPECT if loss - excused > max(least, _SUSPECT) else Outcome.CLEAR, None


def _is_another_stall(track: Track, least: float) -> bool:
    """Whether a busy host, which has spoiled runs of this case before, left no clean sample."""
    if not track.ends_stalled():
        return False
    medians_over_best = (track.costs - track.best_costs())[:-1]
    has_stalled = medians_over_best.max() > np.median(medians_over_best) + 2 * least
    earlier, latest = np.split(track.best_costs(), [-MIN_LEVEL_RUNS])
    has_lasted = latest.min() > np.median(earlier[-_CONTROL_RUNS:]) + least
    return bool(has_stalled and not has_lasted)


def _fit_before(costs: Floats) -> Fit:
    """Of all but the last. A gain that has held twice is the level, since noise only slows."""
    fit = fit_stretches(costs[:-1])
    *older, level = fit.stretches
    latest = costs[-MIN_LEVEL_RUNS:-1]
    gain = level.last - float(latest.max())
    if gain < max(_MAX_SCORE * fit.noise, _SUSPECT) or np.ptp(latest) > gain / 4:
        return fit
    start = level.end - len(latest)
    gained = Stretch(start, level.end, float(latest.max()), float(latest.max()))
    return fit._replace(stretches=[*older, level._replace(end=start), gained])


def _breakage(track: Track, runs: Sequence[HistoryRun]) -> Regression | None:
    """A failure counts until it has lasted as long as a level does, and a wrong output always."""
    broken = track.line.positions[track.line.positions > track.positions[-1]]
    newest = track.line.rows.at(-1)
    if len(broken) > MIN_LEVEL_RUNS and not newest.wrong:
        return None
    return Regression(
        shape=track.line.shape,
        before=track.value_at(track.fit.stretches[-1].last),
        after=None,
        speedup=None,
        since=runs[broken[0]].name,
        reason=newest.wrong or newest.failure,
    )


def _is_beyond_noise(costs: Floats, excused: float, cases: int) -> bool:
    """Whether the last lies further above its level than a run of unchanged code may."""
    earlier = costs[:-1]
    fit = _fit_before(costs)
    level = fit.stretches[-1]

    # Normal noise would take some case this far in about one run of a thousand.
    squared_score = as_student(9 + 2 * math.log(cases), len(earlier) - len(fit.stretches))
    score = min(math.sqrt(squared_score), _MAX_SCORE)
    noise = max(fit.noise, _ASSUMED_NOISE) if len(earlier) < _FEW_RUNS else fit.noise
    loss = float(costs[-1]) - level.last - excused
    if loss <= score * noise * math.sqrt(1 + level.uncertainty):
        return False

    # Where the case has had bad runs of about this size, it is another until it has lasted.
    older, latest = np.split(earlier - fit.fitted, [1 - MIN_LEVEL_RUNS])
    alike = np.count_nonzero((older > loss / _ALIKE) & (older < loss * _ALIKE))
    return bool(alike < max(2, _RECURRING_SHARE * len(older)) or (latest > loss / _ALIKE).all())
