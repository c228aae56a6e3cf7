"""Place titles, panels and the footer by arithmetic, as matplotlib's engines are slow.

Lengths are in inches, and positions are measured from the top left corner. From the top, a page
has its title, subtitle, legend, rows of panels with any colour bar to their right, and footer.
"""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.text import Text

from .captions import Captions
from .legend import TopLegend
from .lettering import BOLD_WIDTH, fit_text, literal_text, wrap_paragraphs, wrap_text
from .panel import AXIS_LABEL, Panel, have_same_y_axis, room_below, room_left_of
from .theme import FOOTER_SIZE, TEXT_SIZE, TITLE_SIZE, Theme

_MARGIN = 0.16
_BOTTOM_MARGIN = _MARGIN * 0.7
#: Between neighbouring Axes, besides their labels.
_GAP = 0.2
_PANEL_TITLE = 0.24
_LEGEND_ROW = 0.2
#: To the right of the panels: a colour bar with its labels, or else half a tick label.
_COLOUR_BAR_ROOM = 0.9
_LAST_TICK_ROOM = 0.12
_LINE_SPACING = 1.3


class _Grid(NamedTuple):
    """The measures of the panels' Axes."""

    rows: list[list[Axes]]
    #: For each column, the room to its left.
    lefts: list[float]
    #: Of every Axes.
    width: float
    overhang: float
    #: For each row, the height that it asks for and the room below it.
    heights: list[float]
    belows: list[float]
    #: The room above each row, for the panels' titles.
    above: float


class Page(LayoutEngine):
    """Runs before every draw, so the layout follows whatever the user changes afterwards."""

    # What matplotlib asks of an engine.
    _adjust_compatible = True
    _colorbar_gridspec = False

    def __init__(
        self,
        figure: Figure,
        panels: list[Panel],
        captions: Captions,
        legend: dict[str, Artist],
        colour_bar: Axes | None,
        theme: Theme,
    ) -> None:
        super().__init__()
        self._figure = figure
        self._panels = panels
        self._colour_bar = colour_bar
        self._theme = theme

        # The heading is the text that a user would set: `ax.set_title` for a lone chart, and
        # `figure.suptitle` for small multiples.
        self._has_panel_titles = len(panels) > 1 or bool(panels[0].title)
        if self._has_panel_titles:
            for panel in panels:
                panel.axes[0].set_title(literal_text(panel.title), y=1.0)
            self._heading = figure.suptitle(captions.title)
        else:
            self._heading = panels[0].axes[0].set_title(captions.title, y=1.0)

        self._subtitle = self._add_text([captions.subtitle], TEXT_SIZE, anchor="top")
        self._footer = self._add_text(captions.footer, FOOTER_SIZE, anchor="bottom")
        self._legend = TopLegend(figure, legend, self._text_width) if legend else None
        self._columns = self._choose_columns()
        self._hide_repeated_labels()
        self._place(resize=True)

    def set(self) -> None:
        """There is nothing to adjust."""

    def execute(self, fig: Figure) -> None:
        self._follow_edits()
        self._place(resize=False)

    @property
    def _text_width(self) -> float:
        return self._figure.get_figwidth() - 2 * _MARGIN

    def _add_text(self, paragraphs: Sequence[str], size: float, anchor: str) -> Text:
        text = wrap_paragraphs(paragraphs, size, self._text_width * 0.98)
        return self._figure.text(
            0, 0, text, size=size, color=self._theme.grey, va=anchor, linespacing=_LINE_SPACING
        )

    def _follow_edits(self) -> None:
        """Make matplotlib's everyday calls do what they would do on a plain figure."""
        axes = list(chain.from_iterable(panel.axes for panel in self._panels))
        for ax in axes:
            # Only the centre title is laid out, so one that was set at a side moves there.
            for side in ("left", "right"):
                if title := ax.get_title(side):
                    ax.set_title("", loc=side)
                    ax.set_title(title)
            # An axis that started at zero has been made logarithmic.
            if ax.get_yscale() == "log" and ax.get_ylim()[0] <= 0:
                ax.set_ylim(bottom=ax.dataLim.minposy * 0.8)

        if self._legend and any(ax.get_legend() for ax in axes):
            self._legend.remove()
            self._legend = None
        if self._legend:
            self._legend.follow_lines()

    def _choose_columns(self) -> int:
        """As many panels to a row as have room, evened out over the rows that they take."""
        count = len(self._panels)
        taken = room_left_of(self._panels[0].axes[0])
        if self._colour_bar:
            taken += _COLOUR_BAR_ROOM
        min_width = max(panel.min_width * len(panel.axes) for panel in self._panels)
        fitting = int((self._text_width - taken + _GAP) / (min_width + _GAP))

        readable = 3
        if count == 4:
            readable = 2
        elif count >= 10:
            readable = 4

        rows = math.ceil(count / max(1, min(fitting, readable)))
        return math.ceil(count / rows)

    def _hide_repeated_labels(self) -> None:
        """Only outer panels label an axis that is the same throughout."""
        for index, panel in enumerate(self._panels):
            first = panel.axes[0]
            starts_row = index % self._columns == 0
            if not starts_row and have_same_y_axis(first, self._panels[index - 1].axes[0]):
                first.tick_params(axis="y", labelleft=False)
                first.set_ylabel("")

            has_panel_below = index + self._columns < len(self._panels)
            if has_panel_below:
                for ax in panel.axes:
                    ax.set_xlabel("")

    def _place(self, resize: bool) -> None:
        """Fill the page, or with `resize` first make it as tall as the panels want."""
        title = wrap_text(self._heading.get_text(), TITLE_SIZE * BOLD_WIDTH, self._text_width)
        title_end = _MARGIN + len(title) * _line_height(TITLE_SIZE)
        subtitle_end = title_end + _text_height(self._subtitle) + 0.04
        legend_height = self._legend.rows * _LEGEND_ROW if self._legend else 0
        top = subtitle_end + legend_height + 0.1
        bottom = _BOTTOM_MARGIN + _text_height(self._footer) + 0.08

        grid = self._measure_grid()
        fixed_height = top + bottom + sum(grid.belows) + grid.above * len(grid.rows)
        if resize:
            # Twentieths of an inch are whole pixels.
            self._figure.set_figheight(math.ceil((fixed_height + sum(grid.heights)) * 20) / 20)
        stretch = max(self._figure.get_figheight() - fixed_height, 0.3) / sum(grid.heights)
        self._place_grid(grid, top, stretch)

        self._heading.set(
            text="\n".join(title),
            transform=self._figure.transFigure,
            position=self._at_margin(_MARGIN),
            ha="left",
            va="top",
            size=TITLE_SIZE,
            weight="bold",
            color=self._theme.ink,
        )
        self._subtitle.set_position(self._at_margin(title_end + 0.02))
        self._footer.set_position(self._at_margin(self._figure.get_figheight() - _BOTTOM_MARGIN))
        if self._legend:
            self._legend.move_to(self._at_margin(subtitle_end + 0.02))

    @property
    def _grid_right_edge(self) -> float:
        room = _COLOUR_BAR_ROOM if self._colour_bar else _LAST_TICK_ROOM
        return self._figure.get_figwidth() - _MARGIN - room

    def _measure_grid(self) -> _Grid:
        starts = range(0, len(self._panels), self._columns)
        panel_rows = [self._panels[start : start + self._columns] for start in starts]
        rows = [list(chain.from_iterable(panel.axes for panel in row)) for row in panel_rows]

        # Columns line up, so each gets the room of its widest labels.
        lefts = []
        for column in range(max(map(len, rows))):
            labels = max(room_left_of(row[column]) for row in rows if column < len(row))
            lefts.append(labels + _GAP if column else labels)
        overhang = max(panel.overhang for panel in self._panels)
        width = max((self._grid_right_edge - _MARGIN - sum(lefts)) / len(lefts) - overhang, 0.3)

        max_height = 3.3 if len(rows) == 1 else 2.3
        natural_height = min(max(width * 0.72, 1.25), max_height)
        return _Grid(
            rows=rows,
            lefts=lefts,
            width=width,
            overhang=overhang,
            heights=[max(panel.height or natural_height for panel in row) for row in panel_rows],
            belows=[max(room_below(ax, width) for ax in row) for row in rows],
            above=_PANEL_TITLE if self._has_panel_titles else 0.0,
        )

    def _place_grid(self, grid: _Grid, top: float, stretch: float) -> None:
        y = top
        for row, wanted_height, below in zip(grid.rows, grid.heights, grid.belows, strict=True):
            height = wanted_height * stretch
            x = _MARGIN
            y += grid.above
            for column, (ax, left) in enumerate(zip(row, grid.lefts, strict=False)):
                ax.set_position(self._box(x + left, y, grid.width, height))
                self._place_labels(ax, left - _GAP if column else left, grid.width, height)
                x += left + grid.width + grid.overhang
            y += height + below

        if self._colour_bar:
            bar_top = top + grid.above
            bar_height = min(y - grid.belows[-1] - top - grid.above, 3.0)
            box = self._box(self._grid_right_edge + 0.37, bar_top, 0.13, bar_height)
            self._colour_bar.set_position(box)

    def _place_labels(self, ax: Axes, room_left: float, width: float, height: float) -> None:
        # Given places spare matplotlib from measuring every tick label to find them.
        ax.yaxis.set_label_coords(-(room_left - AXIS_LABEL * 0.7) / width, 0.5)
        ax.xaxis.set_label_coords(0.5, -(room_below(ax, width) - AXIS_LABEL) / height)

        title = ax.get_title()
        if self._has_panel_titles:
            title = fit_text(title, TEXT_SIZE * BOLD_WIDTH, width + _GAP)
        ax.set_title(title, y=1.0, pad=4, size=TEXT_SIZE, weight="bold", color=self._theme.ink)

    def _at_margin(self, y: float) -> tuple[float, float]:
        left, bottom, _, _ = self._box(_MARGIN, y, 0, 0)
        return left, bottom

    def _box(
        self, x: float, y: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        """From inches off the top left corner to matplotlib's fractions off the bottom left."""
        page_width, page_height = self._figure.get_figwidth(), self._figure.get_figheight()
        left, bottom = x / page_width, 1 - (y + height) / page_height
        return left, bottom, width / page_width, height / page_height


def _line_height(size: float) -> float:
    return size * _LINE_SPACING / 72


def _text_height(text: Text) -> float:
    if not text.get_text():
        return 0.0
    lines = text.get_text().count("\n") + 1
    return lines * _line_height(float(text.get_fontsize())) * 1.04
