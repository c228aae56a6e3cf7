"""Measurements as lines along one dimension, with bands, gaps and marks."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..._collections import unique
from ..._errors import InputError
from ..._model.measurement import Measurement
from ..._model.names import UNNAMED, customary_baseline
from ..._model.row import Dimension
from ..._model.shape import Value, distinct_values
from ..._wording.labels import declared_value_label, label
from ..._wording.text import are_names, speaks_for_itself
from .dim_axis import DimAxis, in_order
from .edits import before_each_draw
from .marks import mark_failures
from .names import value_labels
from .palette import declared_colour
from .placing import index_by_position
from .scales import amount_scale, category_scale, size_scale
from .sheet import Sheet
from .ticks import set_axis_label
from .titles import axis_label

#: Where colour shows a dimension's value, these tell the implementations apart.
_DASHES = ("-", (0, (1, 1)), "-.")
#: With more points than this, markers would hide the line.
_MAX_MARKED = 60


class _Line(NamedTuple):
    ax: Axes
    impl: str
    #: Its value of the dimension that colours show, if there is one.
    hue_value: Value | None
    #: Its own points only, by their place on the axis. It breaks where one has failed.
    points: dict[float, Measurement]
    style: dict[str, Any]


def draw_lines(
    sheet: Sheet,
    ax: Axes,
    rows: Sequence[Measurement],
    impls: Sequence[str],
    x: DimAxis,
    source: str,
    *,
    hue: str = "",
    reference: str | None = None,
) -> None:
    """A line for each implementation and value of `hue`. One that lacks `x` is drawn as a level."""
    dim = x.dims[0]
    swept_impls = {row.impl for row in rows if dim in row.shape}
    if not swept_impls or any(dim not in row.shape and row.impl in swept_impls for row in rows):
        raise InputError(
            f"{source}: some measurements have no {dim}. Select the others with where()."
        )
    by_position = index_by_position(
        rows, lambda row: (row.impl, row.shape.get(hue), row.shape.get(dim)), source
    )
    sheet.count_cells(len(by_position))
    positions = set_up_x_axis(sheet, ax, x)

    keys = sorted(unique(key[:2] for key in by_position), key=lambda key: impls.index(key[0]))
    hued_impls = unique(impl for impl, value in keys if value is not None and impl != reference)
    for impl, hue_value in keys:
        is_level = impl not in swept_impls
        points = {}
        for value, position in positions.items():
            if row := by_position.get((impl, hue_value, None if is_level else value)):
                points[position] = row

        style = sheet.palette.look(impl).line_style
        if is_level or impl == reference:
            # A single point needs its marker to be seen at all.
            style |= {"linestyle": "--", "markersize": 3 if len(points) == 1 else 0, "zorder": 2.4}
        elif hue_value is not None:
            style["linestyle"] = _DASHES[hued_impls.index(impl) % len(_DASHES)]

        line = _Line(ax, impl, hue_value, points, style)
        if hue_value is None:
            drawn = _draw_line(sheet, line, label(impl))
            if len(impls) > 1 or label(impl) != UNNAMED:
                sheet.add_to_legend(label(impl), drawn)
        else:
            sheet.defer("hues", partial(_draw_hued_lines, sheet, hue), line)

    values = []
    for row in rows:
        if row.ok:
            values += [row.value, *(row.band or ())]
    metric = rows[0].metric
    sheet.scale(ax, "y", axis_label(metric), amount_scale(metric.unit), values)
    ax.grid(True)


def set_up_x_axis(sheet: Sheet, ax: Axes, x: DimAxis) -> dict[Value, float]:
    """Returns where each value lies. Names are spaced evenly."""
    if sheet.is_mixed:
        sheet.reserve(ax, min_width=2.0)
    if not x.is_numeric:
        category_scale(ax, "x", x.labels, 22, sheet.likely_width)
        set_axis_label(ax, "x", x.title)
        sheet.reserve(ax, min_width=min(max(0.3 * len(x.values), 2.0), 5.0))
        return {value: float(index) for index, value in enumerate(x.values)}

    positions = {value: float(value) for value in x.values}
    labels = dict(zip(positions.values(), x.labels, strict=True)) if x.has_own_labels else None
    sheet.scale(
        ax,
        "x",
        x.title,
        size_scale(labels),
        list(positions.values()),
        kind=labels and tuple(x.labels),
    )
    return positions


def _draw_hued_lines(sheet: Sheet, hue: str, lines: list[_Line]) -> None:
    """Colours run over the values in all panels, so that one legend serves them."""
    theme = sheet.theme
    dimension = Dimension(hue, distinct_values(line.hue_value for line in lines))
    values = in_order(dimension)
    if dimension.is_numeric:
        colours = theme.ordered_ramp.colours(len(values))
    else:
        # Such values are often implementations in all but name, so a baseline is quiet here too.
        baseline = customary_baseline(map(str, values))
        slots = count()
        colours = [
            theme.quiet_series[0] if value == baseline else theme.series_colour(next(slots))
            for value in values
        ]

    entries: dict[str, Artist] = {}
    has_one_impl = len({line.impl for line in lines}) == 1
    for value, short, own_colour in zip(values, value_labels(hue, values), colours, strict=True):
        colour = (
            declared_colour(f"{hue}={value}", value if isinstance(value, str) else None)
            or own_colour
        )
        # The first entry names the dimension for them all.
        text = declared_value_label(hue, value) or (short if entries else f"{label(hue)}={short}")
        if are_names(values) or speaks_for_itself(value):
            text = short
        entries[text] = Line2D([], [], color=colour, linewidth=3)
        for line in lines:
            if line.hue_value == value:
                drawn = _draw_line(sheet, line._replace(style=line.style | {"color": colour}), text)
                if has_one_impl:
                    entries[text] = drawn

    # With more than one implementation in colours, the legend also says which dashes are whose.
    if not has_one_impl:
        for line in lines:
            in_grey: dict[str, Any] = {**line.style, "color": theme.grey}
            entries[label(line.impl)] = Line2D([], [], **in_grey)
    sheet.lead_legend_with(entries)


def _draw_line(sheet: Sheet, line: _Line, text: str) -> Line2D:
    ax, points = line.ax, line.points
    style: dict[str, Any] = {"markersize": marker_size(sheet, len(points))} | line.style
    ys = [row.value if row.ok else math.nan for row in points.values()]
    (drawn,) = ax.plot(list(points), ys, label=text, scalex=False, scaley=False, **style)

    for (x, row), y in zip(points.items(), ys, strict=True):
        sheet.hint(ax, x, y, row)

    failed = {x: row.fate for x, row in points.items() if not row.ok}
    companions = [
        *_draw_band(sheet, ax, points),
        *mark_failures(sheet, ax, failed, drawn.get_color()),
    ]

    warned = {x: row.value for x, row in points.items() if row.ok and row.warning}
    if warned and sheet.marks_warnings:
        style |= {"linestyle": "", "markersize": 4.5, "markerfacecolor": sheet.theme.background}
        companions += ax.plot(list(warned), list(warned.values()), **style)
        sheet.explain("Hollow: has a warning.")
    keep_with(drawn, companions)
    return drawn


def marker_size(sheet: Sheet, points: int) -> float:
    if points > _MAX_MARKED:
        return 0
    return (2.8 if points >= 20 or len(sheet.panel_axes) >= 5 else 4.5) * sheet.page.zoom


def keep_with(line: Line2D, companions: Sequence[Artist]) -> None:
    """A line's band and marks take its colour, and go where it is hidden or removed."""

    def follow() -> None:
        for artist in companions:
            artist.set(color=line.get_color(), visible=line.get_visible() and line.axes is not None)

    if companions:
        assert isinstance(line.axes, Axes)
        follow()
        before_each_draw(line.axes, line, follow)


def _draw_band(sheet: Sheet, ax: Axes, points: Mapping[float, Measurement]) -> list[Artist]:
    bands = [row.band if row.ok else None for row in points.values()]
    if not any(bands):
        return []
    if any(row.ok and row.has_samples for row in points.values()):
        sheet.explain("Bands: 10th to 90th percentile.")
    else:
        sheet.explain("Bands: the recorded spread.")
    lows, highs = np.array([band or (math.nan, math.nan) for band in bands]).T
    return [ax.fill_between(list(points), lows, highs, alpha=0.2, linewidth=0)]
