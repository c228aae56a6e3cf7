"""Grouped bars with their values."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._model.measurement import Measurement
from ..._model.results import Results
from ..canvas.marks import dodge, starred, value_text
from ..canvas.placing import grouping_dim, index_by_position, select_metric
from ..canvas.scales import amount_scale, category_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import TICK_SIZE
from ..canvas.ticks import set_axis_label
from ..canvas.titles import axis_label, results_title

#: The share of a group's room that its bars fill.
_GROUP_FILL = 0.84
#: The width that labels can share before they must stand upright, in inches.
_ROOM_FOR_LABELS = 6.5
_MAX_LABELLED = 60


def bars(
    results: Results, *, x: str | None = None, metric: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a bar for each implementation, with its value and its spread.

    Args:
        results: The measurements.
        x: The dimension to group the bars by. Without it, there must be only one case.
        metric: What to draw. Default: time, where there is one.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.bars(kp.read("results.csv").where(batch=1), x="N")
    """
    results, chosen = select_metric(results, metric, "bars")
    dim = grouping_dim(results, x)
    rows = index_by_position(
        results.rows, lambda row: (row.impl, row.shape.get(dim)), results.source
    )
    groups = results.values(dim) if dim else [""]

    count = len(groups) * len(results.impls)
    spacing = _GROUP_FILL / len(results.impls)
    label_width = 0.55 if chosen.unit == "µs" else 0.4
    is_upright = count * label_width > _ROOM_FOR_LABELS

    with drawing(ax) as (sheet, ax):
        sheet.count_cells(count)
        sheet.record(ax, results, results_title(results, f" by {dim}" if dim else ""), [dim])
        sheet.reserve(ax, min_width=max(count * (0.15 if is_upright else label_width), 1.6))

        tops = []
        for index, impl in enumerate(results.impls):
            colour = sheet.theme.series_colour(sheet.slot(impl))
            sheet.add_to_legend(impl, Patch(color=colour))

            # An implementation without the dimension stands in every group.
            own_rows = [rows.get((impl, group)) or rows.get((impl, None)) for group in groups]
            xs = np.arange(len(groups)) + dodge(index, len(results.impls), spacing)
            heights = [row.value if row and row.ok else math.nan for row in own_rows]
            ax.bar(xs, heights, spacing * 0.92, color=colour)

            for position, row in zip(xs.tolist(), own_rows, strict=True):
                tops.append(_draw_spread(sheet, ax, position, row))
                # A gap is always explained, however many bars there are.
                if count <= _MAX_LABELLED or not (row and row.ok):
                    _label_bar(sheet, ax, (position, tops[-1]), row, is_upright)

        category_scale(ax, "x", groups, 22)
        set_axis_label(ax, "x", dim, 60)
        scale = amount_scale(chosen.unit, log=False, headroom=0.24 if is_upright else 0.12)
        sheet.scale(ax, "y", axis_label(chosen), scale, tops)
        ax.grid(True, axis="y")
    return ax


def _draw_spread(sheet: Sheet, ax: Axes, x: float, row: Measurement | None) -> float:
    """Returns the height that the bar's label must clear."""
    if not (row and row.ok):
        return 0.0
    if not (band := row.band):
        return row.value
    ax.plot([x, x], band, color=sheet.theme.ink, linewidth=0.8)
    if row.has_samples:
        sheet.explain("Lines: 10th to 90th percentile.")
    else:
        sheet.explain("Lines: the recorded spread.")
    return band[1]


def _label_bar(
    sheet: Sheet, ax: Axes, top: tuple[float, float], row: Measurement | None, is_upright: bool
) -> None:
    if row is None:
        text, colour = "–", sheet.theme.ink
    elif row.ok:
        text, colour = starred(value_text(row.value, row.metric), row.warning), sheet.theme.ink
    else:
        text, colour = "wrong" if row.wrong else "failed", sheet.theme.slower

    ax.annotate(
        text,
        xy=top,
        xytext=(0, 2),
        textcoords="offset points",
        ha="center",
        va="bottom",
        size=TICK_SIZE - 1,
        rotation=90 if is_upright else 0,
        color=colour,
    )
