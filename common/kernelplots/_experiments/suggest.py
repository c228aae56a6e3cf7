"""The figures that suit a file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._analysis.compare import compare
from .._analysis.parts import customary_parts, parts
from .._charts.choice import (
    Choice,
    FigureSpec,
    choose_for_comparison,
    choose_for_results,
    choose_value_heatmap,
    is_one_case,
)
from .._charts.kinds.bars import bars
from .._charts.kinds.breakdown import breakdown
from .._charts.kinds.metric_bars import metric_bars
from .._charts.kinds.speedups import speedups
from .._charts.kinds.sweep import sweep
from .._collections import unique
from .._errors import InputError
from .._model.enums import MetricKind
from .._model.masks import MaskUsage
from .._model.metric import Metric
from .._model.results import Results
from .._model.row import dims_of, group_by_dims
from .._report import planner
from .._wording.text import listing
from .script_text import call_text, literal
from .suggest_analyses import comparison_options, suggest_analyses
from .suggest_pairs import best_pairs, pairs_to_compare, work_of

_MAX_TABLES_IN_FULL = 4
_MAX_METRICS = 4
_MAX_KINDS = 12
_MAX_SPEEDUP_BARS = 60
_KIND_SELECTION = "results.where(**"


class _Selection(NamedTuple):
    """Part of a file's results."""

    results: Results
    #: The code that selects it.
    code: str = "results"
    #: What tells its figures' names from those of other parts.
    suffix: str = ""


def suggest_for_masks(masks: MaskUsage) -> list[FigureSpec]:
    figures = planner.mask_figures(masks)
    return [each._replace(name="mask usage") for each in figures if each.choice.can_draw(masks)]


def suggest_for_two_files(before: Results, after: Results) -> list[FigureSpec]:
    if set(before.impls) != set(after.impls):
        return []
    try:
        choice = choose_for_comparison(compare(before, after))
    except InputError:
        return []
    caption = "Speedup of the second file over the first."
    code = "kp.compare(before, after)"
    return [FigureSpec("before and after", caption, code, choice, "before, after")]


def suggest_for_results(
    results: Results, sides: Mapping[str, str], stated_baselines: Sequence[str]
) -> list[FigureSpec]:
    """The user asked for `sides`, and the file's own ratios mention `stated_baselines`."""
    if "block_dim" not in results.dims:
        if _has_unlike_tables(results) and not sides:
            return list(_figures_by_table(results, stated_baselines))
        figures = list(_all_figures(_Selection(results), sides, stated_baselines))
        if _has_unlike_axes(results) and len(results.rows) > _MAX_SPEEDUP_BARS:
            # As one sorted curve, unrelated benchmarks would say nothing.
            figures = [
                each for each in figures if (each.code, each.choice.chart) != ("results", bars)
            ]
        if all(figure.code.startswith("kp.") for figure in figures):
            figures += _figures_by_kind(results)
        return figures

    # Each figure selects its BLOCK_DIM or has a line for each, so that another file can be added.
    has_one_impl = len(results.impls) == 1
    figures = list(_figures_across_block_dims(results)) if has_one_impl else []
    for value in results.values("block_dim"):
        code = f"results.where(block_dim={literal(value)})"
        selection = _Selection(results.where(block_dim=value), code, f" bd{value}")
        figures += _all_figures(selection, sides, stated_baselines, with_sweeps=not has_one_impl)
    return figures


def not_drawn(results: Results, figures: Sequence[FigureSpec]) -> Iterator[str]:
    """The parts of a file that its figures leave out."""
    if any(figure.choice.chart is metric_bars for figure in figures):
        return
    kinds = {figure.code for figure in figures if figure.code.startswith(_KIND_SELECTION)}
    if kinds:
        dim = _kind_dim(results)
        if (missing := len(results.values(dim)) - len(kinds)) > 0:
            yield f"{missing:,} of the {len(results.values(dim)):,} values of {dim}"
        return

    of_values = [figure for figure in figures if not figure.code.startswith("kp.")]
    drawn = {figure.choice.options.get("metric", "time") for figure in of_values}
    if metrics := [
        each.name for each in results.metrics if each.name not in drawn and not each.is_error
    ]:
        yield f"the values of {listing(metrics)}"


def _all_figures(
    selection: _Selection,
    sides: Mapping[str, str],
    stated_baselines: Sequence[str],
    with_sweeps: bool = True,
) -> Iterator[FigureSpec]:
    results, code, suffix = selection
    timed = unique(
        row.impl for row in results.rows if row.ok and row.metric.kind is MetricKind.TIME
    )
    part_names, total = customary_parts(timed)
    if part_names and Choice(breakdown).can_draw(parts(results, *part_names, total=total)):
        parts_code = call_text("kp.parts", [code, *map(literal, part_names)], {"total": total})
        yield FigureSpec(
            f"breakdown{suffix}", f"The parts of {total}.", parts_code, Choice(breakdown)
        )

    pairs = pairs_to_compare(results, sides, stated_baselines, part_names)
    if sides and pairs:
        # A pair that does not compare is passed over below, but a misspelt name is an error.
        compare(results, **pairs[0], metric=_main_metrics(results)[0].name)

    for figure in planner.accuracy_figures(results, code):
        if figure.choice.can_draw(results):
            yield figure._replace(name=figure.name + suffix)

    if is_one_case(results) and not sides and not part_names:
        caption = "Every metric of the one case."
        yield FigureSpec(f"overview{suffix}", caption, code, Choice(metric_bars))
        return

    # With many pairs, one figure has them all, and the best get one each.
    baselines = unique(pair["baseline"] for pair in pairs)
    does_same_work = all(
        work_of(impl, results.impls) == work_of(results.impls[0], results.impls)
        for impl in results.impls
    )
    if does_same_work and not part_names:
        yield from suggest_analyses(results, code, suffix)
    if len(pairs) > len(baselines) and does_same_work:
        yield from _figure_of_all_candidates(selection, baselines[0])
    if pairs:
        pairs = best_pairs(results, pairs, _main_metrics(results)[0].name)
    for pair in pairs:
        yield from _comparison_figures(selection, pair)

    for metric in _main_metrics(results):
        of_metric = results.with_rows(results.rows_of(metric))
        if with_sweeps:
            yield from _metric_figure(selection, metric, choose_for_results(of_metric))
        if len(results.impls) == 1:
            as_heatmap = selection._replace(suffix=f" heatmap{suffix}")
            yield from _metric_figure(as_heatmap, metric, choose_value_heatmap(of_metric))


def _figures_across_block_dims(results: Results) -> Iterator[FigureSpec]:
    first, *others = results.values("block_dim")
    for other in others:
        pair = {"by": "block_dim", "baseline": first, "candidate": other}
        yield from _comparison_figures(_Selection(results), pair)

    one_file = results.where(block_dim=first)
    for metric in _main_metrics(results):
        if choice := _choose_for_metric(one_file, metric):
            if "hue" in choice.options:
                choice = Choice(
                    choice.chart, {"x": choice.options["x"]}, [*choice.by, choice.options["hue"]]
                )
            with_hue = choice.with_options(hue="block_dim")
            yield from _metric_figure(_Selection(results), metric, with_hue)


def _kind_dim(results: Results) -> str:
    """The first that has names for values, or else the first."""
    dims = results.varying_dims
    return next((dim for dim in dims if not results.dimension(dim).is_numeric), dims[0])


def _has_unlike_axes(results: Results) -> bool:
    if not results.varying_dims:
        return False
    kinds = group_by_dims(results.rows, [_kind_dim(results)]).values()
    return len(set(map(dims_of, kinds))) > 1


def _has_unlike_tables(results: Results) -> bool:
    """A page's tables belong on one figure only if they have the same columns."""
    if "table" not in results.varying_dims:
        return False
    tables = group_by_dims(results.rows, ["table"]).values()
    return len({(dims_of(rows), frozenset(row.metric for row in rows)) for rows in tables}) > 1


def _figures_by_table(results: Results, stated_baselines: Sequence[str]) -> Iterator[FigureSpec]:
    tables = results.values("table")[:_MAX_KINDS]
    for table in tables:
        code = f"{_KIND_SELECTION}{literal({'table': table})})"
        selection = _Selection(results.where(table=table), code, f" {str(table)[:30]}")
        if any(row.ok for row in selection.results.rows):
            figures = list(_all_figures(selection, {}, stated_baselines))
            # Of a long page, each table gets its main comparison and its values.
            if len(tables) > _MAX_TABLES_IN_FULL:
                of_values = [figure for figure in figures[1:] if figure.code == code]
                figures = [*figures[:1], *of_values[-1:]]
            yield from figures


def _figures_by_kind(results: Results) -> Iterator[FigureSpec]:
    """A file of unrelated benchmarks, each with axes of its own, gets a figure for each."""
    if not results.varying_dims:
        return
    dim = _kind_dim(results)
    for value in results.values(dim)[:_MAX_KINDS]:
        part = results.where(**{dim: value})
        metrics = _main_metrics(part)
        if metrics and part.varying_dims:
            selection = _Selection(part, f"{_KIND_SELECTION}{literal({dim: value})})", f" {value}")
            yield from _metric_figure(selection, metrics[0], _choose_for_metric(part, metrics[0]))


def _figure_of_all_candidates(selection: _Selection, baseline: str) -> Iterator[FigureSpec]:
    metric = _main_metrics(selection.results)[0]
    like = _choose_for_metric(selection.results, metric)
    if not like or "x" not in like.options:
        return
    options = {"x": like.options["x"], "baseline": baseline}
    if like.chart is sweep:
        options["line"] = True
    elif len(selection.results.rows_of(metric)) > _MAX_SPEEDUP_BARS:
        return
    if metric.name != "time":
        options["metric"] = metric.name
    choice = Choice(speedups, options, like.by)
    if choice.can_draw(selection.results):
        caption = f"{metric.words.name} of every implementation over {baseline}."
        yield FigureSpec(f"all vs {baseline}{selection.suffix}", caption, selection.code, choice)


def _comparison_figures(selection: _Selection, pair: Mapping[str, Any]) -> Iterator[FigureSpec]:
    """One figure, or one for each of several times such as forward and backward."""
    times = [metric.name for metric in selection.results.metrics if metric.kind is MetricKind.TIME]
    has_default = len(times) < 2 or "time" in times
    for metric in [""] if has_default else times[:_MAX_METRICS]:
        options = {**pair, "metric": metric} if metric else pair
        try:
            comparison = compare(selection.results, **options)
            if further := comparison_options(selection.results, comparison):
                options = {**options, **further}
                comparison = compare(selection.results, **options)
        except InputError:
            continue
        if not any(case.metric == comparison.metric for case in comparison.cases):
            continue

        subject = (
            f"{comparison.metric.words.name} of {comparison.candidate} over {comparison.baseline}"
        )
        is_duel = set(selection.results.impls) == {comparison.baseline, comparison.candidate}
        figure = FigureSpec(
            name=f"{comparison.candidate} vs {comparison.baseline} {metric}{selection.suffix}",
            caption=f"{subject} in {metric}." if metric else f"{subject}.",
            code=call_text("kp.compare", [selection.code], options),
            choice=choose_for_comparison(comparison),
            # Among many, the first was only picked to have something to divide by.
            baseline=comparison.baseline if is_duel else "",
        )
        yield figure
        if comparison.weighted:
            by_calls = planner.workload_figure(comparison, figure.code)
            yield by_calls._replace(name=f"{figure.name} by calls")
        for beside in planner.counter_column_figures(comparison, figure.code):
            yield beside._replace(name=f"{figure.name} and {beside.name}")


def _main_metrics(results: Results) -> list[Metric]:
    """Where there is a plain time, it stands for all the times."""
    metrics = [metric for metric in results.metrics if not metric.is_error]
    if any(metric.name == "time" for metric in metrics):
        others = [
            metric for metric in metrics if metric.kind not in (MetricKind.TIME, MetricKind.CYCLES)
        ]
        metrics = [results.choose_metric("time"), *others]
    return metrics[:_MAX_METRICS]


def _choose_for_metric(results: Results, metric: Metric) -> Choice | None:
    rows = results.rows_of(metric)
    return choose_for_results(results.with_rows(rows)) if rows else None


def _metric_figure(
    selection: _Selection, metric: Metric, choice: Choice | None
) -> list[FigureSpec]:
    """Empty where there is no choice, or it cannot be drawn."""
    if choice and metric.name != "time":
        choice = choice.with_options(metric=metric.name)
    if not choice or not choice.can_draw(selection.results):
        return []

    caption = metric.title
    axes = [choice.options[axis] for axis in ("hue", "y", "x") if axis in choice.options]
    if axes := [axis if isinstance(axis, str) else ", ".join(axis) for axis in axes]:
        caption += f" by {' and '.join(axes)}"
    if choice.by:
        caption += f", in panels by {' and '.join(choice.by)}"
    return [FigureSpec(metric.title + selection.suffix, f"{caption}.", selection.code, choice)]
