"""Names at the ends of the lines, in place of a legend."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Annotation

from .edits import before_each_draw
from .lettering import literal_text, text_width
from .page_size import TICK_SIZE, points
from .panel import Panel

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
