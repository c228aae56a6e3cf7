"""What a bisection found, in words, a table, a figure and JSON."""

from typing import TYPE_CHECKING

from .._analysis.comparison import Comparison
from .._api.style import style
from .._report.blocks import (
    Block,
    Cell,
    IntervalCell,
    Paragraph,
    RatioCell,
    TableBlock,
    left_columns,
    right_columns,
)
from .._report.closing import closing_blocks
from .._report.report import Report
from .bisection import Bisection, BisectStep, steps_as_cases

if TYPE_CHECKING:
    from .._charts.choice import FigureSpec

_METHOD = "Each commit took turns with the good end, and is bad if it has over half of the change."


def bisection_report(found: Bisection) -> Report:
    measured = steps_as_cases(found)
    table = _steps_table(found)

    def answer() -> list[Block]:
        return [Paragraph(found.headline, is_strong=True)]

    def figures(_: object) -> list["FigureSpec"]:
        from .._charts.choice import Choice, FigureSpec
        from .._charts.kinds.speedups import speedups

        def draw(commits: Comparison) -> object:
            style(subtitle=found.headline)
            return speedups(commits, x="commit")

        choice = Choice(draw)
        return [FigureSpec("commits", "", "", choice, data=measured)] if measured.cases else []

    return Report(
        data=found.ends,
        answer=answer,
        findings=lambda: [table],
        details=lambda: [table, *closing_blocks(found.ends.rows, [_METHOD], found.ends.remarks)],
        fields=lambda: {
            "headline": found.headline,
            "commit": found.commit,
            "subject": found.subject or None,
            "range": found.range,
            "speedup": found.speedup,
            "steps": list(map(_step_json, found.steps)),
            "notes": found.ends.notes,
        },
        figures=figures,
    )


def _steps_table(found: Bisection) -> TableBlock:
    rows = []
    for commit, outcome, case in found.steps:
        figures: list[Cell] = ["", ""]
        if case and case.is_compared:
            interval = IntervalCell(case.low, case.high) if case.low and case.high else ""
            figures = [RatioCell(case.speedup), interval]
        rows.append([commit.short_hash, commit.subject, *figures, outcome])
    columns = left_columns("Commit", "Subject") + right_columns("Against the good end", "Interval")
    return TableBlock(columns + left_columns("Is"), rows)


def _step_json(step: BisectStep) -> dict[str, object]:
    case = step.case if step.case and step.case.is_compared else None
    return {
        "commit": step.commit.full_hash,
        "subject": step.commit.subject,
        "outcome": step.outcome,
        "speedup": case and case.speedup,
        "low": case and case.low,
        "high": case and case.high,
    }
