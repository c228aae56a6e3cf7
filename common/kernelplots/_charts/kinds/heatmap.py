"""The annotated speedup heatmap."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.enums import CHANGED, MetricKind, Verdict
from ..._model.results import Results
from ..._wording.text import ratio
from ..canvas.grid import OWN_COLOURS, Grid, GridCell, GridPosition, add_colour_bar, invalid_cell
from ..canvas.marks import explain_verdict_marks, speedup_reach, starred
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import ratio_label, ratio_ticks
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import Theme
from ..canvas.titles import speedup_title
from .value_heatmap import value_heatmap

_MAX_BAR_TICKS = 7
#: How much of its own colour a cell keeps when it is within noise.
_NOISE_TINT = 0.12


class _Panel(NamedTuple):
    grid: Grid
    cases: dict[GridPosition, Case]

    def fill(self, reach: float, theme: Theme) -> None:
        self.grid.fill({at: _cell(case, reach, theme) for at, case in self.cases.items()})


def heatmap(
    comparison: Comparison | Results,
    *,
    x: str,
    y: str,
    scale: float | Comparison | Iterable[Comparison] | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw speedups over two dimensions: blue for faster, red for slower, grey within noise.

    Args:
        comparison: From `compare`. Given Results of one implementation, their values are drawn.
        x: The dimension of the columns.
        y: The dimension of the rows.
        scale: The ratio at the ends of the colour bar, or other comparisons to share a scale with.
        metric: For Results, what to draw. Default: time, where there is one.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.heatmap(kp.compare(kp.read("results.csv")), x="N", y="batch", scale=2)
    """
    if isinstance(comparison, Results):
        return value_heatmap(comparison, x, y, metric, ax)
    require_type(comparison, Comparison, "heatmap", "compare()")
    if metric is not None:
        raise InputError("A comparison already has its metric. Give metric= to compare() instead.")

    x, y = comparison.resolve_dim(x), comparison.resolve_dim(y)
    cases = _cases_by_position(comparison, x, y)
    given_reach, other_cases = _read_scale(scale, comparison)

    with drawing(ax) as (sheet, ax):
        grid = Grid(sheet, ax, comparison.dimension(x), comparison.dimension(y))
        sheet.record(ax, comparison, speedup_title(comparison), [x, y])
        explain_verdict_marks(sheet, list(cases.values()))

        if scale is not None and not sheet.shares_scales:
            raise InputError("scale= gives every panel one scale. Leave out it or share=False.")

        def paint_together(panels: list[_Panel]) -> None:
            all_cases = list(other_cases)
            for panel in panels:
                all_cases += panel.cases.values()
            reach = given_reach or speedup_reach(all_cases)

            for panel in panels:
                panel.fill(reach, sheet.theme)
            _add_speedup_bar(sheet, ax, comparison, _bar_ticks(reach))
            if any(abs(math.log(case.speedup)) > reach * 1.001 for case in all_cases):
                sheet.explain(f"Colours stop at {ratio(math.exp(reach))} either way.")

        def paint_apart(panels: list[_Panel]) -> None:
            for panel in panels:
                panel.fill(speedup_reach(list(panel.cases.values())), sheet.theme)
            _add_speedup_bar(sheet, ax, comparison, {0.5: ratio_label(1)})
            sheet.explain(OWN_COLOURS)

        paint = paint_together if sheet.shares_scales else paint_apart
        sheet.defer("heatmap", paint, _Panel(grid, cases))
    return ax


def _cases_by_position(comparison: Comparison, x: str, y: str) -> dict[GridPosition, Case]:
    placed = []
    for case in comparison.rows:
        if x in case.shape and y in case.shape:
            placed.append(case)
        elif case.verdict is not Verdict.MISSING:
            raise InputError(
                f"{comparison.source}: some cases have no {x} or no {y}. "
                "Select the others with where()."
            )
    return index_by_position(placed, lambda case: (case.shape[x], case.shape[y]), comparison.source)


def _read_scale(
    scale: float | Comparison | Iterable[Comparison] | None, own: Comparison
) -> tuple[float | None, list[Case]]:
    """The logarithm of the ratio that was given, or else the other cases that the scale is for."""
    if scale is None:
        return None, []
    if isinstance(scale, int | float):
        if not 1 < scale < math.inf:
            raise InputError(
                f"scale={scale} is not a ratio above 1. "
                "Give the ratio at the end of the colour bar, such as 2."
            )
        return math.log(scale), []

    cases: list[Case] = []
    for other in [scale] if isinstance(scale, Comparison) else scale:
        if other is not own:
            cases += other.cases
    return None, cases


def _position_on_bar(speedup: float, reach: float) -> float:
    """From 0 to 1 within the reach, with 1× in the middle."""
    return 0.5 + math.log(speedup) / reach / 2


def _cell(case: Case, reach: float, theme: Theme) -> GridCell:
    if not case.is_compared:
        return invalid_cell(case.verdict, theme)

    label = starred(ratio(case.speedup, ""), case.warning)
    position = min(max(_position_on_bar(case.speedup, reach), 0.0), 1.0)
    colour = theme.speedup_colours(position)[:3]
    if case.verdict in CHANGED:
        return GridCell(label, colour, theme.ink)

    tinted = _NOISE_TINT * np.array(colour) + (1 - _NOISE_TINT) * np.array(to_rgb(theme.noise))
    return GridCell(label, tuple(tinted), theme.grey)


def _bar_ticks(reach: float) -> dict[float, str]:
    # A little beyond the ends, so that rounding loses no tick that lies on one.
    options = ratio_ticks(math.exp(-reach) * 0.9999, math.exp(reach) * 1.0001)
    ticks = next((ticks for ticks in options if len(ticks) <= _MAX_BAR_TICKS), options[-1])
    return {_position_on_bar(tick, reach): ratio_label(tick) for tick in ticks}


def _add_speedup_bar(
    sheet: Sheet, ax: Axes, comparison: Comparison, ticks: dict[float, str]
) -> None:
    better = "smaller" if comparison.metric.kind is MetricKind.MEMORY else "faster"
    add_colour_bar(
        sheet,
        ax,
        sheet.theme.speedup_colours,
        ticks,
        bottom=f"{comparison.baseline} {better}",
        top=f"{comparison.candidate} {better}",
    )
