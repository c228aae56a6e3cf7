"""The heatmap of one implementation's own values, where there is nothing to compare it with."""

import math

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._wording.text import number
from ..canvas.grid import FAILED, Cell, Grid, Position, colour_bar
from ..canvas.placing import index_by_position, measuring, subject
from ..canvas.sheet import drawing
from ..canvas.theme import INK

_COLOURS = ListedColormap([colormaps["YlGn"](0.03 + 0.62 * step / 127) for step in range(128)])


def value_grid(results: Results, x: str, y: str, metric: str | None, ax: Axes | None) -> Axes:
    results, chosen = measuring(results, metric, "heatmap")
    x, y = results.resolve_dim(x), results.resolve_dim(y)
    rows = index_by_position(
        results.rows,
        lambda row: (results.value_of(row, x), results.value_of(row, y)),
        results.source,
    )
    with drawing(ax) as (sheet, ax):
        grid = Grid(sheet, ax, x, y, results.values(x), results.values(y))
        sheet.show(ax, results, f"{subject(results)} in {chosen.unit}", (x, y))

        def paint(items: list[tuple[Grid, dict[Position, Measurement]]]) -> None:
            values = [row.value for _, own in items for row in own.values() if row.ok] or [1.0]
            low, span = min(values), max(math.log(max(values) / min(values)), math.log(2))
            for each, own in items:
                each.fill(
                    {
                        position: Cell(
                            number(row.value), _COLOURS(math.log(row.value / low) / span), INK
                        )
                        if row.ok
                        else FAILED
                        for position, row in own.items()
                    }
                )
            ticks = {step / 4: number(low * math.exp(span * step / 4)) for step in range(5)}
            colour_bar(
                sheet,
                ax,
                _COLOURS,
                ticks,
                ("worse", "better") if chosen.higher_is_better else ("better", "worse"),
            )

        sheet.together("values", paint, (grid, rows))
    return ax
