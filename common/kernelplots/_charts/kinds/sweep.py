"""A metric against one dimension, as lines with their spread."""

import math
from collections.abc import Mapping
from itertools import cycle
from numbers import Real

from matplotlib.axes import Axes

from ..._errors import InputError
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._wording.labels import label
from ..._wording.text import amount
from ..canvas.lines import draw_lines
from ..canvas.placing import grouping_dim, select_metric
from ..canvas.scales import amount_scale
from ..canvas.sheet import drawing
from ..canvas.titles import axis_label, results_title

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
