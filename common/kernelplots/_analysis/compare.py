"""Choose the two sides, match their cases and judge them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from .._collections import group_by, unique
from .._errors import InputError
from .._model.accuracy import (
    flag_unjudged_errors,
    mark_errors_since,
    mark_unusual_errors,
    mark_wrong,
    require_agreeing_errors,
)
from .._model.enums import MetricKind, Verdict
from .._model.measurement import Measurement
from .._model.metric import Metric, choose_metric
from .._model.names import UNNAMED
from .._model.results import Results
from .._model.row import dims_of, group_by_dims, origins_of
from .._model.shape import Value
from .._model.tally import sum_tallies
from .._model.workload import Calls, Workload
from .._style import Style, using_style
from .._wording import refusals
from .._wording.notes import Doubt, Note
from .._wording.text import listing, quote, shape_label
from .case import Case, Pairing, baselines_of, candidates_of, judge_cases, unpaired_cases
from .caveats import unread_changes
from .comparison import Comparison
from .control import without_drift
from .coverage import shape_of, shapes_covered_by
from .gate import Policy
from .sides import Side, Sides, choose_sides
from .workload import with_calls_from_column, with_calls_from_workload


def compare(
    results: Results,
    after: Results | None = None,
    *,
    baseline: Value | Sequence[Value] | None = None,
    candidate: Value | None = None,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    error: str | None = None,
    tolerance: float | None = None,
    control: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    workload: Workload | None = None,
) -> Comparison:
    """The work of `kernelplots.compare`, where the arguments are described."""
    if not isinstance(results, Results) or not isinstance(after, Results | None):
        raise InputError(
            "compare() takes Results. Read each file first, as in compare(read(a), read(b))."
        )
    policy = Policy.of(threshold, tolerance, origins_of((after or results).rows))
    if tolerance is not None or error is not None:
        results, after = _check_outputs(results, after, error, tolerance)
    else:
        require_agreeing_errors(after or results)
        if after is None:
            results = mark_unusual_errors(results)
        else:
            after = mark_errors_since(mark_unusual_errors(after), [results])

    inputs = [results, after] if after else [results]
    sides = choose_sides(results, after, baseline, candidate, by)
    if after is None and tolerance is None and error is None:
        sides = _with_grown_errors_marked(sides, results)
    if control is not None:
        sides = without_drift(sides, control, inputs[-1].source)
    notes = [*chain.from_iterable(given.recorded_notes for given in inputs), *sides.notes]
    if tolerance is None:
        notes += flag_unjudged_errors(inputs[-1])

    pairing = Pairing(
        baseline_name=sides.baseline_name,
        candidate_name=sides.candidate.name,
        source=" and ".join(given.source for given in inputs),
        separate_files=after is not None,
        threshold=policy.threshold,
    )
    chosen = _shared_metric(sides, metric, pairing.source)
    cases, other_cases, match_notes = _judge_every_metric(sides, chosen, pairing)
    if metric is None:
        cases, other_cases = _fill_in_from_other_metrics(cases, other_cases, chosen)

    if after is not None:
        pairs = [
            (case.baseline, case.candidate) for case in cases if case.baseline and case.candidate
        ]
        notes += unread_changes(pairs, after.tally)

    comparison = Comparison(
        rows=tuple(cases),
        dims=dims_of(cases),
        recorded_notes=unique(notes + match_notes),
        tally=sum_tallies([given.tally for given in inputs]),
        baseline=pairing.baseline_name,
        candidate=pairing.candidate_name,
        metric=chosen,
        other_cases=tuple(other_cases),
        policy=policy,
        candidate_impl=inputs[-1].impls[0]
        if len(inputs[-1].impls) == 1
        else str(candidate or pairing.candidate_name),
        other_impls=_other_impls(results, sides) if after is None else (),
        has_several_baselines=len(sides.baselines) > 1,
    )
    if not comparison.cases and not comparison.regressions:
        # The fix needs the data's own names, and not their labels.
        with using_style(Style()):
            raise _nothing_compared(cases, pairing)

    if weight is not None or workload is not None:
        comparison = _with_calls(comparison, weight, workload)
    if group is not None:
        comparison = replace(comparison, group=comparison.resolve_dim(group))
    return comparison


def _other_impls(results: Results, sides: Sides) -> tuple[str, ...]:
    names = [side.name for side in (*sides.baselines, sides.candidate)]
    if not set(names) <= set(results.impls):
        return ()
    if len(results.impls) == len(names):
        return ()
    # Another table of the file may be about something else.
    rivals = []
    own_dims = dims_of(sides.candidate.rows)
    for impl, rows in group_by(results.rows, attrgetter("impl")).items():
        if impl in (*names, UNNAMED):
            continue
        # A rival may have settings of its own, or lack the candidate's.
        dims = [dim for dim in dims_of(rows) if dim in own_dims]
        if group_by_dims(rows, dims).keys() & group_by_dims(sides.candidate.rows, dims).keys():
            rivals.append(impl)
    return tuple(rivals)


def _with_calls(
    comparison: Comparison, weight: str | None, workload: Workload | None
) -> Comparison:
    if weight is not None and workload is not None:
        raise InputError(
            "The calls are given twice. Keep --weight or --workload (weight= or workload=)."
        )
    for case in comparison.rows:
        if case.metric.kind is not MetricKind.TIME:
            raise refusals.needs_time(comparison.source, "A workload", case.metric.name)

    absent: list[Calls] = []
    others = list(comparison.other_cases)
    if workload is not None:
        cases, absent = with_calls_from_workload(comparison.rows, workload)
    else:
        cases = with_calls_from_column(comparison.rows, str(weight), comparison.source)
        if comparison.by_impl:
            raise refusals.ambiguous_workload(comparison.source, ["impl"])
        # The other metrics' cases are found by their shapes.
        dropped = set(comparison.dims) - set(dims_of(cases))
        others = [replace(case, shape=case.shape.without(dropped)) for case in others]

    weighed = replace(
        comparison,
        rows=tuple(cases),
        dims=dims_of(cases),
        other_cases=tuple(others),
        absent_calls=tuple(absent),
    )
    # A called shape that the candidate fails is a finding, and no fault of the input.
    if weighed.weighted is None and not any(case.calls for case in weighed.regressions):
        raise InputError(
            f"{comparison.source}: no shape that the workload calls could be compared. Measure "
            "those shapes."
        )
    return weighed


def _with_grown_errors_marked(sides: Sides, results: Results) -> Sides:
    """Within one file, two implementations may rightly differ in precision. That is a doubt."""
    baseline, candidate = sides.baselines[0], sides.candidate
    if not results.has_errors:
        return sides
    if not any(row.metric.is_error and row.tolerance is None for row in candidate.rows):
        return sides

    own = results.with_rows(candidate.rows, dims_of(candidate.rows))
    as_earlier = [row._replace(impl=candidate.name) for row in baseline.rows if row.value]
    earlier = [results.with_rows(as_earlier, dims_of(as_earlier))] if as_earlier else []
    marked = mark_errors_since(own, earlier)
    if sum(row.ok for row in marked.rows) == sum(row.ok for row in own.rows):
        return sides
    if candidate.name not in results.impls:
        return sides._replace(candidate=Side(candidate.name, list(marked.rows)))
    guess = f"The error of {candidate.name} is a hundred times that of {baseline.name}, or more"
    doubt = Doubt(guess, "Give the largest that passes with --tolerance", "the errors")
    return sides._replace(notes=[*sides.notes, doubt])


def _check_outputs(
    results: Results, after: Results | None, error: str | None, tolerance: float | None
) -> tuple[Results, Results | None]:
    if after is None:
        return mark_wrong(results, error, tolerance), None
    # Results from before a check was added have no errors to judge.
    if results.has_errors:
        results = mark_wrong(results, error, tolerance)
    return results, mark_wrong(after, error, tolerance)


def _shared_metric(sides: Sides, name: str | None, source: str) -> Metric:
    baseline_rows = chain.from_iterable(side.rows for side in sides.baselines)
    baseline_metrics = {row.metric.name: row.metric for row in baseline_rows}
    candidate_metrics = {row.metric.name: row.metric for row in sides.candidate.rows}
    shared = [metric for metric in baseline_metrics.values() if metric.name in candidate_metrics]
    if not shared:
        raise InputError(
            f"{source}: {sides.baseline_name} has {listing(baseline_metrics)} but "
            f"{sides.candidate.name} has {listing(candidate_metrics)}. "
            "Compare sides that measure the same thing."
        )

    comparable = [metric for metric in shared if not metric.is_error]
    return choose_metric(comparable, name, source)


def _judge_every_metric(
    sides: Sides, chosen: Metric, pairing: Pairing
) -> tuple[list[Case], list[Case], list[Note]]:
    """The chosen metric's cases, those of a baseline's other metrics, and notes on the first."""
    baselines = [_by_metric(side) for side in sides.baselines]
    candidate = _by_metric(sides.candidate)

    def baseline_rows(metric: str) -> list[list[Measurement]]:
        return [by_metric.get(metric, []) for by_metric in baselines]

    cases, notes = judge_cases(baseline_rows(chosen.name), candidate[chosen.name], pairing)

    other_cases: list[Case] = []
    for name in unique(chain.from_iterable(baselines)):
        if name != chosen.name:
            other_cases += _judge_other_metric(baseline_rows(name), candidate.get(name), pairing)
    return cases, other_cases, notes


def _by_metric(side: Side) -> dict[str, list[Measurement]]:
    groups = group_by(side.rows, attrgetter("metric.name"))
    return {name: rows for name, rows in groups.items() if not rows[0].metric.is_error}


def _judge_other_metric(
    baselines: list[list[Measurement]], candidate: list[Measurement] | None, pairing: Pairing
) -> list[Case]:
    """In a metric that nobody asked for, what cannot be paired is unmatched, and not refused."""
    if candidate:
        pairing = pairing._replace(is_host_time=candidate[0].metric.is_host_time)
        with suppress(InputError):
            cases, _ = judge_cases(baselines, candidate, pairing)
            return cases
    return unpaired_cases(list(chain.from_iterable(baselines)), pairing)


def _fill_in_from_other_metrics(
    cases: list[Case], other_cases: list[Case], chosen: Metric
) -> tuple[list[Case], list[Case]]:
    """A shape that lacks the chosen metric is compared in one that it has, such as ops/s for time.

    Memory or accuracy never stands in for speed, since a geomean over both would mean nothing.
    """
    if not other_cases or not chosen.is_speed:
        return cases, other_cases

    covered = shapes_covered_by(cases)
    added = []
    remaining = []
    for case in other_cases:
        if shape_of(case) in covered or not case.metric.is_speed:
            remaining.append(case)
        else:
            added.append(case)
            covered.add(shape_of(case))
    return cases + added, remaining


def _nothing_compared(cases: Sequence[Case], pairing: Pairing) -> InputError:
    for case in cases:
        if case.verdict is not Verdict.MISSING:
            shape = shape_label(case.shape)
            return InputError(
                f"{pairing.source}: no case is valid on both sides (at "
                f"{shape or 'its only shape'}, {case.reason}). Measure again."
            )
    old, new = (quote(shape_label(rows(cases)[0].shape)) for rows in (baselines_of, candidates_of))
    return InputError(
        f"{pairing.source}: no case has a valid measurement on both sides (for example, "
        f"{pairing.baseline_name} has {old} and {pairing.candidate_name} has {new}). Measure the "
        "same shapes, or drop a column that differs with --ignore (ignore= in a Source)."
    )
