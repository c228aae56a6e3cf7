"""Axes with plain tick labels that never collide."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, NullLocator

from ..._model.shape import Value
from ..._wording.text import number, time_unit
from .lettering import plain, width, wrap
from .theme import TICK_SIZE

_MAX_WRAPPED = 6

Scale = Callable[[Axes, str, Sequence[Any]], None]
Spell = Callable[[float], str]


class _Fitting(Locator):
    """Of several sets of ticks, from dense to sparse, the first whose labels have room."""

    def __init__(self, options: Sequence[Sequence[float]], spell: Spell, gap: float) -> None:
        self.options, self.spell, self.gap = options, spell, gap
        self.upright = False
        self._known: dict[object, Sequence[float]] = {}

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        axes, across = self.axis.axes, self.axis is self.axis.axes.xaxis
        inches = (axes.bbox.width if across else axes.bbox.height) / axes.figure.dpi
        state = inches, *self.axis.get_view_interval(), self.upright
        if state not in self._known:
            low, high = self.axis.get_transform().transform(self.axis.get_view_interval())
            self._known[state] = self._choose(inches / abs(high - low), across and not self.upright)
        return self._known[state]

    def _choose(self, inches_per_unit: float, across: bool) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        for ticks in self.options:
            places = (
                self.axis.get_transform().transform(np.array(ticks, dtype=float)) * inches_per_unit
            )
            if np.all(np.diff(places) >= TICK_SIZE / 72):
                sizes = np.array(
                    [
                        width(self.spell(tick), TICK_SIZE) if across else TICK_SIZE / 72
                        for tick in ticks
                    ]
                )
                if np.all(np.diff(places) >= (sizes[1:] + sizes[:-1]) / 2 + self.gap):
                    return ticks
        return self.options[-1]


def _apply(
    ax: Axes,
    name: str,
    limits: tuple[float, float],
    options: Sequence[Sequence[float]],
    spell: Spell,
    *,
    log: bool = False,
    gap: float = 0.1,
) -> None:
    axis: Axis = getattr(ax, f"{name}axis")
    if log:
        getattr(ax, f"set_{name}scale")("log")
    axis.set_major_locator(_Fitting([ticks for ticks in options if len(ticks)], spell, gap))
    axis.set_major_formatter(FuncFormatter(lambda value, _: spell(value)))
    axis.set_minor_locator(NullLocator())
    getattr(ax, f"set_{name}lim")(*limits)


def _strides(ticks: Sequence[float], from_end: bool = False) -> list[Sequence[float]]:
    steps = [2**power for power in range(len(ticks).bit_length() + 1)]
    return [ticks[::-step][::-1] if from_end else ticks[::step] for step in steps]


def _round_ticks(low: float, high: float) -> list[Sequence[float]]:
    options = (
        MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high) for count in (8, 6, 4, 3, 2)
    )
    return [[float(tick) for tick in ticks if low <= tick <= high] for ticks in options]


def _log_ticks(low: float, high: float) -> list[Sequence[float]]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    dense, sparse, whole = (
        [
            tick
            for power in decades
            for step in steps
            if low <= (tick := float(f"{step}e{power}")) <= high
        ]
        for steps in ((1, 2, 5), (1, 3), (1,))
    )
    return _round_ticks(low, high) if len(dense) < 3 else [dense, sparse, *_strides(whole)]


def _padded(low: float, high: float, log: bool, share: float = 0.05) -> tuple[float, float]:
    if log:
        factor = max((high / low) ** share, 1.02)
        return low / factor, high * factor
    margin = (high - low) * share or abs(low) * share or 1.0
    return low - margin, high + margin


def _trimmed(value: float) -> str:
    return f"{value:.6g}" if 1e-3 <= abs(value) < 1e6 else number(value)


def categories(ax: Axes, name: str, values: Sequence[Value], limit: int = 28) -> None:
    """Evenly spaced labels at 0, 1, 2 and so on. A y axis reads from the top down."""
    limit = limit if name == "y" else max(limit, 80 // len(values))
    labels = dict(enumerate(plain(value, limit) for value in values))
    if name == "x" and len(values) <= _MAX_WRAPPED:
        labels |= {
            at: "\n".join(wrap(plain(value, 60), TICK_SIZE, 6 / len(values)))
            for at, value in enumerate(values)
            if " " in str(value)
        }
    ends = (-0.5, len(values) - 0.5) if name == "x" else (len(values) - 0.5, -0.5)
    _apply(
        ax,
        name,
        ends,
        _strides(list(labels)),
        lambda at: labels.get(round(at), ""),
        gap=0.03 if name == "x" else 0,
    )
    ax.tick_params(axis="x" if name == "x" else "y", length=0)


def turn_crowded_names(ax: Axes, inches: float) -> float:
    """Turn names that do not fit side by side, as dropping one loses more than dropping a number. Gives the depth."""
    locator = ax.xaxis.get_major_locator()
    if not isinstance(locator, _Fitting) or list(locator.options[0]) != list(
        range(len(locator.options[0]))
    ):
        return 0.0
    labels = [locator.spell(tick) for tick in locator.options[0]]
    widths = [width(label, TICK_SIZE) for label in labels]
    needed = max((a + b) / 2 for a, b in pairwise([0.0, *widths]))
    numbers = all(label.replace(".", "").isdigit() for label in labels)
    if needed + 0.03 <= inches / len(labels) or (numbers and len(labels) > 13):
        return max(label.count("\n") for label in labels) * 1.2 * TICK_SIZE / 72
    if not locator.upright:
        locator.upright = True
        ax.tick_params(axis="x", labelrotation=90)
    return max(widths) - TICK_SIZE / 72


def sizes(ax: Axes, name: str, values: Sequence[float]) -> None:
    """A swept dimension, ticked at the values that were measured. Sizes that grow by factors get a log axis."""
    ticks = sorted(set(values))
    low, high = ticks[0], ticks[-1]
    log = low > 0 and high >= 8 * low and len(ticks) > 2 and float(np.median(ticks)) < 0.35 * high
    limits = _padded(low, high, log, 0.04)
    options: list[Sequence[float]]
    if log:
        powers = [2**power for power in range(-20, 200) if low <= 2**power <= high]
        regular = 2 * len(set(powers) & set(ticks)) >= len(powers) or len(ticks) > 16
        options = [ticks, *(list(powers if regular else ticks)[::step] for step in range(1, 40))]
    else:
        evenly = len({round(gap, 9) for gap in np.diff(ticks).tolist()}) <= 1
        options = _strides(ticks, from_end=True) if evenly else [ticks, *_round_ticks(*limits)]
    _apply(ax, name, limits, options, lambda tick: f"{tick:.12g}", log=log)


def amounts(
    unit: str, *, log: bool | None = None, from_zero: bool = True, headroom: float = 0.05
) -> Scale:
    """Measured values: linear, or logarithmic where a linear axis would flatten most of them."""

    def scale(ax: Axes, name: str, values: Sequence[float]) -> None:
        finite = [value for value in values if math.isfinite(value)] or [1.0]
        low, high = min(finite), max(finite)
        use_log = low > 0 and (float(np.quantile(finite, 0.25)) < high / 10 if log is None else log)
        limits = (
            _padded(low, high, use_log)
            if use_log or not from_zero
            else (0.0, high * (1 + headroom) or 1.0)
        )

        def spell(tick: float) -> str:
            if not unit and low < 1e-3 and 0 < tick < 1:
                return f"{tick:.1e}".replace(".0e", "e").replace("e-0", "e-")
            if unit != "µs" or not tick:
                return _trimmed(tick) + ("%" if unit == "%" else "")
            size, symbol = time_unit(tick if use_log else high)
            return f"{_trimmed(tick / size)} {symbol}"

        options = _log_ticks(*limits) if use_log else _round_ticks(*limits)
        _apply(ax, name, limits, options, spell, log=use_log, gap=0.14 if name == "x" else 0.07)

    return scale


def ratio_ticks(low: float, high: float) -> list[Sequence[float]]:
    """Ticks that mirror around 1."""
    reach = max(high, 1 / low)
    ladders = [
        (1.05, 1.1, 1.15, 1.2, 1.25),
        (1.1, 1.2, 1.3, 1.4, 1.5, 1.6),
        (1.25, 1.5, 2, 2.5),
        (1.5, 2, 3, 4, 6),
    ]
    ladders = [ladder for ladder in ladders if reach < ladder[-1] * 1.1]
    ladders += [
        tuple(float(base) ** power for power in range(1, 12)) for base in (2, 4, 10, 100, 1e4, 1e8)
    ]
    return [
        [
            tick
            for tick in sorted({1, *ladder, *(1 / step for step in ladder)})
            if low <= tick <= high
        ]
        for ladder in ladders
    ]


def spell_ratio(tick: float) -> str:
    return f"{_trimmed(float(f'{tick:.2g}' if tick < 1 else f'{tick:.3g}'))}×"


def ratios(ax: Axes, name: str, values: Sequence[float]) -> None:
    """Speedups on a log axis that always holds 1×, and is never so tight that 1% looks large."""
    finite = [value for value in values if math.isfinite(value)]
    limits = _padded(min([1 / 1.1, *finite]), max([1.1, *finite]), log=True)
    _apply(ax, name, limits, ratio_ticks(*limits), spell_ratio, log=True, gap=0.12)
