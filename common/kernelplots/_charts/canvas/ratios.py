"""How ratios are drawn: as speedups, or against a limit such as a copy, as shares of it."""

import math
import statistics
from collections.abc import Sequence

from matplotlib.axes import Axes

from ..._analysis.case import Case, is_share
from ..._wording.labels import label
from ..._wording.text import ratio, rough_percent
from .bar_series import BarLayout, BarSeries, draw_bars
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
    as_dots = (is_close or has_outlier) and not is_share(cases)

    draw_bars(sheet, ax, all_series, layout, as_dots=as_dots)
    draw_line = ax.axvline if layout.is_lying else ax.axhline
    draw_line(1, color=sheet.theme.ink, linewidth=0.8, linestyle=(0, (3, 2)), zorder=2)

    headroom = 0 if layout.is_lying else layout.headroom * 1.3
    title, scale = ratio_axis(cases, headroom, from_zero=not as_dots)
    extremes = [end for bar in bars for end in (bar.value, *(bar.spread or ()))]
    sheet.scale(ax, layout.value_axis, title, scale, extremes, kind=as_dots)
