"""The annotated speedup heatmap."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ..._analysis.case import Case, is_share
from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.enums import CHANGED, Verdict
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._wording.text import ratio
from ..canvas.grid import (
    OWN_COLOURS,
    Grid,
    GridCell,
    GridPosition,
    add_colour_bar,
    cases_by_position,
    needs_colour_bar,
    uncompared_cell,
)
from ..canvas.marks import explain_verdict_colours, explain_verdict_marks, starred
from ..canvas.placing import require_type
from ..canvas.scales import ratio_label
from ..canvas.sheet import Sheet, drawing
from ..canvas.speedup_colours import SpeedupColours, fitted_colours, symmetric_colours
from ..canvas.titles import side_labels, speedup_title
from .share_heatmap import share_heatmap, shares_of_comparison
from .value_heatmap import value_heatmap

#: How much of its own colour a cell keeps when it is within noise.
_NOISE_TINT = 0.12
#: A side of 1× gets its label if it has this share of the colour bar.
_MIN_LABELLED_SIDE = 0.3
_MAX_NAME_ON_BAR = 18


class _Panel(NamedTuple):
    grid: Grid
    cases: dict[GridPosition, Case]

    def fill(self, sheet: Sheet, colours: SpeedupColours) -> None:
        self.grid.fill(
            {
                at: _cell(sheet, case, colours)._replace(subject=case)
                for at, case in self.cases.items()
            }
        )


@takes_frames
def heatmap(
    comparison: Comparison | Results,
    *,
    x: str,
    y: str,
    scale: float | Comparison | Iterable[Comparison] | None = None,
    metric: str | None = None,
    reference: str | float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw speedups over two dimensions: blue for faster, red for slower, grey within noise.

    Args:
        comparison: From `compare`. Given Results of one implementation, their values are drawn.
        x: The dimension of the columns.
        y: The dimension of the rows.
        scale: The ratio at the ends of the colour bar, or other comparisons to share a scale with.
        metric: For Results, what to draw. Default: time, where there is one.
        reference: For Results, an implementation or a level in the metric's unit. The cells then
            show the other implementation as a share of it.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.heatmap(kp.compare(kp.read("results.csv")), x="N", y="batch", scale=2)
    """
    if isinstance(comparison, Results):
        if reference is None:
            return value_heatmap(comparison, x, y, metric, ax)
        if scale is not None:
            raise InputError("scale= is for speedups, and shares end at 100%. Leave it out.")
        return share_heatmap(comparison, x, y, metric, reference, ax)
    require_type(comparison, Comparison, "heatmap", "compare()")
    if metric is not None:
        raise InputError("A comparison already has its metric. Give metric= to compare() instead.")

    if reference is not None:
        raise InputError("A comparison already has its baseline. Give reference= with Results.")
    x, y = comparison.resolve_dim(x), comparison.resolve_dim(y)
    if is_share(comparison.rows) and scale is None:
        return shares_of_comparison(comparison, x, y, ax)
    cases = cases_by_position(comparison, x, y)
    given_reach, other_cases = _read_scale(scale, comparison)

    with drawing(ax) as (sheet, ax):
        grid = Grid.of(sheet, ax, _worth_showing(comparison, x, y), x, y)
        sheet.record(
            ax,
            comparison,
            speedup_title(comparison),
            comparison.varying_dims if comparison.group in (x, y) else grid.dims,
        )
        if comparison.group in (x, y):
            sheet.explain("Each cell is the geomean of its cases.")
        explain_verdict_marks(sheet, list(cases.values()))

        if scale is not None and not sheet.shares_scales:
            raise InputError("scale= gives every panel one scale. Leave out it or share=False.")

        def paint_together(panels: list[_Panel]) -> None:
            all_cases = list(other_cases)
            for panel in panels:
                all_cases += panel.cases.values()
            colours = symmetric_colours(given_reach) if given_reach else fitted_colours(all_cases)
            for panel in panels:
                panel.fill(sheet, colours)
            _add_speedup_bar(sheet, ax, comparison, colours, colours.ticks)
            if any(abs(math.log(case.speedup)) > colours.reach * 1.001 for case in all_cases):
                sheet.explain("Colours stop at the ends of the bar.")

        def paint_apart(panels: list[_Panel]) -> None:
            for panel in panels:
                panel.fill(sheet, fitted_colours(list(panel.cases.values())))
            _add_speedup_bar(sheet, ax, comparison, symmetric_colours(1), {0.5: ratio_label(1)})
            sheet.explain(OWN_COLOURS)

        paint = paint_together if sheet.shares_scales else paint_apart
        sheet.defer("heatmap", paint, _Panel(grid, cases))
    return ax


def _worth_showing(comparison: Comparison, x: str, y: str) -> Comparison:
    """Of a suite, the operators that were compared, from the one that gains most."""
    if comparison.group not in (x, y):
        return comparison
    cases = chain.from_iterable(part.rows for part in comparison.groups.values())
    telling = [
        case
        for case in cases
        if case.verdict is not Verdict.MISSING and x in case.shape and y in case.shape
    ]
    return comparison.with_rows(telling or comparison.rows)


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


def _cell(sheet: Sheet, case: Case, colours: SpeedupColours) -> GridCell:
    if not case.is_compared:
        return uncompared_cell(sheet, case)
    theme = sheet.theme
    text = starred(sheet, ratio(case.speedup, ""), case.warning)
    colour = theme.speedup_colours(colours.position(case.speedup))[:3]
    if case.verdict in CHANGED:
        return GridCell(text, colour, theme.text_on(colour))
    tinted = _NOISE_TINT * np.array(colour) + (1 - _NOISE_TINT) * np.array(to_rgb(theme.noise))
    return GridCell(text, tuple(tinted), theme.grey)


def _add_speedup_bar(
    sheet: Sheet, ax: Axes, comparison: Comparison, colours: SpeedupColours, ticks: dict[float, str]
) -> None:
    candidate, baseline = side_labels(comparison)
    better = comparison.metric.words.gain
    bottom, top = f"{baseline} {better}", f"{candidate} {better}"
    # A long name would be cut here, and the title names both sides anyway.
    if max(len(baseline), len(candidate)) > _MAX_NAME_ON_BAR:
        bottom, top = comparison.metric.words.loss, better
    parity = colours.on_bar(1)
    if not needs_colour_bar(sheet):
        explain_verdict_colours(sheet, comparison)
    add_colour_bar(
        sheet,
        ax,
        sheet.theme.speedup_colours(colours.along_bar(128)),
        ticks,
        bottom=bottom if parity >= _MIN_LABELLED_SIDE else "",
        top=top if parity <= 1 - _MIN_LABELLED_SIDE else "",
    )
