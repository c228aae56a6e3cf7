"""One chart's place on a page, and the room that its labels take. Lengths are in inches."""

from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.axis import Axis

from ..plotted import Plotted
from .lettering import text_width
from .page_size import TICK_SIZE
from .ticks import fit_x_labels, possible_tick_labels

#: The depth of an axis label, and of a row of tick labels.
AXIS_LABEL = 0.2
_TICK_ROW = 0.22
_TICK_PADDING = 0.09


@dataclass(eq=False)
class Panel:
    #: Side by side. Most charts have one.
    axes: list[Axes]
    #: Empty where it is the only panel.
    title: str
    #: For each Axes. It decides how many panels share a row.
    min_width: float = 1.1
    #: None to let the width decide.
    height: float | None = None
    #: Room to the right of each Axes, for labels that hang past it.
    overhang: float = 0.0
    #: Its own, where it stands among different charts.
    colour_bar: Axes | None = None
    #: What has been drawn on it.
    plotted: list[Plotted] = field(default_factory=list)


def room_left_of(ax: Axes) -> float:
    room = 0.0
    if ax.yaxis.get_tick_params().get("labelleft", True):
        labels = possible_tick_labels(ax.yaxis)
        room = max((text_width(label, TICK_SIZE) + _TICK_PADDING for label in labels), default=0.0)
    if ax.get_ylabel():
        room += AXIS_LABEL
    return room


def room_below(ax: Axes, width: float) -> float:
    params = ax.xaxis.get_tick_params()
    # Before matplotlib 3.10, an x axis calls it by the y axis's name.
    has_labels = params.get("labelbottom", params.get("labelleft", True))
    room = _TICK_ROW + fit_x_labels(ax, width) if has_labels else _TICK_PADDING
    if ax.get_xlabel():
        room += AXIS_LABEL
    return room


def have_same_axis(first: Axis, second: Axis) -> bool:
    if tuple(first.get_view_interval()) != tuple(second.get_view_interval()):
        return False
    return possible_tick_labels(first) == possible_tick_labels(second)
