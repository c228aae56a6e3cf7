"""Choose the chart that suits the shape of the data."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, Self

from .._analysis.comparison import Comparison
from .._analysis.ranking import Ranking
from .._collections import group_by
from .._errors import InputError
from .._model.dataset import Dataset
from .._model.dim_kinds import is_device, is_plainly_a_size, is_setting, is_size, names_kernel
from .._model.masks import MaskUsage
from .._model.names import name_key
from .._model.results import Results
from .._model.row import (
    Dimension,
    Row,
    group_by_dims,
    independent_dimensions,
    values_of,
    varying_dims,
)
from .canvas.export import render_figure
from .canvas.scales import wants_log
from .kinds.bars import bars
from .kinds.facet import facet
from .kinds.heatmap import heatmap
from .kinds.masks import mask_usage
from .kinds.metric_bars import metric_bars
from .kinds.speedups import speedups
from .kinds.sweep import sweep, sweep_speedup
from .kinds.winner_map import winner_map
from .limits import MAX_CELLS, MAX_NAMED_BARS, MAX_PANELS

#: A heatmap with a smaller share of its cells filled is mostly dashes.
_MIN_FILL = 0.6
#: Panels with fewer cells than this on average say less than one chart of bars.
_MIN_PANEL_CELLS = 3.5
_MAX_COLUMNS = 20
_MAX_ROWS = 100
#: Up to this many numbers can stand side by side under a heatmap.
_MAX_NUMBERS_ACROSS = 13
_MAX_SWEEP_PANELS = MAX_PANELS // 2
_MAX_BAR_PANELS = 12
_MAX_LISTED_BARS = 7
_MAX_HUES = 8
_FLAT_PANEL = 8
_MAX_CONTENDER_BARS = 48
#: In all panels together. Names lay bars down, and more would make the page too long.
_MAX_BARS_ON_A_PAGE = 110
#: A panel with fewer points than this on average is no sweep.
_MIN_POINTS = 2.5


class Choice(NamedTuple):
    """A chart with its arguments. It can be drawn, or written out as code."""

    chart: Callable[..., object]
    options: Mapping[str, Any] = {}
    #: The dimensions that get panels.
    by: Sequence[str] = ()

    def draw(self, data: Dataset[Any]) -> object:
        if self.by:
            return facet(self.chart, data, by=self.by, **self.options)
        return self.chart(data, **self.options)

    def can_draw(self, data: Dataset[Any]) -> bool:
        try:
            render_figure(partial(self.draw, data), formats=())
        except InputError:
            return False
        return True

    def with_options(self, **options: object) -> Self:
        return self._replace(options={**self.options, **options})


def choose_for_comparison(comparison: Comparison) -> Choice:
    """A sweep for one dimension, a heatmap for two, panels for more, and else sorted speedups."""
    cases = comparison.rows
    if comparison.group:
        return Choice(speedups)
    if len(cases) == 1:
        return Choice(metric_bars)
    dims = independent_dimensions(cases)
    is_mostly_unmatched = 2 * sum(case.is_one_sided for case in cases) > len(cases)
    if is_mostly_unmatched or not all(_is_everywhere(dim, cases) for dim in dims):
        return Choice(speedups)
    has_one_metric = all(case.metric.name == comparison.metric.name for case in cases)
    if len(dims) == 1 and has_one_metric and _can_sweep(cases, dims[0]):
        return Choice(sweep_speedup, {"x": dims[0].name})
    if len(dims) == 1 and dims[0].is_numeric and len(cases) <= _MAX_COLUMNS:
        return Choice(speedups, {"x": dims[0].name})
    if 2 <= len(dims) <= 4 and (choice := _choose_heatmap(cases, dims)):
        return choice
    return Choice(speedups)


def choose_suite_heatmaps(comparison: Comparison) -> list[Choice]:
    """The operators against the dtype, and against the device, where those vary."""
    if not comparison.group:
        return []
    dims = [dim for dim in comparison.dims if is_device(dim) or name_key(dim) == "dtype"]
    return [
        Choice(heatmap, {"x": dim, "y": comparison.group})
        for dim in dims
        if dim != comparison.group and 1 < len(values_of(comparison.cases, dim)) <= _MAX_COLUMNS
    ]


def choose_for_ranking(ranking: Ranking) -> Choice:
    """A map over two dimensions, with panels for more, or else a row for each case."""
    dims = independent_dimensions(ranking.rows)
    is_grid = 2 <= len(dims) <= 4 and all(_is_everywhere(dim, ranking.rows) for dim in dims)
    if is_grid and (choice := _choose_heatmap(ranking.rows, dims)):
        return choice._replace(chart=winner_map)
    return Choice(winner_map)


def _choose_heatmap(cases: Sequence[Row], dims: list[Dimension]) -> Choice | None:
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
    is_sparse = len(cases) < _MIN_FILL * cells or len(cases) < _MIN_PANEL_CELLS * len(panels)
    if cells > MAX_CELLS or is_sparse:
        return None
    return Choice(heatmap, {"x": x.name, "y": y.name}, by)


def choose_for_results(results: Results) -> Choice | None:
    """A sweep along a size with panels for the other dimensions, or else bars."""
    if is_one_case(results):
        return Choice(bars)
    dims = _problem_dimensions(results)
    candidates = [dim for dim in dims if _is_everywhere(dim, results.rows)]

    if swept := _likeliest_sweep(candidates):
        by = [dim.name for dim in dims if dim is not swept]
        panels = group_by_dims(results.rows, by).values()
        points = sum(len(values_of(panel, swept.name)) for panel in panels) / len(panels)
        can_sweep = points >= _MIN_POINTS and all(_can_sweep(panel, swept) for panel in panels)
        # Without implementations to compare, the lines of a panel are another dimension's values.
        hues = [dim for dim in candidates if dim is not swept and len(dim.values) <= _MAX_HUES]
        if can_sweep and len(results.impls) == 1 and hues:
            hue = next((dim for dim in hues if not dim.is_numeric), hues[0]).name
            others = [dim for dim in by if dim != hue]
            if len(group_by_dims(results.rows, others)) <= _MAX_SWEEP_PANELS:
                options = {"x": swept.name, "hue": hue, **_scale_options(results, others)}
                return Choice(sweep, options, others)
        if can_sweep and len(panels) <= _MAX_SWEEP_PANELS:
            return Choice(sweep, {"x": swept.name, **_scale_options(results, by)}, by)

    return _choose_bars(results, dims, candidates)


def _scale_options(results: Results, by: Sequence[str]) -> dict[str, bool]:
    """Panels share a scale, unless it would press one of them flat against zero."""
    valid = [row for row in results.rows if row.ok]
    tops = [max(row.value for row in panel) for panel in group_by_dims(valid, by).values()]
    if not tops or wants_log([row.value for row in valid], valid[0].metric.unit):
        return {}
    return {"share": False} if min(tops) < max(tops) / _FLAT_PANEL else {}


def choose_for_contenders(results: Results) -> Choice | None:
    """None where the implementations are too many, or their cases too unlike, to tell apart."""
    choice = choose_for_results(results) if len(results.impls) <= _MAX_HUES else None
    if not choice or len(group_by_dims(results.rows, choice.by)) > _MAX_BAR_PANELS:
        return None
    is_crowded = choice.chart is bars and len(results.rows) > _MAX_CONTENDER_BARS
    return choice if not is_crowded and choice.can_draw(results) else None


def is_one_case(results: Results) -> bool:
    """Any dimension that varies then describes the implementations."""
    return len({(row.impl, row.metric.name) for row in results.rows}) == len(results.rows)


def _problem_dimensions(results: Results) -> list[Dimension]:
    """Without those that describe an implementation, such as its registers."""
    by_impl = group_by(results.rows, attrgetter("impl")).values()
    own_dims = [
        dim
        for dim in results.varying_dims
        if all(len(values_of(rows, dim)) < 2 for rows in by_impl) and not is_plainly_a_size(dim)
    ]
    rows = [row._replace(shape=row.shape.without(own_dims)) for row in results.rows]
    return independent_dimensions(rows) or independent_dimensions(results.rows)


def _choose_bars(
    results: Results, dims: list[Dimension], candidates: list[Dimension]
) -> Choice | None:
    """A full grid gets panels. A sparse one is a list of cases."""
    names = [dim.name for dim in dims]
    cases = len(group_by_dims(results.rows, names))
    fits_one_panel = cases * len(results.impls) <= MAX_NAMED_BARS
    if candidates:
        x = max(candidates, key=lambda dim: len(dim.values))
        by = [dim.name for dim in dims if dim is not x]
        is_full = cases >= _MIN_FILL * len(group_by_dims(results.rows, by)) * len(x.values)

        # Without implementations to compare, a few named values are what there is to compare.
        options = {"x": x.name}
        hues = [
            dim
            for dim in candidates
            if dim is not x and not dim.is_numeric and len(dim.values) <= 4
        ]
        if is_full and hues and len(results.impls) == 1:
            options["hue"] = hues[0].name
            by.remove(hues[0].name)

        is_short = len(x.values) * len(results.impls) <= MAX_NAMED_BARS
        has_room = len(group_by_dims(results.rows, by)) <= _MAX_BAR_PANELS
        if not x.is_numeric and len(results.rows) > _MAX_BARS_ON_A_PAGE:
            has_room = False
        # A few bars say more side by side than in a panel each.
        is_few = bool(by) and len(results.rows) <= _MAX_LISTED_BARS
        if (is_full or not fits_one_panel) and is_short and has_room and not is_few:
            return Choice(bars, options, by)

    # Too many for bars become a sorted curve, which would hide a suite's operators.
    if not fits_one_panel and len(names) > 1 and any(map(names_kernel, names)):
        return None
    shown = [dim for dim in results.varying_dims if dim in names or is_size(dim)]
    return Choice(bars, {"x": names[0] if len(names) == 1 else shown})


def _likeliest_sweep(dims: list[Dimension]) -> Dimension | None:
    """The last size, or else the last number that is no setting, or else the last number."""
    numeric = [dim for dim in dims if dim.is_numeric and len(dim.values) > 2]
    sizes = [dim for dim in numeric if is_size(dim.name)]
    not_settings = [dim for dim in numeric if not is_setting(dim.name)]
    likeliest = sizes or not_settings or numeric
    # One with less than half the values of another would make many panels of short lines.
    most = max((len(dim.values) for dim in likeliest), default=0)
    return next((dim for dim in reversed(likeliest) if 2 * len(dim.values) > most), None)


def choose_value_heatmap(results: Results) -> Choice | None:
    dims = independent_dimensions(results.rows)
    if len(dims) != 2 or not all(_is_everywhere(dim, results.rows) for dim in dims):
        return None
    y, x = dims
    is_sparse = len(results.rows) < _MIN_FILL * len(x.values) * len(y.values)
    if len(x.values) > _MAX_COLUMNS or is_sparse or not (x.is_numeric and y.is_numeric):
        return None
    return Choice(heatmap, {"x": x.name, "y": y.name})


def choose_for_masks(masks: MaskUsage) -> Choice:
    """A grid over two sizes, with panels for loads and stores, or else bars."""
    dims = independent_dimensions(masks.cases)
    sizes = [dim for dim in dims if dim.is_numeric]
    by = [dim.name for dim in dims if not dim.is_numeric]
    if len(sizes) == 2:
        x, y = sorted(sizes, key=lambda dim: len(dim.values))
        panels = len(group_by_dims(masks.cases, by))
        if panels <= MAX_PANELS and panels * len(x.values) * len(y.values) <= MAX_CELLS:
            return Choice(mask_usage, {"x": x.name, "y": y.name}, by)
    return Choice(mask_usage)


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


class FigureSpec(NamedTuple):
    name: str
    caption: str
    #: The expression that gives the chart's data in a plot script.
    code: str
    choice: Choice
    #: The parameters of its function there.
    arguments: str = "results"
    #: The implementation that it sets others against.
    baseline: str = ""
    #: None for a figure that is only written out.
    data: Dataset[Any] | None = None

    def draw(self) -> object:
        assert self.data is not None, "Only a figure with data is drawn."
        return self.choice.draw(self.data)
