"""On the user's own Axes everything hangs from those Axes, and arranging the figure is left to the user."""

from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .legend import make_legend
from .lettering import wrap
from .scales import turn_crowded_names
from .theme import FOOTER_SIZE, GREY, TEXT_SIZE


def decorate(axes: list[Axes], title: str, subtitle: str, footer: Sequence[str], legend: Mapping[str, Artist]) -> None:
    ax = axes[0]
    inches = (axes[-1].bbox.x1 - ax.bbox.x0) / ax.figure.dpi
    heading = [*wrap(title, TEXT_SIZE, inches), *wrap(subtitle, TEXT_SIZE, inches)]
    ax.set_title("\n".join(heading), size=TEXT_SIZE, x=0, ha="left")
    turn_crowded_names(ax, inches / len(axes))
    if legend:
        make_legend(axes[-1].legend, legend, bbox_to_anchor=(1, 1))
    lines = "\n".join(line for paragraph in footer for line in wrap(paragraph, FOOTER_SIZE, inches / len(axes)))
    note = ax.annotate(lines, (0, 0), (0, -6), xycoords=(ax.transAxes, ax.xaxis.label), textcoords="offset points")
    note.set(va="top", size=FOOTER_SIZE, color=GREY)
