"""Ticks with plain labels that never collide.

The room for ticks is known only when the figure is drawn. So an axis is given several sets of
ticks, from dense to sparse, and at each draw it shows the first whose labels fit.
"""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, Locator, NullLocator

from ..._collections import unique
from .lettering import literal_text, text_width
from .theme import TICK_SIZE

AxisName = Literal["x", "y"]
Ticks = Sequence[float]
TickFormat = Callable[[float], str]

#: The height of a tick label, and the least room between two names, in inches.
_LABEL_HEIGHT = TICK_SIZE / 72
NAME_GAP = 0.03
#: Up to this many numbers on an axis of categories are turned rather than thinned out.
_MAX_TURNED_NUMBERS = 13


class FittingLocator(Locator):
    def __init__(self, options: Sequence[Ticks], label_of: TickFormat, gap: float) -> None:
        self.options = options
        self.label_of = label_of
        #: Whether the labels of an x axis have been turned to stand upright.
        self.is_turned = False
        self._gap = gap
        # Matplotlib asks many times in one draw.
        self._chosen: dict[object, Ticks] = {}

    def __call__(self) -> Ticks:
        assert isinstance(self.axis, Axis)
        ax = self.axis.axes
        is_x = self.axis is ax.xaxis
        length = (ax.bbox.width if is_x else ax.bbox.height) / ax.figure.dpi

        state = length, *self.axis.get_view_interval(), self.is_turned
        if state not in self._chosen:
            side_by_side = is_x and not self.is_turned
            fitting = (ticks for ticks in self.options if self._fit(ticks, length, side_by_side))
            self._chosen[state] = next(fitting, self.options[-1])
        return self._chosen[state]

    def _fit(self, ticks: Ticks, length: float, side_by_side: bool) -> bool:
        assert isinstance(self.axis, Axis)
        transform = self.axis.get_transform()
        low, high = transform.transform(self.axis.get_view_interval())
        positions = transform.transform(np.array(ticks, dtype=float)) * (length / abs(high - low))
        distances = np.diff(positions)

        # Ticks that are far too dense are rejected without measuring their labels.
        if not np.all(distances >= _LABEL_HEIGHT):
            return False
        sizes = np.full(len(ticks), _LABEL_HEIGHT)
        if side_by_side:
            sizes = np.array([text_width(self.label_of(tick), TICK_SIZE) for tick in ticks])
        return bool(np.all(distances >= (sizes[1:] + sizes[:-1]) / 2 + self._gap))


def set_ticks(
    ax: Axes,
    name: AxisName,
    limits: tuple[float, float],
    options: Sequence[Ticks],
    label_of: TickFormat,
    *,
    log: bool = False,
    gap: float = 0.1,
) -> None:
    """`gap` is the least room between labels, in inches."""
    if log:
        ax.set(**{f"{name}scale": "log"})
    axis = ax.xaxis if name == "x" else ax.yaxis
    axis.set_major_locator(
        FittingLocator([ticks for ticks in options if len(ticks)], label_of, gap)
    )
    axis.set_major_formatter(FuncFormatter(lambda tick, _: label_of(tick)))
    axis.set_minor_locator(NullLocator())
    ax.set(**{f"{name}lim": limits})


def set_axis_label(ax: Axes, name: AxisName, label: str, limit: int = 70) -> None:
    axis = ax.xaxis if name == "x" else ax.yaxis
    axis.set_label_text(literal_text(label, limit))


def possible_tick_labels(axis: Axis) -> list[str]:
    """All that may be shown, since which ones fit depends on the layout."""
    locator = axis.get_major_locator()
    if isinstance(locator, FittingLocator):
        ticks = unique(chain.from_iterable(locator.options))
    else:
        ticks = unique(locator())
    return axis.get_major_formatter().format_ticks(list(ticks))


def fit_x_labels(ax: Axes, width: float) -> float:
    """Turn categories that do not fit side by side. Returns their depth beyond one line's.

    Dropping every other name would lose more than dropping every other number does.
    """
    locator = ax.xaxis.get_major_locator()
    if not isinstance(locator, FittingLocator):
        return 0.0
    ticks = list(locator.options[0])
    if ticks != list(range(len(ticks))):
        return 0.0

    labels = [locator.label_of(tick) for tick in ticks]
    widths = [text_width(label, TICK_SIZE) for label in labels]
    needed = max((left + right) / 2 for left, right in pairwise([0.0, *widths])) + NAME_GAP
    are_numbers = all(label.replace(".", "").isdigit() for label in labels)
    if needed <= width / len(labels) or (are_numbers and len(labels) > _MAX_TURNED_NUMBERS):
        extra_lines = max(label.count("\n") for label in labels)
        return extra_lines * 1.2 * TICK_SIZE / 72

    if not locator.is_turned:
        locator.is_turned = True
        ax.tick_params(axis="x", labelrotation=90)
    return max(widths) - _LABEL_HEIGHT
