"""The share of true lanes in masked loads and stores."""

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from ..._errors import InputError
from ..._model.dimension import varying_dims
from ..._model.masks import Lanes, MaskUsage
from ..._wording.text import percent
from ..canvas.grid import Cell, Grid, colour_bar
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import amounts, categories
from ..canvas.sheet import Sheet, TooLarge, drawing
from ..canvas.theme import COLOURS, INK, TICK_SIZE, contrasting
from .speedups import MAX_NAMED, case_labels

_USED, _WASTED, _DROPPABLE = COLOURS[4], COLOURS[1], COLOURS[0]
_COLOURS = ListedColormap([colormaps["Oranges"](0.85 - 0.83 * step / 127) for step in range(128)])
_TITLE = "Mask usage: the share of lanes that are true"


def mask_usage(
    masks: MaskUsage, *, x: str | None = None, y: str | None = None, ax: Axes | None = None
) -> Axes:
    """A bar for each case, or with `x` and `y` a grid. Masks that are always true, and could be dropped, stand out."""
    require_type(masks, MaskUsage, "mask_usage", "read_masks() or a MaskSource")
    if (x is None) != (y is None):
        raise InputError(
            "mask_usage() takes both x and y for a grid, or neither for bars. Give both or none."
        )
    with drawing(ax) as (sheet, ax):
        if x and y:
            _grid(sheet, ax, masks, masks.resolve_dim(x), masks.resolve_dim(y))
        else:
            _bars(sheet, ax, masks)
        sheet.explain("Lanes are counted and pooled, never averaged over masks.")
    return ax


def _grid(sheet: Sheet, ax: Axes, masks: MaskUsage, x: str, y: str) -> None:
    cases = index_by_position(
        masks.cases, lambda row: (row.shape.get(x), row.shape.get(y)), masks.source, "pool"
    )
    sheet.show(ax, masks, _TITLE, (x, y))
    Grid(sheet, ax, x, y, masks.values(x), masks.values(y)).fill(
        {at: _cell(row) for at, row in cases.items()}
    )
    sheet.panel(ax).least_width = 0.45 * len(masks.values(x))
    if any(row.always_true for row in masks.cases):
        sheet.legend["always true: the mask could be dropped for this shape"] = Patch(
            color=_DROPPABLE
        )
    ticks = {step / 4: percent(step / 4) for step in range(5)}
    sheet.together(
        "masks",
        lambda _: colour_bar(sheet, ax, _COLOURS, ticks, ("lanes wasted", "lanes used")),
        None,
    )


def _cell(row: Lanes) -> Cell:
    colour = _DROPPABLE if row.always_true else _COLOURS(row.usage)
    return Cell(percent(row.usage), colour, contrasting(colour))


def _bars(sheet: Sheet, ax: Axes, masks: MaskUsage) -> None:
    rows = masks.cases
    if len(rows) > 4 * MAX_NAMED:
        raise TooLarge(
            f"{len(rows):,} bars are too many to read. Give x and y for a grid, or use pool() or where()."
        )
    sheet.show(ax, masks, _TITLE, varying_dims(rows))
    panel, used = sheet.panel(ax), [100 * row.usage for row in rows]
    panel.least_width, panel.height, panel.overhang = 5, 0.22 * len(rows) + 0.2, 0.45
    ax.barh(
        range(len(rows)),
        used,
        0.72,
        color=[_DROPPABLE if row.always_true else _USED for row in rows],
    )
    ax.barh(range(len(rows)), [100 - share for share in used], 0.72, used, color=_WASTED)
    for at, row in enumerate(rows):
        ax.text(
            1.015,
            at,
            percent(row.usage),
            transform=ax.get_yaxis_transform(),
            va="center",
            size=TICK_SIZE,
            color=INK,
        )
    sheet.legend |= {"true": Patch(color=_USED), "false (wasted)": Patch(color=_WASTED)}
    if any(row.always_true for row in rows):
        sheet.legend["always true: the mask could be dropped"] = Patch(color=_DROPPABLE)
    categories(ax, "y", case_labels(rows, varying_dims(rows)), 56)
    sheet.scale(ax, "x", "Share of lanes", amounts("%", log=False, headroom=0), [100])
