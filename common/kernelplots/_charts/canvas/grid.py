"""A grid of coloured, labelled cells with a colour bar."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, to_rgba
from matplotlib.typing import ColorType

from ..._model.dimension import Dimension
from ..._model.enums import Verdict
from ..._model.shape import Value
from .cell_labels import CellLabels
from .lettering import fit_text, literal_text, text_width
from .scales import category_scale
from .sheet import Sheet
from .theme import TICK_SIZE, Theme
from .ticks import set_axis_label

OWN_COLOURS = "Each panel has its own colour scale."
_MAX_LABELLED_COLUMNS = 24
_MAX_LABELLED_ROWS = 110
#: From this many cells across or down, lines between them would hide their colour.
_TOO_DENSE_FOR_LINES = 50
#: The length that each of the two labels along a colour bar may have, in inches.
_END_LABEL = 1.0

#: A cell's values of the x and the y dimension.
GridPosition = tuple[Value | None, Value | None]


class GridCell(NamedTuple):
    label: str
    fill: ColorType
    text_colour: ColorType


def invalid_cell(verdict: Verdict, theme: Theme) -> GridCell:
    """For a case that is missing, failed or wrong."""
    if verdict is Verdict.FAILED:
        return GridCell("failed", theme.ink, theme.background)
    if verdict is Verdict.WRONG:
        return GridCell("wrong", theme.ink, theme.alert)
    return GridCell("–", theme.background, theme.grey)


class Grid:
    """Sets up its axes at once, and is filled when the scale of all panels is known."""

    def __init__(
        self, sheet: Sheet, ax: Axes, x: Dimension, y: Dimension, cell_width: float = 0.36
    ) -> None:
        self._sheet = sheet
        self._ax = ax
        self._columns = x.values
        self._rows = y.values

        sheet.count_cells(len(x.values) * len(y.values))
        height = min(max(0.26 * len(y.values), 1.5), 11.0)
        sheet.reserve(ax, min_width=cell_width * len(x.values), height=height)
        category_scale(ax, "x", x.values, 18)
        category_scale(ax, "y", y.values, 44 if len(x.values) < 9 else 24)
        set_axis_label(ax, "x", x.name, 60)
        set_axis_label(ax, "y", y.name, 40)
        ax.spines[:].set_visible(False)
        ax.grid(False)

    def fill(self, known: Mapping[GridPosition, GridCell]) -> None:
        missing = invalid_cell(Verdict.MISSING, self._sheet.theme)
        cells = [known.get((x, y), missing) for y, x in product(self._rows, self._columns)]
        if missing in cells:
            self._sheet.explain("A dash: nothing to show.")

        columns, rows = len(self._columns), len(self._rows)
        has_lines = max(columns, rows) < _TOO_DENSE_FOR_LINES
        self._ax.pcolormesh(
            np.arange(columns + 1) - 0.5,
            np.arange(rows + 1) - 0.5,
            np.array([to_rgba(cell.fill) for cell in cells]).reshape(rows, columns, 4),
            edgecolors=self._sheet.theme.background if has_lines else "none",
            linewidth=0.8 if has_lines else 0,
        )

        if columns > _MAX_LABELLED_COLUMNS or rows > _MAX_LABELLED_ROWS:
            self._sheet.explain("The cells are too small for their numbers.")
            return
        labels = CellLabels(
            self._ax,
            labels=[cell.label for cell in cells],
            centres=[(float(x), float(y)) for y, x in product(range(rows), range(columns))],
            colours=[cell.text_colour for cell in cells],
        )
        self._ax.add_collection(labels, autolim=False)


def add_colour_bar(
    sheet: Sheet, ax: Axes, colours: Colormap, ticks: Mapping[float, str], bottom: str, top: str
) -> None:
    """`ticks` are placed from 0 to 1. `bottom` and `top` say what each end means."""
    bar = sheet.add_colour_bar_axes(ax, min_height=2 * _END_LABEL + 0.2)
    bar.pcolormesh([0, 1], np.linspace(0, 1, 129), colours(np.linspace(0, 1, 128))[:, None])
    bar.yaxis.tick_right()
    bar.set_yticks(list(ticks), list(ticks.values()), size=TICK_SIZE - 0.5)
    bar.xaxis.set_visible(False)
    bar.set_title("", y=1.0)  # A given place spares matplotlib from measuring the ticks.
    bar.spines[:].set_visible(False)

    for label, y, anchor in ((bottom, 0, "bottom"), (top, 1, "top")):
        bar.text(
            -0.25,
            y,
            _fit_end_label(literal_text(label)),
            rotation=90,
            ha="right",
            va=anchor,
            size=TICK_SIZE,
            color=sheet.theme.grey,
            linespacing=1,
        )


def _fit_end_label(label: str) -> str:
    """Of `a_long_name faster`, the last word must survive, so it gets a line of its own."""
    if text_width(label, TICK_SIZE) <= _END_LABEL:
        return label
    name, _, last_word = label.rpartition(" ")
    return f"{fit_text(name, TICK_SIZE, _END_LABEL)}\n{last_word}"
