"""One legend for all of a figure's panels."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

from .lettering import plain, width
from .theme import TEXT_SIZE

_LONGEST = 62
_SPACING = {
    "borderpad": 0,
    "borderaxespad": 0.2,
    "handlelength": 1.8,
    "handletextpad": 0.5,
    "columnspacing": 1.3,
}


def make_legend(
    make: Callable[..., Legend], entries: Mapping[str, Artist], **options: Any
) -> Legend:
    # Given directly, a label with a leading underscore would be dropped.
    legend = make(list(entries.values()), ["."] * len(entries), loc="upper left", **options)
    for text, label in zip(legend.get_texts(), entries, strict=True):
        text.set_text(plain(label, _LONGEST))
    return legend


class TopLegend:
    """Across the page above the panels, in as few rows as will fit, reading left to right."""

    def __init__(self, figure: Figure, entries: Mapping[str, Artist], inches: float) -> None:
        labels = list(entries)
        widths = [
            width(plain(label, _LONGEST), TEXT_SIZE) + 3.6 * TEXT_SIZE / 72 for label in labels
        ]
        fitting = [
            n
            for n in range(1, len(labels) + 1)
            if sum(max(widths[i::n]) for i in range(n)) <= inches
        ]
        columns = min(fitting or [1], key=lambda n: math.ceil(len(labels) / n))
        self.rows = math.ceil(len(labels) / columns)
        self._entries = {
            label: entries[label] for column in range(columns) for label in labels[column::columns]
        }
        self.legend = make_legend(figure.legend, self._entries, ncols=columns, **_SPACING)
        self._lines = {
            label
            for label, one in entries.items()
            if isinstance(one, Line2D) and one.get_label() == label
        }

    def follow_lines(self) -> None:
        """Take on any change that was made to the drawn lines."""
        shown = zip(
            self._entries.items(), self.legend.legend_handles, self.legend.get_texts(), strict=True
        )
        for (label, line), handle, text in shown:
            if label in self._lines and isinstance(line, Line2D) and handle:
                handle.set(
                    color=line.get_color(), marker=line.get_marker(), linestyle=line.get_linestyle()
                )
                text.set_text(plain(line.get_label(), _LONGEST))
