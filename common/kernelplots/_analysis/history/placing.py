"""Settle the run at which each stretch begins, and how far that is in doubt.

A small step in a noisy series could lie a run to either side. The other series help twice. A run
that was slow for everyone is allowed for, and a step joins a run at which several others are
certain, if its own values permit that.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..._collections import group_by
from ..._model.measurement import Floats
from .levels import MIN_LEVEL_RUNS, Stretch
from .track import Track

#: In deviations: a value further than this from a level counts no more against it.
_FAR = 4.0
#: How much worse than the best a place may fit, as a sum of squared deviations, and stay possible.
_DOUBT = 7.0
#: With fewer series than this, what they share cannot be told from chance.
_MIN_SERIES = 6
_MIN_CERTAIN_STEPS = 3


class Place(NamedTuple):
    """Positions in one series."""

    best: int
    #: All that its values permit, ascending.
    possible: list[int]


def place_cuts(tracks: Sequence[Track], runs: int) -> dict[Track, list[Place]]:
    """For each cut of each track, whose stretches are moved to begin there."""
    places: dict[Track, list[Place]] = {}
    for on_device in group_by(tracks, lambda track: track.line.device).values():
        residuals = {track: _standard_residuals(track) for track in on_device}
        totals, counts = np.zeros((2, runs))
        for track, own in residuals.items():
            totals[track.positions] += own
            counts[track.positions] += 1

        for track, own in residuals.items():
            if len(track.fit.stretches) > 1:
                others = counts[track.positions] - 1
                shared = (totals[track.positions] - own) / np.maximum(others, _MIN_SERIES)
                places[track] = _places(track, shared if len(on_device) > _MIN_SERIES else None)

    _join_certain_runs(places)
    for track, own_places in places.items():
        _move_stretches(track, [place.best for place in own_places])
    return places


def _standard_residuals(track: Track) -> Floats:
    residuals = track.fit_costs - track.fit.fitted
    return np.asarray(np.clip(residuals / track.fit.noise, -_FAR, _FAR))


def _costs_to_place_by(track: Track) -> Floats:
    """The best samples are steadier, but a change may have left them alone."""
    if track.is_relative:
        return track.fit_costs
    steady, fitted = track.steady_costs(), track.fit.fitted
    for stretch in track.fit.stretches:
        own = slice(stretch.start, stretch.end)
        if abs(np.median(steady[own] - fitted[own])) > 2 * track.fit.noise:
            return track.fit_costs
    return steady


def _places(track: Track, shared: Floats | None) -> list[Place]:
    costs, noise = _costs_to_place_by(track), track.fit.noise
    if shared is not None and shared @ shared:
        loading = max(float(shared @ _standard_residuals(track) / (shared @ shared)), 0.0)
        costs = costs - loading * noise * shared

    places = []
    start = 0
    for old, new in pairwise(track.fit.stretches):
        values = costs[start : new.end]
        old_loss = np.minimum(((values - old.fitted(start, new.end)) / noise) ** 2, _FAR**2)
        new_loss = np.minimum(((values - new.fitted(start, new.end)) / noise) ** 2, _FAR**2)
        losses = np.cumsum(old_loss - new_loss)[MIN_LEVEL_RUNS - 1 : -MIN_LEVEL_RUNS]

        first = start + MIN_LEVEL_RUNS
        possible = first + np.flatnonzero(losses <= losses.min() + _DOUBT)
        start = first + int(losses.argmin())
        places.append(Place(start, possible.tolist()))
    return places


def _join_certain_runs(places: dict[Track, list[Place]]) -> None:
    certain = Counter(
        int(track.positions[place.best])
        for track, own in places.items()
        for place in own
        if len(place.possible) == 1
    )
    for track, own in places.items():
        for index, place in enumerate(own):
            start = own[index - 1].best if index else 0
            end = own[index + 1].best if index + 1 < len(own) else len(track.costs)
            support = {
                at: certain[int(track.positions[at])]
                for at in place.possible
                if start + MIN_LEVEL_RUNS <= at <= end - MIN_LEVEL_RUNS
            }
            popular = max(support, key=support.__getitem__, default=place.best)
            needed = max(2 * support.get(place.best, 0), _MIN_CERTAIN_STEPS)
            if support.get(popular, 0) >= needed:
                own[index] = place._replace(best=popular)


def _move_stretches(track: Track, cuts: list[int]) -> None:
    moved = []
    bounds = pairwise([0, *cuts, len(track.costs)])
    for stretch, (start, end) in zip(track.fit.stretches, bounds, strict=True):
        fitted = stretch.fitted(start, end)
        moved.append(Stretch(start, end, float(fitted[0]), float(fitted[-1])))
    track.fit = track.fit._replace(stretches=moved)
