"""Bars with their values, in groups or for a single case."""

import math
import statistics
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._analysis.ranking import Ranking
from ..._analysis.rivals import baselines_first, compare_each
from ..._collections import group_by
from ..._errors import InputError
from ..._model.dim_kinds import is_plainly_a_size
from ..._model.enums import CHANGED, MetricKind
from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._model.row import group_by_dims
from ..._model.shape import key_of
from ..._readers.any_table import takes_frames
from ..._wording.labels import label
from ..._wording.text import number, percent, plural, ratio, shape_label
from ..canvas.bar_series import Bar, BarSeries, draw_bars, lay_bars_down, lay_out_bars
from ..canvas.groups import Groups, covers, groups_by
from ..canvas.marks import starred
from ..canvas.palette import declared_colour
from ..canvas.placing import grouping_dim, grouping_dims, index_by_position, select_metric
from ..canvas.scales import amount_scale, common_unit, short_number
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title, axis_label, results_title, side_labels
from ..limits import MAX_NAMED_BARS, MAX_NAMED_CASES

#: Values that all lie above this share of the largest would give bars of one length.
_CLOSE_RACE = 0.88
#: Where half the bars are under this share of the longest, a linear axis cannot tell them apart.
_FLAT = 1 / 9


@takes_frames
def bars(
    results: Results | Ranking,
    *,
    x: str | Sequence[str] | None = None,
    hue: str | None = None,
    metric: str | None = None,
    baseline: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar for each implementation, with its value and its spread.

    Long names lay the bars down, a wide range makes the axis logarithmic, and a close race is
    drawn as dots on an axis that leaves zero out. Too many cases to name become one sorted curve.

    Args:
        results: The measurements. Given a ranking, each implementation's share of the best.
        x: The dimension to group the bars by, or several for a group of each case. Without it
            there must be only one case, and each bar also gets its name and its speedup.
        hue: A dimension whose every value gets a bar in each group, as an implementation does.
        metric: What to draw. Default: time, where there is one.
        baseline: The implementation that the others are set against.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.bars(kp.read("results.csv").where(batch=1), x="N")
    """
    if isinstance(results, Ranking):
        if any(option is not None for option in (x, hue, metric, baseline)):
            raise InputError("A ranking has one bar for each implementation. Give bars() only ax=.")
        return standings_bars(results, ax)

    results, _ = select_metric(results, metric, "bars")
    if hue := grouping_dim(results, hue):
        results = results.with_impls_from(hue)
    if baseline is not None:
        baseline = results.where(impl=baseline).impls[0]

    dims = grouping_dims(results, x)
    are_names = len(dims) > 1 or any(not results.dimension(dim).is_numeric for dim in dims)
    if (
        are_names
        and len(group_by_dims(results.rows, dims)) > MAX_NAMED_CASES
        and len(results.rows) > MAX_NAMED_BARS
    ):
        index_by_position(
            results.rows, lambda row: (row.impl, key_of(row.shape, dims)), results.source
        )
        return sorted_values(results, ax)
    return draw_results(results, dims, baseline, ax)


def draw_results(
    results: Results,
    dims: list[str],
    baseline: str | None,
    ax: Axes | None,
    judged: Comparison | None = None,
) -> Axes:
    """`judged` is given where the measurements are the two sides of its one case."""
    with drawing(ax) as (sheet, ax):
        impls = sheet.series(results, baseline)
        sheet.weigh_warnings(results)
        speller = _Speller(sheet, sheet.scope(results))
        if dims:
            groups = groups_by(sheet, results, dims)
            series = _grouped(sheet, results, groups, speller, baseline)
        else:
            groups = _named_bars(results, impls)
            comparisons = [judged] if judged else _against_baseline(results, baseline)
            series = [_single_case(sheet, results, impls, speller, _ratios(sheet, comparisons))]

        ending = f" by {groups.title}" if groups.title else ""
        sheet.record(
            ax, judged or results, results_title(results, ending), groups.shown_dims, baseline
        )
        _draw(sheet, ax, results, groups, series, is_single_case=not dims)
    return ax


class _Speller:
    """Writes all of a figure's values in one unit, which its axis names."""

    def __init__(self, sheet: Sheet, scope: Results) -> None:
        self._sheet = sheet
        values = (row.value for row in scope.rows if row.ok)
        self._size, _ = common_unit(values, scope.metrics[0].unit)

    def bar(self, row: Measurement | None, colour: str, *, in_full: bool = False) -> Bar:
        theme = self._sheet.theme
        if row is None:
            return Bar(math.nan, None, "–", colour, theme.grey)
        if not row.ok or not math.isfinite(row.value):
            return Bar(math.nan, None, row.fate, colour, theme.slower)

        value = row.value / self._size
        is_long = value >= 1e5
        text = short_number(float(f"{value:.3g}")) if is_long else number(value)
        band = row.band
        # The footer says already what a summary's spread is.
        if row.has_samples:
            self._sheet.explain(f"Lines{' and ±' if in_full else ''}: 10th to 90th percentile.")
        if band and in_full and is_long:
            half_width = (band[1] - band[0]) / 2 / self._size
            text += f" ± {short_number(float(f'{half_width:.2g}'))}"
        elif band and in_full:
            decimals = len(text.partition(".")[2])
            half_width = (band[1] - band[0]) / 2 / self._size
            if round(half_width, decimals):
                text += f" ± {half_width:.{decimals}f}"
        return Bar(row.value, band, starred(self._sheet, text, row.warning), colour, theme.ink, row)


def _grouped(
    sheet: Sheet, results: Results, groups: Groups, speller: _Speller, baseline: str | None
) -> list[BarSeries]:
    rows = index_by_position(
        results.rows, lambda row: (row.impl, key_of(row.shape, groups.key_dims)), results.source
    )
    # In small multiples an implementation keeps its place in a group, even where it is absent.
    scope = sheet.scope(results)
    is_complete = set(results.impls) <= set(scope.impls) and 2 * len(results.impls) > len(
        scope.impls
    )
    impls = sheet.series(scope if is_complete else results, baseline)

    all_series = []
    for impl in impls:
        colour = sheet.palette.look(impl).colour
        own = {key: row for (own_impl, key), row in rows.items() if own_impl == impl}
        partial_keys = [key for key in own if None in key]
        own_bars = []
        for key in groups.keys:
            # An implementation without a dimension stands in every group.
            key = (
                key
                if key in own
                else next((each for each in partial_keys if covers(each, key)), key)
            )
            own_bars.append(speller.bar(own.get(key), colour))
        all_series.append(BarSeries(label(impl) if len(impls) > 1 else "", colour, own_bars))
    return all_series


def _named_bars(results: Results, impls: list[str]) -> Groups:
    """Where the implementations were not all run on the same problem, each says on which."""
    dims = list(filter(is_plainly_a_size, results.varying_dims))
    shapes = {row.impl: shape_label(row.shape, dims) for row in results.rows}
    labels = [f"{label(impl)} ({shapes[impl]})" if shapes[impl] else label(impl) for impl in impls]
    return Groups([], dims, [], labels, "")


def _single_case(
    sheet: Sheet, results: Results, impls: list[str], speller: _Speller, ratios: dict[str, str]
) -> BarSeries:
    rows = index_by_position(results.rows, attrgetter("impl"), results.source)

    # Each bar has its name, so among many, colour need only tell baselines from the rest.
    is_crowded = len(impls) > len(sheet.theme.series) // 2 + 2
    own_bars = []
    for impl in impls:
        look = sheet.palette.look(impl)
        colour = look.colour
        if is_crowded and not look.is_quiet:
            colour = declared_colour(impl) or sheet.theme.series[0]
        bar = speller.bar(rows[impl], colour, in_full=True)
        if impl in ratios:
            bar = bar._replace(label=f"{ratios[impl]}\n{bar.label}")
        own_bars.append(bar)
    return BarSeries("", sheet.theme.series[0], own_bars)


def _against_baseline(results: Results, baseline: str | None) -> list[Comparison]:
    if results.metrics[0].is_error:
        return []
    baseline, *others = baselines_first(results, baseline)
    return compare_each(results, baseline, others, results.metrics[0].name)


def _ratios(sheet: Sheet, comparisons: list[Comparison]) -> dict[str, str]:
    """Each candidate's gain, as text."""
    texts = {}
    for comparison in comparisons:
        for case in comparison.cases:
            # Every panel says the same, so that the footer has the sentence once.
            sheet.explain(f"Gains are over {side_labels(comparison, 30)[1]}.")
            texts[comparison.candidate] = _gain(case)
            if case.low and case.verdict not in CHANGED:
                texts[comparison.candidate] = f"{_gain(case)} n.s."
                sheet.explain("n.s.: no clear change.")
    return texts


def _gain(case: Case) -> str:
    """A model's quality changes by points, and all else by factors."""
    assert case.baseline and case.candidate
    if case.metric.kind not in (MetricKind.ACCURACY, MetricKind.PERPLEXITY):
        return ratio(case.speedup)
    decimals = len(number(case.baseline.value).partition(".")[2])
    return f"{case.candidate.value - case.baseline.value:+.{decimals}f}".replace("-", "−")


def _draw(
    sheet: Sheet,
    ax: Axes,
    results: Results,
    groups: Groups,
    series: list[BarSeries],
    is_single_case: bool,
) -> None:
    drawn = [bar for each in series for bar in each.bars if bar]
    layout = lay_out_bars(
        sheet, ax, groups.labels, groups.title, len(series), [bar.label for bar in drawn]
    )

    values = [
        row.value for row in sheet.scope(results).rows if row.ok and math.isfinite(row.value)
    ] or [1.0]
    metric = results.metrics[0]
    # For a few bars of one case, their ratios say what the axis cannot show.
    needs_scale = len(values) > (4 if is_single_case else 2)
    is_log = needs_scale and min(values) > 0 and statistics.median_low(values) < _FLAT * max(values)
    as_dots = needs_scale and min(values) > _CLOSE_RACE * max(values)
    draw_bars(sheet, ax, series, layout, as_dots=as_dots)

    extremes = [end for bar in drawn for end in (bar.value, *(bar.spread or ()))]
    from_zero = None if as_dots else True
    scale = amount_scale(
        metric.unit, log=is_log, from_zero=from_zero, headroom=layout.headroom, labelled=values
    )
    title = axis_label(metric) + (", log scale" if is_log else "")
    sheet.scale(ax, layout.value_axis, title, scale, extremes)


def sorted_values(results: Results, ax: Axes | None) -> Axes:
    """For results of one metric."""
    metric = results.metrics[0]
    valid = group_by((row for row in results.rows if row.ok), attrgetter("impl"))

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, results, results_title(results, " in every case"), results.varying_dims)
        sheet.reserve(ax, min_width=3)
        for impl in filter(valid.__contains__, sheet.series(results)):
            values = sorted((row.value for row in valid[impl]), reverse=not metric.higher_is_better)
            shares = 100 * (np.arange(len(values)) + 0.5) / len(values)
            style: dict[str, Any] = sheet.palette.look(impl).line_style | {"marker": ""}
            (line,) = ax.plot(shares, values, label=label(impl), **style)
            if len(valid) > 1:
                sheet.add_to_legend(label(impl), line)

        cases = plural(max(map(len, valid.values()), default=0), "case")
        shares_scale = amount_scale("%", log=False, from_zero=True, headroom=0.01)
        sheet.scale(ax, "x", f"Share of the {cases}, from worst to best", shares_scale, [100])
        all_values = [row.value for row in results.rows if row.ok]
        sheet.scale(ax, "y", axis_label(metric), amount_scale(metric.unit), all_values)
        if len(valid) > 1:
            sheet.explain("Each line is sorted on its own.")
        ax.grid(True)
    return ax


def standings_bars(ranking: Ranking, ax: Axes | None) -> Axes:
    with drawing(ax) as (sheet, ax):
        names = [each.name for each in ranking.impls]
        sheet.palette.introduce(names)
        title = Title(
            "Share of the best",
            ending=f" in {ranking.metric.label}, over {plural(len(ranking.cases), 'case')}",
        )
        sheet.record(ax, ranking, title, ranking.varying_dims)

        bars = []
        for each in ranking.impls:
            remark = plural(each.wins, "win")
            if each.cases < len(ranking.cases):
                remark += f", ran {each.cases:,}"
            colour = sheet.palette.look(each.name).colour
            text = f"{remark}\n{percent(each.share_of_best)}"
            bars.append(Bar(100 * each.share_of_best, None, text, colour, sheet.theme.ink))

        layout = lay_bars_down(
            sheet, ax, list(map(label, names)), "", 1, [bar.label for bar in bars]
        )
        draw_bars(sheet, ax, [BarSeries("", sheet.theme.faster, bars)], layout)
        scale = amount_scale("%", log=False, from_zero=True, headroom=0)
        sheet.scale(ax, "x", "Geomean share of each case's winner", scale, [100])
    return ax
