"""Place titles, panels and the footer by arithmetic, as matplotlib's engines are slow.

Lengths are in inches, and positions are measured from the top left corner. From the top, a page
has its title, subtitle, legend, rows of panels with any colour bar to their right, and footer.
"""

import math
from itertools import chain, pairwise
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.text import Text

from ..._style import current_style, using_style
from .arrangement import (
    AXIS_LABEL,
    COLOUR_BAR_ROOM,
    GAP,
    Panel,
    Slot,
    have_same_axis,
    lined_up,
    room_below,
    rows_of_mixed,
    rows_of_multiples,
    stacked,
)
from .captions import Captions
from .edits import follow_edits
from .legend import PageLegend, label_line_ends, legend_overhang
from .lettering import BOLD_WIDTH, fit_text, literal_lines, wrap_lines, wrap_text
from .names import distinct_labels
from .page_size import FOOTER_SIZE, TEXT_SIZE, current_page, points
from .theme import Theme

_MARGIN = 0.16
_BOTTOM_MARGIN = _MARGIN * 0.7
_LEGEND_ROW = 0.2
#: To the right of the panels, for half a tick label.
_LAST_TICK_ROOM = 0.12
_LINE_SPACING = 1.3
_MAX_PANEL_TITLE_LINES = 3
_MOST_SQUEEZE = 0.6


class _Row(NamedTuple):
    panels: list[Panel]
    slots: list[Slot]
    #: The room for the panels' titles, the height that it asks for, and the room for labels below.
    above: float
    height: float
    below: float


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
        is_mixed: bool,
    ) -> None:
        """`colour_bar` is for all the panels. `is_mixed` is for panels of different charts."""
        super().__init__()
        self._figure = figure
        self._style = current_style()
        self._page = current_page()
        if self._page.is_narrow:
            panels = stacked(panels)
        self._panels = panels
        self._colour_bar = colour_bar
        self._theme = theme
        self._is_mixed = is_mixed

        # Ticks are made when they are first drawn, where another font may be in force.
        for ax in figure.axes:
            ax.tick_params(labelfontfamily=mpl.rcParams["font.family"])

        # The heading is the text that a user would set: `ax.set_title` for a lone chart, and
        # `figure.suptitle` for several.
        if len(panels) > 1 or panels[0].title:
            titles = [panel.title for panel in panels]
            if not is_mixed and all(titles):
                titles = distinct_labels(titles, 64)
            for panel, title in zip(panels, titles, strict=True):
                panel.axes[0].set_title(panel.axes[0].get_title() or literal_lines(title), y=1.0)
            self._heading = figure.suptitle(captions.title)
        else:
            self._heading = panels[0].axes[0].set_title(captions.title, y=1.0)

        self._subtitle = self._add_text(captions.subtitle, TEXT_SIZE, anchor="top")
        self._footer = self._add_text(captions.footer, FOOTER_SIZE, anchor="bottom")
        self._legend = self._make_legend(legend)

        arrange = rows_of_mixed if is_mixed else rows_of_multiples
        self._rows = arrange(panels, self._grid_width)
        if not is_mixed:
            self._hide_repeated_labels()
        self._place(resize=True)

    def add_to_subtitle(self, text: str) -> None:
        """On a line of its own. The page grows by that."""
        with using_style(self._style):
            lines = wrap_text(text, TEXT_SIZE, self._text_width * 0.98)
            self._subtitle.set_text("\n".join([self._subtitle.get_text(), *lines]).strip())
            self._place(resize=True)

    def set(self) -> None:
        """There is nothing to adjust."""

    def execute(self, fig: Figure) -> None:
        with using_style(self._style):
            self._follow_edits()
            self._place(resize=False)

    @property
    def _size(self) -> tuple[float, float]:
        """The page's width and height before the zoom."""
        width, height = self._figure.get_size_inches() / self._page.zoom
        return float(width), float(height)

    @property
    def _text_width(self) -> float:
        return self._size[0] - 2 * _MARGIN

    @property
    def _grid_width(self) -> float:
        beside = COLOUR_BAR_ROOM if self._colour_bar else _LAST_TICK_ROOM
        return self._text_width - beside - (self._legend.room_beside if self._legend else 0)

    def _make_legend(self, entries: dict[str, Artist]) -> PageLegend | None:
        place = self._style.legend
        if place == "ends":
            entries = label_line_ends(self._panels, entries)
        if not entries or place == "none":
            return None
        is_beside = place == "outside" and not self._page.is_narrow
        return PageLegend(self._figure, entries, self._text_width, is_beside)

    def _add_text(self, text: str, size: float, anchor: str) -> Text:
        text = "\n".join(wrap_text(text, size, self._text_width * 0.98))
        return self._figure.text(
            0,
            0,
            text,
            size=points(size),
            color=self._theme.grey,
            va=anchor,
            linespacing=_LINE_SPACING,
        )

    def _follow_edits(self) -> None:
        """Make matplotlib's everyday calls do what they would do on a plain figure."""
        axes = list(chain.from_iterable(panel.axes for panel in self._panels))
        for ax in axes:
            follow_edits(ax)
            # Only the centre title is laid out, so one that was set at a side moves there.
            for side in ("left", "right"):
                if title := ax.get_title(side):
                    ax.set_title("", loc=side)
                    ax.set_title(title)

        for panel in self._panels:
            panel.overhang = max(panel.overhang, legend_overhang(panel.axes[-1]))

        has_own_legend = len(self._figure.legends) > 1 or any(ax.get_legend() for ax in axes)
        if self._legend and has_own_legend:
            self._legend.remove()
            self._legend = None
        if self._legend:
            self._legend.follow_marks()

    def _hide_repeated_labels(self) -> None:
        """Only outer panels label an axis that is the same throughout."""
        for row in self._rows:
            for left, right in pairwise(panel.axes[0] for panel in row):
                if have_same_axis(left.yaxis, right.yaxis):
                    right.tick_params(axis="y", labelleft=False)
            for panel in row[1:]:
                if panel.axes[0].get_ylabel() == row[0].axes[0].get_ylabel():
                    panel.axes[0].set_ylabel("")

        for row, next_row in pairwise(self._rows):
            for panel, below in zip(row, next_row, strict=False):
                for ax, ax_below in zip(panel.axes, below.axes, strict=False):
                    if ax.get_xlabel() == ax_below.get_xlabel():
                        ax.set_xlabel("")
                    # Among many small panels, numbers under each would be clutter.
                    if len(row) > 3 and have_same_axis(ax.xaxis, ax_below.xaxis):
                        ax.tick_params(axis="x", labelbottom=False)

    def _place(self, resize: bool) -> None:
        """Fill the page, or with `resize` first make it as tall as the panels want."""
        title_size = self._page.title_size
        title = wrap_lines(self._heading.get_text(), title_size * BOLD_WIDTH, self._text_width)
        title_end = _MARGIN + len(title) * _line_height(title_size)
        subtitle_end = title_end + _text_height(self._subtitle) + 0.04
        legend_height = self._legend.rows * _LEGEND_ROW if self._legend else 0
        top = subtitle_end + legend_height + 0.1
        bottom = _BOTTOM_MARGIN + _text_height(self._footer) + 0.08

        rows = self._measure_rows()
        fixed_height = top + bottom + sum(row.above + row.below for row in rows)
        wanted_height = sum(row.height for row in rows)
        if resize:
            self._resize(fixed_height, wanted_height)
        stretch = max(self._size[1] - fixed_height, 0.3) / wanted_height
        self._place_rows(rows, top, stretch)

        self._heading.set(
            text="\n".join(title),
            transform=self._figure.transFigure,
            position=self._at_margin(_MARGIN),
            ha="left",
            va="top",
            size=points(title_size),
            family=self._subtitle.get_fontfamily(),
            weight="bold",
            color=self._theme.ink,
        )
        self._subtitle.set_position(self._at_margin(title_end + 0.02))
        self._footer.set_position(self._at_margin(self._size[1] - _BOTTOM_MARGIN))
        if self._legend and self._legend.room_beside:
            left = self._size[0] - _MARGIN - self._legend.room_beside + GAP
            self._legend.move_to(self._box(left, top, 0, 0)[:2])
        elif self._legend:
            self._legend.move_to(self._at_margin(subtitle_end + 0.02))

    def _resize(self, fixed_height: float, wanted_height: float) -> None:
        zoom = self._page.zoom
        height = (fixed_height + wanted_height) * zoom
        # Panels give way a little to fit a slide. Any further, and their rows would collide.
        limit = self._page.max_inches_high
        if limit and (fixed_height + _MOST_SQUEEZE * wanted_height) * zoom <= limit:
            height = min(height, limit)
        # Twentieths of an inch are whole pixels.
        self._figure.set_figheight(math.ceil(height * 20) / 20)

    def _measure_rows(self) -> list[_Row]:
        if self._is_mixed:
            all_slots = [lined_up([row], self._grid_width)[0] for row in self._rows]
        else:
            all_slots = lined_up(self._rows, self._grid_width)

        rows = []
        max_height = 3.3 if len(self._rows) == 1 else 2.0
        if self._page.is_narrow:
            max_height *= 0.75
        for panels, slots in zip(self._rows, all_slots, strict=True):
            natural_height = min(max(slots[0].width * 0.72, 1.25), max_height)
            if len(self._rows) == 1:
                natural_height = max(natural_height, 2.1)
            title_lines = max(map(self._fit_panel_title, slots))
            rows.append(
                _Row(
                    panels,
                    slots,
                    above=0.09 + title_lines * 0.15 if title_lines else 0.0,
                    height=max(panel.height or natural_height for panel in panels),
                    below=max(room_below(slot.ax, slot.width) for slot in slots),
                )
            )
        return rows

    def _fit_panel_title(self, slot: Slot) -> int:
        """Returns how many lines it takes."""
        if slot.ax.title is self._heading:
            # A title that the user has set anew would be placed by matplotlib.
            slot.ax.set_title(slot.ax.get_title(), y=1.0)
            return 0
        size, width = TEXT_SIZE * BOLD_WIDTH, slot.width + GAP / 2
        if self._page.is_narrow:
            # The labels on both sides leave the Axes narrow, so its title may reach over them.
            width = max(width, slot.width + 2 * min(slot.left, slot.right))
        lines = wrap_lines(slot.ax.get_title(), size, width)
        if len(lines) > _MAX_PANEL_TITLE_LINES:
            last = _MAX_PANEL_TITLE_LINES - 1
            lines[last:] = [fit_text(" ".join(lines[last:]), size, width)]
        slot.ax.set_title(
            "\n".join(lines),
            y=1.0,
            pad=4,
            size=points(TEXT_SIZE),
            weight="bold",
            color=self._theme.ink,
        )
        return len(lines)

    def _place_rows(self, rows: list[_Row], top: float, stretch: float) -> None:
        y = top
        for row in rows:
            height = row.height * stretch
            x = _MARGIN
            y += row.above
            bars = {panel.axes[-1]: panel.colour_bar for panel in row.panels}
            for column, (ax, left, width, right) in enumerate(row.slots):
                ax.set_position(self._box(x + left, y, width, height))
                _place_labels(ax, left - GAP if column else left, width, height)
                x += left + width + right
                if bar := bars.get(ax):
                    self._place_colour_bar(bar, x - COLOUR_BAR_ROOM, y, height)
            y += height + row.below

        if self._colour_bar:
            bar_top = top + rows[0].above
            bar_height = y - rows[-1].below - bar_top
            self._place_colour_bar(
                self._colour_bar, _MARGIN + self._grid_width, bar_top, bar_height
            )

    def _place_colour_bar(self, bar: Axes, left: float, top: float, height: float) -> None:
        bar.set_position(self._box(left + 0.34, top, 0.12, min(height, 3.4)))

    def _at_margin(self, y: float) -> tuple[float, float]:
        left, bottom, _, _ = self._box(_MARGIN, y, 0, 0)
        return left, bottom

    def _box(
        self, x: float, y: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        """From inches off the top left corner to matplotlib's fractions off the bottom left."""
        page_width, page_height = self._size
        left, bottom = x / page_width, 1 - (y + height) / page_height
        return left, bottom, width / page_width, height / page_height


def _place_labels(ax: Axes, room_left: float, width: float, height: float) -> None:
    # Given places spare matplotlib from measuring every tick label to find them.
    ax.yaxis.set_label_coords(-(room_left - AXIS_LABEL * 0.7) / width, 0.5)
    label_room = AXIS_LABEL if ax.get_xlabel() else 0
    ax.xaxis.set_label_coords(0.5, -(room_below(ax, width) - label_room) / height)


def _line_height(size: float) -> float:
    return size * _LINE_SPACING / 72


def _text_height(text: Text) -> float:
    if not text.get_text():
        return 0.0
    lines = text.get_text().count("\n") + 1
    return lines * _line_height(float(text.get_fontsize()) / current_page().zoom) * 1.04
