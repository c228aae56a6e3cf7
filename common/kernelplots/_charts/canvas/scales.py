"""The limits and ticks that suit each kind of axis: categories, sizes, amounts and ratios."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..._model.shape import Value
from ..._wording.text import number, time_unit
from .lettering import literal_text, wrap_text
from .theme import TICK_SIZE
from .ticks import NAME_GAP, AxisName, Ticks, set_ticks

#: Sets up one axis of an Axes for the values that it must hold.
Scale = Callable[[Axes, AxisName, Sequence[float]], None]

#: Up to this many categories on an x axis are wrapped at their spaces.
_MAX_WRAPPED = 6
#: Ratios above 1 to put ticks at, from fine to coarse. Their inverses are ticks too.
_RATIO_LADDERS: list[Ticks] = [
    (1.05, 1.1, 1.15, 1.2, 1.25),
    (1.1, 1.2, 1.3, 1.4, 1.5, 1.6),
    (1.25, 1.5, 2, 2.5),
    (1.5, 2, 3, 4, 6),
]


def category_scale(ax: Axes, name: AxisName, values: Sequence[Value], limit: int = 28) -> None:
    """Labels of up to `limit` characters at 0, 1, 2 and so on. A y axis reads from the top down."""
    if name == "x":
        labels = [_x_category_label(value, len(values), limit) for value in values]
        limits, gap = (-0.5, len(values) - 0.5), NAME_GAP
    else:
        labels = [literal_text(value, limit) for value in values]
        limits, gap = (len(values) - 0.5, -0.5), 0.0

    by_position = dict(enumerate(labels))
    options = _thinned(list(by_position))
    set_ticks(ax, name, limits, options, lambda tick: by_position.get(round(tick), ""), gap=gap)
    ax.tick_params(axis=name, length=0)


def _x_category_label(value: Value, count: int, limit: int) -> str:
    if count <= _MAX_WRAPPED and " " in str(value):
        return "\n".join(wrap_text(literal_text(value, 60), TICK_SIZE, 6 / count))
    return literal_text(value, max(limit, 80 // count))


def size_scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
    """A swept dimension, ticked at its values. Sizes that grow by factors get a log axis."""
    ticks = sorted(set(values))
    low, high = ticks[0], ticks[-1]
    crowds_the_start = len(ticks) > 2 and float(np.median(ticks)) < 0.35 * high
    log = low > 0 and high >= 8 * low and crowds_the_start
    limits = _padded(low, high, log, share=0.04)

    is_evenly_spaced = len({round(gap, 9) for gap in np.diff(ticks).tolist()}) <= 1
    if log:
        options = [ticks, *_thinned_log_sizes(ticks)]
    elif is_evenly_spaced:
        # Counting from the end gives 256, 512, 768 rather than 128, 384, 640.
        options = [thinned[::-1] for thinned in _thinned(ticks[::-1])]
    else:
        options = [ticks, *_round_ticks(*limits)]
    set_ticks(ax, name, limits, options, lambda tick: f"{tick:.12g}", log=log)


def _thinned_log_sizes(sizes: Ticks) -> list[Ticks]:
    """Powers of two, unless the sizes are few and mostly something else."""
    powers = [2**power for power in range(-20, 200) if sizes[0] <= 2**power <= sizes[-1]]
    has_most_powers = 2 * len(set(powers) & set(sizes)) >= len(powers)
    ticks = powers if has_most_powers or len(sizes) > 16 else sizes
    return [ticks[::step] for step in range(1, 40)]


def amount_scale(
    unit: str, *, log: bool | None = None, from_zero: bool = True, headroom: float = 0.05
) -> Scale:
    """Measured values. Unless `log` says, it is logarithmic where linear would flatten most."""

    def scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
        finite = [value for value in values if math.isfinite(value)] or [1.0]
        low, high = min(finite), max(finite)
        wants_log = float(np.quantile(finite, 0.25)) < high / 10 if log is None else log
        is_log = wants_log and low > 0

        if is_log or not from_zero:
            limits = _padded(low, high, is_log)
        else:
            limits = 0.0, high * (1 + headroom) or 1.0

        def label_of(tick: float) -> str:
            if unit == "µs" and tick:
                # A linear axis keeps to one unit of time.
                size, symbol = time_unit(tick if is_log else high)
                return f"{_short_number(tick / size)} {symbol}"
            if unit == "%":
                return f"{_short_number(tick)}%"
            # Errors, which have no unit, are all written as powers of ten if some must be.
            if not unit and low < 1e-3 and 0 < tick < 1:
                return f"{tick:.1e}".replace(".0e", "e").replace("e-0", "e-")
            return _short_number(tick)

        options = _log_ticks(*limits) if is_log else _round_ticks(*limits)
        set_ticks(
            ax, name, limits, options, label_of, log=is_log, gap=0.14 if name == "x" else 0.07
        )

    return scale


def ratio_scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
    """Speedups on a log axis that always holds 1×, and is never so tight that 1% looks large."""
    held = [1 / 1.1, 1.1, *filter(math.isfinite, values)]
    limits = _padded(min(held), max(held), log=True)
    set_ticks(ax, name, limits, ratio_ticks(*limits), ratio_label, log=True, gap=0.12)


def ratio_ticks(low: float, high: float) -> list[Ticks]:
    """Sets of ticks that mirror around 1, from dense to sparse."""
    reach = max(high, 1 / low)
    ladders = [ladder for ladder in _RATIO_LADDERS if reach < ladder[-1] * 1.1]
    for base in (2.0, 4.0, 10.0, 100.0, 1e4, 1e8):
        ladders.append([base**power for power in range(1, 12)])

    options: list[Ticks] = []
    for ladder in ladders:
        inverses = [1 / step for step in ladder]
        options.append(_within(sorted({1, *ladder, *inverses}), low, high))
    return options


def ratio_label(tick: float) -> str:
    digits = 2 if tick < 1 else 3
    return _short_number(float(f"{tick:.{digits}g}")) + "×"


def _thinned(ticks: Ticks) -> list[Ticks]:
    """All of them, every second, every fourth and so on."""
    return [ticks[:: 2**power] for power in range(len(ticks).bit_length() + 1)]


def _within(ticks: Iterable[float], low: float, high: float) -> list[float]:
    return [float(tick) for tick in ticks if low <= tick <= high]


def _round_ticks(low: float, high: float) -> list[Ticks]:
    options: list[Ticks] = []
    for count in (8, 6, 4, 3, 2):
        ticks = MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high)
        options.append(_within(ticks, low, high))
    return options


def _log_ticks(low: float, high: float) -> list[Ticks]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)

    def ticks_at(*digits: int) -> Ticks:
        # Parsed from text, 3e-5 is exact, whereas 3 * 10**-5 is not.
        ticks = [float(f"{digit}e{power}") for power, digit in product(powers, digits)]
        return _within(ticks, low, high)

    if len(ticks_at(1, 2, 5)) < 3:
        return _round_ticks(low, high)
    return [ticks_at(1, 2, 5), ticks_at(1, 3), *_thinned(ticks_at(1))]


def _padded(low: float, high: float, log: bool, share: float = 0.05) -> tuple[float, float]:
    if log:
        factor = max((high / low) ** share, 1.02)
        return low / factor, high * factor
    margin = (high - low) * share or abs(low) * share or 1.0
    return low - margin, high + margin


def _short_number(value: float) -> str:
    """Without trailing zeros."""
    return f"{value:.6g}" if 1e-3 <= abs(value) < 1e6 else number(value)
