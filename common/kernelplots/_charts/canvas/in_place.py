"""On the user's own Axes everything hangs from those Axes, and arranging the figure is left to the user."""

from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist

from .layout import Panel
from .legend import make_legend
from .lettering import wrap
from .scales import turn_crowded_names
from .theme import FOOTER_SIZE, GREY, TEXT_SIZE


def decorate(
    panel: Panel, title: str, subtitle: str, footer: Sequence[str], legend: Mapping[str, Artist]
) -> None:
    axes, ax = panel.axes, panel.axes[0]
    inches = (axes[-1].bbox.x1 - ax.bbox.x0) / ax.figure.dpi
    heading = [*wrap(title, TEXT_SIZE, inches), *wrap(subtitle, TEXT_SIZE, inches)]
    ax.set_title("\n".join(heading), size=TEXT_SIZE, x=0, ha="left")
    turn_crowded_names(ax, inches / len(axes))
    if legend:
        clear_of_labels = 1 + 1.3 * panel.overhang * ax.figure.dpi / axes[-1].bbox.width
        make_legend(axes[-1].legend, legend, bbox_to_anchor=(clear_of_labels, 1))
    lines = "\n".join(
        line for paragraph in footer for line in wrap(paragraph, FOOTER_SIZE, inches / len(axes))
    )
    note = ax.annotate(
        lines, (0, 0), (0, -6), xycoords=(ax.transAxes, ax.xaxis.label), textcoords="offset points"
    )
    note.set(va="top", size=FOOTER_SIZE, color=GREY)
