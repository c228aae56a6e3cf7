"""On the user's own Axes everything hangs from those Axes, and the user arranges the figure."""

from collections.abc import Mapping

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .captions import Captions
from .legend import make_legend
from .lettering import wrap_text
from .panel import Panel
from .theme import FOOTER_SIZE, TEXT_SIZE, Theme
from .ticks import fit_x_labels


def root_figure(ax: Axes) -> Figure:
    """The Axes may be in a subfigure."""
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def split_axes(ax: Axes) -> Axes:
    """Shrink `ax` to the left half of its place, and return a new Axes in the right half."""
    figure = root_figure(ax)
    if cell := ax.get_subplotspec():
        # A layout engine makes room for the labels between the halves by itself.
        halves = cell.subgridspec(1, 2, wspace=0.05 if figure.get_layout_engine() else 0.45)
        ax.set_subplotspec(halves[0])
        return ax.figure.add_subplot(halves[1])

    left, bottom, width, height = ax.get_position().bounds
    ax.set_position((left, bottom, width * 0.42, height))
    return figure.add_axes((left + width * 0.58, bottom, width * 0.42, height))


def decorate_axes(
    panel: Panel, captions: Captions, legend: Mapping[str, Artist], theme: Theme
) -> None:
    first, last = panel.axes[0], panel.axes[-1]
    panel_width = (last.bbox.x1 - first.bbox.x0) / first.figure.dpi
    axes_width = panel_width / len(panel.axes)

    heading = wrap_text(captions.title, TEXT_SIZE, panel_width)
    heading += wrap_text(captions.subtitle, TEXT_SIZE, panel_width)
    first.set_title("\n".join(heading), size=TEXT_SIZE, x=0, ha="left")
    fit_x_labels(first, axes_width)

    if legend:
        past_overhang = 1 + 1.3 * panel.overhang * first.figure.dpi / last.bbox.width
        make_legend(last.legend, legend, bbox_to_anchor=(past_overhang, 1))

    # The footer starts at the left edge of the Axes, under the label of the x axis.
    first.annotate(
        "\n".join(wrap_text(captions.footer, FOOTER_SIZE, axes_width)),
        xy=(0, 0),
        xycoords=(first.transAxes, first.xaxis.label),
        xytext=(0, -6),
        textcoords="offset points",
        va="top",
        size=FOOTER_SIZE,
        color=theme.grey,
    )
