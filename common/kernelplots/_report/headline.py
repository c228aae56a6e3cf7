"""A comparison in one sentence that a reviewer can rely on."""

import math
from collections import Counter

from .._analysis.case import candidates_of
from .._analysis.caveats import dominant_case
from .._analysis.comparison import Comparison
from .._analysis.groups import split_by_kind
from .._model.enums import CHANGED, Verdict
from .._wording.labels import label
from .._wording.text import plural, ratio, setting_label, shape_label
from .workload import weighted_clause

#: Up to this many implementations each get a clause of their own.
_MAX_CLAUSES = 4
#: No verdict rests on less than this, so a smaller difference is no news.
_SLIGHT = 0.01
#: Among fewer cases, each is a large part of the geomean, and the table shows them all.
_MANY_CASES = 6


def comparison_headline(comparison: Comparison) -> str:
    parts = list(comparison.by_impl.values())
    if not 1 < len(parts) <= _MAX_CLAUSES:
        parts = [comparison]
    # What got worse is read first.
    parts.sort(key=lambda part: not part.regressions)
    clauses = list(map(_clause, parts))
    if len(parts) == 1:
        clauses += _without_dominant_case(comparison) or _opposite_groups(comparison)
    if comparison.geomean_of_groups:
        equal = ratio(comparison.geomean_of_groups)
        clauses.append(f"with each {label(comparison.group)} weighed equally it is {equal}")
    if comparison.weighted:
        clauses.append(weighted_clause(comparison.weighted))
    clauses += _other_losses(comparison)
    if unread := comparison.coverage.unread_rows:
        clauses.append(f"{plural(unread, 'row')} of the input could not be read")
    return "; ".join(clauses) + "."


def _without_dominant_case(comparison: Comparison) -> list[str]:
    """The geomean of the others, where one case makes over half of the change."""
    if len(comparison.cases) >= _MANY_CASES and (found := dominant_case(comparison.cases)):
        case, without = found
        if abs(math.log(without)) < abs(math.log(comparison.geomean or 1)) / 2:
            place = shape_label(case.shape, comparison.naming_dims)
            return [f"without {place} the geomean is {ratio(without)}"]
    return []


def _opposite_groups(comparison: Comparison) -> list[str]:
    """Each group's geomean, where one has all the gains and the other all the losses."""
    if min(comparison.counts[Verdict.FASTER], comparison.counts[Verdict.SLOWER]) < 2:
        return []
    for dim, groups in split_by_kind(comparison).items():
        changes = [{case.verdict for case in each.cases} & set(CHANGED) for each in groups.values()]
        if len(groups) == 2 and all(len(each) == 1 for each in changes):
            halves = [
                f"{ratio(group.geomean or 1)} for {setting_label(dim, value)}"
                for value, group in groups.items()
            ]
            return [f"it is {' but '.join(halves)}"]
    return []


def _other_losses(comparison: Comparison) -> list[str]:
    losses = Counter(case.metric.label for case in comparison.uncleared.other_losses)
    if len(losses) > _MAX_CLAUSES:
        return [f"{plural(len(losses), 'other metric')} got worse"]
    return [f"{metric} is worse in {plural(count, 'case')}" for metric, count in losses.items()]


def _clause(comparison: Comparison) -> str:
    """What broke comes before any speedup."""
    broken = Counter(case.verdict for case in comparison.unmatched if case.is_broken)
    faults = []
    if failed := broken[Verdict.FAILED]:
        failures = [row for row in candidates_of(comparison.regressions) if row.failure]
        verb = "has no valid value" if all(row.only_lacks_a_value for row in failures) else "fails"
        faults.append(
            f"{verb} in {plural(failed, 'case')} where {label(comparison.baseline)} works"
        )
    if wrong := broken[Verdict.WRONG]:
        faults.append(f"gives a wrong output in {plural(wrong, 'case')}")

    if faults:
        fault = f"{label(comparison.candidate)} {' and '.join(faults)}"
        return f"{fault}; otherwise {_finding(comparison)}"
    return _finding(comparison)


def _finding(comparison: Comparison) -> str:
    baseline, candidate = label(comparison.baseline), label(comparison.candidate)
    counts = comparison.counts
    if not comparison.cases:
        return f"no case of {candidate} could be compared with {baseline}"

    coverage = comparison.coverage
    is_partial = coverage.compared < coverage.cases
    extent = plural(coverage.cases, "case")
    if is_partial:
        extent = f"{coverage.compared:,} of {extent}"

    geomean = f"geomean {comparison.describe_geomean()}"
    if comparison.metric.qualifier and len(comparison.by_metric) > 1:
        geomean += f" in {comparison.metric.label}"
    if counts[Verdict.FASTER] or counts[Verdict.SLOWER]:
        claim = _change(comparison)
        if is_partial:
            geomean += f" over {extent}"
    elif _has_overall_change(comparison):
        claim = _small_change(comparison, extent)
    elif comparison.may_hide_a_change:
        claim = f"{candidate} against {baseline} is inconclusive over {extent}"
        if any(case.further_runs for case in comparison.cases):
            claim += f" ({comparison.advice_on_runs})"
    else:
        claim = _no_change(comparison, extent)

    if len(comparison.cases) == 1:
        return f"{claim}: {geomean if is_partial else comparison.describe_geomean()}"
    return f"{claim}: {geomean}, worst {comparison.describe_case(comparison.worst)}"


def _has_overall_change(comparison: Comparison) -> bool:
    """Whether the geomean's own interval rules out that nothing changed."""
    low, high = comparison.interval or (1, 1)
    has_enough_samples = not any(case.has_too_few_samples() for case in comparison.cases)
    return has_enough_samples and not low <= 1 <= high


def _small_change(comparison: Comparison, extent: str) -> str:
    assert comparison.geomean, "It has an interval."
    words = comparison.metric.words
    direction = words.gain if comparison.geomean > 1 else words.loss
    claim = f"{label(comparison.candidate)} is {direction} than {label(comparison.baseline)}"

    threshold = max(case.threshold for case in comparison.cases)
    if abs(math.log(comparison.geomean)) <= math.log1p(threshold):
        return f"{claim} over {extent}, but under the {_threshold(comparison)} threshold"
    return f"{claim} over {extent}, though no case is clearly past {_threshold(comparison)}"


def _threshold(comparison: Comparison) -> str:
    return f"{100 * max(case.threshold for case in comparison.cases):g}%"


def _no_change(comparison: Comparison, extent: str) -> str:
    """Only the whole of the input, in every metric, can show no measurable change."""
    baseline, candidate = label(comparison.baseline), label(comparison.candidate)
    metric = comparison.metric.label
    has_other_news = any(case.verdict in CHANGED for case in comparison.other_findings)
    is_whole = (
        comparison.coverage.is_complete and not has_other_news and not comparison.uncleared.total
    )

    # Noise cannot account for a difference where none was measured, or outside a case's interval.
    differing = [
        case
        for case in comparison.cases
        if case.verdict is Verdict.SAME
        and not case.is_within_noise
        and abs(case.speedup - 1) > _SLIGHT
    ]
    if differing:
        claim = (
            f"{candidate} is close to {baseline} in {metric}, with any difference under the "
            f"{_threshold(comparison)} threshold over {extent}"
        )
    elif is_whole:
        claim = f"{candidate} shows no measurable change from {baseline} over {extent}"
    else:
        claim = f"{candidate} has about the same {metric} as {baseline} over {extent}"

    if noisy := comparison.counts[Verdict.INCONCLUSIVE]:
        claim += f" ({noisy:,} too noisy to tell)"
    return claim


def _change(comparison: Comparison) -> str:
    """The commoner direction leads. In a tie, the loss does."""
    words = comparison.metric.words
    gains = comparison.counts[Verdict.FASTER], words.gain
    losses = comparison.counts[Verdict.SLOWER], words.loss
    if gains[0] > losses[0]:
        (count, direction), (other_count, other_direction) = gains, losses
    else:
        (count, direction), (other_count, other_direction) = losses, gains

    total = len(comparison.cases)
    extent = f"{count:,} of {plural(total, 'case')}"
    if count == total == comparison.coverage.cases:
        extent = {1: "the only case", 2: "both cases"}.get(total, f"all {total:,} cases")

    baseline, candidate = label(comparison.baseline), label(comparison.candidate)
    claim = f"{candidate} is {direction} than {baseline} in {extent}"
    if other_count:
        claim += f" and {other_direction} in {other_count:,}"
    return claim
