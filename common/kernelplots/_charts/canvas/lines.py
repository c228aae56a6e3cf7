"""Measurements as lines along one dimension, with bands, gaps and marks."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from ..._collections import unique
from ..._errors import InputError
from ..._model.dimension import Dimension
from ..._model.measurement import Measurement
from ..._model.row import values_of
from ..._model.shape import Value, all_numbers, distinct_values
from .marks import mark_failures
from .placing import index_by_position
from .scales import amount_scale, category_scale, size_scale
from .sheet import Sheet
from .ticks import set_axis_label
from .titles import axis_label

#: Where colour shows a dimension's value, these tell the implementations apart.
_DASHES = ("-", (0, (1, 1)), "-.")


class _Line(NamedTuple):
    ax: Axes
    impl: str
    #: Its value of the dimension that colours show, if there is one.
    hue_value: Value | None
    xs: list[float]
    #: For each x. None where the line has a gap.
    rows: list[Measurement | None]
    style: dict[str, Any]


def draw_lines(
    sheet: Sheet,
    ax: Axes,
    rows: Sequence[Measurement],
    x: str,
    source: str,
    *,
    hue: str = "",
    reference: str | None = None,
) -> None:
    """A line for each implementation and value of `hue`. One that lacks `x` is drawn as a level."""
    swept_impls = {row.impl for row in rows if x in row.shape}
    if not swept_impls or any(x not in row.shape and row.impl in swept_impls for row in rows):
        raise InputError(
            f"{source}: some measurements have no {x}. Select the others with where()."
        )

    points = index_by_position(
        rows, lambda row: (row.impl, row.shape.get(hue), row.shape.get(x)), source
    )
    sheet.count_cells(len(points))
    positions = set_up_x_axis(sheet, ax, Dimension(x, values_of(rows, x)))

    # Plain lines go over coloured ones, and the reference over all.
    keys = unique((impl, hue_value) for impl, hue_value, _ in points)
    hued_impls = unique(impl for impl, value in keys if value is not None and impl != reference)
    values: list[float] = []
    for impl, hue_value in sorted(keys, key=lambda key: (key[0] == reference, key[1] is None)):
        is_level = impl not in swept_impls
        own_rows = [points.get((impl, hue_value, None if is_level else at)) for at in positions]
        for row in filter(None, own_rows):
            if row.ok:
                values += [row.value, *(row.band or ())]

        style = sheet.theme.line_style(sheet.slot(impl))
        if is_level or impl == reference:
            # A single point needs its marker to be seen at all.
            is_lone_point = sum(row is not None for row in own_rows) == 1
            style |= {"linestyle": "--", "markersize": 3 if is_lone_point else 0}
        elif hue_value is not None:
            style["linestyle"] = _DASHES[hued_impls.index(impl) % len(_DASHES)]

        line = _Line(ax, impl, hue_value, list(positions.values()), own_rows, style)
        if hue_value is None:
            sheet.add_to_legend(impl, _draw_line(sheet, line, label=impl))
        else:
            sheet.defer("hues", partial(_draw_hued_lines, sheet, hue), line)

    metric = rows[0].metric
    sheet.scale(ax, "y", axis_label(metric), amount_scale(metric.unit), values)
    ax.grid(True)


def set_up_x_axis(sheet: Sheet, ax: Axes, x: Dimension) -> dict[Value, float]:
    """Returns where each value lies. Names are spaced evenly."""
    if x.is_numeric:
        positions = {value: float(value) for value in x.values}
        sheet.scale(ax, "x", x.name, size_scale, list(positions.values()))
        return positions
    category_scale(ax, "x", x.values, 18)
    set_axis_label(ax, "x", x.name)
    return {value: float(index) for index, value in enumerate(x.values)}


def _draw_hued_lines(sheet: Sheet, hue: str, lines: list[_Line]) -> None:
    """Colours run over the values in all panels, so that one legend serves them."""
    theme = sheet.theme
    values = distinct_values(line.hue_value for line in lines)
    if all_numbers(values):
        colours = theme.ordered_ramp.colours(len(values))
    else:
        colours = [theme.series_colour(slot) for slot in range(len(values))]

    entries: dict[str, Artist] = {}
    for value, colour in zip(values, colours, strict=True):
        label = f"{hue}={value}"
        entries[label] = Line2D([], [], color=colour, linewidth=3)
        for line in lines:
            if line.hue_value == value:
                _draw_line(sheet, line._replace(style=line.style | {"color": colour}), label)

    # With more than one implementation, the legend also says which dashes are whose.
    if sheet.has_legend or len({line.impl for line in lines}) > 1:
        for line in lines:
            in_grey: dict[str, Any] = {**line.style, "color": theme.grey}
            entries[line.impl] = Line2D([], [], **in_grey)
    sheet.lead_legend_with(entries)


def _draw_line(sheet: Sheet, line: _Line, label: str) -> Line2D:
    ax, xs, colour = line.ax, line.xs, line.style["color"]
    valid = [row if row and row.ok else None for row in line.rows]

    is_crowded = len(xs) >= 20 or len(sheet.panel_axes) >= 5
    style: dict[str, Any] = {"markersize": 2.8 if is_crowded else 4} | line.style
    ys = [row.value if row else math.nan for row in valid]
    (drawn,) = ax.plot(xs, ys, label=label, scalex=False, scaley=False, **style)
    _draw_band(sheet, ax, xs, valid, colour)

    failed = [x for x, row in zip(xs, line.rows, strict=True) if row and not row.ok]
    mark_failures(sheet, ax, failed, colour)

    warned = {x: row.value for x, row in zip(xs, valid, strict=True) if row and row.warning}
    if warned:
        ring: dict[str, Any] = {"markersize": 9, "markerfacecolor": "none", "markeredgewidth": 0.7}
        ax.plot(list(warned), list(warned.values()), "o", color=sheet.theme.ink, **ring)
        sheet.explain("Ringed: measured with a warning.")
    return drawn


def _draw_band(
    sheet: Sheet, ax: Axes, xs: list[float], rows: list[Measurement | None], colour: ColorType
) -> None:
    bands = [row.band if row else None for row in rows]
    if not any(bands):
        return
    lows, highs = np.array([band or (math.nan, math.nan) for band in bands]).T
    ax.fill_between(xs, lows, highs, color=colour, alpha=0.2, linewidth=0)
    if any(row and row.has_samples for row in rows):
        sheet.explain("Bands: 10th to 90th percentile.")
    else:
        sheet.explain("Bands: the recorded spread.")
