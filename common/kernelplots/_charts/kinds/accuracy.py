"""Error against the reference, with the tolerance drawn and the runtime beside it."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Transform

from ..._collections import group_by, unique
from ..._model.accuracy import errors_of, mark_wrong, passes, timings_of
from ..._model.measurement import Measurement
from ..._model.metric import Metric
from ..._model.results import Results
from ..._model.row import group_by_dims, varying_dims
from ..._readers.any_table import takes_frames
from ..._style import in_asked_order
from ..._wording.labels import label
from ..._wording.text import exact_number, number
from ..canvas.marks import dodge, label_row
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale, category_scale, common_unit
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title, axis_label, case_labels

#: Up to this many points each get their verdict and their runtime in words.
_MAX_LABELLED = 64
#: The share of a case's row that its implementations are spread over.
_ROW_FILL = 0.84
_LABEL_X = 1.04


class _Point(NamedTuple):
    y: float
    row: Measurement


@takes_frames
def accuracy(
    results: Results,
    *,
    tolerance: float | None = None,
    error: str | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each implementation's error by shape, marked pass or fail, beside its speed.

    Args:
        results: Measurements that include an error.
        tolerance: The largest error that passes. Default: the file's own column.
        error: The metric that holds the error, if there are several.
        metric: The speed to show beside it. Default: time, where there is one.
        ax: Axes to draw on, which are split in two. Default: a new figure.

    Example:
        >>> ax = kp.accuracy(kp.read("errors.csv"), tolerance=1e-3)
    """
    require_type(results, Results, "accuracy", "read() or a Source")
    results = mark_wrong(results, error, tolerance)
    errors = errors_of(results, error, tolerance)
    timings = timings_of(results, metric)

    # Each case has a row, in the file's order, within which each implementation has its height.
    cases = group_by_dims(errors, results.dims)
    impls = in_asked_order(unique(row.impl for row in errors))
    spacing = _ROW_FILL / len(impls)
    heights = {}
    for position, case in enumerate(cases):
        for index, impl in enumerate(impls):
            heights[impl, case] = position + dodge(index, len(impls), spacing)

    def points(rows: list[Measurement]) -> list[_Point]:
        keyed = [(results.case_key(row), row) for row in rows]
        return [_Point(heights[key], row) for key, row in keyed if key in heights]

    dims = varying_dims(errors)
    labels = case_labels([rows[0] for rows in cases.values()], dims)
    is_labelled = len(heights) <= _MAX_LABELLED
    ending = f", beside {timings[0].metric.title.lower()}" if timings else ""
    title = Title("Error against the reference", ending=ending)

    with drawing(ax) as (sheet, ax):
        sheet.series(results)
        sheet.count_cells(len(errors))
        sheet.record(ax, results.with_rows(errors + timings), title, dims)
        if is_labelled:
            height = len(cases) * (0.17 * len(impls) + 0.08) + 0.1
            sheet.reserve(ax, min_width=4, height=height, overhang=0.55)
        else:
            sheet.reserve(ax, min_width=4, height=min(0.13 * len(cases), 9.0))

        _draw_rows(sheet, ax, labels, is_striped=is_labelled)
        _draw_errors(sheet, ax, points(errors), spacing, is_labelled)
        for y, row in points(errors):
            sheet.hint(ax, row.value, y, row)
        if timings:
            timing_ax = sheet.add_axes_beside(ax)
            _draw_rows(sheet, timing_ax, labels, is_striped=is_labelled)
            timing_ax.tick_params(axis="y", labelleft=False)
            _draw_timings(sheet, timing_ax, points(timings), timings[0].metric, is_labelled)
            for y, row in points(timings):
                sheet.hint(timing_ax, row.value, y, row)
    return ax


def _draw_rows(sheet: Sheet, ax: Axes, labels: list[str], is_striped: bool) -> None:
    category_scale(ax, "y", labels, 44, lines=2 if is_striped else 1)
    ax.grid(True, axis="x")
    if is_striped:
        for row in range(1, len(labels), 2):
            ax.axhspan(row - 0.5, row + 0.5, color=sheet.theme.faint, alpha=0.45, linewidth=0)


def _point_style(sheet: Sheet, impl: str, is_labelled: bool) -> dict[str, Any]:
    style = sheet.palette.look(impl).line_style
    return style | {"linestyle": "", "markersize": 5 if is_labelled else 3}


def _draw_errors(
    sheet: Sheet, ax: Axes, points: list[_Point], spacing: float, is_labelled: bool
) -> None:
    for impl, own_points in group_by(points, lambda point: point.row.impl).items():
        style = _point_style(sheet, impl, is_labelled)
        sheet.add_to_legend(label(impl), Line2D([], [], **style))
        for edge, group in group_by(own_points, _edge_of).items():
            _draw_error_points(sheet, ax, group, edge, style)

    if is_labelled:
        for y, row in points:
            if passes(row):
                label_row(ax, y, "pass", sheet.theme.grey, _LABEL_X)
            else:
                label_row(ax, y, "FAIL", sheet.theme.slower, _LABEL_X, weight="bold")

    tolerances = _draw_tolerances(sheet, ax, points, spacing)
    values = [*tolerances, *(point.row.value for point in points if _edge_of(point) is None)]
    with_margin = [value * factor for value, factor in product(values, (0.7, 1.3))]
    title = f"{points[0].row.metric.title} (lower is better)"
    sheet.scale(ax, "x", title, amount_scale("", log=True), with_margin)


def _edge_of(point: _Point) -> int | None:
    """A log axis has no place for zero or NaN, so they sit on its left (0) or right (1) edge."""
    if point.row.value == 0:
        return 0
    return None if point.row.value < math.inf else 1


def _draw_error_points(
    sheet: Sheet, ax: Axes, points: list[_Point], edge: int | None, style: dict[str, Any]
) -> None:
    transform: Transform = ax.transData if edge is None else ax.get_yaxis_transform()

    def plot(chosen: list[_Point], **marker: Any) -> None:
        xs = [point.row.value if edge is None else edge for point in chosen]
        ax.plot(xs, [point.y for point in chosen], transform=transform, clip_on=False, **marker)

    plot(points, **style)
    if failing := [point for point in points if not passes(point.row)]:
        ring = {"marker": "o", "linestyle": "", "markerfacecolor": "none", "markersize": 10}
        plot(failing, color=sheet.theme.slower, **ring)
        sheet.explain("Ringed: fails.")
    if edge == 0:
        sheet.explain("On the left edge: no error at all.")
    elif edge == 1:
        sheet.explain("On the right edge: NaN or infinite.")


def _draw_tolerances(sheet: Sheet, ax: Axes, points: list[_Point], spacing: float) -> set[float]:
    """One line where all have the same, else a dash for each. Returns the tolerances drawn."""
    stated = [(row.tolerance, y) for y, row in points if row.tolerance]
    tolerances = {tolerance for tolerance, _ in stated}
    if len(tolerances) == 1 and len(stated) == len(points):
        (tolerance,) = tolerances
        line = ax.axvline(tolerance, color=sheet.theme.slower, linestyle="--", linewidth=1)
        sheet.add_to_legend(f"tolerance {exact_number(tolerance)}", line)
    elif stated:
        xs, ys = np.array(stated).T
        dashes = ax.vlines(
            xs, ys - spacing / 2, ys + spacing / 2, color=sheet.theme.slower, linewidth=1.2
        )
        sheet.add_to_legend("tolerance", dashes)
    return tolerances


def _draw_timings(
    sheet: Sheet, ax: Axes, points: list[_Point], metric: Metric, is_labelled: bool
) -> None:
    for impl, own_points in group_by(points, lambda point: point.row.impl).items():
        xs = [point.row.value for point in own_points]
        ys = [point.y for point in own_points]
        ax.plot(xs, ys, **_point_style(sheet, impl, is_labelled))

    values = [point.row.value for point in points]
    size, unit = common_unit(values, metric.unit)
    if is_labelled:
        for y, row in points:
            # Other units than time's are in the axis's title.
            text = f"{number(row.value / size)} {unit if metric.unit == 'µs' else ''}".strip()
            if row.failure:
                text = "failed"
            label_row(ax, y, text, sheet.theme.ink if row.ok else sheet.theme.slower, _LABEL_X)

    sheet.scale(ax, "x", axis_label(metric), amount_scale(metric.unit), values)
