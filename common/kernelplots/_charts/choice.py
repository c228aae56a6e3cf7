"""Choose the chart that suits the shape of the data."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import kernelplots

from .._analysis.comparison import Comparison
from .._collections import group_by
from .._model.dimension import independent_dims, varying_dims
from .._model.masks import MaskUsage
from .._model.names import is_setting, is_size
from .._model.results import Results
from .._model.row import Row
from .._model.shape import Value, distinct_values, key_of
from .plotted import MAX_CELLS, MAX_PANELS

_MIN_FILL = 0.6
_MAX_COLUMNS, _MAX_ROWS = 20, 100


class Choice(NamedTuple):
    """A chart by its public name. It can be drawn, or written out as the code that would draw it."""

    chart: str
    options: dict[str, str]
    by: Sequence[str] = ()

    def draw(self, data: Any) -> object:
        chart = getattr(kernelplots, self.chart)
        options: dict[str, Any] = self.options
        return (
            kernelplots.facet(chart, data, by=self.by, **options)
            if self.by
            else chart(data, **options)
        )


def for_comparison(comparison: Comparison) -> Choice:
    """A sweep for one dimension, a heatmap for two, panels for more, and sorted speedups for anything sparse."""
    rows = comparison.rows
    values = _axes(rows)
    if values and all(dim in row.shape for row in rows for dim in values):
        if len(values) == 1:
            ((dim, along),) = values.items()
            if _sweepable(rows, dim, along):
                return Choice("sweep_speedup", {"x": dim})
        elif len(values) <= 4:
            dims = sorted(
                values,
                key=lambda dim: (
                    _numeric(values[dim]) or "shape" in dim.casefold(),
                    len(values[dim]),
                ),
            )
            by, (y, x) = dims[:-2], [dim for dim in values if dim in dims[-2:]]
            if len(values[x]) > (13 if _numeric(values[x]) else 0) and len(values[y]) < len(
                values[x]
            ):
                x, y = y, x
            panels = group_by(rows, lambda row: key_of(row.shape, by)).values()
            cells = sum(
                math.prod(len({row.shape[dim] for row in panel}) for dim in (x, y))
                for panel in panels
            )
            readable = (
                len(values[x]) <= _MAX_COLUMNS
                and len(values[y]) <= _MAX_ROWS
                and len(panels) <= MAX_PANELS
            )
            if readable and _MIN_FILL * cells <= len(rows) and cells <= MAX_CELLS:
                return Choice("heatmap", {"x": x, "y": y}, by)
    return Choice("speedups", {})


def for_results(results: Results, *, grid: bool = False) -> Choice | None:
    """A sweep along a size, or else bars, with panels for the other dimensions. With `grid`, a heatmap of values."""
    rows, values = results.rows, _axes(results.rows)
    everywhere = [dim for dim in values if all(dim in row.shape for row in rows)]
    if grid:
        fits = len(values) == len(everywhere) == 2 and len(values[everywhere[1]]) <= _MAX_COLUMNS
        return Choice("heatmap", {"x": everywhere[1], "y": everywhere[0]}) if fits else None
    swept = [dim for dim in everywhere if _numeric(values[dim]) and len(values[dim]) > 2]
    sizes = (
        [dim for dim in swept if is_size(dim)]
        or [dim for dim in swept if not is_setting(dim)]
        or swept
    )
    x = sizes[-1] if sizes else max(everywhere, key=lambda dim: len(values[dim]), default=None)
    if x is None:
        return None if values else Choice("bars", {})
    by = [dim for dim in values if dim != x]
    panels = group_by(rows, lambda row: key_of(row.shape, by)).values()
    lines = bool(sizes) and all(_sweepable(panel, x, values[x]) for panel in panels)
    readable = (
        len(panels) <= MAX_PANELS / 2
        if lines
        else len(panels) <= 12 and len(values[x]) <= _MAX_COLUMNS
    )
    return Choice("sweep" if lines else "bars", {"x": x}, by) if readable else None


def for_masks(masks: MaskUsage) -> Choice | None:
    """A grid over two sizes, with panels for loads and stores, or else bars."""
    values = _axes(masks.cases)
    sizes, by = (
        [dim for dim in values if _numeric(values[dim]) == numeric] for numeric in (True, False)
    )
    panels = len({key_of(row.shape, by) for row in masks.cases})
    if (
        len(sizes) == 2
        and panels <= MAX_PANELS
        and panels * math.prod(len(values[dim]) for dim in sizes) <= MAX_CELLS
    ):
        x, y = sorted(sizes, key=lambda dim: len(values[dim]))
        return Choice("mask_usage", {"x": x, "y": y}, by)
    return Choice("mask_usage", {}) if len(masks.cases) <= 2 * _MAX_ROWS else None


def _axes(rows: Sequence[Row]) -> dict[str, list[Value]]:
    return {
        dim: distinct_values(row.shape.get(dim) for row in rows) for dim in independent_dims(rows)
    }


def _numeric(values: Sequence[Value]) -> bool:
    return not any(isinstance(value, str) for value in values)


def _sweepable(rows: Sequence[Row], x: str, values: Sequence[Value]) -> bool:
    """A line implies a trend, so any other size must move one way along it."""
    if not _numeric(values) or not 1 < len(values) <= MAX_CELLS / 2:
        return False
    along = sorted(rows, key=lambda row: float(row.shape[x]))
    for dim in (dim for dim in varying_dims(rows) if is_size(dim)):
        sizes = [size for row in along if isinstance(size := row.shape.get(dim), int | float)]
        if not (all(a <= b for a, b in pairwise(sizes)) or all(a >= b for a, b in pairwise(sizes))):
            return False
    return True
