"""The values that a figure drew, as a table: a bandwidth figure's text gives bandwidths."""

import statistics
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from .._collections import group_by, unique
from .._model.enums import MetricKind
from .._model.measurement import Measurement
from .._model.results import Results
from .._style import in_asked_order
from .._wording.labels import label
from .._wording.text import amount, shape_label
from .blocks import Block, TableBlock, left_columns, right_columns
from .cells import AmountCell, Cell
from .comparison import measurement_cell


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
