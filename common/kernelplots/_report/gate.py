"""Why a comparison fails the strict gate."""

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._wording.text import listing, plural, ratio, shape_label


def uncleared_findings(comparison: Comparison) -> list[str]:
    """A sentence for each kind of thing that could not be cleared."""
    uncleared = comparison.uncleared
    kinds = {
        "not compared, though the baseline has it": uncleared.dropped,
        "worse in another metric": uncleared.other_losses,
        "inconclusive, and looks over 10% worse": uncleared.suspects,
    }
    findings = []
    for kind, cases in kinds.items():
        if cases:
            examples = listing((_describe(case, comparison) for case in cases), 3, "; ")
            findings.append(f"{plural(len(cases), 'case')} {kind}: {examples}.")
    if uncleared.unread_rows:
        findings.append(f"{plural(uncleared.unread_rows, 'row')} of the input could not be read.")
    return findings


def _describe(case: Case, comparison: Comparison) -> str:
    text = case.metric.name
    if case.is_compared:
        text += f" {ratio(case.speedup)}"
    if shape := shape_label(case.shape, comparison.varying_dims) or shape_label(case.shape):
        text += f" at {shape}"
    return text
