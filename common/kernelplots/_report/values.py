"""The values that a figure drew: as a short table, and in full as folded ones."""

import statistics
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

from .._analysis.comparison import Comparison
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._analysis.roofline import Roofline
from .._charts.plotted import Plotted, merge_panels
from .._collections import group_by, unique
from .._model.enums import MetricKind
from .._model.measurement import Measurement
from .._model.results import Results
from .._style import in_asked_order
from .._wording.labels import label
from .._wording.text import amount, plural, shape_label
from .blocks import (
    AmountCell,
    Block,
    Cell,
    TableBlock,
    left_columns,
    right_columns,
    shape_columns_of,
)
from .comparison import case_table, measurement_cell
from .history import series_table
from .ranking import contests_table
from .roofline import points_table


def value_tables(datasets: Sequence[Results], *, has_speedups: bool) -> list[Block]:
    """Each is of one metric."""
    if datasets and not any(results.varying_dims for results in datasets):
        return [_single_case_table(datasets)]

    # Times grow with the size, so their extremes say less than the speedups do.
    return [
        _range_table(results)
        for results in datasets
        if results.metrics[0].kind is not MetricKind.TIME or not has_speedups
    ]


def _single_case_table(datasets: Sequence[Results]) -> TableBlock:
    impls = unique(chain.from_iterable(results.impls for results in datasets))
    by_impl = [{row.impl: row for row in results.rows} for results in datasets]
    rows = [
        [label(impl), *(measurement_cell(own.get(impl)) for own in by_impl)]
        for impl in in_asked_order(impls)
    ]
    titles = [results.metrics[0].title for results in datasets]
    return TableBlock(left_columns("Implementation") + right_columns(*titles), rows)


def _range_table(results: Results) -> TableBlock:
    metric = results.metrics[0]

    def at_its_shape(row: Measurement) -> str:
        value = amount(row.value, metric.unit)
        place = shape_label(row.shape, results.varying_dims)
        return f"{value} at {place}" if place else value

    valid = group_by((row for row in results.rows if row.ok), attrgetter("impl"))
    rows: list[list[Cell]] = []
    for impl in in_asked_order(valid):
        ranked = sorted(valid[impl], key=attrgetter("value"), reverse=metric.higher_is_better)
        median = AmountCell(statistics.median(row.value for row in ranked), metric.unit)
        rows.append([label(impl), at_its_shape(ranked[0]), median, at_its_shape(ranked[-1])])
    return TableBlock(left_columns(metric.title, "Best", "Median", "Worst"), rows)


def every_case_tables(plotted: Sequence[Plotted]) -> Iterator[TableBlock]:
    for data, *_ in merge_panels(plotted):
        fold = f"All {plural(len(data.rows), 'case')}"
        if isinstance(data, Comparison):
            sides = f"{label(data.candidate)} over {label(data.baseline)}"
            yield case_table(data, data.rows, f"{fold} of {sides}")
        elif isinstance(data, Ranking):
            yield contests_table(data, fold)
        elif isinstance(data, Roofline):
            yield points_table(data, fold)
        elif isinstance(data, History):
            yield series_table(data)
        elif isinstance(data, Results) and len(data.metrics) == 1:
            yield _measurements_table(data)


def _measurements_table(results: Results) -> TableBlock:
    (metric,) = results.metrics
    shape_columns, cells_of = shape_columns_of(results.varying_dims)
    has_bands = any(row.ok and row.band for row in results.rows)
    rows = []
    for row in results.rows:
        cells: list[Cell] = [*cells_of(row.shape), label(row.impl)]
        cells.append(f"wrong: {row.wrong}" if row.wrong else measurement_cell(row))
        if has_bands:
            cells += (
                [AmountCell(end, metric.unit) for end in row.band]
                if row.ok and row.band
                else ["", ""]
            )
        rows.append(cells)

    columns = shape_columns + left_columns("Implementation") + right_columns(metric.title)
    if has_bands:
        columns += right_columns("Spread from", "To")
    return TableBlock(columns, rows, f"All {plural(len(rows), 'value')} of {metric.label}")
