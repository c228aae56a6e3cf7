"""The steps and drifts of one series."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..._model.shape import Shape, Value
from ..verdicts import THRESHOLD_WITHIN_RUN
from .levels import Stretch
from .placing import Place
from .runs import HistoryRun, commit_range
from .track import Control, Track, is_shared

#: The runs on each side of a step in which the control is looked at.
_CONTROL_RUNS = 12
#: In standard errors.
_CLEAR = 4.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Change:
    shape: Shape
    #: The level on each side, in the metric's unit.
    before: float
    after: float
    #: Above 1 where it became better.
    speedup: float
    #: Whether the control changed with it.
    is_machine: bool = field(repr=False)

    @property
    def size(self) -> float:
        return abs(math.log(self.speedup))


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Change):
    #: The first run at the new level.
    at: Value
    #: The commits, or else the runs, among which the cause lies.
    range: str
    #: Of `at` among the runs.
    position: int = field(repr=False)
    #: How many runs the range spans.
    doubt: int = field(repr=False)
    #: Whether the newest level has come back by more than half.
    is_undone: bool = field(repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Drift(Change):
    #: Its first run and its last.
    start: Value
    end: Value


def steps_of(
    track: Track,
    places: Sequence[Place],
    runs: Sequence[HistoryRun],
    control: Control,
    threshold: float | None,
) -> Iterator[Step]:
    positions = track.positions
    for (old, new), place in zip(pairwise(track.fit.stretches), places, strict=True):
        least = track.least_change(threshold, THRESHOLD_WITHIN_RUN)
        change = new.first - old.last
        variance = old.uncertainty + new.uncertainty
        # Where a drift begins or ends, the cut may be a bend and no jump.
        is_bend = not (old.is_level and new.is_level) and change**2 < track.fit.penalty * variance
        if abs(change) < least or is_bend or _is_scatter(track, old, new):
            continue

        before = positions[max(old.start, new.start - _CONTROL_RUNS) : new.start]
        after = positions[new.start : min(new.end, new.start + _CONTROL_RUNS)]
        # The control is about as noisy as the case, and is known from fewer runs.
        slack = 3 * track.fit.noise * math.sqrt(1 / len(before) + 1 / len(after))
        is_machine = is_shared(change, control.change(track, before, after), max(least, slack))

        last_old, first_new = (
            int(positions[place.possible[0] - 1]),
            int(positions[place.possible[-1]]),
        )
        yield Step(
            shape=track.line.shape,
            before=track.value_at(old.last),
            after=track.value_at(new.first),
            speedup=math.exp(-change),
            is_machine=(is_machine and not track.is_relative) or track.line.impl == control.name,
            at=runs[positions[new.start]].name,
            range=commit_range(runs[last_old], runs[first_new]),
            position=int(positions[new.start]),
            doubt=first_new - last_old,
            is_undone=(track.fit.stretches[-1].last - old.last) / change < 0.5,
        )


def _is_scatter(track: Track, old: Stretch, new: Stretch) -> bool:
    """Whether one side's own runs are too far apart to be a level, as in a spell of bad runs."""
    variance = 0.0
    for stretch in (old, new):
        start, end = stretch.start, stretch.end
        distances = np.abs(track.fit_costs[start:end] - stretch.fitted(start, end))
        # Two thirds of normal values lie within a deviation.
        variance += float(np.sort(distances)[2 * (len(distances) - 1) // 3]) ** 2 / len(distances)
    return (new.first - old.last) ** 2 < _CLEAR**2 * variance


def drifts_of(
    track: Track, runs: Sequence[HistoryRun], control: Control, threshold: float | None
) -> Iterator[Drift]:
    for stretch in track.fit.stretches:
        if stretch.is_level:
            continue
        change = stretch.last - stretch.first
        least = track.least_change(threshold, THRESHOLD_WITHIN_RUN)
        if abs(change) < least:
            continue
        positions = track.positions[stretch.start : stretch.end]
        # The middles of its halves are half of the whole change apart.
        control_change = 2 * control.change(track, *np.array_split(positions, 2))
        yield Drift(
            shape=track.line.shape,
            before=track.value_at(stretch.first),
            after=track.value_at(stretch.last),
            speedup=math.exp(-change),
            is_machine=is_shared(change, control_change, least) or track.line.impl == control.name,
            start=runs[positions[0]].name,
            end=runs[positions[-1]].name,
        )
