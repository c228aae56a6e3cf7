"""A comparison in one sentence that a reviewer can rely on."""

from collections import Counter

from .._analysis.comparison import Comparison
from .._model.enums import MetricKind, Verdict
from .._wording.text import plural

#: Up to this many implementations each get a clause of their own.
_MAX_CLAUSES = 4


def comparison_headline(comparison: Comparison) -> str:
    parts = list(comparison.by_impl.values())
    if not 1 < len(parts) <= _MAX_CLAUSES:
        parts = [comparison]
    return "; ".join(map(_clause, parts)) + "."


def _clause(comparison: Comparison) -> str:
    """What broke comes before any speedup."""
    broken = Counter(case.verdict for case in comparison.unmatched if case.is_broken)
    faults = []
    if failed := broken[Verdict.FAILED]:
        faults.append(f"fails in {plural(failed, 'case')} where {comparison.baseline} works")
    if wrong := broken[Verdict.WRONG]:
        faults.append(f"gives a wrong output in {plural(wrong, 'case')}")

    if faults:
        return f"{comparison.candidate} {' and '.join(faults)}; otherwise {_finding(comparison)}"
    return _finding(comparison)


def _finding(comparison: Comparison) -> str:
    baseline, candidate, counts = comparison.baseline, comparison.candidate, comparison.counts
    if not comparison.cases:
        return f"no case of {candidate} could be compared with {baseline}"

    extent = plural(len(comparison.cases), "case")
    if counts[Verdict.FASTER] or counts[Verdict.SLOWER]:
        claim = _change(comparison)
    elif comparison.may_hide_a_change:
        claim = f"{candidate} against {baseline} is inconclusive over {extent}"
    else:
        claim = f"{candidate} shows no measurable change from {baseline} over {extent}"
        if counts[Verdict.INCONCLUSIVE]:
            claim += f" ({counts[Verdict.INCONCLUSIVE]:,} too noisy to tell)"

    figures = f"geomean {comparison.describe_geomean()}"
    if len(comparison.cases) > 1:
        figures += f", worst {comparison.describe_case(comparison.worst)}"
    return f"{claim}: {figures}"


def _change(comparison: Comparison) -> str:
    """The commoner direction leads. In a tie, the loss does."""
    is_memory = comparison.metric.kind is MetricKind.MEMORY
    gains = comparison.counts[Verdict.FASTER], "lower" if is_memory else "faster"
    losses = comparison.counts[Verdict.SLOWER], "higher" if is_memory else "slower"
    if gains[0] > losses[0]:
        (count, direction), (other_count, other_direction) = gains, losses
    else:
        (count, direction), (other_count, other_direction) = losses, gains

    total = len(comparison.cases)
    extent = f"{count:,} of {plural(total, 'case')}"
    if count == total > 2:
        extent = f"all {total:,} cases"

    claim = f"{comparison.candidate} is {direction} than {comparison.baseline} in {extent}"
    if other_count:
        claim += f" and {other_direction} in {other_count:,}"
    return claim
