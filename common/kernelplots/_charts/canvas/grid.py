"""A grid of coloured, labelled cells with a colour bar."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._analysis.groups import geomean_case
from ..._errors import InputError
from ..._model.dataset import Dataset
from ..._model.enums import Verdict
from ..._model.row import group_by_dims
from ..._model.shape import Shape, Value
from .arrangement import room_left_of
from .dim_axis import DimAxis
from .hints import Subject
from .lettering import (
    character_width,
    fit_text,
    font_properties,
    literal_text,
    text_width,
    wrap_text,
)
from .marks import BASELINE_BROKE, explain_baseline_failure
from .page_size import TICK_SIZE, current_page, points
from .placing import index_by_position
from .scales import category_scale
from .sheet import Sheet
from .theme import Theme
from .ticks import possible_tick_labels, set_axis_label

#: In points, before the zoom.
_MAX_SIZE = 9.5
#: The share of a cell's width that its label may take.
CELL_FILL = 0.84
#: Half the height of a digit, as a share of the font size.
_HALF_DIGIT = 0.36


class CellLabels(PathCollection):
    def __init__(
        self,
        ax: Axes,
        labels: Sequence[str],
        centres: Sequence[tuple[float, float]],
        colours: Sequence[ColorType],
    ) -> None:
        self._page = page = current_page()
        super().__init__(
            [_outline(label, page.font) for label in labels],
            offsets=centres,
            offset_transform=ax.transData,
            facecolors=colours,
            linewidths=0,
        )
        self.set_transform(IdentityTransform())
        self.labels = list(labels)
        self._centres, self._colours = centres, colours
        #: In font sizes, since 72 points are an inch.
        self._widest = max(text_width(label, 72) for label in set(labels))

    def draw(self, renderer: RendererBase) -> None:
        """The size is chosen only now, when that of the cells is known."""
        assert self.axes
        corners = self.axes.transData.transform([(0, 0), (1, 1)])
        cell_width, cell_height = np.abs(corners[1] - corners[0]) / renderer.points_to_pixels(1)
        size = min(
            _MAX_SIZE * self._page.zoom, CELL_FILL * cell_width / self._widest, 0.75 * cell_height
        )
        if size < self._page.smallest_text:
            return
        if isinstance(renderer, RendererAgg):
            self.set_sizes([size**2])
            super().draw(renderer)
        else:
            self._draw_as_text(renderer, size)

    def _draw_as_text(self, renderer: RendererBase, size: float) -> None:
        """In SVG and PDF, where the numbers can be searched and copied."""
        assert self.axes
        text = Text(ha="center", va="center_baseline", size=size, transform=self.axes.transData)
        text.set_fontfamily(self._page.font)
        text.set_figure(self.axes.figure)
        for label, centre, colour in zip(self.labels, self._centres, self._colours, strict=True):
            text.set(text=label, position=centre, color=colour)
            text.draw(renderer)


@cache
def _glyph(character: str, font: str) -> Path:
    return TextPath((0, 0), character, size=1, prop=font_properties(font), usetex=False)


@cache
def _outline(label: str, font: str) -> Path:
    """At a font size of 1, centred on the origin."""
    *starts, width = np.cumsum([0, *(character_width(each, font) for each in label)])
    vertices = []
    codes = []
    for character, start in zip(label, starts, strict=True):
        if character != " ":
            offset = np.array([start - width / 2, -_HALF_DIGIT])
            vertices.append(np.asarray(_glyph(character, font).vertices) + offset)
            codes.append(np.asarray(_glyph(character, font).codes))
    return Path(np.concatenate(vertices), np.concatenate(codes))


OWN_COLOURS = "Each panel has its own colour scale."
_MAX_LABELLED_COLUMNS = 24
_MAX_LABELLED_ROWS = 110
_MAX_NARROW_COLUMNS = 8
_PAGE_MARGINS = 0.45
#: From this many cells across or down, lines between them would hide their colour.
_TOO_DENSE_FOR_LINES = 50
#: The length that the labels along a colour bar share, in inches.
_BAR_LABELS = 2.0

#: A cell's values of the x and the y dimension.
GridPosition = tuple[Value | None, Value | None]


class GridCell(NamedTuple):
    label: str
    fill: ColorType
    text_colour: ColorType
    #: What it stands for, where that says more than its label.
    subject: Subject | None = None


def invalid_cell(fate: str, theme: Theme) -> GridCell:
    """For a case that is missing, failed or wrong."""
    if fate == Verdict.MISSING:
        return GridCell("–", theme.background, theme.grey)
    if fate == "excluded":
        return GridCell("excl.", theme.background, theme.grey)
    if fate == Verdict.WRONG:
        return GridCell(fate, theme.ink, theme.alert)
    return GridCell(fate, theme.grey, theme.background)


def uncompared_cell(sheet: Sheet, case: Case) -> GridCell:
    if case.only_baseline_broke:
        explain_baseline_failure(sheet, case)
        return GridCell(BASELINE_BROKE, sheet.theme.background, sheet.theme.faster)
    return invalid_cell(case.fate, sheet.theme)


def cases_by_position(comparison: Comparison, x: str, y: str) -> dict[GridPosition, Case]:
    if comparison.group in (x, y):
        cells = group_by_dims(comparison.rows, [x, y])
        return {
            (at[0], at[1]): geomean_case(comparison, cases)
            for at, cases in cells.items()
            if None not in at
        }

    placed = []
    for case in comparison.rows:
        if x in case.shape and y in case.shape:
            placed.append(case)
        elif not case.is_one_sided:
            raise InputError(
                f"{comparison.source}: some cases have no {x} or no {y}. "
                "Select the others with where()."
            )
    return index_by_position(placed, lambda case: (case.shape[x], case.shape[y]), comparison.source)


class Grid:
    """Sets up its axes at once, and is filled when the scale of all panels is known."""

    def __init__(
        self, sheet: Sheet, ax: Axes, across: DimAxis, down: DimAxis, cell_width: float = 0.3
    ) -> None:
        #: The dimensions that its axes show.
        self.dims = [*across.dims, *down.dims]
        self._sheet = sheet
        self._ax = ax
        # On a narrow page, the numbers fit only if the shorter side runs across.
        is_too_wide = sheet.page.is_narrow and len(across.values) > _MAX_NARROW_COLUMNS
        self._is_turned = is_too_wide and len(down.values) < len(across.values)
        if self._is_turned:
            across, down = down, across
        self._columns = across.values
        self._rows = down.values
        self._axes = across, down

        columns, rows = len(across.values), len(down.values)
        sheet.count_cells(columns * rows)
        sheet.reserve(
            ax, min_width=max(cell_width * columns, 1.2), height=min(max(0.26 * rows, 1.5), 11.0)
        )
        category_scale(ax, "y", down.labels, 56 if columns < 5 else 44 if columns < 9 else 28)
        # Long names down the side leave less for those along the bottom.
        names_width = max(text_width(text, TICK_SIZE) for text in possible_tick_labels(ax.yaxis))
        width = sheet.likely_width - 1 - max(names_width - 0.6, 0)
        category_scale(ax, "x", across.labels, 22, max(width, 1.0))
        set_axis_label(ax, "x", across.title, 60)
        set_axis_label(ax, "y", down.title, 40)
        ax.spines[:].set_visible(False)
        ax.grid(False)

    @classmethod
    def of(
        cls, sheet: Sheet, ax: Axes, data: Dataset[Any], x: str, y: str, cell_width: float = 0.3
    ) -> Self:
        return cls(sheet, ax, sheet.axis(data, x, [y]), sheet.axis(data, y, [x]), cell_width)

    def fill(self, known: Mapping[GridPosition, GridCell]) -> None:
        if self._is_turned:
            known = {(y, x): cell for (x, y), cell in known.items()}
        missing = invalid_cell(Verdict.MISSING, self._sheet.theme)
        cells = [known.get((x, y), missing) for y, x in product(self._rows, self._columns)]
        if missing in cells:
            self._sheet.explain("–: no data.")

        columns, rows = len(self._columns), len(self._rows)
        self._add_hints(known)
        has_lines = max(columns, rows) < _TOO_DENSE_FOR_LINES
        self._ax.pcolormesh(
            np.arange(columns + 1) - 0.5,
            np.arange(rows + 1) - 0.5,
            np.array([to_rgba(cell.fill) for cell in cells]).reshape(rows, columns, 4),
            edgecolors=self._sheet.theme.background if has_lines else "none",
            linewidth=0.8 if has_lines else 0,
        )

        if not self._has_room_for({cell.label for cell in cells}):
            self._sheet.has_bare_cells = True
            self._sheet.explain("The cells are too small for their numbers.")
            return
        labels = CellLabels(
            self._ax,
            labels=[cell.label for cell in cells],
            centres=[(float(x), float(y)) for y, x in product(range(rows), range(columns))],
            colours=[cell.text_colour for cell in cells],
        )
        self._ax.add_collection(labels, autolim=False)

    def _has_room_for(self, labels: set[str]) -> bool:
        page = self._sheet.page
        columns, rows = len(self._columns), len(self._rows)
        if not page.is_narrow:
            return columns <= _MAX_LABELLED_COLUMNS and rows <= _MAX_LABELLED_ROWS
        widest = max(text_width(label, page.smallest_text / page.zoom) for label in labels)
        room = page.width - room_left_of(self._ax) - _PAGE_MARGINS
        return columns * widest <= CELL_FILL * room and rows <= _MAX_LABELLED_ROWS

    def _add_hints(self, known: Mapping[GridPosition, GridCell]) -> None:
        across, down = self._axes
        for (row, y), (column, x) in product(enumerate(self._rows), enumerate(self._columns)):
            if cell := known.get((x, y)):
                place = f"{down.title} {down.labels[row]}, {across.title} {across.labels[column]}"
                subject = cell.subject or f"{place.strip()}: {cell.label}"
                shape = (
                    Shape({across.dims[0]: x, down.dims[0]: y})
                    if across.dims and down.dims
                    else None
                )
                self._sheet.hint(self._ax, column, row, subject, shape, is_cell=True)


def needs_colour_bar(sheet: Sheet) -> bool:
    """On a narrow page its room goes to the numbers, which say the same."""
    return not sheet.page.is_narrow or sheet.has_bare_cells or bool(sheet.theme.colormap)


def add_colour_bar(
    sheet: Sheet, ax: Axes, colours: NDArray[Any], ticks: Mapping[float, str], bottom: str, top: str
) -> None:
    """`colours` run from the bottom up, and `ticks` are placed from 0 to 1.

    `bottom` and `top` say what each end means. Either may be empty.
    """
    if not needs_colour_bar(sheet):
        return
    bar = sheet.add_colour_bar_axes(ax, min_height=_BAR_LABELS + 0.2)
    bar.pcolormesh([0, 1], np.linspace(0, 1, len(colours) + 1), colours[:, None])
    bar.yaxis.tick_right()
    bar.set_yticks(list(ticks), list(ticks.values()), size=points(TICK_SIZE - 0.5))
    bar.xaxis.set_visible(False)
    bar.set_title("", y=1.0)  # A given place spares matplotlib from measuring the ticks.
    bar.spines[:].set_visible(False)

    length = _BAR_LABELS / 2 if bottom and top else _BAR_LABELS
    for text, y, anchor in ((bottom, 0, "bottom"), (top, 1, "top")):
        bar.text(
            -0.25,
            y,
            _fit_end_label(literal_text(text), length),
            rotation=90,
            ha="right",
            va=anchor,
            size=points(TICK_SIZE),
            color=sheet.theme.grey,
            linespacing=1,
        )


def _fit_end_label(text: str, length: float) -> str:
    """Of `a_long_name faster`, the last word must survive, so it gets the second line."""
    lines = wrap_text(text, TICK_SIZE, length)
    if len(lines) <= 2:
        return "\n".join(lines)
    name, _, last_word = text.rpartition(" ")
    return f"{fit_text(name, TICK_SIZE, length)}\n{last_word}"
