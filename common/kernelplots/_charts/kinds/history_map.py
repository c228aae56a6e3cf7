"""Every case against every run."""

import math
from collections.abc import Sequence
from itertools import chain, zip_longest
from operator import attrgetter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ..._analysis.history.changes import Change
from ..._analysis.history.history import History, Series
from ..._analysis.history.newest import Regression
from ..._collections import unique
from ..._model.measurement import Floats
from ..._wording.labels import label
from ..canvas.grid import add_colour_bar
from ..canvas.hints import Visit
from ..canvas.placing import require_type
from ..canvas.run_axis import set_up_run_axis
from ..canvas.scales import category_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.speedup_colours import SpeedupColours, symmetric_colours
from ..canvas.titles import Title
from ..limits import MAX_CELLS

_MAX_ROWS = 40
_MAX_GROUPS = 12
#: The colours span so much that noise stays pale, and so little that a tenth still shows.
_MIN_REACH, _MAX_REACH = math.log(1.2), math.log(3)


def history_map(history: History, *, ax: Axes | None = None) -> Axes:
    """Draw a row for each series, with each run in the colour of its ratio to the first level.

    Of more than 40 series, those that changed most are drawn.

    Args:
        history: From `history`.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.history_map(kp.history(kp.read("nightly.csv"), over="night"))
    """
    require_type(history, History, "history_map", "history()")
    rows = _worth_showing(history)
    runs = len(history.runs)
    speedups = np.array([_speedups(history, series) for series in rows])

    with drawing(ax) as (sheet, ax):
        words = history.metric.words
        title = Title(
            words.name, ending=f" over the first level, by {label(history.over or 'run')}"
        )
        sheet.record(ax, history, title, history.varying_dims)
        if len(rows) < len(history.rows):
            sheet.explain(f"The {len(rows)} of {len(history.rows):,} series that changed most.")
        sheet.reserve(ax, min_width=3.0, height=max(0.19 * len(rows), 1.2))
        set_up_run_axis(ax, history, as_columns=True)
        names = [history.case_names.of(row.shape) or label(row.impl) for row in rows]
        category_scale(ax, "y", names, 56)
        ax.spines[:].set_visible(False)
        ax.grid(False)
        _mark_steps(sheet, ax, rows)
        _mark_gaps(sheet, ax, rows, runs)
        if speedups.size <= MAX_CELLS:
            for row, series in enumerate(rows):
                for at in series.measurements:
                    sheet.hint(ax, at, row, Visit(history, series, at), is_cell=True)

        def paint(panels: list[tuple[Axes, Floats, list[Series]]]) -> None:
            every_row = [series for _, _, own_rows in panels for series in own_rows]
            colours = symmetric_colours(_reach(every_row))
            for panel_ax, own_speedups, own_rows in panels:
                fills = _fills(sheet, own_speedups, own_rows, colours)
                edges = np.arange(runs + 1) - 0.5, np.arange(len(own_rows) + 1) - 0.5
                panel_ax.pcolormesh(*edges, fills, rasterized=runs > 100)
                panel_ax.hlines(edges[1], -0.5, runs - 0.5, sheet.theme.background, linewidth=0.8)
            bar = sheet.theme.speedup_colours(colours.along_bar(128))
            sheet.has_bare_cells = True
            add_colour_bar(sheet, ax, bar, colours.ticks, bottom=words.loss, top=words.gain)

        sheet.defer("history map", paint, (ax, speedups, rows))
    return ax


def _worth_showing(history: History) -> list[Series]:
    """Of many, the main steps of each run that brought any, so that one run does not fill it."""
    if len(history.rows) <= _MAX_ROWS:
        return list(history.rows)
    by_shape = {id(series.shape): series for series in history.rows}
    findings: list[Sequence[Regression | Change]] = [history.regressions]
    findings += [*(event.steps for event in history.events), history.drifts]

    turns = filter(None, chain.from_iterable(zip_longest(*findings[:_MAX_GROUPS])))
    by_urgency = sorted(history.rows, key=attrgetter("urgency"), reverse=True)
    chosen = unique([*(by_shape[id(each.shape)] for each in turns), *by_urgency])[:_MAX_ROWS]

    # Those that changed together stand together.
    ranked = [by_shape[id(each.shape)] for each in chain.from_iterable(findings)]
    return [series for series in unique([*ranked, *by_urgency]) if series in chosen]


def _speedups(history: History, series: Series) -> Floats:
    """NaN where a run has no valid measurement."""
    speedups = np.full(len(history.runs), np.nan)
    first_level = next(iter(series.levels.values()), math.nan)
    for at in series.levels:
        speedups[at] = first_level / series.measurements[at].value
    return 1 / speedups if history.metric.higher_is_better else speedups


def _reach(rows: list[Series]) -> float:
    """That of most series' levels, so that neither a bad run nor one series washes out the rest."""
    spans = []
    for series in rows:
        if levels := list(series.levels.values()):
            if series.regression and series.regression.after:
                levels.append(series.regression.after)
            spans.append(max(abs(math.log(level / levels[0])) for level in levels))
    reach = float(np.quantile(spans or [0.0], 0.85, method="higher"))
    return min(max(reach, _MIN_REACH), _MAX_REACH)


def _fills(sheet: Sheet, speedups: Floats, rows: list[Series], colours: SpeedupColours) -> Floats:
    theme = sheet.theme
    positions = np.clip(0.5 + np.log(speedups) / colours.reach / 2, 0, 1)
    fills = theme.speedup_colours(positions)
    fills[np.isnan(speedups)] = to_rgba(theme.background)
    for row, series in enumerate(rows):
        failed = [at for at, measurement in series.measurements.items() if not measurement.ok]
        fills[row, failed] = to_rgba(theme.grey)
        if failed:
            sheet.explain("Dark grey: failed or wrong.")
    if (np.abs(np.log(speedups)) > colours.reach).any():
        sheet.explain("Colours stop at the ends of the bar.")
    return np.asarray(fills)


def _mark_steps(sheet: Sheet, ax: Axes, rows: list[Series]) -> None:
    for row, series in enumerate(rows):
        for step in series.steps:
            colour = sheet.theme.muted if step.is_machine else sheet.theme.ink
            ax.vlines(step.position - 0.5, row - 0.42, row + 0.42, colour, linewidth=1.8, zorder=3)
            sheet.explain(
                "Grey ticks: steps of the machine." if step.is_machine else "Ticks: steps."
            )
        if series.regression:
            ax.plot(max(series.measurements), row, "x", color=sheet.theme.ink, markersize=4)
            sheet.explain("×: a regression in the newest run.")


def _mark_gaps(sheet: Sheet, ax: Axes, rows: list[Series], runs: int) -> None:
    """A blank cell alone would pass for one at 1×."""
    gaps = [
        (at, row)
        for row, each in enumerate(rows)
        for at in range(runs)
        if at not in each.measurements
    ]
    if gaps:
        ax.plot(*zip(*gaps, strict=True), ".", color=sheet.theme.muted, markersize=1.5)
        sheet.explain("Dots: not measured.")
