"""A history as the JSON that docs/api.md describes."""

from .._analysis.history.changes import Change, Step
from .._analysis.history.history import History
from .comparison_json import metric_json
from .history import history_headline


def history_json(history: History) -> dict[str, object]:
    runs = [
        {
            "name": name,
            "commit": commit or None,
            "date": date and date.isoformat(),
            "subject": subject or None,
        }
        for name, commit, date, subject in history.runs
    ]
    return {
        "headline": history_headline(history),
        "metric": metric_json(history.metric),
        "runs": runs,
        "series": len(history.rows),
        "steps": list(map(_step_json, history.steps)),
        "machine_steps": list(map(_step_json, history.machine_steps)),
        "drifts": [
            {**_change_json(drift), "start": drift.start, "end": drift.end}
            for drift in history.drifts
        ],
        "regressions": len(history.regressions),
        "judged": history.judged,
        "uncleared": len(history.uncleared),
        "regressed": list(map(vars, history.regressions)),
        "other_metrics": list(map(history_json, history.other_findings)),
        "notes": history.notes,
    }


def _step_json(step: Step) -> dict[str, object]:
    return {**_change_json(step), "at": step.at, "range": step.range, "undone": step.is_undone}


def _change_json(change: Change) -> dict[str, object]:
    return {
        "shape": change.shape,
        "speedup": change.speedup,
        "before": change.before,
        "after": change.after,
    }
