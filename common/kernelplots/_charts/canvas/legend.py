"""One legend for all of a figure's panels, or names at the ends of the lines in its place."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Annotation

from .arrangement import Panel
from .edits import before_each_draw
from .lettering import literal_text, text_width
from .names import distinct_labels
from .page_size import TEXT_SIZE, TICK_SIZE, current_page, points

_MAX_LABEL_LENGTH = 62
_MAX_LENGTH_BESIDE = 30
_CHARACTERS_AN_INCH = 12
#: In font sizes, as matplotlib takes them.
_SPACING = {
    "borderpad": 0,
    "borderaxespad": 0.2,
    "handlelength": 1.8,
    "handletextpad": 0.5,
    "columnspacing": 1.3,
}
#: What an entry takes besides its label, in inches.
_ENTRY_ROOM = 3.6 * TEXT_SIZE / 72


def make_legend(
    make: Callable[..., Legend],
    entries: Mapping[str, Artist],
    limit: int = _MAX_LABEL_LENGTH,
    **options: Any,
) -> Legend:
    """`make` is the `legend` method of a Figure or an Axes."""
    # Given directly, a label with a leading underscore would be dropped.
    placeholders = ["." for _ in entries]
    legend = make(list(entries.values()), placeholders, **{"loc": "upper left", **options})
    for text, shown in zip(legend.get_texts(), _shown(entries, limit), strict=True):
        text.set_text(shown)
    return legend


def _shown(labels: Iterable[str], limit: int) -> list[str]:
    return [literal_text(text) for text in distinct_labels(labels, limit)]


def legend_overhang(ax: Axes) -> float:
    """How far a legend of the user's own reaches past the right of its Axes, in inches."""
    legend = ax.get_legend()
    if not legend:
        return 0.0
    pixels = legend.get_window_extent().x1 - ax.bbox.x1
    return float(pixels / ax.figure.dpi / current_page().zoom)


class PageLegend:
    """Above the panels in as few rows as will fit, reading left to right, or in a column beside."""

    def __init__(
        self, figure: Figure, entries: Mapping[str, Artist], width: float, is_beside: bool
    ) -> None:
        labels = list(entries)
        limit = _MAX_LABEL_LENGTH if not is_beside else _MAX_LENGTH_BESIDE
        limit = min(limit, int(width * _CHARACTERS_AN_INCH))
        widths = [text_width(text, TEXT_SIZE) + _ENTRY_ROOM for text in _shown(labels, limit)]
        columns = 1 if is_beside else _choose_columns(widths, width)
        #: What it takes above the panels, and to their right in inches.
        self.rows = 0 if is_beside else math.ceil(len(labels) / columns)
        self.room_beside = max(widths) + 0.1 if is_beside else 0.0

        # Matplotlib fills a legend column by column.
        by_column = chain.from_iterable(labels[column::columns] for column in range(columns))
        entries = {label: entries[label] for label in by_column}
        self._figure = figure
        self._legend = make_legend(figure.legend, entries, limit, ncols=columns, **_SPACING)

        # The entries that stand for a mark on the figure, with its label as it was.
        self._marks = [
            (position, artist, artist.get_label())
            for position, artist in enumerate(entries.values())
            if artist.axes
        ]

    def move_to(self, top_left: tuple[float, float]) -> None:
        self._legend.set_bbox_to_anchor(top_left, self._figure.transFigure)

    def remove(self) -> None:
        # The draw that is under way has listed it already.
        self._legend.set_visible(False)
        self._legend.remove()

    def follow_marks(self) -> None:
        """Take on any change that was made to the drawn lines and bars."""
        for position, mark, first_label in self._marks:
            if mark.get_label() != first_label:
                self._legend.get_texts()[position].set_text(literal_text(mark.get_label()))
            handle = self._legend.legend_handles[position]
            if isinstance(mark, Line2D) and isinstance(handle, Line2D):
                handle.set(color=mark.get_color(), marker=mark.get_marker())
                if mark.get_linestyle() != handle.get_linestyle():
                    handle.set_linestyle(mark.get_linestyle())
            elif isinstance(mark, Patch) and isinstance(handle, Patch):
                handle.set_facecolor(mark.get_facecolor())


def _choose_columns(widths: list[float], width: float) -> int:
    """The fewest columns that give the fewest rows."""
    fitting = [1]
    for columns in range(2, len(widths) + 1):
        if sum(max(widths[column::columns]) for column in range(columns)) <= width:
            fitting.append(columns)
    return min(fitting, key=lambda columns: math.ceil(len(widths) / columns))


_MAX_LENGTH = 24
#: In font sizes: from the line's end to its name, and from one name to the next.
_GAP = 0.6
_PITCH = 1.2


def label_line_ends(panels: Sequence[Panel], entries: Mapping[str, Artist]) -> dict[str, Artist]:
    """Returns the entries that still need a legend, such as those of bars."""
    labelled: set[str] = set()
    for panel in panels:
        for ax in panel.axes:
            lines = [line for line in ax.lines if line.get_label() in entries and _has_end(line)]
            texts = [str(line.get_label()) for line in lines]
            # Two lines of one name differ in something that only the legend explains.
            if lines and len(set(texts)) == len(texts):
                names = [_name_line(ax, line) for line in lines]
                before_each_draw(ax, "line ends", partial(_spread_out, ax, names))
                widest = max(text_width(name.get_text(), TICK_SIZE) for name in names)
                panel.overhang = max(panel.overhang, widest + 0.05)
                labelled.update(texts)
    return {text: artist for text, artist in entries.items() if text not in labelled}


def _has_end(line: Line2D) -> bool:
    """A level that spans the Axes has no point of its own."""
    is_in_data = line.axes is not None and line.get_transform() is line.axes.transData
    return is_in_data and bool(np.isfinite(line.get_xydata()).all(axis=1).any())


def _name_line(ax: Axes, line: Line2D) -> Annotation:
    vertices = np.asarray(line.get_xydata())
    x, y = vertices[np.isfinite(vertices).all(axis=1)][-1]
    return ax.annotate(
        literal_text(line.get_label(), _MAX_LENGTH),
        (x, y),
        xytext=(0, 0),
        textcoords="offset points",
        va="center",
        size=points(TICK_SIZE),
        color=line.get_color(),
        annotation_clip=False,
    )


def _spread_out(ax: Axes, names: Sequence[Annotation]) -> None:
    """Names that would lie on each other move apart, and stay within the height of the Axes."""
    size = float(names[0].get_fontsize())
    to_points = 72 / ax.figure.dpi
    ends = np.array([ax.transData.transform(name.xy)[1] * to_points for name in names])

    order = np.argsort(ends)
    steps = _PITCH * size * np.arange(len(names))
    places = np.maximum.accumulate(ends[order] - steps) + steps
    ceilings = ax.bbox.y1 * to_points - steps[::-1]
    for index, place in zip(order.tolist(), np.minimum(places, ceilings).tolist(), strict=True):
        names[index].xyann = _GAP * size, place - ends[index]
