"""The figures that suit a file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from .._analysis.compare import compare
from .._analysis.parts import customary_parts, parts
from .._analysis.sides import default_baseline
from .._charts.canvas.export import render_figure
from .._charts.choice import (
    Choice,
    choose_for_comparison,
    choose_for_masks,
    choose_for_results,
    choose_value_heatmap,
)
from .._charts.kinds.accuracy import accuracy
from .._charts.kinds.breakdown import breakdown
from .._errors import InputError
from .._model.dataset import Dataset
from .._model.enums import MetricKind
from .._model.masks import MaskUsage
from .._model.metric import Metric
from .._model.names import customary_baseline, find_name, phase_of
from .._model.results import Results
from .script_text import Suggestion, call_text, literal

_MAX_COMPARISONS = 4
_MAX_METRICS = 4
_MAX_KINDS = 12


class _Selection(NamedTuple):
    """Part of a file's results."""

    results: Results
    #: The code that selects it.
    code: str = "results"
    #: What tells its figures' names from those of other parts.
    suffix: str = ""


def suggest_for_profiles() -> list[Suggestion]:
    caption = "Where the kernel time goes."
    return [Suggestion("breakdown", caption, "profiles", Choice(breakdown), "profiles")]


def suggest_for_masks(masks: MaskUsage) -> list[Suggestion]:
    choice = choose_for_masks(masks)
    if not choice:
        return []
    return [Suggestion("mask usage", "The share of lanes that are true.", "masks", choice, "masks")]


def suggest_for_two_files(before: Results, after: Results) -> list[Suggestion]:
    if set(before.impls) != set(after.impls):
        return []
    try:
        choice = choose_for_comparison(compare(before, after))
    except InputError:
        return []
    caption = "Speedup of the second file over the first."
    code = "kp.compare(before, after)"
    return [Suggestion("before and after", caption, code, choice, "before, after")]


def suggest_for_results(
    results: Results, sides: Mapping[str, str], stated_baselines: Sequence[str]
) -> list[Suggestion]:
    """The user asked for `sides`, and the file's own ratios mention `stated_baselines`."""
    if "block_dim" not in results.dims:
        figures = list(_all_figures(_Selection(results), sides, stated_baselines))
        return figures or list(_figures_by_kind(results))

    # Each figure selects its BLOCK_DIM or has a line for each, so that another file can be added.
    has_one_impl = len(results.impls) == 1
    figures = list(_figures_across_block_dims(results)) if has_one_impl else []
    for value in results.values("block_dim"):
        code = f"results.where(block_dim={literal(value)})"
        selection = _Selection(results.where(block_dim=value), code, f" bd{value}")
        figures += _all_figures(selection, sides, stated_baselines, with_sweeps=not has_one_impl)
    return figures


def _all_figures(
    selection: _Selection,
    sides: Mapping[str, str],
    stated_baselines: Sequence[str],
    with_sweeps: bool = True,
) -> Iterator[Suggestion]:
    results, code, suffix = selection
    part_names, total = customary_parts(results.impls)
    if part_names and _can_draw(Choice(breakdown), parts(results, *part_names, total=total)):
        parts_code = call_text("kp.parts", [code, *map(literal, part_names)], {"total": total})
        yield Suggestion(
            f"breakdown{suffix}", f"The parts of {total}.", parts_code, Choice(breakdown)
        )

    pairs = _pairs_to_compare(results, sides, stated_baselines, part_names)
    if sides and pairs:
        # A pair that does not compare is passed over below, but a misspelt name is an error.
        compare(results, **pairs[0], metric=_main_metrics(results)[0].name)
    for pair in pairs[:_MAX_COMPARISONS]:
        yield from _comparison_figures(selection, pair)

    for metric in _main_metrics(results):
        of_metric = results.with_rows(results.rows_of(metric))
        if with_sweeps:
            yield from _metric_figure(selection, metric, choose_for_results(of_metric))
        if len(results.impls) == 1:
            as_heatmap = selection._replace(suffix=f" heatmap{suffix}")
            yield from _metric_figure(as_heatmap, metric, choose_value_heatmap(of_metric))

    if _can_draw(Choice(accuracy), results):
        yield Suggestion(
            f"accuracy{suffix}", "Error against the reference.", code, Choice(accuracy)
        )


def _figures_across_block_dims(results: Results) -> Iterator[Suggestion]:
    first, *others = results.values("block_dim")
    for other in others:
        pair = {"by": "block_dim", "baseline": first, "candidate": other}
        yield from _comparison_figures(_Selection(results), pair)

    one_file = results.where(block_dim=first)
    for metric in _main_metrics(results):
        if choice := _choose_for_metric(one_file, metric):
            with_hue = choice.with_options(hue="block_dim")
            yield from _metric_figure(_Selection(results), metric, with_hue)


def _figures_by_kind(results: Results) -> Iterator[Suggestion]:
    """A file of unrelated benchmarks, each with axes of its own, gets a figure for each."""
    if not results.varying_dims:
        return
    dim = results.varying_dims[0]
    for value in results.values(dim)[:_MAX_KINDS]:
        part = results.where(**{dim: value})
        metrics = _main_metrics(part)
        if metrics and part.varying_dims:
            selection = _Selection(part, f"results.where(**{literal({dim: value})})", f" {value}")
            yield from _metric_figure(selection, metrics[0], _choose_for_metric(part, metrics[0]))


def _pairs_to_compare(
    results: Results, sides: Mapping[str, str], stated: Sequence[str], part_names: Sequence[str]
) -> list[dict[str, Any]]:
    if len(sides) == 2:
        return [dict(sides)]

    impls = [impl for impl in results.impls if impl not in part_names]
    if "baseline" in sides:
        baselines = [sides["baseline"]]
    else:
        baselines = _likely_baselines(impls, stated, part_names) or [default_baseline(results)]
    if "candidate" in sides:
        candidates = [sides["candidate"]]
    else:
        candidates = [impl for impl in impls if not find_name(impl, baselines)]

    pairs = []
    for candidate, baseline in product(candidates, baselines):
        # Unless asked, a forward pass is not set against a backward one.
        is_comparable = sides or phase_of(baseline) == phase_of(candidate)
        if is_comparable and baseline.casefold() != candidate.casefold():
            pairs.append({"baseline": baseline, "candidate": candidate})
    return pairs


def _likely_baselines(
    impls: list[str], stated: Sequence[str], part_names: Sequence[str]
) -> list[str]:
    by_name = [impl for impl in impls if impl in stated or customary_baseline([impl])]
    if 0 < len(by_name) < len(impls):
        return by_name
    # The implementation that was broken down into parts is the one under study.
    if part_names:
        return [impl for impl in impls if f"{impl}_kernel" not in part_names]
    return []


def _comparison_figures(selection: _Selection, pair: Mapping[str, Any]) -> Iterator[Suggestion]:
    """One figure, or one for each of several times such as forward and backward."""
    times = [metric.name for metric in selection.results.metrics if metric.kind is MetricKind.TIME]
    has_default = len(times) < 2 or "time" in times
    for metric in [""] if has_default else times[:_MAX_METRICS]:
        options = {**pair, "metric": metric} if metric else pair
        try:
            comparison = compare(selection.results, **options)
        except InputError:
            continue

        subject = f"{comparison.candidate} over {comparison.baseline}"
        yield Suggestion(
            name=f"{comparison.candidate} vs {comparison.baseline} {metric}{selection.suffix}",
            caption=f"Speedup of {subject} in {metric}." if metric else f"Speedup of {subject}.",
            data=call_text("kp.compare", [selection.code], options),
            choice=choose_for_comparison(comparison),
        )


def _main_metrics(results: Results) -> list[Metric]:
    """Where there is a plain time, only it and the rates that follow from it."""
    metrics = [metric for metric in results.metrics if not metric.is_error]
    if any(metric.name == "time" for metric in metrics):
        metrics = [metric for metric in metrics if metric.name in ("time", "bandwidth", "compute")]
    return metrics[:_MAX_METRICS]


def _choose_for_metric(results: Results, metric: Metric) -> Choice | None:
    rows = results.rows_of(metric)
    return choose_for_results(results.with_rows(rows)) if rows else None


def _metric_figure(
    selection: _Selection, metric: Metric, choice: Choice | None
) -> list[Suggestion]:
    """Empty where there is no choice, or it cannot be drawn."""
    if choice and metric.name != "time":
        choice = choice.with_options(metric=metric.name)
    if not choice or not _can_draw(choice, selection.results):
        return []

    caption = metric.title
    if axes := [choice.options[axis] for axis in "yx" if axis in choice.options]:
        caption += f" by {' and '.join(axes)}"
    if choice.by:
        caption += f", for each {' and '.join(choice.by)}"
    return [Suggestion(metric.title + selection.suffix, f"{caption}.", selection.code, choice)]


def _can_draw(choice: Choice, data: Dataset[Any]) -> bool:
    try:
        render_figure(partial(choice.draw, data), pixels=False)
    except InputError:
        return False
    return True
