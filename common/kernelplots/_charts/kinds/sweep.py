"""A metric against one dimension, as lines with their spread."""

from matplotlib.axes import Axes

from ..._model.results import Results
from ..._wording.text import amount
from ..canvas.lines import draw_lines
from ..canvas.placing import grouping_dim, select_metric
from ..canvas.scales import amount_scale
from ..canvas.sheet import drawing
from ..canvas.titles import axis_label, results_title


def sweep(
    results: Results,
    *,
    x: str,
    metric: str | None = None,
    hue: str | None = None,
    reference: str | float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each implementation, with its spread as a band.

    Args:
        results: The measurements.
        x: The dimension to sweep along.
        metric: What to draw. Default: time, where there is one.
        hue: A dimension whose every value gets a line of its own colour.
        reference: An implementation to draw dashed, such as a plain copy, or a fixed level in the
            metric's unit.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.sweep(kp.read("results.csv"), x="N", hue="batch", reference="base")
    """
    results, chosen = select_metric(results, metric, "sweep")
    x = results.resolve_dim(x)
    hue = grouping_dim(results, hue)
    baseline = None
    if isinstance(reference, str):
        baseline = results.where(impl=reference).impls[0]

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, results, results_title(results, f" against {x}"), [x, hue], baseline)
        draw_lines(sheet, ax, results.rows, x, results.source, hue=hue, reference=baseline)
        if isinstance(reference, int | float):
            level = ax.axhline(reference, color=sheet.theme.grey, linestyle="--", linewidth=1)
            sheet.add_to_legend(amount(reference, chosen.unit), level)
            sheet.scale(ax, "y", axis_label(chosen), amount_scale(chosen.unit), [reference])
    return ax
