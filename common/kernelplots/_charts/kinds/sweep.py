"""A metric against one dimension as lines with their spread, and perhaps the speedup beside it."""

import math
from collections.abc import Mapping
from itertools import cycle
from numbers import Real

from matplotlib.axes import Axes

from ..._analysis.comparison import Comparison
from ..._collections import unique
from ..._errors import InputError
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._style import in_asked_order
from ..._wording.labels import label
from ..._wording.text import amount
from ..canvas.lines import draw_lines, set_up_x_axis
from ..canvas.marks import explain_verdict_colours, explain_verdict_marks
from ..canvas.placing import grouping_dim, index_by_position, require_type, select_metric
from ..canvas.ratios import draw_parity, draw_speedup_line
from ..canvas.scales import amount_scale
from ..canvas.sheet import drawing
from ..canvas.titles import axis_label, results_title, speedup_title

_LEVEL_DASHES = ("--", ":", "-.")


@takes_frames
def sweep(
    results: Results,
    *,
    x: str,
    metric: str | None = None,
    hue: str | None = None,
    reference: str | float | Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each implementation, with its spread as a band.

    Args:
        results: The measurements.
        x: The dimension to sweep along.
        metric: What to draw. Default: time, where there is one.
        hue: A dimension whose every value gets a line of its own colour.
        reference: An implementation to draw dashed, such as a plain copy; a fixed level in the
            metric's unit; or levels by their labels, as in `{"HBM peak": 3350}`.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.sweep(kp.read("results.csv"), x="N", hue="batch", reference="base")
    """
    results, chosen = select_metric(results, metric, "sweep")
    x = results.resolve_dim(x)
    hue = grouping_dim(results, hue)
    levels = _levels(reference, chosen.unit)
    baseline = None
    if isinstance(reference, str):
        baseline = results.where(impl=reference).impls[0]

    with drawing(ax) as (sheet, ax):
        axis = sheet.axis(results, x, [hue])
        title = results_title(results, f" by {label(x)}")
        sheet.record(ax, results, title, [*axis.dims, hue], baseline)
        impls = sheet.series(results, baseline)
        draw_lines(
            sheet, ax, results.rows, impls, axis, results.source, hue=hue, reference=baseline
        )
        for (text, level), dashes in zip(levels.items(), cycle(_LEVEL_DASHES)):
            line = ax.axhline(level, color=sheet.theme.grey, linestyle=dashes, linewidth=1)
            sheet.add_to_legend(text, line)
            sheet.scale(ax, "y", axis_label(chosen), amount_scale(chosen.unit), [level])
    return ax


def _levels(reference: object, unit: str) -> dict[str, float]:
    """The fixed levels, by their text in the legend."""
    if reference is None or isinstance(reference, str):
        return {}

    levels = {}
    given = reference if isinstance(reference, Mapping) else {"": reference}
    for name, level in given.items():
        if not isinstance(level, Real) or not math.isfinite(level):
            raise InputError(
                f"reference={reference!r} is not understood. "
                "Give an implementation's name, a number, or a dictionary of labels and numbers."
            )
        text = amount(float(level), unit)
        levels[f"{name} ({text})" if name else text] = float(level)
    return levels


def sweep_speedup(comparison: Comparison, *, x: str, ax: Axes | None = None) -> Axes:
    """Draw both sides along one dimension, and their speedup beside them.

    Args:
        comparison: From `compare`.
        x: The dimension to sweep along.
        ax: Axes to draw on, which are split in two. Default: a new figure.

    Returns:
        The left Axes. The speedup is the next in `ax.figure.axes`.

    Example:
        >>> ax = kp.sweep_speedup(kp.compare(kp.read("results.csv")).where(batch=1), x="N")
    """
    require_type(comparison, Comparison, "sweep_speedup", "compare()")
    x = comparison.resolve_dim(x)
    cases = index_by_position(comparison.rows, lambda case: case.shape.get(x), comparison.source)

    if any(case.metric.name != comparison.metric.name for case in comparison.rows):
        raise InputError(
            f"{comparison.source}: its cases are in several metrics, which cannot share an axis. "
            "Give metric= to compare(), or use speedups()."
        )

    # Each side takes its case's shape, since a baseline may lack the setting that is swept. The
    # best of several baselines is one line.
    baselines = [
        case.baseline._replace(shape=case.shape, impl=comparison.baseline)
        for case in cases.values()
        if case.baseline
    ]
    candidates = [
        case.candidate._replace(shape=case.shape) for case in cases.values() if case.candidate
    ]
    with drawing(ax) as (sheet, ax):
        axis = sheet.axis(comparison, x)
        sheet.record(ax, comparison, speedup_title(comparison), axis.dims)
        sheet.reserve(ax, min_width=1.5)
        rows = baselines + candidates
        impls = in_asked_order(unique(row.impl for row in rows))
        sheet.palette.introduce(impls, comparison.baseline)
        draw_lines(sheet, ax, rows, impls, axis, comparison.source)

        speedup_ax = sheet.add_axes_beside(ax)
        positions = set_up_x_axis(sheet, speedup_ax, axis)
        draw_parity(sheet, speedup_ax, comparison.rows)
        placed = {at: cases[value] for value, at in positions.items() if value in cases}
        draw_speedup_line(sheet, speedup_ax, placed)
        explain_verdict_colours(sheet, comparison)
        explain_verdict_marks(sheet, comparison.rows)
    return ax
