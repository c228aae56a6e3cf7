"""Ticks with plain labels that never collide.

The room for ticks is known only when the figure is drawn. So an axis can offer several sets of
ticks, from dense to sparse, and at each draw it shows the first whose labels fit.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, Locator, NullLocator

from ..._collections import unique
from ..._model.measurement import Floats
from ..._style import current_style, using_style
from .edits import before_each_draw
from .lettering import literal_text, text_width
from .page_size import TICK_SIZE, current_page

AxisName = Literal["x", "y"]
Ticks = Sequence[float]
TickFormat = Callable[[float], str]
#: Given the limits and whether the axis is logarithmic, both of which the user may change.
TickOptions = Callable[[float, float, bool], Sequence[Ticks]]

#: The height of a tick label, and the least room between two names, in inches.
_LABEL_HEIGHT = TICK_SIZE / 72
NAME_GAP = 0.07
#: Up to this many numbers on an axis of categories are turned rather than thinned out.
_MAX_TURNED_NUMBERS = 16
_NUMBER = re.compile(r"[\d.]+[kMGT]?")
_MAX_OVERHANG = 0.19
_SLANT = 40
#: How far a slanted label may reach to the left of its Axes, in inches.
_ROOM_TO_SLANT = 0.5


class FittingLocator(Locator):
    def __init__(self, options_for: TickOptions, label_of: TickFormat, gap: float) -> None:
        self.label_of = label_of
        #: Whether each tick is a category, which is better turned than left out.
        self.is_categorical = False
        #: By how many degrees the labels of an x axis have been turned.
        self.angle = 0
        # Matplotlib asks many times in one draw.
        self._options_for = cache(options_for)
        self._chosen: dict[object, Ticks] = {}
        self._gap = gap
        # It is asked when the figure is drawn, where another style may be in force.
        self._style = current_style()

    @property
    def options(self) -> Sequence[Ticks]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        is_log = self.axis.get_scale() == "log" and low > 0
        return [ticks for ticks in self._options_for(low, high, is_log) if len(ticks)] or [[]]

    def __call__(self) -> Ticks:
        with using_style(self._style):
            return self._fitting_ticks()

    def _fitting_ticks(self) -> Ticks:
        assert isinstance(self.axis, Axis)
        ax = self.axis.axes
        is_x = self.axis is ax.xaxis
        length = (ax.bbox.width if is_x else ax.bbox.height) / ax.figure.dpi
        length /= current_page().zoom
        state = length, *self.axis.get_view_interval(), self.axis.get_scale(), self.angle
        if state not in self._chosen:
            side_by_side = is_x and not self.angle
            options = self.options
            if side_by_side and not self.is_categorical:
                options = [self._not_overhanging(ticks, length) for ticks in options]
            fitting = (ticks for ticks in options if self._fit(ticks, length, side_by_side))
            self._chosen[state] = next(fitting, options[-1])
        return self._chosen[state]

    def _positions(self, ticks: Ticks, length: float) -> Floats:
        """In inches from the axis's lower end."""
        assert isinstance(self.axis, Axis)
        transform = self.axis.get_transform()
        low, high = sorted(transform.transform(self.axis.get_view_interval()))
        return np.asarray(
            (transform.transform(np.array(ticks, dtype=float)) - low) * (length / (high - low))
        )

    def _not_overhanging(self, ticks: Ticks, length: float) -> Ticks:
        """Without an end tick whose label would run into the next panel, or off the page."""
        if len(ticks) < 3:
            return ticks
        first, last = self._positions([ticks[0], ticks[-1]], length)
        halves = [text_width(self.label_of(tick), TICK_SIZE) / 2 for tick in (ticks[0], ticks[-1])]
        start = 1 if halves[0] - first > _MAX_OVERHANG else 0
        end = -1 if last + halves[1] - length > _MAX_OVERHANG else None
        return ticks[start:end] if len(ticks[start:end]) > 1 else ticks

    def _fit(self, ticks: Ticks, length: float, side_by_side: bool) -> bool:
        distances = np.diff(self._positions(ticks, length))

        # Ticks that are far too dense are rejected without measuring their labels.
        if not np.all(distances >= _LABEL_HEIGHT):
            return False
        if not side_by_side:
            return self.is_categorical or bool(np.all(distances >= _LABEL_HEIGHT + self._gap))
        sizes = np.array([text_width(self.label_of(tick), TICK_SIZE) for tick in ticks])
        return bool(np.all(distances >= (sizes[1:] + sizes[:-1]) / 2 + self._gap - 1e-6))


def set_ticks(
    ax: Axes,
    name: AxisName,
    limits: tuple[float, float],
    options_for: TickOptions,
    label_of: TickFormat,
    *,
    log: bool = False,
    gap: float = 0.1,
) -> FittingLocator:
    """`gap` is the least room between labels, in inches."""
    axis = ax.xaxis if name == "x" else ax.yaxis
    set_limits = ax.set_xlim if name == "x" else ax.set_ylim
    locator = FittingLocator(options_for, label_of, gap)
    formatter = FuncFormatter(lambda tick, _: label_of(tick))

    def restore() -> None:
        """`set_yscale` puts matplotlib's own ticks back, which know no unit."""
        if axis.isDefault_majloc:
            axis.set_major_locator(locator)
            axis.set_minor_locator(NullLocator())
        if axis.isDefault_majfmt:
            axis.set_major_formatter(formatter)
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and low <= 0 < axis.get_minpos() < math.inf:
            set_limits(axis.get_minpos() * 0.8, high)

    if log:
        (ax.set_xscale if name == "x" else ax.set_yscale)("log")
    set_limits(limits)
    axis.isDefault_majloc = axis.isDefault_majfmt = True
    restore()
    before_each_draw(ax, name, restore)
    return locator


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
    if not isinstance(locator, FittingLocator) or not locator.is_categorical:
        return 0.0

    labels = [locator.label_of(tick) for tick in locator.options[0]]
    widths = [text_width(label, TICK_SIZE) for label in labels]
    pitch = width / len(labels)
    needed = max((left + right) / 2 for left, right in pairwise([0.0, *widths])) + NAME_GAP
    are_numbers = all(_NUMBER.fullmatch(label) for label in labels)
    extra_lines = max(label.count("\n") for label in labels)
    if needed <= pitch or (are_numbers and len(labels) > _MAX_TURNED_NUMBERS):
        _turn(ax, locator, 0)
        return extra_lines * 1.2 * TICK_SIZE / 72

    sine, cosine = math.sin(math.radians(_SLANT)), math.cos(math.radians(_SLANT))
    reach = max(own * cosine - (index + 0.5) * pitch for index, own in enumerate(widths))
    if pitch * sine >= _LABEL_HEIGHT * (1.2 + extra_lines) and reach <= _ROOM_TO_SLANT:
        _turn(ax, locator, _SLANT)
        return max(widths) * sine
    _turn(ax, locator, 90)
    return max(widths) - _LABEL_HEIGHT


def _turn(ax: Axes, locator: FittingLocator, angle: int) -> None:
    if angle == locator.angle:
        return
    locator.angle = angle
    ax.tick_params(axis="x", labelrotation=angle)
    # Ticks that are made later copy the first one.
    for tick in ax.xaxis.majorTicks:
        if angle == _SLANT:
            tick.label1.set(ha="right", rotation_mode="anchor")
        else:
            tick.label1.set(ha="center", rotation_mode="default")
