"""The figures that suit a file, as the lines of a plot script."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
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
from .._model.dimension import varying_dims
from .._model.masks import MaskUsage
from .._model.metric import Metric
from .._model.names import customary_baseline, phase_of
from .._model.results import Results

_MAX_COMPARISONS, _MAX_METRICS, _MAX_KINDS = 4, 4, 12


class Suggestion(NamedTuple):
    """`data` is the expression that the chart is called on."""

    name: str
    caption: str
    data: str
    choice: Choice
    arguments: str = "results"

    @property
    def body(self) -> list[str]:
        function, options, by = self.choice
        chart = function.__name__
        named = "(" in self.data
        data = "data" if named else self.data
        if by:
            drawn = call(
                "kp.facet",
                [f"kp.{chart}", data],
                {"by": by[0] if len(by) == 1 else list(by), **options},
            )
        else:
            drawn = call(f"kp.{chart}", [data], options)
        return [*[f"data = {self.data}"] * named, f"return {drawn}"]


def call(
    function: str, arguments: Sequence[str], options: Mapping[str, object], room: int | None = None
) -> str:
    """A call in Python, with an argument to a line if it is longer than `room`."""
    written = [*arguments, *(f"{name}={literal(value)}" for name, value in options.items())]
    line = f"{function}({', '.join(written)})"
    return (
        line
        if room is None or len(line) <= room
        else f"{function}(\n" + "".join(f"    {one},\n" for one in written) + ")"
    )


def literal(value: object) -> str:
    """Text from a data file enters the script only as a literal, so it can never become code."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def for_profiles() -> list[Suggestion]:
    return [
        Suggestion(
            "breakdown",
            "Where the kernel time goes.",
            "profiles",
            Choice(breakdown, {}),
            "profiles",
        )
    ]


def for_lanes(masks: MaskUsage) -> list[Suggestion]:
    choice = choose_for_masks(masks)
    return (
        [Suggestion("mask usage", "The share of lanes that are true.", "masks", choice, "masks")]
        if choice
        else []
    )


def for_two_files(before: Results, after: Results) -> list[Suggestion]:
    try:
        choice = choose_for_comparison(compare(before, after))
    except InputError:
        return []
    caption = "Speedup of the second file over the first."
    suggestion = Suggestion(
        "before and after", caption, "kp.compare(before, after)", choice, "before, after"
    )
    return [suggestion] if set(before.impls) == set(after.impls) else []


def for_benchmark(
    results: Results, sides: Mapping[str, str], named_baselines: Sequence[str]
) -> list[Suggestion]:
    """`sides` are those that the user asked for, and `named_baselines` those that the file's own ratios mention."""
    if "block_dim" not in results.dims:
        return list(_all(results, "results", "", sides, named_baselines)) or list(_by_kind(results))
    # Each figure selects its BLOCK_DIM or has a line for each, so that another file can be dropped in later.
    first, *others = values = results.values("block_dim")
    found: list[Suggestion] = []
    if len(results.impls) == 1:
        for other in others:
            found += _comparisons(
                results, "results", "", {"by": "block_dim", "baseline": first, "candidate": other}
            )
        for metric in _metrics(results):
            if choice := choose_for_results(_only(results.where(block_dim=first), metric)):
                found += _of_metric(
                    results,
                    "results",
                    "",
                    metric,
                    choice._replace(options=choice.options | {"hue": "block_dim"}),
                )
    for value in values:
        data = f"results.where(block_dim={literal(value)})"
        found += _all(
            results.where(block_dim=value),
            data,
            f" bd{value}",
            sides,
            named_baselines,
            lines=len(results.impls) > 1,
        )
    return found


def _all(
    results: Results,
    data: str,
    suffix: str,
    sides: Mapping[str, str],
    named_baselines: Sequence[str],
    lines: bool = True,
) -> Iterator[Suggestion]:
    names, total = customary_parts(results.impls)
    if names and _draws(Choice(breakdown, {}), parts(results, *names, total=total)):
        split = call("kp.parts", [data, *map(literal, names)], {"total": total})
        yield Suggestion(
            f"breakdown{suffix}", f"The parts of {total}.", split, Choice(breakdown, {})
        )
    pairs: list[dict[str, Any]] = (
        [dict(sides)] if len(sides) == 2 else _pairs(results, sides, named_baselines, skipped=names)
    )
    if sides and pairs:
        compare(
            results, **pairs[0], metric=_metrics(results)[0].name
        )  # A misspelt name is an error.
    for pair in pairs[:_MAX_COMPARISONS]:
        yield from _comparisons(results, data, suffix, pair)
    for metric in _metrics(results):
        if lines and (choice := choose_for_results(_only(results, metric))):
            yield from _of_metric(results, data, suffix, metric, choice)
        if len(results.impls) == 1 and (choice := choose_value_heatmap(_only(results, metric))):
            yield from _of_metric(results, data, f" heatmap{suffix}", metric, choice)
    if _draws(Choice(accuracy, {}), results):
        yield Suggestion(
            f"accuracy{suffix}", "Error against the reference.", data, Choice(accuracy, {})
        )


def _by_kind(results: Results) -> Iterator[Suggestion]:
    """A file of unrelated benchmarks, each with axes of its own, gets figures for each."""
    for dim in varying_dims(results.rows)[:1]:
        for value in results.values(dim)[:_MAX_KINDS]:
            data = f"results.where(**{literal({dim: value})})"
            part = results.where(**{dim: value})
            for metric in _metrics(part)[:1]:
                if varying_dims(part.rows) and (choice := choose_for_results(_only(part, metric))):
                    yield from _of_metric(part, data, f" {value}", metric, choice)


def _pairs(
    results: Results, sides: Mapping[str, str], named: Sequence[str], skipped: Sequence[str]
) -> list[dict[str, Any]]:
    impls = [impl for impl in results.impls if impl not in skipped]
    usual = [impl for impl in impls if impl in named or customary_baseline([impl])]
    baselines = (
        [sides["baseline"]] if "baseline" in sides else usual if 0 < len(usual) < len(impls) else []
    )
    if not baselines and skipped:
        baselines = [impl for impl in impls if f"{impl}_kernel" not in skipped]
    baselines = baselines or [default_baseline(results)]
    others = [impl for impl in impls if impl.casefold() not in map(str.casefold, baselines)]
    return [
        {"baseline": old, "candidate": new}
        for new in ([sides["candidate"]] if "candidate" in sides else others)
        for old in baselines
        if old.casefold() != new.casefold() and (sides or phase_of(old) == phase_of(new))
    ]


def _comparisons(
    results: Results, data: str, suffix: str, pair: Mapping[str, Any]
) -> Iterator[Suggestion]:
    """One figure, or one for each of several times such as forward and backward."""
    times = [metric.name for metric in results.metrics if metric.kind == "time"]
    for metric in times[:_MAX_METRICS] if len(times) > 1 and "time" not in times else [None]:
        options = {**pair, **({"metric": metric} if metric else {})}
        try:
            comparison = compare(results, **options)
        except InputError:
            continue
        name = f"{comparison.candidate} vs {comparison.baseline} {metric or ''}{suffix}"
        caption = f"Speedup of {comparison.candidate} over {comparison.baseline}{f' in {metric}' if metric else ''}."
        yield Suggestion(
            name, caption, call("kp.compare", [data], options), choose_for_comparison(comparison)
        )


def _metrics(results: Results) -> list[Metric]:
    measured = [metric for metric in results.metrics if metric.kind != "error"]
    plain = [metric for metric in measured if metric.name in ("time", "bandwidth", "compute")]
    return (plain if any(metric.kind == "time" for metric in plain) else measured)[:_MAX_METRICS]


def _only(results: Results, metric: Metric) -> Results:
    return replace(results, rows=tuple(results.rows_of(metric)))


def _of_metric(
    results: Results, data: str, suffix: str, metric: Metric, choice: Choice
) -> Iterator[Suggestion]:
    choice = choice._replace(
        options=choice.options | ({"metric": metric.name} if metric.name != "time" else {})
    )
    if _draws(choice, results):
        axes = " and ".join(choice.options[axis] for axis in "yx" if axis in choice.options)
        panels = f", for each {' and '.join(choice.by)}" if choice.by else ""
        yield Suggestion(
            metric.title + suffix,
            f"{metric.title}{f' by {axes}' if axes else ''}{panels}.",
            data,
            choice,
        )


def _draws(choice: Choice, data: object) -> bool:
    try:
        return bool(render_figure(lambda: choice.draw(data), pixels=False).plotted)
    except InputError:
        return False
