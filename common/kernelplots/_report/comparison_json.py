"""A comparison as the JSON that docs/api.md describes."""

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._analysis.groups import split_by_kind
from .._model.enums import CHANGED
from .._model.metric import Metric
from .headline import comparison_headline
from .workload import weighted_json


def comparison_json(comparison: Comparison) -> dict[str, object]:
    groups = []
    for dim, parts in split_by_kind(comparison).items():
        for value, part in parts.items():
            groups.append({"dimension": dim, "value": value, **_summary_json(part)})

    return {
        "headline": comparison_headline(comparison),
        "baseline": comparison.baseline,
        "candidate": comparison.candidate,
        "metric": metric_json(comparison.metric),
        **_summary_json(comparison),
        "regressions": len(comparison.regressions),
        "uncleared": comparison.uncleared.total,
        "coverage": _coverage_json(comparison),
        "groups": groups,
        "geomean_of_groups": comparison.geomean_of_groups,
        "weighted": weighted_json(comparison.weighted) if comparison.weighted else None,
        "metrics": [
            {**metric_json(each.metric), **_summary_json(each)}
            for each in comparison.by_metric.values()
        ],
        "cases": [_case_json(case, comparison) for case in comparison.cases],
        "other_metrics": [
            _case_json(case, comparison)
            for case in comparison.other_findings
            if case.verdict in CHANGED
        ],
        "unmatched": [_unmatched_json(case) for case in comparison.unmatched],
        "notes": comparison.notes,
    }


def _coverage_json(comparison: Comparison) -> dict[str, object]:
    omissions = [
        {"file": file, "reason": reason.name.lower(), "rows": rows, "column": column}
        for reason, file, rows, column, _ in comparison.tally.omissions
    ]
    counts = comparison.coverage._asdict()
    return {**counts, "rows_read": comparison.tally.rows_read, "left_out": omissions}


def metric_json(metric: Metric) -> dict[str, object]:
    return {"name": metric.name, "unit": metric.unit, "higher_is_better": metric.higher_is_better}


def _summary_json(comparison: Comparison) -> dict[str, object]:
    low, high = comparison.interval or (None, None)
    return {
        "geomean": comparison.geomean,
        "low": low,
        "high": high,
        "best": _case_json(comparison.best, comparison) if comparison.best else None,
        "worst": _case_json(comparison.worst, comparison) if comparison.worst else None,
        "counts": comparison.counts,
    }


def _case_json(case: Case, comparison: Comparison) -> dict[str, object]:
    assert case.baseline and case.candidate, "Only compared cases have figures."
    fields = {
        "shape": case.shape,
        "speedup": case.speedup,
        "low": case.low,
        "high": case.high,
        "verdict": case.verdict,
        "baseline": case.baseline.value,
        "candidate": case.candidate.value,
    }
    if case.baseline.metric.name != comparison.metric.name:
        fields["metric"] = metric_json(case.metric)
    if comparison.has_several_baselines:
        fields["against"] = case.against
    if case.baseline.chosen or case.candidate.chosen:
        fields["chosen"] = {"baseline": case.baseline.chosen, "candidate": case.candidate.chosen}
    return fields


def _unmatched_json(case: Case) -> dict[str, object]:
    return {"shape": case.shape, "verdict": case.verdict, "reason": case.reason}
