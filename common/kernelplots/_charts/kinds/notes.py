"""The author's own marks on a finished chart, placed in the data's coordinates."""

from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..._collections import group_by, unique
from ..._errors import InputError
from ..._model.measurement import Floats
from ..._model.names import find_name
from ..._model.shape import Value, find_value
from ..._wording.text import listing, shape_label
from ..canvas.hints import Mark
from ..canvas.in_place import root_figure
from ..canvas.layout import Page
from ..canvas.lettering import literal_lines, literal_text, text_width
from ..canvas.page_size import TICK_SIZE, points
from ..canvas.settings import applying_theme, current_theme
from ..canvas.sheet import marks_on

Chart = TypeVar("Chart", Axes, Figure)
#: In points, from a mark to its note.
_REACH = 26


def mark_case(chart: Chart, text: str, /, **where: object) -> Chart:
    """Write a note that points at one point, bar or heatmap cell.

    Args:
        chart: What a chart returned. It is returned again.
        text: The note.
        **where: The values of the dimensions that pick the mark, and `impl` among several lines.

    Example:
        >>> ax = kp.heatmap(kp.compare(kp.read("results.csv")), x="N", y="batch")
        >>> ax = kp.mark_case(ax, "Bound by the launch", batch=1, N=128)
    """
    marks = _marks_of(chart)
    for name, wanted in where.items():
        dim = _dim_called(name, marks)
        values = unique(mark.shape[dim] for mark in marks if dim in mark.shape)
        value = find_value(wanted, values)
        if value is None:
            raise InputError(f"No mark has {dim}={wanted}. Choose from: {listing(values, 30)}.")
        marks = [mark for mark in marks if mark.shape.get(dim) == value]

    marks = [mark for mark in marks if np.isfinite([mark.x, mark.y]).all()]
    if len(marks) != 1:
        examples = listing(unique(shape_label(mark.shape) for mark in marks), 3, "; ")
        raise InputError(f"A note needs one mark, and {len(marks)} match: {examples}. Say which.")
    with applying_theme():
        _point_at(marks[0], text)
    return chart


def mark_line(chart: Chart, text: str, /, **where: float) -> Chart:
    """Draw a labelled line across the chart, where a dimension has some value.

    Args:
        chart: What a chart returned. It is returned again.
        text: The line's label.
        **where: One dimension and its value, which may lie between those that were measured.

    Example:
        >>> ax = kp.sweep(kp.read("results.csv").where(batch=1), x="N")
        >>> ax = kp.mark_line(ax, "L2 is full", N=4096)
    """
    if len(where) != 1:
        raise InputError("A line stands at one value of one dimension. Give it as N=4096.")
    ((name, value),) = where.items()
    marks = _marks_of(chart)
    dim = _dim_called(name, marks)

    drawn = 0
    with applying_theme():
        for ax, own in group_by(marks, lambda mark: mark.ax).items():
            for axis in "xy":
                if (place := _place_on(axis, own, dim, value)) is not None:
                    _draw_line(ax, axis, place, text, own)
                    drawn += 1
                    break
    if not drawn:
        raise InputError(f"No axis of the chart reaches {dim}={value}. Give a value within it.")
    return chart


def _marks_of(chart: object) -> list[Mark]:
    if isinstance(chart, Axes):
        return [mark for mark in marks_on(root_figure(chart)) if mark.ax is chart]
    if isinstance(chart, Figure):
        return marks_on(chart)
    raise InputError(f"A {type(chart).__name__} is not a chart. Give what a chart returned.")


def _dim_called(name: str, marks: list[Mark]) -> str:
    dims = unique(dim for mark in marks for dim in mark.shape)
    if dim := find_name(name, dims):
        return dim
    raise InputError(f"The chart has no dimension {name!r}. Choose from: {listing(dims)}.")


def _place_on(axis: str, marks: list[Mark], dim: str, value: float) -> float | None:
    """None unless this axis runs along the dimension, and reaches the value."""
    places: dict[Value, list[float]] = {}
    for mark in marks:
        if isinstance(mark.shape.get(dim), int | float):
            places.setdefault(mark.shape[dim], []).append(mark.x if axis == "x" else mark.y)
    sizes = np.array(sorted(places), dtype=float)
    if len(sizes) < 2 or not sizes[0] <= value <= sizes[-1]:
        return None

    centres = np.array([np.mean(places[size]) for size in sorted(places)])
    if np.allclose(centres, sizes):
        return value
    # Cells and groups of bars stand at whole numbers, so the line goes between two of them.
    if np.allclose(centres, centres.round(), atol=0.45) and (np.diff(centres.round()) >= 1).all():
        before = int(np.searchsorted(sizes, value, side="right")) - 1
        return float(centres[before].round()) + (0.0 if sizes[before] == value else 0.5)
    return None


def _draw_line(ax: Axes, axis: str, place: float, text: str, marks: list[Mark]) -> None:
    draw = ax.axvline if axis == "x" else ax.axhline
    draw(place, color=current_theme().ink, linewidth=0.9, linestyle=(0, (4, 2)), zorder=3.5)

    style: dict[str, Any] = {"va": "bottom", "ha": "right"}
    if axis == "x":
        # The label goes to the end of the line that is further from the data.
        nearest = min(marks, key=lambda mark: abs(mark.x - place))
        height, anchor = (0.96, "top") if _on_axes(nearest)[1] < 0.5 else (0.02, "bottom")
        style |= {"xy": (place, height), "xycoords": ("data", "axes fraction")}
        style |= {"rotation": 90, "va": anchor}
    else:
        style |= {"xy": (1, place), "xycoords": ("axes fraction", "data")}
    ax.annotate(literal_lines(text), xytext=(-3, 3), **style, **_note_style())


def _point_at(mark: Mark, text: str) -> None:
    ax, ink = mark.ax, current_theme().ink
    arrow: dict[str, Any] = {"arrowstyle": "-", "color": ink, "linewidth": 0.8, "shrinkB": 3}
    if mark.is_cell:
        corner = mark.x - 0.5, mark.y - 0.5
        frame = Rectangle(corner, 1, 1, fill=False, edgecolor=ink, linewidth=1.5, zorder=5)
        arrow |= {"patchB": ax.add_artist(frame), "shrinkB": 0}
        # Anywhere on the grid, the note would hide other cells.
        if isinstance(page := root_figure(ax).get_layout_engine(), Page):
            page.add_to_subtitle(literal_text(f"Framed, {shape_label(mark.shape)}: {text}"))
            return

    offset = _clearest_offset(mark, text)
    ax.annotate(
        literal_lines(text),
        (mark.x, mark.y),
        tuple(offset),
        ha="left" if offset[0] > 0 else "right",
        va="center",
        arrowprops=arrow,
        **_note_style(),
    )


def _clearest_offset(mark: Mark, text: str) -> Floats:
    """In points: the corner around the mark that is within the Axes and furthest from the data."""
    ax = mark.ax
    others = ax.transData.transform([(each.x, each.y) for each in _marks_of(ax)])
    pixels = ax.figure.dpi / 72
    length = points(72 * text_width(text, TICK_SIZE)) * pixels

    def clearance(offset: Floats) -> tuple[bool, float]:
        start = ax.transData.transform((mark.x, mark.y)) + offset * pixels
        along = np.linspace(start, start + np.array([np.sign(offset[0]) * length, 0]), 8)
        distances = np.linalg.norm(along[:, None] - others, axis=2)
        return all(ax.bbox.contains(x, y) for x, y in along), float(np.nanmin(distances))

    corners = points(_REACH) * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    offsets: list[Floats] = [*corners, *(corners * (1, 1.8))]
    return max(offsets, key=clearance)


def _on_axes(mark: Mark) -> tuple[float, float]:
    """As shares of the width and the height of its Axes."""
    across, up = (mark.ax.transData - mark.ax.transAxes).transform((mark.x, mark.y))
    return float(across), float(up)


def _note_style() -> dict[str, Any]:
    ground = {"boxstyle": "round,pad=0.25", "facecolor": current_theme().background, "linewidth": 0}
    return {"textcoords": "offset points", "size": points(TICK_SIZE), "bbox": ground, "zorder": 6}
