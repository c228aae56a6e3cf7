"""Speedups in the order of a dimension, as bars or lines, for one candidate or several."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter

from matplotlib.axes import Axes

from ..._analysis.case import Case, is_share
from ..._analysis.comparison import Comparison
from ..._collections import unique
from ..._errors import InputError
from ..._model.dimension import fixed_dims
from ..._model.enums import CHANGED
from ..._model.shape import Key, key_of
from ..._wording.labels import Compound, label
from ..._wording.text import qualified, shape_label
from ..canvas.bar_series import Bar, BarSeries, lay_out_bars
from ..canvas.dim_axis import DimAxis
from ..canvas.groups import Groups, groups_by
from ..canvas.lines import set_up_x_axis
from ..canvas.marks import explain_verdict_colours, explain_verdict_marks, starred, uncompared_label
from ..canvas.placing import index_by_position
from ..canvas.ratios import draw_ratio_bars, ratio_axis, ratio_colour, ratio_text
from ..canvas.sheet import Sheet, drawing
from ..canvas.speedup_marks import draw_parity, draw_speedup_line
from ..canvas.titles import Title, side_labels, speedup_title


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
            _draw_bars(sheet, ax, groups, names, all_cases)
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


def _draw_bars(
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
