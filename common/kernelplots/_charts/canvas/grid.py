"""A grid of coloured, labelled cells with a colour bar."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, to_rgba

from ..._model.shape import Value
from .lettering import CellLabels, fit, plain, width
from .scales import categories
from .sheet import Sheet
from .theme import GREY, INK, TICK_SIZE

_MAX_LABELLED_COLUMNS, _END_LABEL = 24, 1.0


class Cell(NamedTuple):
    label: str
    fill: Any
    ink: Any


MISSING, FAILED, WRONG = (
    Cell("–", "white", GREY),
    Cell("failed", INK, "white"),
    Cell("wrong", INK, "#ffd24d"),
)

Position = tuple[Value | None, Value | None]


class Grid:
    def __init__(
        self,
        sheet: Sheet,
        ax: Axes,
        x: str,
        y: str,
        columns: Sequence[Value],
        rows: Sequence[Value],
    ) -> None:
        sheet.count(len(columns) * len(rows))
        self.sheet, self.ax, self.columns, self.rows = sheet, ax, columns, rows
        panel = sheet.panel(ax)
        panel.least_width = 0.36 * len(columns)
        panel.height = min(max(0.26 * len(rows), 1.5), 11.0)
        categories(ax, "x", columns, 18)
        categories(ax, "y", rows, 44 if len(columns) < 9 else 24)
        ax.set(xlabel=plain(x, 60), ylabel=plain(y, 40))
        ax.spines[:].set_visible(False)
        ax.grid(False)

    def fill(self, known: Mapping[Position, Cell]) -> None:
        cells = [known.get((x, y), MISSING) for y in self.rows for x in self.columns]
        if MISSING in cells:
            self.sheet.explain("A dash: nothing to show.")
        across, down = len(self.columns), len(self.rows)
        colours = np.array([to_rgba(cell.fill) for cell in cells]).reshape(down, across, 4)
        gap = 0.8 if max(across, down) < 50 else 0
        self.ax.pcolormesh(
            np.arange(across + 1) - 0.5,
            np.arange(down + 1) - 0.5,
            colours,
            edgecolors="white" if gap else "none",
            linewidth=gap,
        )
        if across > _MAX_LABELLED_COLUMNS or down > 110:
            self.sheet.explain("The cells are too small for their numbers.")
            return
        centres = [(float(column), float(row)) for row in range(down) for column in range(across)]
        self.ax.add_collection(
            CellLabels(
                self.ax, [cell.label for cell in cells], centres, [cell.ink for cell in cells]
            ),
            autolim=False,
        )


def colour_bar(
    sheet: Sheet, ax: Axes, colours: Colormap, ticks: Mapping[float, str], ends: tuple[str, str]
) -> None:
    """`ticks` are placed from 0 to 1, and `ends` name the bottom and the top."""
    bar = (
        sheet.figure.add_axes((0, 0, 1, 1))
        if sheet.owns_figure
        else ax.inset_axes((1.1, 0, 0.035, 1))
    )
    sheet.colour_bar = bar
    bar.pcolormesh([0, 1], np.linspace(0, 1, 129), colours(np.linspace(0, 1, 128))[:, None])
    bar.yaxis.tick_right()
    bar.set_yticks(list(ticks), list(ticks.values()), size=TICK_SIZE - 0.5)
    bar.xaxis.set_visible(False)
    bar.set_title("", y=1.0)
    bar.spines[:].set_visible(False)
    for panel in sheet.panels if len(sheet.panels) < 3 else ():
        panel.height = max(panel.height or 0, 2 * _END_LABEL + 0.2)
    for end, place, align in zip(map(plain, ends), (0, 1), ("bottom", "top"), strict=True):
        name, _, quality = end.rpartition(" ")
        text = (
            end
            if width(end, TICK_SIZE) <= _END_LABEL
            else f"{fit(name, TICK_SIZE, _END_LABEL)}\n{quality}"
        )
        bar.text(
            -0.25,
            place,
            text,
            rotation=90,
            ha="right",
            va=align,
            size=TICK_SIZE,
            color=GREY,
            linespacing=1,
        )
