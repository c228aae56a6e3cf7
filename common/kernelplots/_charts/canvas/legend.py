"""One legend for all of a figure's panels."""

import math
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from .lettering import literal_text, text_width
from .theme import TEXT_SIZE

_MAX_LABEL_LENGTH = 62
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
    make: Callable[..., Legend], entries: Mapping[str, Artist], **options: Any
) -> Legend:
    """`make` is the `legend` method of a Figure or an Axes."""
    # Given directly, a label with a leading underscore would be dropped.
    placeholders = ["." for _ in entries]
    legend = make(list(entries.values()), placeholders, loc="upper left", **options)
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set_text(literal_text(label, _MAX_LABEL_LENGTH))
    return legend


class TopLegend:
    """Across the page above the panels, in as few rows as will fit, reading left to right."""

    def __init__(self, figure: Figure, entries: Mapping[str, Artist], width: float) -> None:
        labels = list(entries)
        columns = _choose_columns(labels, width)
        self.rows = math.ceil(len(labels) / columns)

        # Matplotlib fills a legend column by column.
        by_column = chain.from_iterable(labels[column::columns] for column in range(columns))
        entries = {label: entries[label] for label in by_column}
        self._figure = figure
        self._legend = make_legend(figure.legend, entries, ncols=columns, **_SPACING)

        # The entries that stand for a line on the figure, by their position.
        self._lines: dict[int, Line2D] = {}
        for position, (label, artist) in enumerate(entries.items()):
            if isinstance(artist, Line2D) and artist.get_label() == label:
                self._lines[position] = artist

    def move_to(self, top_left: tuple[float, float]) -> None:
        self._legend.set_bbox_to_anchor(top_left, self._figure.transFigure)

    def remove(self) -> None:
        self._legend.remove()

    def follow_lines(self) -> None:
        """Take on any change that was made to the drawn lines."""
        texts = self._legend.get_texts()
        for position, line in self._lines.items():
            texts[position].set_text(literal_text(line.get_label(), _MAX_LABEL_LENGTH))
            if handle := self._legend.legend_handles[position]:
                handle.set(
                    color=line.get_color(), marker=line.get_marker(), linestyle=line.get_linestyle()
                )


def _choose_columns(labels: list[str], width: float) -> int:
    """The fewest columns that give the fewest rows."""
    widths = [
        text_width(literal_text(label, _MAX_LABEL_LENGTH), TEXT_SIZE) + _ENTRY_ROOM
        for label in labels
    ]
    fitting = [1]
    for columns in range(2, len(labels) + 1):
        if sum(max(widths[column::columns]) for column in range(columns)) <= width:
            fitting.append(columns)
    return min(fitting, key=lambda columns: math.ceil(len(labels) / columns))
