"""One legend for all of a figure's panels."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .lettering import literal_text, text_width
from .names import distinct_labels
from .page_size import TEXT_SIZE, current_page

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
