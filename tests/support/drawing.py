"""Ways to look at a drawn figure."""

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.text import Text

from kernelplots._charts.canvas.grid import CellLabels


def drawn(chart):
    figure = chart.figure
    FigureCanvasAgg(figure).draw()
    return figure


def words(chart):
    return " ".join(
        " ".join(text.get_text().split())
        for text in drawn(chart).findobj(Text)
        if text.get_visible()
    )


def cells(ax):
    (mesh,), (labels,) = ax.findobj(QuadMesh), ax.findobj(CellLabels)
    return list(zip(labels.labels, np.asarray(mesh.get_array()).reshape(-1, 4), strict=True))


def assert_legible(figure):
    """No text leaves the page or touches other text."""
    drawn(figure)
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for ax in figure.axes:
        texts += [ax.title, *ax.texts]
        for axis in (axis for axis in (ax.xaxis, ax.yaxis) if axis.get_visible()):
            # Matplotlib's own locators also make ticks beyond the limits, which are not drawn.
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
            texts += [axis.label, *(label for tick, label in ticks if low <= tick <= high)]
    boxes = [
        (text.get_text(), text.get_window_extent().padded(-2)) for text in texts if text.get_text()
    ]
    for index, (text, box) in enumerate(boxes):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert not [other for other, theirs in boxes[:index] if box.overlaps(theirs)], text


def tick_labels(axis):
    drawn(axis.axes)
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
    return [label.get_text() for tick, label in ticks if low <= tick <= high]


def legend_texts(chart):
    (legend,) = drawn(chart).legends
    return [text.get_text() for text in legend.get_texts()]


def captions(chart):
    """The lines of the subtitle, and those of the footer."""
    subtitle, footer = drawn(chart).texts[-2:]
    return subtitle.get_text().splitlines(), footer.get_text().splitlines()


def is_grey(colour):
    return bool(np.ptp(mpl.colors.to_rgb(colour)) < 0.1)
