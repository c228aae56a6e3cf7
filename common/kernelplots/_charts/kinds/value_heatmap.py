"""The heatmap of one implementation's own values, where there is nothing to compare it with."""

import math
from functools import partial
from itertools import chain
from typing import NamedTuple

from matplotlib.axes import Axes

from ..._model.enums import Verdict
from ..._model.measurement import Measurement
from ..._model.metric import Metric
from ..._model.results import Results
from ..._wording.text import number
from ..canvas.grid import OWN_COLOURS, Grid, GridCell, GridPosition, add_colour_bar, invalid_cell
from ..canvas.placing import index_by_position, select_metric
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import Theme
from ..canvas.titles import results_title


class _Panel(NamedTuple):
    grid: Grid
    rows: dict[GridPosition, Measurement]


def value_heatmap(results: Results, x: str, y: str, metric: str | None, ax: Axes | None) -> Axes:
    results, chosen = select_metric(results, metric, "heatmap")
    x, y = results.resolve_dim(x), results.resolve_dim(y)

    def position_of(row: Measurement) -> GridPosition:
        return results.value_of(row, x), results.value_of(row, y)

    rows = index_by_position(results.rows, position_of, results.source)
    with drawing(ax) as (sheet, ax):
        grid = Grid(sheet, ax, results.dimension(x), results.dimension(y))
        title = results_title(results, f" in {chosen.unit}" if chosen.unit else "")
        sheet.record(ax, results, title, [x, y])
        sheet.defer("values", partial(_paint, sheet, ax, chosen), _Panel(grid, rows))
    return ax


def _paint(sheet: Sheet, ax: Axes, metric: Metric, panels: list[_Panel]) -> None:
    ticks: dict[float, str] = {}
    if sheet.shares_scales:
        ticks = _fill_on_one_scale(panels, sheet.theme)
    else:
        for panel in panels:
            _fill_on_one_scale([panel], sheet.theme)
        sheet.explain(OWN_COLOURS)

    bottom, top = ("worse", "better") if metric.higher_is_better else ("better", "worse")
    add_colour_bar(sheet, ax, sheet.theme.value_colours, ticks, bottom, top)


def _fill_on_one_scale(panels: list[_Panel], theme: Theme) -> dict[float, str]:
    """Returns the scale's ticks."""
    # An error may be zero or infinite, and then gets the colour at that end.
    all_rows = chain.from_iterable(panel.rows.values() for panel in panels)
    values = [row.value for row in all_rows if row.ok and 0 < row.value < math.inf]

    # The scale is logarithmic, and spans a factor of two at least so that noise stays pale.
    low = min(values, default=1.0)
    high = max([2 * low, *values])
    log_span = math.log(high / low)

    def cell(row: Measurement) -> GridCell:
        if not row.ok or math.isnan(row.value):
            return invalid_cell(Verdict.FAILED, theme)
        position = math.log(min(max(row.value, low), high) / low) / log_span
        return GridCell(number(row.value), theme.value_colours(position), theme.ink)

    for panel in panels:
        panel.grid.fill({position: cell(row) for position, row in panel.rows.items()})
    if not values:
        return {}
    return {step / 4: number(low * math.exp(log_span * step / 4)) for step in range(5)}
