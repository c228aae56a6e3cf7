"""How a heatmap's ratios become colours. Ends and spans are natural logarithms of ratios."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._analysis.case import Case
from .scales import ratio_label, ratio_ticks

_MAX_TICKS = 7
#: The colours span this much at least, so that a small change stays pale.
_MIN_SPAN = math.log(1.5)
#: Where every cell is further from 1× than this, the colours start at the nearest instead.
_FAR_FROM_ONE = math.log(1.25)
#: How far from neutral that cell's colour is, so that it still shows as a win or a loss.
_PALEST = 0.2


class SpeedupColours(NamedTuple):
    #: The distances from 1× of the palest colour and of the strongest, on either side.
    start: float
    reach: float
    #: The ends of the colour bar, which leaves out the colours that no cell has.
    low: float
    high: float

    def position(self, speedup: float) -> float:
        """In the colour map: from 0 to 1, with 1× in the middle."""
        distance = math.log(speedup)
        strength = min(max((abs(distance) - self.start) / (self.reach - self.start), 0.0), 1.0)
        if self.start:
            strength = _PALEST + (1 - _PALEST) * strength
        return 0.5 + math.copysign(strength, distance) / 2

    def on_bar(self, speedup: float) -> float:
        return (math.log(speedup) - self.low) / (self.high - self.low)

    def along_bar(self, steps: int) -> list[float]:
        """The positions in the colour map, from the bar's bottom to its top."""
        return [self.position(math.exp(at)) for at in np.linspace(self.low, self.high, steps)]

    @property
    def ticks(self) -> dict[float, str]:
        # A little beyond the ends, so that rounding loses no tick that lies on one.
        options = ratio_ticks(math.exp(self.low) * 0.9999, math.exp(self.high) * 1.0001)
        ticks = next((ticks for ticks in options if len(ticks) <= _MAX_TICKS), options[-1])
        return {self.on_bar(tick): ratio_label(tick) for tick in ticks}


def symmetric_colours(reach: float) -> SpeedupColours:
    return SpeedupColours(0.0, reach, -reach, reach)


def fitted_colours(cases: Sequence[Case]) -> SpeedupColours:
    """They go as far as the data does, unless a few cases lie far beyond the rest."""
    logs = sorted(math.log(case.speedup) for case in cases if case.is_compared) or [0.0]
    distances = sorted(map(abs, logs))
    nearest = distances[0] if logs[0] * logs[-1] > 0 else 0.0
    typical = distances[int(0.85 * (len(distances) - 1))]
    reach = max(min(distances[-1], nearest + 2 * (typical - nearest)), _MIN_SPAN)

    start = min(nearest, reach - _MIN_SPAN)
    is_one_sided = start > _FAR_FROM_ONE
    if not is_one_sided:
        start = 0.0
        reach = max(min(distances[-1], 2 * typical), _MIN_SPAN)

    # The side that the data reaches furthest on is shown in full.
    near, far = (logs[0], 1) if logs[-1] >= -logs[0] else (-logs[-1], -1)
    near = start if is_one_sided else max(min(near, 0.0), -reach)
    low, high = sorted((far * near, far * reach))
    return SpeedupColours(start, reach, low, high)
