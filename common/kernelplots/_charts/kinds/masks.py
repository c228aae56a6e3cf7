"""The share of true lanes in masked loads and stores."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._errors import InputError
from ..._model.masks import Lanes, MaskUsage
from ..._wording.text import percent
from ..canvas.grid import Grid, GridCell, add_colour_bar
from ..canvas.marks import label_row
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import amount_scale, category_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import Theme
from ..canvas.titles import Title, case_labels
from ..limits import MAX_NAMED_CASES, TooLarge

_TITLE = "Share of mask lanes that are true"
_MAX_BARS = 4 * MAX_NAMED_CASES
_BAR_HEIGHT = 0.72


def mask_usage(
    masks: MaskUsage, *, x: str | None = None, y: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the share of true lanes. Masks that are always true, and could be dropped, stand out.

    Args:
        masks: From `read_masks` or a `MaskSource`.
        x: With `y`, the dimension of a grid's columns. Without both, each case gets a bar.
        y: The dimension of the grid's rows.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.mask_usage(kp.read_masks("masks.csv"))
    """
    require_type(masks, MaskUsage, "mask_usage", "read_masks() or a MaskSource")
    if (x is None) != (y is None):
        raise InputError(
            "mask_usage() takes both x and y for a grid, or neither for bars. Give both or none."
        )
    with drawing(ax) as (sheet, ax):
        if x and y:
            _draw_grid(sheet, ax, masks, masks.resolve_dim(x), masks.resolve_dim(y))
        else:
            _draw_bars(sheet, ax, masks)
        sheet.explain("Lanes are pooled, never averaged over masks.")
    return ax


def _draw_grid(sheet: Sheet, ax: Axes, masks: MaskUsage, x: str, y: str) -> None:
    theme = sheet.theme
    cases = index_by_position(
        masks.cases, lambda row: (row.shape.get(x), row.shape.get(y)), masks.source, "pool"
    )
    grid = Grid.of(sheet, ax, masks, x, y, cell_width=0.45)
    sheet.record(ax, masks, Title(_TITLE), grid.dims)
    grid.fill({position: _cell(lanes, theme) for position, lanes in cases.items()})
    if any(lanes.always_true for lanes in masks.cases):
        label = "always true: the mask could be dropped"
        sheet.add_to_legend(label, Patch(color=theme.lanes_always_true))

    def add_one_bar(axes: list[Axes]) -> None:
        ticks = {step / 4: percent(step / 4) for step in range(5)}
        colours = theme.lane_colours(np.linspace(0, 1, 128))
        add_colour_bar(sheet, axes[0], colours, ticks, "lanes wasted", "lanes used")

    if not sheet.shares_scales:
        raise InputError("Mask usage is always drawn from 0% to 100%. Leave out share=False.")
    sheet.defer("masks", add_one_bar, ax)


def _cell(lanes: Lanes, theme: Theme) -> GridCell:
    colour = theme.lanes_always_true if lanes.always_true else theme.lane_colours(lanes.usage)
    return GridCell(percent(lanes.usage), colour, theme.text_on(colour))


def _draw_bars(sheet: Sheet, ax: Axes, masks: MaskUsage) -> None:
    theme, cases = sheet.theme, masks.cases
    if len(cases) > _MAX_BARS:
        raise TooLarge(
            f"{len(cases):,} bars are too many to read. "
            "Give x and y for a grid, or use pool() or where()."
        )
    sheet.record(ax, masks, Title(_TITLE), masks.varying_dims)
    sheet.reserve(ax, min_width=5, height=0.22 * len(cases) + 0.2, overhang=0.45)

    ys = range(len(cases))
    used = np.array([100 * lanes.usage for lanes in cases])
    colours = [
        theme.lanes_always_true if lanes.always_true else theme.lanes_used for lanes in cases
    ]
    ax.barh(ys, used, _BAR_HEIGHT, color=colours)
    ax.barh(ys, 100 - used, _BAR_HEIGHT, left=used, color=theme.lanes_wasted)
    for y, lanes in enumerate(cases):
        label_row(ax, y, percent(lanes.usage), theme.ink)

    sheet.add_to_legend("true", Patch(color=theme.lanes_used))
    sheet.add_to_legend("false (wasted)", Patch(color=theme.lanes_wasted))
    if any(lanes.always_true for lanes in cases):
        label = "always true: the mask could be dropped"
        sheet.add_to_legend(label, Patch(color=theme.lanes_always_true))
    category_scale(ax, "y", case_labels(cases, masks.varying_dims), 56)
    sheet.scale(
        ax, "x", "Share of lanes", amount_scale("%", log=False, from_zero=True, headroom=0), [100]
    )
