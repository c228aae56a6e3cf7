"""Choose the two sides, match their cases and judge them."""

import math
from collections.abc import Sequence
from functools import partial

from .._collections import unique
from .._errors import InputError
from .._model.accuracy import flag_unjudged_errors, mark_wrong, require_agreeing_errors
from .._model.enums import Verdict
from .._model.merging import respell_dims
from .._model.metric import Metric, choose_metric
from .._model.names import customary_baseline
from .._model.results import Results
from .._model.row import dims_of
from .._model.shape import Value
from .._model.tally import sum_tallies
from .._wording import refusals
from .._wording.measurements import only_side, side_failed, side_is_wrong
from .._wording.notes.comparison import BaselineAssumed
from .._wording.text import shape_label
from .case import Case
from .comparison import Comparison
from .matching import Match, match_cases
from .sides import Side, sides_across, sides_within
from .verdicts import Judgement, judge


def compare(
    results: Results,
    after: Results | None = None,
    *,
    baseline: Value | None = None,
    candidate: Value | None = None,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    error: str | None = None,
    tolerance: float | None = None,
) -> Comparison:
    """The work of `kernelplots.compare`, where the arguments are described."""
    if not isinstance(results, Results) or not isinstance(after, Results | None):
        raise refusals.not_results()
    if threshold is not None and not 0 <= threshold < math.inf:
        raise refusals.bad_threshold(threshold)
    if tolerance is not None or error is not None:
        results, after = _check_outputs(results, after, error, tolerance)
    else:
        require_agreeing_errors(after or results)

    # Choose the sides.
    notes = list(results.recorded_notes)
    if after is None:
        source = results.source
        sides = sides_within(results, baseline, candidate, by)
        if baseline is None and candidate is None and not customary_baseline([sides[0].name]):
            notes.append(BaselineAssumed(sides[0].name))
    else:
        source = f"{results.source} and {after.source}"
        sides = sides_across(results, respell_dims(after, results.dims), baseline, candidate, by)
        notes += after.recorded_notes
    if tolerance is None:
        notes += flag_unjudged_errors(after or results)

    # Match their cases in one metric.
    chosen = _shared_metric(*sides, metric, source)
    old, new = (_in_metric(side, chosen) for side in sides)
    separate_files = after is not None
    matches, match_notes = match_cases(old.rows, new.rows, source, separate_files=separate_files)

    fraction = None if threshold is None else threshold / 100
    cases = _judge_matches(matches, old.name, new.name, fraction, separate_runs=separate_files)
    comparison = Comparison(
        rows=cases,
        dims=dims_of(cases),
        recorded_notes=unique(notes + match_notes),
        tally=sum_tallies([results.tally, after.tally]) if after else results.tally,
        baseline=old.name,
        candidate=new.name,
        metric=chosen,
    )
    if not comparison.cases and not comparison.regressions:
        raise _nothing_compared(cases, old, new, source)
    return comparison


def _check_outputs(
    results: Results, after: Results | None, error: str | None, tolerance: float | None
) -> tuple[Results, Results | None]:
    if after is None:
        return mark_wrong(results, error, tolerance), None
    # Results from before a check was added have no errors to judge.
    if any(metric.is_error for metric in results.metrics):
        results = mark_wrong(results, error, tolerance)
    return results, mark_wrong(after, error, tolerance)


def _shared_metric(baseline: Side, candidate: Side, name: str | None, source: str) -> Metric:
    baseline_metrics = {row.metric.name: row.metric for row in baseline.rows}
    candidate_metrics = {row.metric.name: row.metric for row in candidate.rows}
    shared = [metric for metric in baseline_metrics.values() if metric.name in candidate_metrics]
    if not shared:
        by_side = [(baseline.name, baseline_metrics), (candidate.name, candidate_metrics)]
        raise refusals.no_shared_metric(source, by_side)
    return choose_metric([metric for metric in shared if not metric.is_error], name, source)


def _in_metric(side: Side, metric: Metric) -> Side:
    return Side(side.name, [row for row in side.rows if row.metric.name == metric.name])


def _judge_matches(
    matches: list[Match],
    baseline_name: str,
    candidate_name: str,
    threshold: float | None,
    *,
    separate_runs: bool,
) -> tuple[Case, ...]:
    valid_pairs = {}
    for index, (_, baseline, candidate) in enumerate(matches):
        if baseline and candidate and baseline.ok and candidate.ok:
            valid_pairs[index] = baseline, candidate
    judged = judge(list(valid_pairs.values()), threshold, separate_runs=separate_runs)
    judgements = dict(zip(valid_pairs, judged, strict=True))

    cases = []
    for index, match in enumerate(matches):
        if index in judgements:
            cases.append(_compared_case(match, judgements[index]))
        else:
            cases.append(_unmatched_case(match, baseline_name, candidate_name))
    return tuple(cases)


def _compared_case(match: Match, judgement: Judgement) -> Case:
    return Case(
        shape=match.shape,
        baseline=match.baseline,
        candidate=match.candidate,
        speedup=judgement.speedup,
        low=judgement.low,
        high=judgement.high,
        verdict=judgement.verdict,
        threshold=judgement.threshold,
        is_too_coarse=judgement.is_too_coarse,
    )


def _unmatched_case(match: Match, baseline_name: str, candidate_name: str) -> Case:
    case = partial(Case, shape=match.shape, baseline=match.baseline, candidate=match.candidate)

    # What happened to the candidate matters most, so it is looked at first.
    for name, side in ((candidate_name, match.candidate), (baseline_name, match.baseline)):
        if side and side.wrong:
            return case(verdict=Verdict.WRONG, reason=side_is_wrong(name, side.wrong))
        if side and side.failure:
            return case(verdict=Verdict.FAILED, reason=side_failed(name, side.failure))

    present = baseline_name if match.baseline else candidate_name
    return case(verdict=Verdict.MISSING, reason=only_side(present))


def _nothing_compared(
    cases: Sequence[Case], baseline: Side, candidate: Side, source: str
) -> InputError:
    for case in cases:
        if case.verdict is not Verdict.MISSING:
            return refusals.no_valid_case(source, shape_label(case.shape), case.reason)
    examples = [(side.name, shape_label(side.rows[0].shape)) for side in (baseline, candidate)]
    return refusals.no_shared_case(source, examples)
