"""The text that stands beside a figure, computed from the data that the figure drew."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import attrgetter

from .._analysis.compare import compare
from .._analysis.comparison import Comparison
from .._analysis.sides import default_baseline
from .._charts.plotted import Data, Plotted, merge_panels
from .._collections import unique
from .._errors import InputError
from .._model.accuracy import errors_of, timings_of
from .._model.breakdown import Breakdown
from .._model.masks import MaskUsage
from .._model.measurement import Measurement
from .._model.results import Results
from .._wording.text import amount, shape_label
from .accuracy import accuracy_headline, accuracy_table
from .blocks import Block, Bullets, Paragraph, TableBlock
from .breakdown import breakdown_headline, breakdown_overview
from .comment import fit_comment
from .comparison import LabelledComparison, comparison_answer, comparison_details, summary_table
from .masks import masks_headline, masks_table

#: Up to this many panels each get a row of their own in the table of speedups.
_MAX_PANEL_ROWS = 3
_MAX_OPEN_ROWS = 8


def to_markdown(data: Data, *, tolerance: float | None = None, error: str | None = None) -> str:
    """Write the tables of a report as Markdown that fits a GitHub comment.

    Args:
        data: A Comparison, Breakdown or MaskUsage. For Results, their accuracy is given.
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

    if isinstance(data, Comparison):
        blocks = comparison_answer(data) + comparison_details(data)
    else:
        if isinstance(data, Results):
            data = data.with_rows(errors_of(data, error, tolerance) + timings_of(data, None))
        blocks = summary_blocks([Plotted(data)], fold_long_tables=False)
    return fit_comment(blocks, "the data").markdown


def summary_blocks(plotted: Sequence[Plotted], *, fold_long_tables: bool = True) -> list[Block]:
    wholes = merge_panels(plotted)
    comparisons = [_comparisons_in(whole) for whole in wholes]

    # The speedups: of each panel where there are few, and otherwise of the whole.
    has_panels = len(wholes) < len(plotted) or any(panel.panel for panel in plotted)
    speedups: list[LabelledComparison] = []
    if has_panels and len(plotted) <= _MAX_PANEL_ROWS:
        for panel in plotted:
            speedups += _labelled(_comparisons_in(panel), panel.panel)
    else:
        speedups += _labelled(chain.from_iterable(comparisons))
    blocks: list[Block] = [summary_table(speedups, "Speedup")] if speedups else []

    for whole in wholes:
        if findings := _headline_and_table(whole.data):
            headline, table = findings
            if fold_long_tables and len(table.rows) > _MAX_OPEN_ROWS:
                table = table._replace(fold=f"Table of {len(table.rows):,} rows")
            blocks += [Paragraph(headline), table]
        elif isinstance(whole.data, Results) and not speedups:
            blocks += _best_and_worst(whole.data)

    if notes := _notes(wholes, comparisons):
        blocks.append(Bullets(notes))
    return blocks


def _comparisons_in(plotted: Plotted) -> list[Comparison]:
    """Plain results are summarised by setting each implementation against the baseline."""
    data = plotted.data
    if isinstance(data, Comparison):
        return [data]
    if not isinstance(data, Results) or _shows_accuracy(data):
        return []

    baseline = plotted.baseline or default_baseline(data)
    metric = data.metrics[0].name
    comparisons = []
    for impl in data.impls:
        if impl != baseline:
            # Where the two have no case in common, there is nothing to say of them.
            with suppress(InputError):
                comparisons.append(compare(data, baseline=baseline, candidate=impl, metric=metric))
    return comparisons


def _labelled(comparisons: Iterable[Comparison], panel: str = "") -> Iterator[LabelledComparison]:
    for comparison in comparisons:
        label = f"{comparison.candidate} over {comparison.baseline}"
        yield f"{label} ({panel})" if panel else label, comparison


def _shows_accuracy(results: Results) -> bool:
    return results.metrics[0].is_error and results.rows[0].tolerance is not None


def _headline_and_table(data: Data) -> tuple[str, TableBlock] | None:
    """For the kinds of data that are not summarised by speedups."""
    if isinstance(data, Breakdown):
        return breakdown_headline(data), breakdown_overview(data)
    if isinstance(data, MaskUsage):
        return masks_headline(data), masks_table(data)
    if isinstance(data, Results) and _shows_accuracy(data):
        errors = [row for row in data.rows if row.metric.is_error]
        timings = [row for row in data.rows if not row.metric.is_error]
        return accuracy_headline(errors), accuracy_table(errors, timings)
    return None


def _best_and_worst(results: Results) -> list[Block]:
    metric = results.metrics[0]
    valid = [row for row in results.rows if row.ok]
    if not valid:
        return []

    def describe(row: Measurement) -> str:
        place = filter(None, [row.impl, shape_label(row.shape, results.varying_dims)])
        return f"{amount(row.value, metric.unit)} ({', '.join(place)})"

    valid.sort(key=attrgetter("value"), reverse=metric.higher_is_better)
    return [Paragraph(f"{metric.title}: best {describe(valid[0])}, worst {describe(valid[-1])}.")]


def _notes(wholes: list[Plotted], comparisons: list[list[Comparison]]) -> tuple[str, ...]:
    notes = list(chain.from_iterable(whole.data.notes for whole in wholes))
    # The comparisons that were made only for the summary have much the same caveats, so the
    # first speaks for them all.
    for whole, own_comparisons in zip(wholes, comparisons, strict=True):
        if isinstance(whole.data, Results) and own_comparisons:
            notes += own_comparisons[0].notes
            break
    return unique(notes)
