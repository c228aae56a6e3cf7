"""The Report of each kind of data."""

from typing import Any

from .._analysis.comparison import Comparison, worst_first
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._analysis.roofline import Roofline
from .._analysis.tuning import Tuning
from .._collections import unique
from .._model.accuracy import errors_of, timings_of
from .._model.breakdown import Breakdown
from .._model.counters import Counters
from .._model.dataset import Dataset
from .._model.masks import MaskUsage
from .._model.results import Results
from .._model.timeline import Timelines
from .._wording.labels import label
from . import (
    accuracy,
    breakdown,
    comparison,
    counters,
    history,
    masks,
    ranking,
    roofline,
    timeline,
    tuning,
)
from .blocks import Block, Bullets, Heading, Paragraph, TableBlock
from .closing import closing_blocks
from .comparison_json import comparison_json
from .history import history_json
from .report import Report

#: The most rows of a table that a terminal shows.
MAX_ROWS = 30
_KERNEL_TIME = (
    "Kernel time is the sum of device kernel durations; overlapping kernels each count in full."
)
_BUSY_TIME = "Work that overlaps within a pipe or stream counts once, and waiting is not work."
_PROFILER_TIME = (
    "A profiler may lock clocks and replay kernels, so its times may differ from a benchmark's."
)
_LANE_USAGE = "Usage is true lanes over all lanes, pooled and never averaged over masks."


def _headline(text: str) -> Block:
    return Paragraph(text, is_strong=True)


def comparison_report(data: Comparison) -> Report:
    def findings() -> list[Block]:
        if len(data.rows) <= MAX_ROWS:
            return [comparison.case_table(data, data.rows)]
        # Where not all will be shown, what matters most comes first.
        cases = unique([*data.regressions, *worst_first(data.cases), *data.unmatched])
        return [Heading("Cases, from the worst"), comparison.case_table(data, cases)]

    return Report(
        data=data,
        answer=lambda: comparison.comparison_answer(data),
        findings=findings,
        details=lambda: comparison.comparison_details(data),
        fields=lambda: comparison_json(data),
        figures=lambda planner: planner.comparison_figures(data),
        appendix=(f"Each {label(data.group or '')}", lambda planner: planner.group_figures(data)),
        gate=data.gate,
    )


def history_report(data: History) -> Report:
    def findings() -> list[Block]:
        return list(map(_as_mention, history.history_findings(data)))

    return Report(
        data=data,
        answer=lambda: history.history_answer(data),
        findings=findings,
        details=lambda: history.history_details(data),
        fields=lambda: history_json(data),
        figures=lambda planner: planner.history_figures(data),
        gate=data.gate,
    )


def _as_mention(block: Block) -> Block:
    if isinstance(block, TableBlock) and block.fold:
        return Paragraph(f"And {block.fold}, which --json and --out have.")
    return block


def ranking_report(data: Ranking) -> Report:
    return Report(
        data=data,
        answer=lambda: [_headline(ranking.ranking_headline(data)), ranking.standings_table(data)],
        findings=lambda: [ranking.contests_table(data)],
        details=lambda: ranking.ranking_details(data),
        fields=lambda: ranking.ranking_json(data),
        figures=lambda planner: planner.ranking_figures(data),
    )


def tuning_report(data: Tuning) -> Report:
    return Report(
        data=data,
        answer=lambda: tuning.tuning_answer(data),
        findings=lambda: [tuning.winners_table(data)],
        details=lambda: tuning.tuning_details(data),
        fields=lambda: tuning.tuning_json(data),
        figures=lambda planner: planner.tuning_figures(data),
        tables=lambda: {"winners.csv": tuning.winners_csv(data)},
    )


def roofline_report(data: Roofline) -> Report:
    return Report(
        data=data,
        answer=lambda: [
            _headline(roofline.roofline_headline(data)),
            roofline.roofline_overview(data),
        ],
        findings=lambda: [roofline.points_table(data), Bullets(roofline.roof_facts(data))],
        details=lambda: roofline.roofline_details(data),
        fields=lambda: roofline.roofline_json(data),
        figures=lambda planner: planner.roofline_figures(data),
    )


def accuracy_report(data: Results, tolerance: float | None, metric: str | None) -> Report:
    errors = errors_of(data, None, tolerance)
    table = accuracy.accuracy_table(errors, timings_of(data, metric))
    # The table shows what failed, so the notes on that would only repeat it.
    notes: Dataset[Any] = Dataset(rows=(), dims=(), recorded_notes=data.input_notes)
    return Report(
        data=notes,
        answer=lambda: [_headline(accuracy.accuracy_headline(errors))],
        findings=lambda: [table],
        details=lambda: [table, *closing_blocks(errors, [], notes.remarks)],
        fields=lambda: accuracy.accuracy_json(errors, notes.notes),
        figures=lambda planner: planner.accuracy_figures(data, tolerance=tolerance, metric=metric),
    )


def breakdown_report(data: Breakdown, step: int | None) -> Report:
    def tables() -> list[Block]:
        return [breakdown.breakdown_overview(data), *breakdown.breakdown_details(data)]

    return Report(
        data=data,
        answer=lambda: [_headline(breakdown.breakdown_headline(data))],
        findings=tables,
        details=lambda: tables() + closing_blocks(data.rows, [_KERNEL_TIME], data.remarks),
        fields=lambda: breakdown.breakdown_json(data),
        figures=lambda planner: planner.breakdown_figures(data, step),
    )


def timeline_report(data: Timelines) -> Report:
    details = timeline.timeline_details(data)
    return Report(
        data=data,
        answer=lambda: [_headline(timeline.timeline_headline(data))],
        findings=lambda: details,
        details=lambda: details + closing_blocks(data.rows, [_BUSY_TIME], data.remarks),
        fields=lambda: timeline.timeline_json(data),
        figures=lambda planner: planner.timeline_figures(data),
    )


def counters_report(data: Counters) -> Report:
    table = counters.counters_table(data)
    closing = closing_blocks(data.rows, [_PROFILER_TIME], data.remarks)
    return Report(
        data=data,
        answer=lambda: [
            _headline(counters.counters_headline(data)),
            *counters.counter_findings(data),
        ],
        findings=lambda: [table],
        details=lambda: [table._replace(fold="Every counter"), *closing],
        fields=lambda: counters.counters_json(data),
        figures=lambda planner: planner.counter_figures(data),
    )


def masks_report(data: MaskUsage) -> Report:
    table = masks.masks_table(data)
    return Report(
        data=data,
        answer=lambda: [_headline(masks.masks_headline(data))],
        findings=lambda: [table],
        details=lambda: [table, *closing_blocks(data.cases, [_LANE_USAGE], data.remarks)],
        fields=lambda: masks.masks_json(data),
        figures=lambda planner: planner.mask_figures(data),
    )
