"""One series as the numbers that are analysed, and what the control did at the same time."""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._collections import group_by, unique
from ..._model.measurement import Floats
from ..._model.measurement_array import MeasurementArray
from ..._model.metric import Metric
from ..verdicts import THRESHOLD_ACROSS_RUNS
from .levels import MIN_LEVEL_RUNS, Fit, fit_stretches, noise_between_runs
from .lining_up import Line

#: As a multiple of the usual span of a run's better half.
_REACH = 1.5
#: As a multiple of the usual gap between a run's best samples.
_STALL = 4.0
#: How many times less noisy the best samples must be to stand in for the medians.
_STEADIER = 1.5
#: A second look is a second chance for noise, so what only it finds must last this many runs.
_LASTING = 8


@dataclass(eq=False)
class Track:
    line: Line
    #: Of the runs in which it has a valid measurement.
    positions: NDArray[np.intp]
    #: The logarithm of each value, signed so that more is worse.
    costs: Floats
    fit: Fit
    #: What was fitted: the costs, or steadier ones from the best samples.
    fit_costs: Floats
    metric: Metric
    #: Whether the fitted costs have the control's taken off.
    is_relative: bool = False

    @classmethod
    def of(cls, line: Line, metric: Metric) -> Self | None:
        """None where no measurement is valid."""
        ok = line.rows.ok
        if not ok.any():
            return None
        costs = _sign(metric) * np.log(line.rows.values[ok])
        track = cls(line, line.positions[ok], costs, fit_stretches(costs), costs, metric)

        # The best samples may show a step that the medians are too noisy to find or to place.
        if line.rows.has_samples:
            steady_costs = track.steady_costs()
            steady = fit_stretches(steady_costs)
            if _shows_more(steady, track.fit):
                track.fit, track.fit_costs = steady, steady_costs
        return track

    def cancel_noise(self, control: "Track") -> None:
        """Fit the ratio to the control, if that shows a step which the noise of each run hid."""
        at = np.searchsorted(control.positions, self.positions).clip(max=len(control.positions) - 1)
        if not np.array_equal(control.positions[at], self.positions):
            return

        ratios = [self.costs - control.costs[at], self.steady_costs() - control.steady_costs()[at]]
        costs = min(ratios, key=noise_between_runs)
        costs = costs - np.median((costs - self.costs)[:MIN_LEVEL_RUNS])
        fit = fit_stretches(costs)
        shows_more = len(fit.stretches) > max(len(self.fit.stretches), len(control.fit.stretches))
        if shows_more:
            self.fit, self.fit_costs, self.is_relative = fit, costs, True

    def value_at(self, cost: float) -> float:
        return math.exp(_sign(self.metric) * cost)

    @property
    def fitted_values(self) -> Floats:
        return np.asarray(np.exp(_sign(self.metric) * self.fit.fitted))

    @property
    def is_copied(self) -> bool:
        """Whether most runs repeat a time exactly, as where a file is only partly measured anew."""
        repeats = int(np.count_nonzero(np.diff(self.costs) == 0))
        return self.metric.is_speed and 4 * repeats > 3 * (len(self.costs) - 1)

    def least_change(self, threshold: float | None, default: float) -> float:
        """As a cost. A last printed digit may turn for no reason, so it is more than that."""
        if threshold is None:
            threshold = max(default, THRESHOLD_ACROSS_RUNS) if self.is_copied else default
        return math.log1p(max(threshold, self._last_digit)) + 1e-9

    @cached_property
    def _last_digit(self) -> float:
        first, last = self._valid_rows.take([0, -1])
        return 2 * max(first.rounding, last.rounding) / min(first.value, last.value)

    @cached_property
    def _valid_rows(self) -> MeasurementArray:
        return self.line.rows.take(self.line.rows.ok)

    def best_costs(self) -> Floats:
        """Of each run's best samples. A busy host slows some samples, and a slower kernel all."""
        return np.array([samples[len(samples) // 10] for samples in self._sample_costs()])

    def ends_stalled(self) -> bool:
        """Whether even the best samples of the last run disagree far more than is usual here.

        Such a run has not shown how fast the kernel can be.
        """
        gaps = [own[len(own) // 4] - own[len(own) // 10] for own in self._sample_costs()]
        return gaps[-1] > max(_STALL * float(np.median(gaps)), THRESHOLD_ACROSS_RUNS)

    def steady_costs(self) -> Floats:
        """The mean of each run's better half, or else its best samples, at the medians' level.

        A sample counts as no further from the run's best than is usual, so stalls are left out.
        Where most samples stall, the best alone are steadier still.
        """
        if not self.line.rows.has_samples:
            return self.costs
        halves = [samples[: len(samples) // 2 + 1] for samples in self._sample_costs()]
        reach = _REACH * float(np.median([half[-1] - half[0] for half in halves]))
        means = np.array([_mean_up_to(half, half[len(half) // 5] + reach) for half in halves])
        best = np.array([half[len(half) // 5] for half in halves])
        costs = min(means, best, key=noise_between_runs)
        return np.asarray(costs - np.median(costs - self.costs))

    def _sample_costs(self) -> Iterator[list[float]]:
        """From the best."""
        if not self.line.rows.has_samples:
            return ([cost] for cost in self.costs.tolist())
        sign = _sign(self.metric)
        return (sorted((sign * np.log(row.samples)).tolist()) for row in self._valid_rows)

    def by_run(self, runs: int) -> Floats:
        """Its costs, with NaN for the runs that it lacks."""
        costs = np.full(runs, np.nan)
        costs[self.positions] = self.costs
        return costs


def _shows_more(steady: Fit, of_medians: Fit) -> bool:
    if len(steady.stretches) == len(of_medians.stretches):
        return _STEADIER * steady.noise < of_medians.noise
    shortest = min(stretch.end - stretch.start for stretch in steady.stretches)
    return len(steady.stretches) > len(of_medians.stretches) and shortest >= _LASTING


def _sign(metric: Metric) -> int:
    return -1 if metric.higher_is_better else 1


def _mean_up_to(costs: list[float], most: float) -> float:
    return sum(min(cost, most) for cost in costs) / len(costs)


_Positions = NDArray[np.intp]


class Control:
    """Without a name, it never moves."""

    def __init__(self, name: str | None, tracks: Sequence[Track], runs: int) -> None:
        self.name = name
        self._runs = runs
        own = [track for track in tracks if track.line.impl == name]

        # A tuned kernel has settings that the control lacks, so each layout is a way to match.
        self._layouts = unique(tuple(track.line.shape.without(["impl"])) for track in own)
        self._layouts = tuple(sorted(self._layouts, key=len, reverse=True))
        self._by_shape = {
            frozenset(track.line.shape.without(["impl"]).items()): track for track in own
        }
        self._by_device = {
            device: _typical_costs(on_device, runs)
            for device, on_device in group_by(own, lambda track: track.line.device).items()
        }

    def change(self, track: Track, before: _Positions, after: _Positions) -> float:
        """In cost, between two sets of runs. 0 where the control was not measured in both."""
        for costs in self._costs_beside(track):
            old, new = (costs[each][np.isfinite(costs[each])] for each in (before, after))
            if len(old) and len(new):
                return float(np.median(new) - np.median(old))
        return 0.0

    def beside(self, track: Track) -> list[Track]:
        """The control's tracks on the same shape."""
        shapes = [frozenset(track.line.shape.only(dims).items()) for dims in self._layouts]
        return [self._by_shape[shape] for shape in shapes if shape in self._by_shape]

    def _costs_beside(self, track: Track) -> list[Floats]:
        """The control's on the same shape, then its typical one on that device."""
        found = [own.by_run(self._runs) for own in self.beside(track)]
        if track.line.device in self._by_device:
            found.append(self._by_device[track.line.device])
        return found


def is_shared(change: float, control_change: float, least: float) -> bool:
    """Whether the control went the same way, and what is left over is too small to matter."""
    left_over = math.copysign(1, change) * (change - control_change)
    return control_change / change >= 0.5 and left_over <= max(least, abs(change) / 4)


def _typical_costs(tracks: Sequence[Track], runs: int) -> Floats:
    relative = [track.by_run(runs) - np.median(track.costs) for track in tracks]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        # A run without the control stays NaN.
        return np.asarray(np.nanmedian(relative, axis=0))
