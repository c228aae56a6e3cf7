"""How ratios are drawn: as speedups, or against a limit such as a copy, as shares of it."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from ..._analysis.case import Case, is_share
from ..._model.enums import CHANGED
from ..._wording.labels import label
from ..._wording.text import ratio, rough_percent
from .bar_series import BarLayout, BarSeries, draw_bars
from .lines import keep_with, marker_size
from .marks import BASELINE_BROKE, explain_baseline_failure, interval_bounds, mark_failures
from .scales import Scale, ratio_scale, share_scale
from .sheet import Sheet

#: Bars from zero cannot show ratios that all lie within this factor of 1, nor one this far beyond
#: the usual. Those become dots on a logarithmic axis.
_CLOSE = 1.2
_OUTLIER = 6


def ratio_text(case: Case) -> str:
    return rough_percent(case.speedup) if is_share([case]) else ratio(case.speedup)


def ratio_colour(sheet: Sheet, case: Case) -> str:
    return sheet.theme.series[0] if is_share([case]) else sheet.theme.verdict_colour(case.verdict)


def ratio_axis(
    cases: Sequence[Case], headroom: float = 0.0, *, from_zero: bool = False
) -> tuple[str, Scale]:
    """Its title and its scale."""
    if is_share(cases):
        limit = next(case.against for case in cases if case.against)
        return f"Share of {label(limit)}'s speed", share_scale(headroom)
    name = cases[0].metric.words.name if cases else "Speedup"
    return name, ratio_scale(headroom, from_zero=from_zero)


def draw_ratio_bars(
    sheet: Sheet,
    ax: Axes,
    all_series: Sequence[BarSeries],
    layout: BarLayout,
    cases: Sequence[Case],
) -> None:
    bars = [bar for series in all_series for bar in series.bars if bar]
    ratios = [bar.value for bar in bars if math.isfinite(bar.value)] or [1.0]
    is_close = all(1 / _CLOSE < each < _CLOSE for each in ratios)
    has_outlier = max(ratios) > _OUTLIER * statistics.median_low(ratios)
    # The bar of a great loss would be too short to see.
    has_outlier |= min(ratios) < max(ratios) / _OUTLIER**2
    as_dots = (is_close or has_outlier) and not is_share(cases)

    draw_bars(sheet, ax, all_series, layout, as_dots=as_dots)
    draw_line = ax.axvline if layout.is_lying else ax.axhline
    draw_line(1, color=sheet.theme.ink, linewidth=0.8, linestyle=(0, (3, 2)), zorder=2)

    headroom = 0 if layout.is_lying else layout.headroom * 1.3
    title, scale = ratio_axis(cases, headroom, from_zero=not as_dots)
    extremes = [end for bar in bars for end in (bar.value, *(bar.spread or ()))]
    sheet.scale(ax, layout.value_axis, title, scale, extremes, kind=as_dots)


def draw_speedup_line(
    sheet: Sheet, ax: Axes, cases: Mapping[float, Case], candidate: str | None = None
) -> None:
    """One of several candidates has its own colour, and is hollow where there is no clear change.

    A lone line is coloured by its verdicts.
    """
    theme = sheet.theme
    # A case that one side lacks is no gap in the other cases' line.
    cases = {x: case for x, case in cases.items() if not case.is_one_sided}
    xs, ratios = list(cases), [case.speedup for case in cases.values()]
    lows, highs = interval_bounds(list(cases.values()))
    size = max(marker_size(sheet, len(xs)), 2)
    for x, case in cases.items():
        sheet.hint(ax, x, case.speedup, case)

    if candidate is None:
        colour = theme.ink
        colours = [ratio_colour(sheet, case) for case in cases.values()]
        ax.plot(xs, ratios, color=theme.grey, linewidth=0.9)
        ax.vlines(xs, lows, highs, colors=colours, linewidth=1.2)
        ax.scatter(xs, ratios, size**2, colours, zorder=3)
    else:
        style = sheet.palette.look(candidate).line_style
        colour = style["color"]
        (line,) = ax.plot(xs, ratios, label=label(candidate), markersize=size, **style)
        sheet.add_to_legend(label(candidate), line)
        unclear = {
            x: case.speedup
            for x, case in cases.items()
            if case.is_compared and case.verdict not in CHANGED
        }
        hollow: dict[str, Any] = style | {
            "linestyle": "",
            "markerfacecolor": theme.background,
            "zorder": 3,
        }
        marks = ax.plot(list(unclear), list(unclear.values()), markersize=size, **hollow)
        keep_with(line, [*marks, ax.fill_between(xs, lows, highs, alpha=0.2, linewidth=0)])
        if unclear:
            sheet.explain("Hollow: no clear change.")

    broken = {
        x: case.fate
        for x, case in cases.items()
        if not case.is_compared and not case.only_baseline_broke
    }
    mark_failures(sheet, ax, broken, colour)
    _mark_baseline_failures(
        sheet, ax, {x: case for x, case in cases.items() if case.only_baseline_broke}
    )

    sheet.scale(ax, "y", *ratio_axis(list(cases.values())), ratios + lows + highs)
    ax.grid(True)


def _mark_baseline_failures(sheet: Sheet, ax: Axes, cases: Mapping[float, Case]) -> None:
    for x, case in cases.items():
        ax.text(x, 0.99, BASELINE_BROKE, transform=ax.get_xaxis_transform(), ha="center", va="top")
        explain_baseline_failure(sheet, case)


def draw_parity(sheet: Sheet, ax: Axes, cases: Sequence[Case]) -> None:
    """The line at 1×, in the band of changes that are too small to count."""
    ax.axhline(1, color=sheet.theme.grey, linewidth=0.8)
    if not is_share(cases):
        noise = 1 + max(case.threshold for case in cases)
        ax.axhspan(1 / noise, noise, color=sheet.theme.faint, linewidth=0, zorder=0.4)
        sheet.explain(f"Strip at 1×: changes under {100 * (noise - 1):.2g}%.")
