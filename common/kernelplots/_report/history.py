"""A history in words, tables and JSON."""

from collections.abc import Sequence

from .._analysis.history.changes import Change, Drift, Step
from .._analysis.history.history import Event, History
from .._analysis.history.levels import MIN_LEVEL_RUNS
from .._analysis.history.newest import Outcome
from .._analysis.history.runs import short_hashes
from .._model.shape import Shape
from .._wording.labels import label
from .._wording.text import amount, listing, plural, ratio, shape_label, shorten
from .blocks import (
    AmountCell,
    Block,
    Cell,
    Heading,
    Paragraph,
    RatioCell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
)
from .closing import closing_blocks
from .comparison_json import metric_json

#: So many of the weightiest runs have their steps in the open, and so many steps each.
_OPEN_EVENTS = 5
_OPEN_STEPS = 8
_MAX_OPEN_ROWS = 15
_MAX_GALLERY_ROWS = 60


def history_headline(history: History) -> str:
    extent = f"{len(history.rows):,} series over {plural(len(history.runs), 'run')}"
    steps = history.steps
    if steps:
        first, words = steps[0], history.metric.words
        unit = history.metric.unit
        losses = sum(step.speedup < 1 for step in steps)
        kinds = {words.loss: losses, words.gain: len(steps) - losses}
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        case = shorten(case_label(history, first.shape), 200)
        sentences = [
            f"{plural(len(steps), 'step')} ({counts}) in {extent}.",
            f"At {run_label(history, first.at)}, {case} went from {amount(first.before, unit)} to "
            f"{amount(first.after, unit)} ({ratio(first.speedup)}).",
        ]
        if subject := history.runs[first.position].subject:
            sentences.append(f'That commit is "{shorten(subject, 80)}".')
        if first.speedup < 1:
            sentences.append(f"The loss {_standing(first)}.")
    elif any(len(row.fitted) >= 2 * MIN_LEVEL_RUNS for row in history.rows):
        sentences = [f"No step in {extent}."]
    else:
        sentences = [f"Too few runs to find a step in {extent}."]

    if history.drifts:
        sentences.append(f"{plural(len(history.drifts), 'slow drift')}.")
    if history.machine_steps:
        count = plural(len(history.machine_steps), "step")
        sentences.append(
            f"Probably a change of the machine, as {label(history.control)} moved: {count}."
        )
    sentences.insert(0 if history.regressions else len(sentences), _newest_sentence(history))
    for other in history.other_findings:
        counts_by_noun = {
            "regression": other.regressions,
            "step": other.steps,
            "slow drift": other.drifts,
        }
        found = [plural(len(each), noun) for noun, each in counts_by_noun.items() if each]
        sentence = f"In {other.metric.label}: {listing(found)}."
        sentences.insert(0 if other.regressions else len(sentences), sentence)
    return " ".join(sentences)


def _standing(step: Step) -> str:
    return "was undone later" if step.is_undone else "still stands"


def _newest_sentence(history: History) -> str:
    newest = f"The newest run, {run_label(history, history.runs[-1].name)},"
    if not history.judged:
        return f"{newest} could not be judged."

    cases = len(history.rows) - history.count(Outcome.EXEMPT)
    among = plural(cases, "case")
    if history.judged < cases:
        among = f"{history.judged:,} of {among}"
    count = len(history.regressions)
    clauses = [
        f"{newest} has {plural(count, 'regression') if count else 'no regression'} in {among}"
    ]
    if suspects := history.count(Outcome.SUSPECT):
        clauses.append(f"{suspects:,} may be worse")
    if failing := history.count(Outcome.STILL_FAILING):
        clauses.append(f"{failing:,} still failing")
    return "; ".join(clauses) + "."


def run_label(history: History, name: object) -> str:
    """`night 37`, since a number alone would not say what it counts."""
    if isinstance(name, str):
        return short_hashes(name)
    return f"{label(history.over)} {name}"


def case_label(history: History, shape: Shape) -> str:
    return history.case_names.of(shape) or shape_label(shape) or label(history.rows[0].impl)


def history_answer(history: History) -> list[Block]:
    """What matters most: the newest run, then the runs that brought steps."""
    blocks: list[Block] = [Paragraph(history_headline(history), is_strong=True)]
    if history.regressions:
        blocks.append(Heading(f"Regressions in the newest run, {history.runs[-1]}"))
        blocks += _opening_rows(regressions_table(history), "regression")
    if history.events:
        blocks.append(Heading("Runs that brought steps"))
        blocks += _opening_rows(events_table(history, history.events), "run")
    for other in history.other_findings:
        blocks.append(Heading(f"In {other.metric.label}"))
        if other.regressions:
            blocks += _opening_rows(regressions_table(other), "regression")
        if other.steps:
            blocks += _opening_rows(steps_table(other, other.steps, with_runs=True), "step")
    return blocks


def history_findings(history: History) -> list[Block]:
    blocks: list[Block] = []
    for event in history.events[:_OPEN_EVENTS]:
        blocks.append(Heading(f"Steps at {run_label(history, event.run.name)} ({event.range})"))
        blocks += _opening_rows(steps_table(history, event.steps), "step", _OPEN_STEPS)
    if history.drifts:
        blocks.append(Heading("Slow drift"))
        blocks += _opening_rows(_drifts_table(history, history.drifts), "drift", _OPEN_STEPS)
    if history.machine_events:
        blocks.append(Heading(f"The machine: steps that {label(history.control)} has or shares"))
        blocks += _opening_rows(events_table(history, history.machine_events), "run", _OPEN_STEPS)
    return blocks


def history_details(history: History) -> list[Block]:
    blocks = history_findings(history)
    if len(history.events) > _OPEN_EVENTS:
        table = steps_table(history, history.steps, with_runs=True)
        blocks.append(table._replace(fold=f"All {plural(len(history.steps), 'step')}"))

    metric = history.metric
    method = [
        f"{metric.words.name} is the ratio of the levels of {metric.label} ({metric.better} is "
        "better); above 1× is a change for the better.",
        f"A level lasts {MIN_LEVEL_RUNS} runs or more. Noise is estimated from each series' runs.",
        f"Runs: {history.runs[0]} to {history.runs[-1]}.",
    ]
    return [*blocks, series_table(history), *closing_blocks(history.rows, method, history.remarks)]


def history_overview(history: History) -> TableBlock:
    """For under a figure."""
    if history.steps:
        return steps_table(history, history.steps[:_MAX_GALLERY_ROWS], with_runs=True)
    table = series_table(history)
    return table._replace(rows=table.rows[:_MAX_GALLERY_ROWS], fold="")


def _opening_rows(table: TableBlock, noun: str, limit: int = _MAX_OPEN_ROWS) -> list[Block]:
    if len(table.rows) <= limit:
        return [table]
    rest = table.rows[limit:]
    folded = table._replace(rows=rest, fold=plural(len(rest), f"more {noun}"))
    return [table._replace(rows=table.rows[:limit]), folded]


def events_table(history: History, events: Sequence[Event]) -> TableBlock:
    words = history.metric.words
    has_dates = any(
        event.run.date and event.run.date.date().isoformat() not in str(event.run)
        for event in events
    )
    has_subjects = any(event.run.subject for event in events)
    rows = []
    for event in events:
        losses = sum(step.speedup < 1 for step in event.steps)
        first = event.steps[0]
        row: list[Cell] = [_run_cell(event.run.name)]
        if has_dates:
            row.append(event.run.date.date().isoformat() if event.run.date else "")
        row += [event.range, losses, len(event.steps) - losses]
        row += [RatioCell(first.speedup), case_label(history, first.shape)]
        row.append(_standing(first) if first.speedup < 1 else "")
        rows.append([*row, shorten(event.run.subject, 60)] if has_subjects else row)

    columns = left_columns("Run", *(["Date"] if has_dates else []), "Range")
    columns += right_columns(words.loss.capitalize(), words.gain.capitalize(), "Main step")
    return TableBlock(
        columns + left_columns("In", "Loss", *(["Commit"] if has_subjects else [])), rows
    )


def steps_table(history: History, steps: Sequence[Step], *, with_runs: bool = False) -> TableBlock:
    rows = []
    for step in steps:
        run = [_run_cell(step.at)] if with_runs else []
        levels = _level_cells(history, step.before, step.after, step.speedup)
        rows.append([*run, case_label(history, step.shape), *levels, step.range])
    columns = left_columns(*(["Run"] if with_runs else []), "Case")
    columns += right_columns(history.metric.words.name, "Before", "After")
    return TableBlock(columns + left_columns("Range"), rows)


def regressions_table(history: History) -> TableBlock:
    rows = []
    for each in history.regressions:
        levels = _level_cells(history, each.before, each.after, each.speedup, each.reason)
        rows.append([case_label(history, each.shape), *levels, _run_cell(each.since)])
    columns = left_columns("Case") + right_columns(history.metric.words.name, "Level", "Newest")
    return TableBlock(columns + left_columns("Since"), rows)


def _drifts_table(history: History, drifts: Sequence[Drift]) -> TableBlock:
    rows = []
    for drift in drifts:
        levels = _level_cells(history, drift.before, drift.after, drift.speedup)
        span = map(_run_cell, (drift.start, drift.end))
        rows.append([case_label(history, drift.shape), *levels, *span])
    columns = left_columns("Case") + right_columns(history.metric.words.name, "Before", "After")
    return TableBlock(columns + left_columns("From", "To"), rows)


def series_table(history: History) -> TableBlock:
    rows: list[list[Cell]] = []
    for series in sorted(history.rows, key=lambda series: series.urgency, reverse=True):
        row: list[Cell] = [case_label(history, series.shape), len(series.fitted)]
        if levels := series.fitted.tolist():
            ends = (AmountCell(level, history.metric.unit) for level in (levels[0], levels[-1]))
            row += [*ends, ShareCell(series.noise) if len(levels) >= MIN_LEVEL_RUNS else ""]
        else:
            row += ["failed", "failed", ""]
        rows.append([*row, len(series.steps)])
    columns = left_columns("Case")
    columns += right_columns("Runs", "First level", "Last level", "Noise", "Steps")
    return TableBlock(columns, rows, f"All {len(rows):,} series")


def _level_cells(
    history: History, before: float, after: float | None, speedup: float | None, reason: str = ""
) -> list[Cell]:
    unit = history.metric.unit
    if after is None or speedup is None:
        return ["failed", AmountCell(before, unit), reason]
    return [RatioCell(speedup), AmountCell(before, unit), AmountCell(after, unit)]


def _run_cell(name: Cell) -> Cell:
    return short_hashes(name) if isinstance(name, str) else name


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
