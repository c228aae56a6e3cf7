"""The text that stands beside a figure, computed from the data that the figure drew."""

from collections.abc import Sequence
from dataclasses import replace

from .._analysis.compare import compare
from .._analysis.comparison import Comparison
from .._analysis.sides import default_baseline
from .._charts.plotted import Data, Plotted, merge_panels
from .._errors import InputError
from .._model.accuracy import errors_of, timings_of
from .._model.breakdown import Breakdown
from .._model.dimension import varying_dims
from .._model.masks import MaskUsage
from .._model.results import Results
from .._wording.text import amount, shape_label
from . import accuracy, breakdown, comparison, masks
from .blocks import Block, Bullets, Paragraph, Rows
from .markdown import fit_comment

_MAX_PANELS_APART, _MAX_OPEN_ROWS = 3, 8


def to_markdown(data: Data, *, tolerance: float | None = None, error: str | None = None) -> str:
    """A Comparison, Breakdown or MaskUsage as Markdown that fits a comment. For Results, their accuracy."""
    blocks: list[Block]
    if isinstance(data, Comparison):
        blocks = [*comparison.answer(data), *comparison.details(data)]
    elif isinstance(data, Results):
        rows = (*errors_of(data, error, tolerance), *timings_of(data, None))
        blocks = beside([Plotted(replace(data, rows=rows))], fold=False)
    else:
        blocks = beside([Plotted(data)], fold=False)
    return fit_comment(blocks, "the data")[0]


def beside(shown: Sequence[Plotted], *, fold: bool = True) -> list[Block]:
    whole = merge_panels(shown)
    blocks: list[Block] = []
    of_whole = [(one, _comparisons(one)) for one in whole]
    apart = len(shown) <= _MAX_PANELS_APART and (
        len(whole) < len(shown) or any(one.panel for one in shown)
    )
    compared = [
        (f"{each.candidate} over {each.baseline}" + (f" ({one.panel})" if one.panel else ""), each)
        for one, found in ([(one, _comparisons(one)) for one in shown] if apart else of_whole)
        for each in found
    ]
    blocks += [comparison.summary_table(compared, "Speedup")] if compared else []
    for data in (one.data for one in whole):
        if isinstance(data, Breakdown):
            blocks += [Paragraph(breakdown.headline(data)), _folded(breakdown.overview(data), fold)]
        elif isinstance(data, MaskUsage):
            blocks += [Paragraph(masks.headline(data)), _folded(masks.table(data), fold)]
        elif isinstance(data, Results) and _is_accuracy(data):
            errors = [row for row in data.rows if row.metric.kind == "error"]
            table = accuracy.table(errors, [row for row in data.rows if row.metric.kind != "error"])
            blocks += [Paragraph(accuracy.headline(errors)), _folded(table, fold)]
        elif isinstance(data, Results) and not compared:
            blocks += _extremes(data)
    inferred = [each for one, found in of_whole if isinstance(one.data, Results) for each in found]
    notes = list(
        dict.fromkeys(
            note for data in (*(one.data for one in whole), *inferred[:1]) for note in data.notes
        )
    )
    return blocks + ([Bullets(notes)] if notes else [])


def _is_accuracy(data: Data) -> bool:
    return (
        isinstance(data, Results)
        and data.metrics[0].kind == "error"
        and data.rows[0].tolerance is not None
    )


def _comparisons(shown: Plotted) -> list[Comparison]:
    """A chart of plain results is summarised by setting each implementation against its baseline."""
    data = shown.data
    if not isinstance(data, Results) or _is_accuracy(data):
        return [data] if isinstance(data, Comparison) else []
    baseline, found = shown.baseline or default_baseline(data), []
    for impl in (impl for impl in data.impls if impl != baseline):
        try:
            found.append(
                compare(data, baseline=baseline, candidate=impl, metric=data.metrics[0].name)
            )
        except InputError:
            continue  # The two have no case in common, so there is nothing to say of them.
    return found


def _extremes(results: Results) -> list[Block]:
    metric, dims = results.metrics[0], varying_dims(results.rows)
    valid = [row for row in results.rows if row.ok]
    ranked = sorted(valid, key=lambda row: row.value, reverse=metric.higher_is_better)
    ends = [
        f"{amount(row.value, metric.unit)} ({', '.join(filter(None, [row.impl, shape_label(row.shape, dims)]))})"
        for row in ranked[:1] + ranked[-1:]
    ]
    return [Paragraph(f"{metric.title}: best {ends[0]}, worst {ends[1]}.")] if ends else []


def _folded(table: Rows, fold: bool) -> Rows:
    return (
        table._replace(fold=f"Table of {len(table.rows):,} rows")
        if fold and len(table.rows) > _MAX_OPEN_ROWS
        else table
    )
