"""Place titles, panels and the footer by arithmetic. Matplotlib's own engines cost more than all the drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine

from .legend import TopLegend
from .lettering import BOLD, fit, plain, width, wrap
from .scales import turn_crowded_names
from .theme import FOOTER_SIZE, GREY, INK, TEXT_SIZE, TICK_SIZE, TITLE_SIZE

_MARGIN, _GAP, _AXIS_LABEL, _TICK_ROW, _PANEL_TITLE, _COLOUR_BAR = 0.16, 0.2, 0.2, 0.22, 0.24, 0.9
_LEADING = 1.3


@dataclass(eq=False)
class Panel:
    """One chart's Axes, side by side, and the room it needs in inches. Without a `height`, its width decides."""

    axes: list[Axes]
    title: str
    least_width: float = 1.55
    height: float | None = None
    #: Room to the right of each Axes, for labels that hang past it.
    overhang: float = 0.0


class Page(LayoutEngine):
    """Runs before every draw, so the layout follows whatever the user changes afterwards."""

    _adjust_compatible, _colorbar_gridspec = True, False

    def __init__(
        self,
        figure: Figure,
        panels: list[Panel],
        title: str,
        subtitle: str,
        footer: Sequence[str],
        legend: dict[str, Artist],
        colour_bar: Axes | None,
    ) -> None:
        super().__init__()
        self.panels, self.colour_bar = panels, colour_bar
        self.alone = len(panels) == 1 and not panels[0].title
        inner = figure.get_figwidth() - 2 * _MARGIN
        for panel in panels:
            panel.axes[0].set_title(title if self.alone else plain(panel.title), y=1.0)
        self.heading = panels[0].axes[0].title if self.alone else figure.suptitle(title)
        self.subtitle = _paragraph(figure, [subtitle], TEXT_SIZE, inner, "top")
        self.footer = _paragraph(figure, footer, FOOTER_SIZE, inner, "bottom")
        self.legend = TopLegend(figure, legend, inner) if legend else None
        self.columns = self._choose_columns(figure)
        self._hide_repeats()
        self._place(figure, resize=True)

    def set(self) -> None:
        """There is nothing to adjust."""

    def execute(self, fig: Figure) -> None:
        self._follow_edits()
        self._place(fig, resize=False)

    def _follow_edits(self) -> None:
        """Make matplotlib's everyday calls do what they would do on a plain figure."""
        axes = [ax for panel in self.panels for ax in panel.axes]
        for ax in axes:
            for side in ("left", "right"):
                if title := ax.get_title(side):
                    ax.set_title("", loc=side)
                    ax.set_title(title)
            if ax.get_yscale() == "log" and ax.get_ylim()[0] <= 0:
                ax.set_ylim(bottom=ax.dataLim.minposy * 0.8)
        if self.legend and any(ax.get_legend() for ax in axes):
            self.legend.legend.remove()
            self.legend = None
        if self.legend:
            self.legend.follow_lines()

    def _choose_columns(self, figure: Figure) -> int:
        """As many as have room, evened out over the rows that they take."""
        count, beside = (
            len(self.panels),
            _left_of(self.panels[0].axes[0]) + _COLOUR_BAR * bool(self.colour_bar),
        )
        least = max(panel.least_width * len(panel.axes) for panel in self.panels)
        room = int((figure.get_figwidth() - 2 * _MARGIN - beside + _GAP) / (least + _GAP))
        readable = 2 if count == 4 else 3 if count < 10 else 4
        return math.ceil(count / math.ceil(count / max(1, min(room, readable))))

    def _hide_repeats(self) -> None:
        """Only outer panels label an axis that is the same throughout."""
        for index, panel in enumerate(self.panels):
            if index % self.columns and _alike(
                panel.axes[0].yaxis, self.panels[index - 1].axes[0].yaxis
            ):
                panel.axes[0].tick_params(axis="y", labelleft=False)
                panel.axes[0].set_ylabel("")
            if index + self.columns < len(self.panels):
                for ax in panel.axes:
                    ax.set_xlabel("")

    def _place(self, figure: Figure, resize: bool) -> None:
        page_width = figure.get_figwidth()
        title = wrap(self.heading.get_text(), TITLE_SIZE * BOLD, page_width - 2 * _MARGIN)
        title_end = _MARGIN + len(title) * _line(TITLE_SIZE)
        subtitle_end = title_end + _depth(self.subtitle) + 0.04
        top = subtitle_end + (self.legend.rows * 0.2 if self.legend else 0) + 0.1
        self._place_panels(figure, top, _MARGIN * 0.7 + _depth(self.footer) + 0.08, resize)

        def at(down: float) -> tuple[float, float]:
            return _box(figure, _MARGIN, down, 0, 0)[:2]

        self.heading.set(text="\n".join(title), transform=figure.transFigure, position=at(_MARGIN))
        self.heading.set(ha="left", va="top", size=TITLE_SIZE, weight="bold", color=INK)
        self.subtitle.set_position(at(title_end + 0.02))
        self.footer.set_position(at(figure.get_figheight() - _MARGIN * 0.7))
        if self.legend:
            self.legend.legend.set_bbox_to_anchor(at(subtitle_end + 0.02), figure.transFigure)

    def _place_panels(self, figure: Figure, top: float, bottom: float, resize: bool) -> None:
        """Fill the page between `top` and `bottom`, or with `resize` make the page as tall as the panels want."""
        rows = [
            self.panels[start : start + self.columns]
            for start in range(0, len(self.panels), self.columns)
        ]
        lines = [[ax for panel in row for ax in panel.axes] for row in rows]
        slots = [[line[i] for line in lines if i < len(line)] for i in range(max(map(len, lines)))]
        lefts = [max(map(_left_of, slot)) + _GAP * bool(i) for i, slot in enumerate(slots)]
        overhang = max(panel.overhang for panel in self.panels)
        end = figure.get_figwidth() - _MARGIN - (_COLOUR_BAR if self.colour_bar else 0.12)
        across = max((end - _MARGIN - sum(lefts)) / len(slots) - overhang, 0.3)
        above = 0.0 if self.alone else _PANEL_TITLE
        belows = [max(_below(ax, across) for ax in line) for line in lines]
        natural = min(max(across * 0.72, 1.25), 3.3 if len(rows) == 1 else 2.3)
        heights = [max(panel.height or natural for panel in row) for row in rows]
        fixed = top + bottom + sum(belows) + above * len(rows)
        if resize:
            figure.set_figheight(math.ceil((fixed + sum(heights)) * 20) / 20)
        stretch = max(figure.get_figheight() - fixed, 0.3) / sum(heights)
        y = top
        for line, height, below in zip(
            lines, (height * stretch for height in heights), belows, strict=True
        ):
            x, y = _MARGIN, y + above
            for ax, left in zip(line, lefts, strict=False):
                ax.set_position(_box(figure, x + left, y, across, height))
                # Given places spare matplotlib from measuring every tick label to find them.
                ax.yaxis.set_label_coords(
                    -(left - _GAP * (ax is not line[0]) - _AXIS_LABEL * 0.7) / across, 0.5
                )
                ax.xaxis.set_label_coords(0.5, -(_below(ax, across) - _AXIS_LABEL) / height)
                title = (
                    fit(ax.get_title(), TEXT_SIZE * BOLD, across + _GAP)
                    if above
                    else ax.get_title()
                )
                ax.set_title(title, y=1.0, pad=4, size=TEXT_SIZE, weight="bold", color=INK)
                x += left + across + overhang
            y += height + below
        if self.colour_bar:
            tall = min(y - belows[-1] - top - above, 3.0)
            self.colour_bar.set_position(_box(figure, end + 0.37, top + above, 0.13, tall))


def _box(
    figure: Figure, x: float, y: float, across: float, down: float
) -> tuple[float, float, float, float]:
    """From inches off the top left corner to matplotlib's fractions off the bottom left."""
    page_width, page_height = figure.get_figwidth(), figure.get_figheight()
    return x / page_width, 1 - (y + down) / page_height, across / page_width, down / page_height


def _line(size: float) -> float:
    return size * _LEADING / 72


def _paragraph(
    figure: Figure, paragraphs: Sequence[str], size: float, inches: float, anchor: str
) -> Any:
    lines = [line for paragraph in paragraphs for line in wrap(paragraph, size, inches * 0.98)]
    return figure.text(
        0, 0, "\n".join(lines), size=size, color=GREY, va=anchor, linespacing=_LEADING
    )


def _depth(text: Any) -> float:
    return (
        (text.get_text().count("\n") + 1) * _line(text.get_size()) * 1.04
        if text.get_text()
        else 0.0
    )


def _tick_labels(axis: Axis) -> list[str]:
    """All that may be shown, since which ones fit depends on the layout."""
    locator = axis.get_major_locator()
    ticks = (
        [tick for option in locator.options for tick in option]
        if hasattr(locator, "options")
        else locator()
    )
    return axis.get_major_formatter().format_ticks(list(dict.fromkeys(ticks)))


def _alike(one: Axis, other: Axis) -> bool:
    return list(one.get_view_interval()) == list(other.get_view_interval()) and _tick_labels(
        one
    ) == _tick_labels(other)


def _left_of(ax: Axes) -> float:
    labelled = ax.yaxis.get_tick_params().get("labelleft", True)
    ticks = (
        max((width(label, TICK_SIZE) + 0.09 for label in _tick_labels(ax.yaxis)), default=0.0)
        if labelled
        else 0.0
    )
    return ticks + _AXIS_LABEL * bool(ax.get_ylabel())


def _below(ax: Axes, across: float) -> float:
    return _TICK_ROW + turn_crowded_names(ax, across) + _AXIS_LABEL * bool(ax.get_xlabel())
