"""Speedups as bars or lines: sorted, in the order of a dimension, or for a suite's operators."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.case import Case, is_share
from ..._analysis.compare import compare
from ..._analysis.comparison import Comparison, worst_first
from ..._analysis.groups import overall_verdict, telling_dim
from ..._analysis.rivals import baselines_first, compare_each
from ..._collections import group_by, unique
from ..._errors import InputError
from ..._model.enums import CHANGED
from ..._model.results import Results
from ..._model.row import fixed_dims, independent_dims
from ..._model.shape import Key, key_of
from ..._readers.any_table import takes_frames
from ..._style import in_asked_order
from ..._wording.labels import Compound, label
from ..._wording.text import label_listing, plural, qualified, ratio, shape_label, value_label
from ..canvas.bar_series import Bar, BarSeries, lay_bars_down, lay_out_bars
from ..canvas.dim_axis import DimAxis
from ..canvas.groups import Groups, groups_by
from ..canvas.lines import set_up_x_axis
from ..canvas.marks import explain_verdict_colours, explain_verdict_marks, starred, uncompared_label
from ..canvas.names import value_labels
from ..canvas.placing import index_by_position, require_type, select_metric
from ..canvas.ratios import (
    draw_parity,
    draw_ratio_bars,
    draw_speedup_line,
    ratio_axis,
    ratio_colour,
    ratio_text,
)
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title, case_labels, side_labels, speedup_title
from ..limits import MAX_NAMED_CASES, TooLarge
from ..plotted import rows_in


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


def speedups_along(
    comparisons: Sequence[Comparison], x: str | Sequence[str], line: bool, ax: Axes | None
) -> Axes:
    first = comparisons[0]
    names = _series_names(comparisons)
    everything = first.with_rows(
        chain.from_iterable(each.rows for each in comparisons),
        unique(chain.from_iterable(each.dims for each in comparisons)),
    )

    with drawing(ax) as (sheet, ax):
        title = speedup_title(first)
        if len(comparisons) > 1:
            has_one_baseline = len({each.baseline for each in comparisons}) == 1
            title = Title(
                title.quantity, ending=f" over {side_labels(first)[1]}" if has_one_baseline else ""
            )
            if is_share(everything.rows):
                title = Title(ratio_axis(everything.rows)[0])
            elif len({each.metric for each in comparisons}) == 1:
                title = title._replace(ending=title.ending + speedup_title(first).ending)
            sheet.palette.introduce([first.baseline, *names], first.baseline)

        if line:
            if not isinstance(x, str):
                raise InputError(
                    "A line runs along one dimension. Give x= one, or leave out line=."
                )
            axis = sheet.axis(everything, x)
            dims, shown_dims = axis.dims[:1], axis.dims
        else:
            groups = groups_by(sheet, everything, x)
            dims, shown_dims = groups.key_dims, groups.shown_dims

        all_cases = []
        for comparison in comparisons:
            sheet.record(ax, comparison, title, shown_dims)
            cases = [case for case in comparison.rows if not case.is_one_sided]
            all_cases.append(
                index_by_position(cases, lambda case: key_of(case.shape, dims), comparison.source)
            )

        if line:
            _draw_lines(sheet, ax, axis, names, all_cases)
            draw_parity(sheet, ax, everything.rows)
        else:
            _draw_grouped_bars(sheet, ax, groups, names, all_cases)
        if len(comparisons) == 1:
            explain_verdict_colours(sheet, first)
            explain_verdict_marks(sheet, first.rows)
    return ax


def _series_names(comparisons: Sequence[Comparison]) -> list[str]:
    """What tells the comparisons apart. A lone one needs no name."""
    if len(comparisons) == 1:
        return [""]
    namings: list[Callable[[Comparison], str]] = [
        attrgetter("candidate"),
        lambda each: Compound("{} over {}", each.candidate, each.baseline),
        lambda each: qualified(each.candidate, each.metric.label),
        lambda each: qualified(each.candidate, shape_label(fixed_dims(each.rows))),
    ]
    for naming in namings:
        names = list(map(naming, comparisons))
        if len(set(names)) == len(names):
            return names
    raise InputError("Two of the comparisons are of the same sides and shapes. Leave one out.")


def _draw_lines(
    sheet: Sheet, ax: Axes, axis: DimAxis, names: list[str], all_cases: list[dict[Key, Case]]
) -> None:
    positions = set_up_x_axis(sheet, ax, axis)
    for name, cases in zip(names, all_cases, strict=True):
        sheet.count_cells(len(cases))
        placed = {at: cases[value,] for value, at in positions.items() if (value,) in cases}
        draw_speedup_line(sheet, ax, placed, name or None)


def _draw_grouped_bars(
    sheet: Sheet,
    ax: Axes,
    groups: Groups,
    names: list[str],
    all_cases: list[dict[Key, Case]],
) -> None:
    all_series = []
    for name, cases in zip(names, all_cases, strict=True):
        colour = sheet.palette.look(name).colour if name else None
        own_bars = [ratio_bar(sheet, cases.get(key), colour) for key in groups.keys]
        all_series.append(BarSeries(label(name), colour or sheet.theme.faster, own_bars))

    drawn = [bar for series in all_series for bar in series.bars if bar]
    layout = lay_out_bars(
        sheet, ax, groups.labels, groups.title, len(names), [bar.label for bar in drawn]
    )
    everything = [case for cases in all_cases for case in cases.values()]
    draw_ratio_bars(sheet, ax, all_series, layout, everything)
    if any(bar.spread for bar in drawn):
        sheet.explain("Lines: intervals.")


def ratio_bar(sheet: Sheet, case: Case | None, colour: str | None) -> Bar:
    """Without a colour of its own, it has that of its verdict."""
    theme = sheet.theme
    if case is None:
        return Bar(math.nan, None, "–", theme.muted, theme.grey)
    if not case.is_compared:
        text, text_colour = uncompared_label(sheet, case)
        return Bar(math.nan, None, text, theme.muted, text_colour)

    text = starred(sheet, ratio_text(case), case.warning)
    if colour and case.verdict not in CHANGED:
        sheet.explain("Grey numbers: no clear change.")
    interval = (case.low, case.high) if case.low and case.high else None
    text_colour = theme.ink if case.verdict in CHANGED else theme.grey
    colour = colour or ratio_colour(sheet, case)
    return Bar(case.speedup, interval, text, colour, text_colour, case)


def group_speedups(comparison: Comparison, group: str, ax: Axes | None) -> Axes:
    parts = {value: part for value, part in comparison.split(group).items() if part.cases}
    ranked = sorted(parts, key=lambda value: -(parts[value].geomean or 0))
    if not ranked or len(ranked) > 2 * MAX_NAMED_CASES:
        raise TooLarge(
            f"{len(ranked):,} values of {group} have a speedup, which is too many or too few to "
            "draw. Select some with where()."
        )

    with drawing(ax) as (sheet, ax):
        title = speedup_title(comparison)._replace(ending=f", by {label(group)}")
        sheet.record(ax, comparison, title, comparison.varying_dims)

        bars = []
        for value in ranked:
            part = parts[value]
            assert part.geomean and part.best and part.worst, "It has cases."
            colour = sheet.theme.verdict_colour(overall_verdict(part))
            text = f"{plural(len(part.cases), 'case')}\n{ratio(part.geomean)}"
            bars.append(
                Bar(
                    part.geomean,
                    (part.worst.speedup, part.best.speedup),
                    text,
                    colour,
                    sheet.theme.ink,
                )
            )

        layout = lay_bars_down(
            sheet, ax, value_labels(group, ranked), "", 1, [bar.label for bar in bars]
        )
        series = BarSeries("", sheet.theme.faster, bars)
        draw_ratio_bars(sheet, ax, [series], layout, comparison.cases)
        sheet.explain("Each row has its geomean, and a line from its worst case to its best.")
    return ax
