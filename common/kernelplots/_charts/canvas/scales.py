"""The limits and ticks that suit each kind of axis: categories, sizes, amounts and ratios."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..._style import current_style
from ..._wording.text import compute_unit, number, time_unit
from .lettering import literal_text, text_width, wrap_text
from .names import distinct_labels, size_speller
from .page_size import TICK_SIZE, current_page
from .ticks import NAME_GAP, AxisName, TickFormat, Ticks, set_ticks

#: Sets up one axis of an Axes for the values that it must hold.
Scale = Callable[[Axes, AxisName, Sequence[float]], None]

#: Up to this many categories on an x axis are wrapped at their spaces.
_MAX_WRAPPED = 8
_MAX_TICKS = 12
#: Values that all lie above this share of the largest are a close race, which zero would hide.
_CLOSE_RACE = 0.6
#: The least that such an axis spans, as a share of its values, so that 1% still looks small.
_MIN_SPAN = 0.12
_MIN_RATIO_SPAN = 1.15
_MAX_RATIOS = 9
#: Round ratios to put ticks at, from fine to coarse.
_RATIO_LADDERS: list[Ticks] = [
    (0.8, 0.85, 0.9, 0.95, 1, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3),
    (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2),
    (0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4),
    (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10),
]


def category_scale(
    ax: Axes,
    name: AxisName,
    names: Sequence[object],
    limit: int = 28,
    width: float = 6.0,
    lines: int = 1,
) -> None:
    """Labels of up to `limit` characters at 0, 1, 2 and so on. A y axis reads from the top down.

    `width` is about that of an x axis, in inches. A row of a y axis has room for `lines`.
    """
    count = len(names)
    if name == "x":
        limit, limits = max(limit, 80 // count), (-0.5, count - 0.5)
    else:
        limit, limits = min(limit, round(current_page().width * 8) - 8), (count - 0.5, -0.5)
    texts = distinct_labels(names, limit * lines)
    if lines > 1:
        texts = [textwrap.fill(text, limit, break_on_hyphens=False) for text in texts]
    labels = ["\n".join(map(literal_text, text.split("\n"))) for text in texts]
    if name == "x" and count <= _MAX_WRAPPED:
        labels = [wrap_name(text, width / count - NAME_GAP) for text in labels]

    by_position = dict(enumerate(labels))
    options = _thinned(list(by_position))
    locator = set_ticks(
        ax,
        name,
        limits,
        lambda *_: options,
        lambda tick: by_position.get(round(tick), ""),
        gap=NAME_GAP,
    )
    locator.is_categorical = True
    ax.tick_params(axis=name, length=0)


def wrap_name(text: str, width: float) -> str:
    """Into three lines at most, between words. A name that will not fit so stays on one line."""
    if any(text_width(word, TICK_SIZE) > width for word in text.split()):
        return text
    lines = wrap_text(text, TICK_SIZE, width)
    return "\n".join(lines) if len(lines) <= 3 else text


def size_scale(labels: Mapping[float, str] | None = None) -> Scale:
    """A swept dimension, ticked at its values. Sizes that grow by factors get a log axis.

    With `labels`, there are ticks only where they are.
    """

    def scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
        sizes = sorted(set(values))
        low, high = sizes[0], sizes[-1]
        crowds_the_start = len(sizes) > 2 and float(np.median(sizes)) < 0.35 * high
        log = low > 0 and high >= 8 * low and crowds_the_start
        is_evenly_spaced = len({round(gap, 9) for gap in np.diff(sizes).tolist()}) <= 1
        spell = size_speller(sizes)

        def options_for(start: float, end: float, is_log: bool) -> Sequence[Ticks]:
            if labels:
                own = sorted(labels)
                return [own[::step] for step in range(1, len(own) + 1)]
            if is_log:
                return [sizes, *_thinned_log_sizes(sizes)]
            if is_evenly_spaced:
                return [ticks for ticks in _roundest(sizes) if len(ticks) <= _MAX_TICKS]
            return [sizes, *_round_ticks(start, end)]

        def label_of(tick: float) -> str:
            return literal_text(labels[tick]) if labels and tick in labels else spell(tick)

        set_ticks(ax, name, _padded(low, high, log, share=0.04), options_for, label_of, log=log)

    return scale


def _roundest(sizes: Ticks) -> list[Ticks]:
    """Ever fewer of evenly spaced sizes: 256, 512, 768 rather than 128, 384, 640."""
    options = [sizes]
    while len(sizes) > 2:
        stride = sizes[2] - sizes[0]
        sizes = min(sizes[::2], sizes[1::2], key=lambda half: half[0] % stride)
        options.append(sizes)
    return options


def _thinned_log_sizes(sizes: Ticks) -> list[Ticks]:
    """Powers of two or ten, since thinning scattered sizes would leave long stretches bare."""
    powers = [2**power for power in range(-20, 200) if sizes[0] <= 2**power <= sizes[-1]]
    has_most_powers = 2 * len(set(powers) & set(sizes)) >= len(powers)
    is_binary = 2 * sum(size % 512 == 0 and size % 500 != 0 for size in sizes) > len(sizes)
    ticks: Ticks
    if has_most_powers or len(sizes) > 16:
        ticks = powers
    elif sizes[-1] < 1000 * sizes[0]:
        ticks = sizes
    elif is_binary:
        ticks = powers
    else:
        ticks = _within((10.0**power for power in range(-6, 60)), sizes[0], sizes[-1])
    return [ticks[::step] for step in range(1, min(len(ticks), 40) + 1)]


def wants_log(values: Sequence[float], unit: str) -> bool:
    """Whether a linear axis would flatten many of the values against zero."""
    ranked = sorted(values)
    low, high = ranked[0], ranked[-1]
    quartile, median = ranked[len(ranked) // 4], ranked[(len(ranked) - 1) // 2]
    # A rate climbs to a plateau, and that is what people look at.
    is_low_end_flat = unit == "µs" and quartile < high / 10
    return low > 0 and (is_low_end_flat or median < high / 7)


def amount_scale(
    unit: str,
    *,
    log: bool | None = None,
    from_zero: bool | None = None,
    headroom: float = 0.05,
    labelled: Sequence[float] = (),
) -> Scale:
    """Measured values. Unless told, it is logarithmic or leaves zero out where that shows more.

    `labelled` are values that are written on the chart, whose unit the axis must share.
    """

    def scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
        finite = [value for value in values if math.isfinite(value)] or [1.0]
        low, high = min(finite), max(finite)
        is_log = wants_log(finite, unit) if log is None else log and low > 0
        starts_at_zero = low < _CLOSE_RACE * high if from_zero is None else from_zero

        if current_style().from_zero and low >= 0:
            is_log, starts_at_zero = False, True
        if is_log:
            start, end = _padded(low / 2 if from_zero else low, high, log=True)
            end *= (end / start) ** max(headroom - 0.05, 0)
        elif starts_at_zero:
            start, end = 0.0, high * (1 + headroom) or 1.0
        else:
            start, end = _padded(low, high, log=False)
            if from_zero is None:
                # With room below, the slower side does not seem to fall through the floor.
                start = max(min(low - (high - low) / 2, high * (1 - _MIN_SPAN)), 0.0)
                end = high + 0.06 * (high - start)
            end += (end - start) * max(headroom - 0.05, 0)

        label_of = _amount_speller(unit, labelled or finite)
        if unit == "TFLOP/s":
            axis = ax.xaxis if name == "x" else ax.yaxis
            _, symbol = common_unit(labelled or finite, unit)
            axis.set_label_text(axis.get_label_text().replace(unit, symbol))
        gap = 0.14 if name == "x" else 0.07
        set_ticks(ax, name, (start, end), _amount_ticks, label_of, log=is_log, gap=gap)

    return scale


def _amount_speller(unit: str, values: Sequence[float]) -> TickFormat:
    size, symbol = common_unit(values, unit)

    def label_of(tick: float) -> str:
        if unit == "µs" and tick:
            # Over many decades, `1e-4 s` would be harder to read than `100 µs`.
            own_size, own_symbol = (size, symbol) if abs(tick) >= size / 100 else time_unit(tick)
            return f"{short_number(tick / own_size)} {own_symbol}"
        if unit == "%":
            return f"{short_number(tick)}%"
        # Errors, which have no unit, are all written as powers of ten if some must be.
        if not unit and min(values) < 1e-3 and 0 < tick < 1:
            return f"{tick:.1e}".replace(".0e", "e").replace("e-0", "e-")
        return short_number(tick / size)

    return label_of


def common_unit(values: Iterable[float], unit: str) -> tuple[float, str]:
    """The size and the name of the one unit in which all these values are written."""
    positive = [value for value in values if 0 < value < math.inf]
    if unit == "TFLOP/s" and positive:
        return compute_unit(max(positive))
    if unit != "µs" or not positive:
        return 1.0, unit
    low, high = min(positive), max(positive)
    # The largest unit in which the smallest value still has a digit in the first two decimals.
    # Over a very wide range, the largest value's length matters more.
    return time_unit(min(high, max(100 * low, high / 5)))


def signed_time_scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
    """Differences of times, on a linear axis that holds zero."""
    limits = _padded(min(0, *values), max(0, *values), log=False, share=0.02)
    label_of = _amount_speller("µs", [abs(value) for value in values])
    set_ticks(ax, name, limits, _amount_ticks, label_of, gap=0.14)


def time_speller(times: Iterable[float]) -> Callable[[float], str]:
    size, unit = common_unit(times, "µs")
    return lambda time: f"{number(time / size)} {unit}"


def _amount_ticks(low: float, high: float, is_log: bool) -> list[Ticks]:
    options = log_ticks(low, high) if is_log else _round_ticks(low, high)
    return [ticks for ticks in options if len(ticks) <= _MAX_TICKS]


def ratio_scale(headroom: float = 0.0, *, from_zero: bool = False) -> Scale:
    """Speedups on an axis that holds 1× and ends on ticks. It is logarithmic unless from zero.

    It is never so tight that 1% looks large. `headroom` is for labels above the values.
    """

    def scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
        held = [1.0, *filter(math.isfinite, values)]
        low, high = min(held), max(held)
        is_log = not (from_zero or current_style().from_zero)
        if is_log:
            spare = max(_MIN_RATIO_SPAN * low / high, 1) ** 0.5
            ticks = _enclosing_ratios(low / spare, high * spare)
            start, end = _padded(ticks[0], ticks[-1], log=True, share=0.025)
            end = max(end, high * (end / start) ** headroom)
        else:
            ticks = list(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]).tick_values(0, high * 1.001))
            start, end = 0.0, max(ticks[-1] * 1.005, high * (1 + headroom))

        def options_for(first: float, last: float, is_now_log: bool) -> list[Ticks]:
            if (first, last, is_now_log) != (start, end, is_log):
                return _ratio_axis_ticks(first, last, is_now_log)
            # However few there is room for, the last is among them.
            every_second = [tick for tick in ticks[::-2][::-1] if tick != 1]
            return [ticks, *(sorted({1.0, *few}) for few in (every_second, ticks[-1:])), ticks[-1:]]

        set_ticks(ax, name, (start, end), options_for, ratio_label, log=is_log, gap=0.08)

    return scale


def share_scale(headroom: float = 0.0) -> Scale:
    """Fractions of a limit, written as percentages, from zero to the limit at least."""

    def scale(ax: Axes, name: AxisName, values: Sequence[float]) -> None:
        end = max([1.0, *filter(math.isfinite, values)]) * (1.03 + headroom)
        set_ticks(ax, name, (0, end), _amount_ticks, lambda tick: f"{short_number(100 * tick)}%")

    return scale


def _enclosing_ratios(low: float, high: float) -> list[float]:
    """The finest few round ratios that reach from below `low` to above `high`."""
    wide = log_ticks(low / 1e4, high * 1e4)
    for ladder in (*_RATIO_LADDERS, *wide):
        below = [tick for tick in ladder if tick <= low]
        above = [tick for tick in ladder if tick >= high]
        if below and above and len(ticks := _within(ladder, below[-1], above[0])) <= _MAX_RATIOS:
            return ticks
    return [low, 1.0, high]


def _ratio_axis_ticks(low: float, high: float, is_log: bool) -> list[Ticks]:
    return ratio_ticks(low, high) if is_log else _round_ticks(low, high)


def ratio_ticks(low: float, high: float) -> list[Ticks]:
    """Sets of round ratios, from dense to sparse."""
    ladders = [each for each in _RATIO_LADDERS if each[0] / 1.1 < low and high < each[-1] * 1.1]
    options: list[Ticks] = [_within(ladder, low, high) for ladder in ladders]
    options += log_ticks(low, high)
    if low <= 1 <= high:
        options = [ticks for ticks in options if 1 in ticks] + [[1.0]]
    elif high < 4 * low:
        options = _round_ticks(low, high)
    return options


def ratio_label(tick: float) -> str:
    return f"{short_number(tick)}×"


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


def log_ticks(low: float, high: float) -> list[Ticks]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)

    def ticks_at(*digits: int, step: int = 1) -> Ticks:
        # Parsed from text, 3e-5 is exact, whereas 3 * 10**-5 is not.
        decades = [power for power in powers if power % step == 0]
        ticks = [float(f"{digit}e{power}") for power, digit in product(decades, digits)]
        return _within(ticks, low, high)

    if len(ticks_at(1, 2, 5)) < 3:
        return _round_ticks(low, high)
    sparse = [ticks_at(1, step=step) for step in (1, 2, 4, 8, 16)]
    return [ticks_at(1, 2, 5), ticks_at(1, 3), *sparse]


def _padded(low: float, high: float, log: bool, share: float = 0.05) -> tuple[float, float]:
    if log:
        factor = max((high / low) ** share, 1.02)
        return low / factor, high * factor
    margin = (high - low) * share or abs(low) * share or 1.0
    return low - margin, high + margin


def short_number(value: float) -> str:
    """Without trailing zeros."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e12:
            return f"{value / size:.6g}{prefix}"
    return f"{value:.6g}" if 1e-3 <= abs(value) < 1e6 else number(value)
