"""Choose the chart that suits the shape of the data."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._model.dataset import Dataset
from .._model.dimension import Dimension, independent_dimensions, varying_dims
from .._model.masks import MaskUsage
from .._model.names import is_setting, is_size
from .._model.results import Results
from .._model.row import Row, group_by_dims, values_of
from .kinds.bars import bars
from .kinds.facet import facet
from .kinds.heatmap import heatmap
from .kinds.masks import mask_usage
from .kinds.speedups import speedups
from .kinds.sweep import sweep
from .kinds.sweep_speedup import sweep_speedup
from .limits import MAX_CELLS, MAX_PANELS

#: A heatmap with a smaller share of its cells filled is mostly dashes.
_MIN_FILL = 0.6
_MAX_COLUMNS = 20
_MAX_ROWS = 100
#: Up to this many numbers can stand side by side under a heatmap.
_MAX_NUMBERS_ACROSS = 13
_MAX_SWEEP_PANELS = MAX_PANELS // 2
_MAX_BAR_PANELS = 12
_MAX_MASK_BARS = 200


class Choice(NamedTuple):
    """A chart with its arguments. It can be drawn, or written out as code."""

    chart: Callable[..., object]
    options: Mapping[str, str] = {}
    #: The dimensions that get panels.
    by: Sequence[str] = ()

    def draw(self, data: Dataset[Any]) -> object:
        if self.by:
            return facet(self.chart, data, by=self.by, share=True, **self.options)
        return self.chart(data, **self.options)

    def with_options(self, **options: str) -> Self:
        return self._replace(options={**self.options, **options})


def choose_for_comparison(comparison: Comparison) -> Choice:
    """A sweep for one dimension, a heatmap for two, panels for more, and else sorted speedups."""
    cases = comparison.rows
    dims = independent_dimensions(cases)
    if not all(_is_everywhere(dim, cases) for dim in dims):
        return Choice(speedups)
    has_one_metric = all(case.metric.name == comparison.metric.name for case in cases)
    if len(dims) == 1 and has_one_metric and _can_sweep(cases, dims[0]):
        return Choice(sweep_speedup, {"x": dims[0].name})
    if 2 <= len(dims) <= 4 and (choice := _choose_heatmap(cases, dims)):
        return choice
    return Choice(speedups)


def _choose_heatmap(cases: Sequence[Case], dims: list[Dimension]) -> Choice | None:
    # The axes go to sizes rather than to names, and to the dimensions with the most values.
    ranked = sorted(
        dims, key=lambda dim: (dim.is_numeric or "shape" in dim.name.casefold(), len(dim.values))
    )
    by = [dim.name for dim in ranked[:-2]]
    y, x = [dim for dim in dims if dim.name not in by]

    # Names, and long rows of numbers, are easier to read down the side.
    fits_across = x.is_numeric and len(x.values) <= _MAX_NUMBERS_ACROSS
    if not fits_across and len(y.values) < len(x.values):
        x, y = y, x

    panels = group_by_dims(cases, by).values()
    if len(x.values) > _MAX_COLUMNS or len(y.values) > _MAX_ROWS or len(panels) > MAX_PANELS:
        return None
    cells = sum(len(values_of(panel, x.name)) * len(values_of(panel, y.name)) for panel in panels)
    if cells > MAX_CELLS or len(cases) < _MIN_FILL * cells:
        return None
    return Choice(heatmap, {"x": x.name, "y": y.name}, by)


def choose_for_results(results: Results) -> Choice | None:
    """A sweep along a size, or else bars, with panels for the other dimensions."""
    dims = independent_dimensions(results.rows)
    if not dims:
        return Choice(bars)
    candidates = [dim for dim in dims if _is_everywhere(dim, results.rows)]
    if not candidates:
        return None

    swept = _likeliest_sweep(candidates)
    x = swept or max(candidates, key=lambda dim: len(dim.values))
    by = [dim.name for dim in dims if dim is not x]
    panels = group_by_dims(results.rows, by).values()

    if swept and all(_can_sweep(panel, x) for panel in panels):
        return Choice(sweep, {"x": x.name}, by) if len(panels) <= _MAX_SWEEP_PANELS else None
    if len(panels) <= _MAX_BAR_PANELS and len(x.values) <= _MAX_COLUMNS:
        return Choice(bars, {"x": x.name}, by)
    return None


def _likeliest_sweep(dims: list[Dimension]) -> Dimension | None:
    """The last size, or else the last number that is no setting, or else the last number."""
    numeric = [dim for dim in dims if dim.is_numeric and len(dim.values) > 2]
    sizes = [dim for dim in numeric if is_size(dim.name)]
    not_settings = [dim for dim in numeric if not is_setting(dim.name)]
    likeliest = sizes or not_settings or numeric
    return likeliest[-1] if likeliest else None


def choose_value_heatmap(results: Results) -> Choice | None:
    dims = independent_dimensions(results.rows)
    if len(dims) != 2 or not all(_is_everywhere(dim, results.rows) for dim in dims):
        return None
    y, x = dims
    if len(x.values) > _MAX_COLUMNS:
        return None
    return Choice(heatmap, {"x": x.name, "y": y.name})


def choose_for_masks(masks: MaskUsage) -> Choice | None:
    """A grid over two sizes, with panels for loads and stores, or else bars."""
    dims = independent_dimensions(masks.cases)
    sizes = [dim for dim in dims if dim.is_numeric]
    by = [dim.name for dim in dims if not dim.is_numeric]
    if len(sizes) == 2:
        x, y = sorted(sizes, key=lambda dim: len(dim.values))
        panels = len(group_by_dims(masks.cases, by))
        if panels <= MAX_PANELS and panels * len(x.values) * len(y.values) <= MAX_CELLS:
            return Choice(mask_usage, {"x": x.name, "y": y.name}, by)
    return Choice(mask_usage) if len(masks.cases) <= _MAX_MASK_BARS else None


def _is_everywhere(dim: Dimension, rows: Sequence[Row]) -> bool:
    return all(dim.name in row.shape for row in rows)


def _can_sweep(rows: Sequence[Row], x: Dimension) -> bool:
    """A line implies a trend, so any other size must move one way along it."""
    if not x.is_numeric or not 1 < len(x.values) <= MAX_CELLS / 2:
        return False
    along_x = sorted(rows, key=lambda row: float(row.shape[x.name]))
    for dim in filter(is_size, varying_dims(rows)):
        values = [row.shape.get(dim) for row in along_x]
        sizes = [value for value in values if isinstance(value, int | float)]
        if sizes not in (sorted(sizes), sorted(sizes, reverse=True)):
            return False
    return True
