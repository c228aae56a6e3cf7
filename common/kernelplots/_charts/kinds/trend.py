"""Cases over their runs, with their levels and steps."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._analysis.history.changes import Step
from ..._analysis.history.history import History, Series
from ..._analysis.history.runs import short_hashes
from ..._collections import group_by, unique
from ..._model.names import UNNAMED
from ..._wording.labels import label
from ..._wording.text import ratio, shorten
from ..canvas.hints import Visit
from ..canvas.lettering import literal_text
from ..canvas.marks import mark_failures
from ..canvas.names import plain_name
from ..canvas.page_size import TICK_SIZE, points
from ..canvas.placing import require_type
from ..canvas.run_axis import set_up_run_axis
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, drawing, new_sheet
from ..canvas.titles import Title, axis_label
from ..limits import TooLarge

_MAX_SERIES = 12
#: The largest steps of a panel get their numbers, and the others only their line.
_MAX_LABELLED_STEPS = 3
_MAX_PANELS = 6


def trend(history: History, *, ax: Axes | None = None) -> Axes:
    """Draw each series against its runs or their dates, with its levels and its steps marked.

    Args:
        history: From `history`, with a few series. Select them with `where`, or use `facet`.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> history = kp.history(kp.read("nightly.csv"), over="night")
        >>> figure = kp.facet(kp.trend, history, by="N", share=False)
    """
    require_type(history, History, "trend", "history()")
    if len(history.rows) > _MAX_SERIES:
        raise TooLarge(
            f"{len(history.rows):,} series are too many for a line each. "
            "Select some with where(), draw panels with facet(), or use history_map()."
        )

    with drawing(ax) as (sheet, ax):
        title = Title(history.metric.title, ending=f" by {label(history.over or 'run')}")
        sheet.record(ax, history, title, history.varying_dims)
        sheet.reserve(ax, min_width=2.8)
        xs = set_up_run_axis(ax, history)

        names = _names(history)
        sheet.palette.introduce(names, history.control if history.control in names else None)
        for series, name in zip(history.rows, names, strict=True):
            _draw_series(sheet, ax, series, name, xs)
            for at in series.levels:
                sheet.hint(ax, xs[at], series.measurements[at].value, Visit(history, series, at))
        _mark_steps(sheet, ax, history, xs)

        values = [
            row.value for each in history.rows for row in each.measurements.values() if row.ok
        ]
        scale = amount_scale(history.metric.unit, headroom=0.2)
        sheet.scale(ax, "y", axis_label(history.metric), scale, values)
        sheet.explain("Dots: runs. Lines: their level.")
        ax.grid(True)
    return ax


def urgent_trends(history: History) -> Figure:
    """A panel for each of the shapes that matter most, with all its implementations."""
    by_shape = group_by(history.rows, _case_of)
    shape_of = {id(row.shape): key for key, rows in by_shape.items() for row in rows}

    # Each run that brought steps is shown once before any is shown twice.
    leading = [each.shape for each in history.regressions[: _MAX_PANELS // 2]]
    leading += [event.steps[0].shape for event in history.events]
    leading += [
        row.shape for row in sorted(history.rows, key=lambda row: row.urgency, reverse=True)
    ]
    keys = unique(shape_of[id(shape)] for shape in leading)[:_MAX_PANELS]

    panels = [sorted(by_shape[key], key=lambda row: row.urgency, reverse=True) for key in keys]
    panels = [rows[:_MAX_SERIES] for rows in panels]
    titles = [plain_name(history.case_names.of(rows[0].shape.without(["impl"]))) for rows in panels]
    with new_sheet(titles, panel_dims=history.varying_dims, shares_scales=False) as (sheet, figure):
        if len(by_shape) > len(panels):
            sheet.explain(f"The {len(panels)} of {len(by_shape):,} shapes that matter most.")
        for rows, ax in zip(panels, sheet.panel_axes, strict=True):
            trend(history.with_rows(row for row in history.rows if row in rows), ax=ax)
    return figure


def _names(history: History) -> list[str]:
    """An implementation's own name keeps its colour from figure to figure."""
    if len(set(map(_case_of, history.rows))) == 1:
        return [row.impl for row in history.rows]
    return [plain_name(history.case_names.of(row.shape)) for row in history.rows]


def _case_of(series: Series) -> object:
    return tuple(series.shape.without(["impl"]).items())


def _draw_series(sheet: Sheet, ax: Axes, series: Series, name: str, xs: Sequence[float]) -> None:
    look = sheet.palette.look(name)
    # Of two that lie on each other, the one with a step is what the figure is about.
    line_style = look.line_style | ({"zorder": 2.4} if series.steps else {})
    values = [series.measurements[at].value for at in series.levels]
    size = 3.2 if len(xs) <= 80 else 1.8
    style: dict[str, Any] = line_style | {
        "linestyle": "",
        "markersize": size,
        "markeredgewidth": 0,
    }
    ax.plot([xs[at] for at in series.levels], values, alpha=0.75, **style)

    # The line breaks at each step.
    starts = {step.position for step in series.steps}
    line_xs, levels = [], []
    for at, level in series.levels.items():
        if at in starts:
            line_xs.append(xs[at])
            levels.append(math.nan)
        line_xs.append(xs[at])
        levels.append(level)
    style = line_style | {"marker": "", "linewidth": 1.2}
    (line,) = ax.plot(line_xs, levels, label=label(name), **style)
    if name != UNNAMED:
        sheet.add_to_legend(label(name), line)

    failed = {xs[at]: row.fate for at, row in series.measurements.items() if not row.ok}
    mark_failures(sheet, ax, failed, look.colour)
    if series.regression and series.regression.after:
        ring: dict[str, Any] = {
            "markersize": 9,
            "markerfacecolor": "none",
            "color": sheet.theme.slower,
        }
        ax.plot(xs[-1], series.regression.after, "o", clip_on=False, **ring)
        sheet.explain("Ring: a regression in the newest run.")


def _mark_steps(sheet: Sheet, ax: Axes, history: History, xs: Sequence[float]) -> None:
    theme = sheet.theme
    steps = [step for series in history.rows for step in series.steps]
    steps.sort(key=lambda step: (not step.is_machine, step.size), reverse=True)

    labelled: list[float] = []
    for position, (step, *_) in group_by(steps, lambda step: step.position).items():
        colour = theme.faster if step.speedup > 1 else theme.slower
        if step.is_machine:
            colour = theme.grey
            sheet.explain(f"Grey: a step of the machine, as {label(history.control)} has it too.")
        x = (xs[position - 1] + xs[position]) / 2
        ax.axvline(x, color=colour, linewidth=0.9, linestyle=(0, (3, 2)), zorder=1.5)

        share = (x - xs[0]) / (xs[-1] - xs[0])
        has_room = all(abs(share - other) > 2.6 / sheet.likely_width / 1.6 for other in labelled)
        if has_room and len(labelled) < _MAX_LABELLED_STEPS:
            labelled.append(share)
            _label_step(sheet, ax, step, x, colour, is_on_the_left=share > 0.6)


def _label_step(
    sheet: Sheet, ax: Axes, step: Step, x: float, colour: str, is_on_the_left: bool
) -> None:
    ax.annotate(
        literal_text(f"{ratio(step.speedup)} at {shorten(short_hashes(str(step.at)), 16)}"),
        xy=(x, 0.985),
        xycoords=ax.get_xaxis_transform(),
        xytext=(-3 if is_on_the_left else 3, 0),
        textcoords="offset points",
        ha="right" if is_on_the_left else "left",
        va="top",
        size=points(TICK_SIZE),
        color=colour,
        bbox={"facecolor": sheet.theme.background, "edgecolor": "none", "pad": 0.8},
    )
