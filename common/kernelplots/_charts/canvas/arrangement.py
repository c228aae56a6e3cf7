"""Panels: the room that their labels take, and which share a row. Lengths are in inches."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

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


#: Between neighbouring Axes, besides their labels.
GAP = 0.2
#: What a colour bar takes with its labels.
COLOUR_BAR_ROOM = 0.85
_MAX_COLUMNS = 5
_MIN_STACKED_WIDTH = 2.5
#: Panels narrower than this are thumbnails, which only a great many may become.
_MIN_READABLE_WIDTH = 1.8
_MANY_PANELS = 24


class Slot(NamedTuple):
    ax: Axes
    #: The room on either side of it, with the gap from its left neighbour.
    left: float
    width: float
    right: float


def stacked(panels: list[Panel]) -> list[Panel]:
    """For a narrow page: every Axes in a panel of its own, which takes the whole width."""
    singles = []
    for panel in panels:
        first, *others = panel.axes
        width = max(panel.min_width, _MIN_STACKED_WIDTH) if others else panel.min_width
        singles.append(replace(panel, axes=[first], min_width=width))
        for ax in others:
            ax.tick_params(axis="y", labelleft=True)
            singles.append(replace(panel, axes=[ax], min_width=width, title=""))
    return singles


def rows_of_multiples(panels: list[Panel], width: float) -> list[list[Panel]]:
    """As many panels to a row as have room, in the grid that leaves the fewest holes."""
    count = len(panels)
    min_width = max((panel.min_width + panel.overhang) * len(panel.axes) for panel in panels)
    if count <= _MANY_PANELS:
        # On a narrow page, a long column of panels would be worse than two small ones a row.
        readable = _MIN_READABLE_WIDTH if count < 5 else min(_MIN_READABLE_WIDTH, width / 2.9)
        min_width = max(min_width, readable)
    fitting = int((width - room_left_of(panels[0].axes[0]) + GAP) / (min_width + GAP))

    square = math.isqrt(count - 1) + 1
    allowed = range(min(square, 4), min(square + 1, _MAX_COLUMNS) + 1)
    allowed_here = [columns for columns in allowed if columns <= fitting] or [max(fitting, 1)]
    columns = min(allowed_here, key=lambda columns: -count % columns)
    # Where titles name two dimensions, a row for each value of the first lines up the second.
    runs = Counter(panel.title.partition(", ")[0] for panel in panels)
    if len(set(runs.values())) == 1 and 1 < count // len(runs) <= min(fitting, count - 1):
        columns = count // len(runs)
    row_count = math.ceil(count / columns)
    if (count, columns) == (3, 2):
        row_count = 3

    # Spread over the rows, so that none is left alone on the last.
    shortest, longer_rows = divmod(count, row_count)
    rows = []
    for row in range(row_count):
        start = row * shortest + min(row, longer_rows)
        rows.append(panels[start : start + shortest + (row < longer_rows)])
    return rows


def rows_of_mixed(panels: list[Panel], width: float) -> list[list[Panel]]:
    """Different charts, in as few rows as they fit."""

    def needed(panel: Panel) -> float:
        each = panel.min_width + _room_right_of(panel) + GAP
        return sum(room_left_of(ax) + each for ax in panel.axes)

    def fits(row: list[Panel]) -> bool:
        return len(row) <= 4 and sum(map(needed, row)) <= width + GAP

    filled = [panels[:1]]
    for panel in panels[1:]:
        if fits([*filled[-1], panel]):
            filled[-1].append(panel)
        else:
            filled.append([panel])

    # Rows of equal length look better, where they take no more.
    columns = math.ceil(len(panels) / len(filled))
    even = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    return even if all(map(fits, even)) else filled


def lined_up(rows: Sequence[Sequence[Panel]], width: float) -> list[list[Slot]]:
    """The slots of rows whose columns line up, so that each gets the room of its widest labels."""
    members = [[(panel, ax) for panel in row for ax in panel.axes] for row in rows]
    lefts, rights, wishes = [], [], []
    for column in range(max(map(len, members))):
        own = [row[column] for row in members if column < len(row)]
        lefts.append(max(room_left_of(ax) for _, ax in own) + (GAP if column else 0))
        rights.append(max(_room_right_of(panel) for panel, _ in own))
        wishes.append(max(panel.min_width for panel, _ in own))

    # All are equally wide, unless that leaves one with less than it needs.
    available = width - sum(lefts) - sum(rights)
    if len(rows) > 1 or max(wishes) <= available / len(wishes):
        wishes = [1.0] * len(wishes)
    widths = [max(available * wish / sum(wishes), 0.3) for wish in wishes]
    return [list(map(Slot, (ax for _, ax in row), lefts, widths, rights)) for row in members]


def _room_right_of(panel: Panel) -> float:
    return COLOUR_BAR_ROOM if panel.colour_bar else panel.overhang
