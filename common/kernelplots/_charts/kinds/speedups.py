"""Speedups as bars. Sorted, they suit shapes that are sparse, named or too many for a grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.compare import compare
from ..._analysis.comparison import Comparison, worst_first
from ..._analysis.groups import telling_dim
from ..._analysis.rivals import baselines_first, compare_each
from ..._collections import group_by
from ..._errors import InputError
from ..._model.dimension import independent_dims
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._style import in_asked_order
from ..._wording.labels import label
from ..._wording.text import label_listing, value_label
from ..canvas.bar_series import BarSeries, lay_bars_down
from ..canvas.marks import (
    explain_verdict_colours,
    explain_verdict_marks,
)
from ..canvas.placing import require_type, select_metric
from ..canvas.ratios import draw_ratio_bars, ratio_axis, ratio_colour
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import case_labels, side_labels, speedup_title
from ..limits import MAX_NAMED_CASES
from ..plotted import rows_in
from .speedups_along import ratio_bar, speedups_along
from .suite import group_speedups


@takes_frames
def speedups(
    comparison: Comparison | Sequence[Comparison] | Results,
    *,
    x: str | Sequence[str] | None = None,
    line: bool = False,
    baseline: str | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a labelled bar for each case: worst first, or in the order of a dimension.

    Past 60 cases, the sorted bars become one curve through them all. A comparison with a `group`
    gets a bar for each of its values.

    Args:
        comparison: From `compare`, or a list with one for each candidate. Given Results, every
            other implementation is set against the baseline.
        x: The dimension whose order to keep, or for bars several.
        line: Whether to draw lines along `x` in place of bars.
        baseline: For Results, the implementation that the others are set against.
        metric: For Results, what to compare. Default: time, where there is one.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.speedups(kp.compare(kp.read("results.csv")))
        >>> ax = kp.speedups(kp.read("results.csv").where(batch=1), x="N", line=True)
    """
    comparisons = _comparisons(comparison, baseline, metric)
    if line and x is None:
        raise InputError("A line needs a dimension to run along. Give x=.")
    if x is None and len(comparisons) == 1:
        if group := comparisons[0].group:
            return group_speedups(comparisons[0], group, ax)
        return _sorted_speedups(comparisons[0], ax)
    if x is None:
        x = independent_dims(rows_in(comparisons)) or comparisons[0].dims
    return speedups_along(comparisons, x, line, ax)


def _comparisons(data: object, baseline: str | None, metric: str | None) -> list[Comparison]:
    if isinstance(data, Results):
        if baseline is not None:
            baseline = data.where(impl=baseline).impls[0]
        results, chosen = select_metric(data, metric, "speedups")
        baseline = baselines_first(results, baseline)[0]
        candidates = in_asked_order(impl for impl in results.impls if impl != baseline)
        # Where none compares, this says why.
        return compare_each(results, baseline, candidates, chosen.name) or [
            compare(
                results,
                baseline=baseline,
                candidate=next(iter(candidates), None),
                metric=chosen.name,
            )
        ]

    if baseline is not None or metric is not None:
        raise InputError(
            "A comparison already has its baseline and metric. Give them to compare()."
        )
    comparisons: list[Any] = list(data) if isinstance(data, list | tuple) and data else [data]
    for comparison in comparisons:
        require_type(comparison, Comparison, "speedups", "compare()")
    return comparisons


def _sorted_speedups(comparison: Comparison, ax: Axes | None) -> Axes:
    ranked = worst_first(comparison.cases)
    broken = [case for case in comparison.unmatched if not case.is_one_sided]

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, comparison, speedup_title(comparison), comparison.varying_dims)
        sheet.reserve(ax, min_width=4)
        if len(broken) + len(ranked) > MAX_NAMED_CASES:
            _draw_curves(sheet, ax, ranked)
        else:
            # A panel may hold only cases that one side lacks, and then lists some of those.
            cases = broken + ranked or list(comparison.unmatched[:MAX_NAMED_CASES])
            labels = case_labels(cases, comparison.naming_dims)
            if len(comparison.rows) == 1:
                labels = side_labels(comparison)[:1]
            _draw_bars(sheet, ax, cases, labels, label_listing(comparison.naming_dims))
        if len(broken) + len(ranked) <= MAX_NAMED_CASES or not telling_dim(ranked):
            explain_verdict_colours(sheet, comparison)
            explain_verdict_marks(sheet, comparison.rows)
    return ax


def _draw_bars(sheet: Sheet, ax: Axes, cases: list[Case], labels: list[str], title: str) -> None:
    bars = [ratio_bar(sheet, case, None) for case in cases]
    layout = lay_bars_down(sheet, ax, labels, title, 1, [bar.label for bar in bars], pitch=0.11)
    sheet.reserve(ax, min_width=4)
    draw_ratio_bars(sheet, ax, [BarSeries("", sheet.theme.faster, bars)], layout, cases)


def _draw_curves(sheet: Sheet, ax: Axes, cases: list[Case]) -> None:
    """One curve, or one for each kind of case where the kinds differ."""
    dim = telling_dim(cases)
    kinds = group_by(cases, lambda case: case.shape.get(dim) if dim else None)
    for value in sorted(kinds, key=str):
        own = kinds[value]
        shares = 100 * (np.arange(len(own)) + 0.5) / len(own)
        ratios = [case.speedup for case in own]
        for share, case in zip(shares.tolist(), own, strict=True):
            sheet.hint(ax, share, case.speedup, case)

        if dim:
            name = value_label(dim, value)
            style = sheet.palette.look(name).line_style
            (line,) = ax.plot(shares, ratios, markersize=2.5, label=name, **style)
            sheet.add_to_legend(name, line)
        else:
            # The worst cases come first, and are drawn last so that nothing hides them.
            colours = [ratio_colour(sheet, case) for case in own]
            ax.scatter(shares[::-1], ratios[::-1], 6, colours[::-1], zorder=3)
    ax.axhline(1, color=sheet.theme.grey, linewidth=0.8)

    whose = f"each {label(dim)}'s" if dim else f"the {len(cases):,}"
    title = f"Share of {whose} cases, from worst to best"
    sheet.scale(ax, "x", title, amount_scale("%", log=False, from_zero=True, headroom=0.01), [100])
    sheet.scale(ax, "y", *ratio_axis(cases), [case.speedup for case in cases])
    ax.grid(True)
