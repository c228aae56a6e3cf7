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
from matplotlib.lines import Line2D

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
        self.legend, self.legend_rows = _legend(figure, legend, inner)
        self.legend_lines = _lines_in(self.legend, legend)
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
            self.legend.remove()
            self.legend, self.legend_rows = None, 0
        for line, handle, text in self.legend_lines if self.legend else ():
            handle.set(color=line.get_color(), marker=line.get_marker(), linestyle=line.get_linestyle())
            text.set_text(plain(line.get_label(), 62))

    def _choose_columns(self, figure: Figure) -> int:
        across = (
            figure.get_figwidth() - 2 * _MARGIN - _left_of(self.panels[0].axes[0]) - _COLOUR_BAR * bool(self.colour_bar)
        )
        least = max(panel.least_width * len(panel.axes) for panel in self.panels)
        most = max(
            1,
            min(
                int((across + _GAP) / (least + _GAP)), 2 if len(self.panels) == 4 else 3 if len(self.panels) < 10 else 4
            ),
        )
        return math.ceil(len(self.panels) / math.ceil(len(self.panels) / most))

    def _hide_repeats(self) -> None:
        """Only outer panels label an axis that is the same throughout."""
        for index, panel in enumerate(self.panels):
            if index % self.columns and _alike(panel.axes[0].yaxis, self.panels[index - 1].axes[0].yaxis):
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
        top = subtitle_end + self.legend_rows * 0.2 + 0.1
        bottom = _MARGIN * 0.7 + _depth(self.footer) + 0.08
        rows = [self.panels[start : start + self.columns] for start in range(0, len(self.panels), self.columns)]
        lines = [[ax for panel in row for ax in panel.axes] for row in rows]
        slots = [[line[i] for line in lines if i < len(line)] for i in range(max(map(len, lines)))]
        lefts = [max(map(_left_of, slot)) + _GAP * bool(i) for i, slot in enumerate(slots)]
        overhang = max(panel.overhang for panel in self.panels)
        right = _MARGIN + (_COLOUR_BAR if self.colour_bar else 0.12)
        across = max((page_width - _MARGIN - right - sum(lefts)) / len(slots) - overhang, 0.3)
        above = 0.0 if self.alone else _PANEL_TITLE
        belows = [max(_below(ax, across) for ax in line) for line in lines]
        heights = [
            max(panel.height or min(max(across * 0.72, 1.25), 3.3 if len(rows) == 1 else 2.3) for panel in row)
            for row in rows
        ]
        fixed = top + bottom + sum(belows) + above * len(rows)
        if resize:
            figure.set_figheight(math.ceil((fixed + sum(heights)) * 20) / 20)
        page_height = figure.get_figheight()
        stretch = max(page_height - fixed, 0.3) / sum(heights)

        def box(x: float, y: float, w: float, h: float) -> tuple[float, float, float, float]:
            return x / page_width, 1 - (y + h) / page_height, w / page_width, h / page_height

        y = top
        for line, height, below in zip(lines, heights, belows, strict=True):
            x, y = _MARGIN, y + above
            for ax, left in zip(line, lefts, strict=False):
                ax.set_position(box(x + left, y, across, height * stretch))
                # Given places spare matplotlib from measuring every tick label to find them.
                ax.yaxis.set_label_coords(-(left - _GAP * (ax is not line[0]) - _AXIS_LABEL * 0.7) / across, 0.5)
                ax.xaxis.set_label_coords(0.5, -(_below(ax, across) - _AXIS_LABEL) / (height * stretch))
                ax.set_title(
                    fit(ax.get_title(), TEXT_SIZE * BOLD, across + _GAP) if above else ax.get_title(),
                    y=1.0,
                    pad=4,
                    size=TEXT_SIZE,
                    weight="bold",
                    color=INK,
                )
                x += left + across + overhang
            y += height * stretch + below
        if self.colour_bar:
            tall = min(y - belows[-1] - top - above, 3.0)
            self.colour_bar.set_position(box(page_width - _MARGIN - _COLOUR_BAR + 0.37, top + above, 0.13, tall))
        self.heading.set(
            text="\n".join(title),
            transform=figure.transFigure,
            position=box(_MARGIN, _MARGIN, 0, 0)[:2],
            ha="left",
            va="top",
            size=TITLE_SIZE,
            weight="bold",
            color=INK,
        )
        self.subtitle.set_position(box(_MARGIN, title_end + 0.02, 0, 0)[:2])
        self.footer.set_position((_MARGIN / page_width, _MARGIN * 0.7 / page_height))
        if self.legend:
            self.legend.set_bbox_to_anchor(box(_MARGIN, subtitle_end + 0.02, 0, 0)[:2], figure.transFigure)


def _line(size: float) -> float:
    return size * _LEADING / 72


def _paragraph(figure: Figure, paragraphs: Sequence[str], size: float, inches: float, anchor: str) -> Any:
    lines = [line for paragraph in paragraphs for line in wrap(paragraph, size, inches * 0.98)]
    return figure.text(0, 0, "\n".join(lines), size=size, color=GREY, va=anchor, linespacing=_LEADING)


def _depth(text: Any) -> float:
    return (text.get_text().count("\n") + 1) * _line(text.get_size()) * 1.04 if text.get_text() else 0.0


def _legend(figure: Figure, entries: dict[str, Artist], inches: float) -> tuple[Any, int]:
    """Across the page above the panels, in as few rows as will fit, reading left to right."""
    if not entries:
        return None, 0
    labels, handles = [plain(label, 62) for label in entries], list(entries.values())
    widths = [width(label, TEXT_SIZE) + 3.6 * TEXT_SIZE / 72 for label in labels]
    fits = (n for n in range(len(labels), 0, -1) if sum(max(widths[i::n]) for i in range(n)) <= inches)
    rows = math.ceil(len(labels) / next(fits, 1))
    columns = next(
        (
            n
            for n in range(math.ceil(len(labels) / rows), len(labels))
            if sum(max(widths[i::n]) for i in range(n)) <= inches
        ),
        len(labels) if rows == 1 else 1,
    )
    order = [index for column in range(columns) for index in range(column, len(labels), columns)]
    spacing = {"borderpad": 0, "borderaxespad": 0.2, "handlelength": 1.8, "handletextpad": 0.5, "columnspacing": 1.3}
    legend = figure.legend([handles[i] for i in order], ["."] * len(order), loc="upper left", ncols=columns, **spacing)
    for text, index in zip(legend.get_texts(), order, strict=True):
        text.set_text(labels[index])  # Given directly, a label with a leading underscore would be dropped.
    return legend, math.ceil(len(labels) / columns)


def _lines_in(legend: Any, entries: dict[str, Artist]) -> list[tuple[Line2D, Any, Any]]:
    """Each drawn line that has an entry of its own, with that entry's handle and text."""
    lines = {
        plain(label, 62): one for label, one in entries.items() if isinstance(one, Line2D) and one.get_label() == label
    }
    shown = zip(legend.legend_handles, legend.get_texts(), strict=True) if legend else ()
    return [(lines[text.get_text()], handle, text) for handle, text in shown if text.get_text() in lines]


def _tick_labels(axis: Axis) -> list[str]:
    """All that may be shown, since which ones fit depends on the layout."""
    locator = axis.get_major_locator()
    ticks = [tick for option in locator.options for tick in option] if hasattr(locator, "options") else locator()
    return axis.get_major_formatter().format_ticks(list(dict.fromkeys(ticks)))


def _alike(one: Axis, other: Axis) -> bool:
    return list(one.get_view_interval()) == list(other.get_view_interval()) and _tick_labels(one) == _tick_labels(other)


def _left_of(ax: Axes) -> float:
    labelled = ax.yaxis.get_tick_params().get("labelleft", True)
    ticks = max((width(label, TICK_SIZE) + 0.09 for label in _tick_labels(ax.yaxis)), default=0.0) if labelled else 0.0
    return ticks + _AXIS_LABEL * bool(ax.get_ylabel())


def _below(ax: Axes, across: float) -> float:
    return _TICK_ROW + turn_crowded_names(ax, across) + _AXIS_LABEL * bool(ax.get_xlabel())


def decorate_in_place(
    axes: list[Axes], title: str, subtitle: str, footer: Sequence[str], legend: dict[str, Artist]
) -> None:
    """On the user's own Axes everything hangs from those Axes, and arranging the figure is left to the user."""
    ax = axes[0]
    inches = (axes[-1].bbox.x1 - ax.bbox.x0) / ax.figure.dpi
    ax.set_title(
        "\n".join([*wrap(title, TEXT_SIZE, inches), *wrap(subtitle, TEXT_SIZE, inches)]), size=TEXT_SIZE, x=0, ha="left"
    )
    turn_crowded_names(ax, inches / len(axes))
    anchor: Any = ax.xaxis.label
    if legend:
        axes[-1].legend(
            list(legend.values()), [plain(label, 40) for label in legend], loc="upper left", bbox_to_anchor=(1, 1)
        )
    lines = "\n".join(line for paragraph in footer for line in wrap(paragraph, FOOTER_SIZE, inches))
    ax.annotate(
        lines,
        (0, 0),
        (0, -6),
        xycoords=(ax.transAxes, anchor),
        textcoords="offset points",
        va="top",
        size=FOOTER_SIZE,
        color=GREY,
    )
