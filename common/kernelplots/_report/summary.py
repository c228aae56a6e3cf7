"""The text that stands beside a figure, computed from the data that the figure drew."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING

from .._analysis.comparison import Comparison
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._analysis.rivals import baselines_first, compare_each
from .._analysis.roofline import Roofline
from .._analysis.tuning import Tuning
from .._charts.plotted import Data, Plotted, merge_panels
from .._collections import group_by, unique
from .._errors import InputError
from .._model.accuracy import errors_of, timings_of
from .._model.breakdown import Breakdown
from .._model.counters import Counters
from .._model.masks import MaskUsage
from .._model.names import unique_name
from .._model.results import Results
from .._model.row import fixed_dims
from .._model.timeline import Timelines
from .._readers.any_table import takes_frames
from .._wording.labels import label
from .._wording.text import shape_label
from . import reports
from .accuracy import accuracy_headline, accuracy_table
from .blocks import Block, Bullets, Paragraph, TableBlock, left_columns
from .breakdown import breakdown_headline, breakdown_overview
from .comparison import (
    LabelledComparison,
    shared_words,
    summary_table,
)
from .counters import counters_headline, counters_table
from .headline import comparison_headline
from .history import history_headline, history_overview
from .markdown import fit_comment
from .masks import masks_headline, masks_table
from .ranking import ranking_headline, standings_table
from .roofline import roofline_headline, roofline_overview
from .timeline import lanes_table, timeline_headline
from .tuning import tuning_headline, winners_table
from .values import value_tables

if TYPE_CHECKING:
    from .._charts.canvas.export import Rendered

#: Up to this many panels each get a row of their own in the table of speedups.
_MAX_PANEL_ROWS = 3
_MAX_OPEN_ROWS = 8
_MAX_ALL_PAIRS = 4


@takes_frames
def to_markdown(data: Data, *, tolerance: float | None = None, error: str | None = None) -> str:
    """Write the tables of a report as Markdown that fits a GitHub comment.

    Args:
        data: Any of the datasets. For Results, their accuracy is given.
        tolerance: For Results, the largest error that passes. Default: the file's own column.
        error: For Results, the metric that holds the error, if there are several.

    Example:
        >>> kp.to_markdown(kp.compare(kp.read("results.csv")))
        '**new is faster than base in all 9 cases: geomean 1.50×...'
    """
    if not isinstance(data, Results) and (tolerance is not None or error is not None):
        raise InputError(
            "tolerance= and error= apply only to Results. For a comparison, give them to compare()."
        )

    blocks: list[Block]
    if isinstance(data, Comparison):
        blocks = reports.comparison_report(data).text()
    elif isinstance(data, Ranking):
        blocks = reports.ranking_report(data).text()
    elif isinstance(data, Tuning):
        blocks = reports.tuning_report(data).text()
    elif isinstance(data, History):
        blocks = reports.history_report(data).text()
    elif isinstance(data, Roofline):
        blocks = reports.roofline_report(data).text()
    elif isinstance(data, Timelines):
        blocks = reports.timeline_report(data).text()
    elif isinstance(data, Counters):
        blocks = reports.counters_report(data).text()
    else:
        if isinstance(data, Results):
            data = data.with_rows(errors_of(data, error, tolerance) + timings_of(data, None))
        blocks = summary_blocks([Plotted(data)], fold_long_tables=False)
    return fit_comment(blocks, "the data").markdown


def finding_of(figure: "Rendered", summary: Sequence[Block]) -> str:
    """What a figure shows, for those who cannot see it. `summary` is from `summary_blocks`."""
    findings = [block.text for block in summary if isinstance(block, Paragraph)]
    for whole in merge_panels(figure.plotted):
        if isinstance(whole.data, Comparison):
            findings.append(comparison_headline(whole.data))
    for block in summary:
        if isinstance(block, TableBlock) and block.columns[1:2] == left_columns("Geomean"):
            findings += [f"{name}: geomean {geomean}." for name, geomean, *_ in block.rows]

    sentences = [f"{figure.title}." if figure.title else "", *findings[:1]]
    return " ".join(filter(None, sentences)) or "A figure"


def summary_blocks(plotted: Sequence[Plotted], *, fold_long_tables: bool = True) -> list[Block]:
    wholes = merge_panels(plotted)
    comparisons = [_comparisons_in(whole) for whole in wholes]

    # The speedups: of each panel where there are few, and otherwise of the whole.
    speedups: list[LabelledComparison] = []
    if any(panel.panel for panel in plotted) and len(plotted) <= _MAX_PANEL_ROWS:
        for panel in plotted:
            speedups += _labelled(_comparisons_in(panel), panel.panel)
    else:
        speedups += _labelled(chain.from_iterable(comparisons))
    speedups = _told_apart(speedups)

    blocks: list[Block] = []
    if speedups:
        blocks.append(summary_table(speedups, shared_words(speedups).name))

    values = []
    for whole in wholes:
        if findings := _headline_and_table(whole.data):
            headline, table = findings
            if fold_long_tables and len(table.rows) > _MAX_OPEN_ROWS:
                table = table._replace(fold=f"Table of {len(table.rows):,} rows")
            blocks += [Paragraph(headline), table]
        elif isinstance(whole.data, Results):
            values.append(whole.data)
        elif isinstance(whole.data, Comparison) and (whole.data.group or whole.data.weighted):
            blocks.append(Paragraph(comparison_headline(whole.data)))
    blocks += value_tables(values, has_speedups=bool(speedups))

    if notes := _notes(wholes, comparisons):
        blocks.append(Bullets(notes))
    return blocks


def _comparisons_in(plotted: Plotted) -> list[Comparison]:
    """Plain results are summarised by setting each implementation against the baselines."""
    data = plotted.data
    if isinstance(data, Comparison):
        return [data]
    if not isinstance(data, Results) or data.metrics[0].is_error:
        return []

    # Among a few, every pair is worth a row.
    impls = baselines_first(data, plotted.baseline)
    baselines = impls[:-1] if len(impls) <= _MAX_ALL_PAIRS else impls[:1]
    comparisons = []
    for position, baseline in enumerate(baselines, 1):
        comparisons += compare_each(data, baseline, impls[position:], data.metrics[0].name)
    return comparisons


def _labelled(comparisons: Iterable[Comparison], panel: str = "") -> Iterator[LabelledComparison]:
    for comparison in comparisons:
        name = f"{label(comparison.candidate)} over {label(comparison.baseline)}"
        yield f"{name} ({panel})" if panel else name, comparison


def _told_apart(speedups: list[LabelledComparison]) -> list[LabelledComparison]:
    """Two charts of one figure may show the same pair: in other metrics, or at other shapes."""
    told_apart: list[LabelledComparison] = []
    for name, namesakes in group_by(speedups, itemgetter(0)).items():
        comparisons = [comparison for _, comparison in namesakes]
        has_several_metrics = len({comparison.metric for comparison in comparisons}) > 1
        fixed = [fixed_dims(comparison.rows) for comparison in comparisons]

        rows: dict[str, Comparison] = {}
        for comparison, own in zip(comparisons, fixed, strict=True):
            own_dims = [dim for dim in own if any(other.get(dim) != own[dim] for other in fixed)]
            marks = [comparison.metric.label] if has_several_metrics else []
            mark = ", ".join(filter(None, [*marks, shape_label(own, own_dims)]))
            row_name = f"{name} ({mark})" if mark else name
            if row_name in rows and rows[row_name].geomean != comparison.geomean:
                row_name = unique_name(row_name, rows)
            rows[row_name] = comparison
        told_apart += rows.items()
    return told_apart


def _shows_accuracy(results: Results) -> bool:
    return results.metrics[0].is_error and results.rows[0].tolerance is not None


def _headline_and_table(data: Data) -> tuple[str, TableBlock] | None:
    """For the kinds of data that are not summarised by speedups."""
    if isinstance(data, Breakdown):
        return breakdown_headline(data), breakdown_overview(data)
    if isinstance(data, Timelines):
        return timeline_headline(data), lanes_table(data)
    if isinstance(data, Counters):
        return counters_headline(data), counters_table(data)
    if isinstance(data, Ranking):
        return ranking_headline(data), standings_table(data)
    if isinstance(data, Tuning):
        return tuning_headline(data), winners_table(data)
    if isinstance(data, Roofline):
        return roofline_headline(data), roofline_overview(data)
    if isinstance(data, History):
        return history_headline(data), history_overview(data)
    if isinstance(data, MaskUsage):
        return masks_headline(data), masks_table(data)
    if isinstance(data, Results) and _shows_accuracy(data):
        errors = [row for row in data.rows if row.metric.is_error]
        timings = [row for row in data.rows if not row.metric.is_error]
        return accuracy_headline(errors), accuracy_table(errors, timings)
    return None


def _notes(wholes: list[Plotted], comparisons: list[list[Comparison]]) -> tuple[str, ...]:
    notes = list(chain.from_iterable(whole.data.notes for whole in wholes))
    # The comparisons that were made only for the summary have much the same caveats, so the
    # first speaks for them all.
    for whole, own_comparisons in zip(wholes, comparisons, strict=True):
        if isinstance(whole.data, Results) and own_comparisons:
            notes += own_comparisons[0].notes
            break
    return unique(notes)
