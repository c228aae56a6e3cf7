"""Speedups in sorted order, for shapes that are sparse, named or too many for a grid."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison, worst_first
from ..._model.enums import CHANGED, Verdict
from ..._wording.text import ratio
from ..canvas.marks import explain_verdict_marks, interval_bounds, label_row, speedup_reach, starred
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale, category_scale, ratio_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import case_labels, speedup_title
from ..limits import MAX_NAMED_CASES


def speedups(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw a labelled bar for each case, worst first. Past 60 cases, one curve through them all.

    Args:
        comparison: From `compare`.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.speedups(kp.compare(kp.read("results.csv")))
    """
    require_type(comparison, Comparison, "speedups", "compare()")
    ranked = worst_first(comparison.cases)
    broken = [case for case in comparison.unmatched if case.verdict is not Verdict.MISSING]

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, comparison, speedup_title(comparison), comparison.varying_dims)
        sheet.reserve(ax, min_width=5)
        if len(broken) + len(ranked) > MAX_NAMED_CASES:
            _draw_curve(sheet, ax, ranked)
        else:
            # A panel may hold only cases that one side lacks, and then lists some of those.
            cases = broken + ranked or list(comparison.unmatched[:MAX_NAMED_CASES])
            _draw_bars(sheet, ax, cases, comparison.varying_dims)
        sheet.explain("Blue: faster. Red: slower.")
        explain_verdict_marks(sheet, comparison.rows)
    return ax


def _draw_bars(sheet: Sheet, ax: Axes, cases: list[Case], dims: Sequence[str]) -> None:
    theme = sheet.theme
    sheet.reserve(ax, height=0.2 * len(cases) + 0.2, overhang=0.45)

    # Bars grow out of 1× in either direction.
    ys = range(len(cases))
    lengths = [case.speedup - 1 if case.is_compared else 0 for case in cases]
    lows, highs = interval_bounds(cases)
    ax.barh(ys, lengths, 0.7, left=1, color=[theme.verdict_colour(case.verdict) for case in cases])
    ax.hlines(ys, lows, highs, color=theme.ink, linewidth=0.8)
    ax.axvline(1, color=theme.grey, linewidth=0.8)

    for y, case in enumerate(cases):
        if case.is_compared:
            colour = theme.ink if case.verdict in CHANGED else theme.grey
            label_row(ax, y, starred(ratio(case.speedup), case.warning), colour)
        else:
            label_row(ax, y, case.verdict, theme.slower)
    category_scale(ax, "y", case_labels(cases, dims), 56)

    # An outlier must not squeeze all the other bars to nothing.
    limit = math.exp(2 * speedup_reach(cases))
    ratios = [case.speedup for case in cases if case.is_compared]
    sheet.scale(
        ax, "x", "Speedup", ratio_scale, np.clip(ratios + lows + highs, 1 / limit, limit).tolist()
    )
    if any(not 1 / limit <= speedup <= limit for speedup in ratios):
        sheet.explain("Bars that reach the edge are cut there.")
    ax.grid(True, axis="x")


def _draw_curve(sheet: Sheet, ax: Axes, cases: list[Case]) -> None:
    theme = sheet.theme
    shares = 100 * (np.arange(len(cases)) + 0.5) / len(cases)
    ratios = np.array([case.speedup for case in cases])
    colours = np.array([theme.verdict_colour(case.verdict) for case in cases], dtype=str)

    # Regressions are drawn last, so that nothing hides them.
    for colour in (theme.muted, theme.faster, theme.slower):
        chosen = colours == colour
        if chosen.any():
            ax.plot(shares[chosen], ratios[chosen], "o", color=colour, markersize=2.5)
    ax.axhline(1, color=theme.grey, linewidth=0.8)

    label = f"Share of the {len(cases):,} cases, from worst to best"
    sheet.scale(ax, "x", label, amount_scale("%", log=False, headroom=0.01), [100])
    sheet.scale(ax, "y", "Speedup", ratio_scale, ratios.tolist())
    ax.grid(True)
