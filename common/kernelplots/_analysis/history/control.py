"""What the control did at the same time, which is taken for what the machine did."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..._collections import group_by, unique
from ..._model.measurement import Floats
from .track import Track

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
