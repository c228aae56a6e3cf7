"""Different charts side by side."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._errors import InputError
from ..canvas.sheet import new_sheet


def panels(*charts: Callable[..., object]) -> Figure:
    """Draw different charts side by side, under one title, legend and footer.

    They wrap into rows where they do not fit. Each has scales of its own.

    Args:
        *charts: Each is called as `chart(ax=ax)`, and draws one chart there.

    Example:
        >>> results = kp.read("results.csv")
        >>> figure = kp.panels(
        ...     lambda ax: kp.heatmap(kp.compare(results), x="N", y="batch", ax=ax),
        ...     lambda ax: kp.sweep(results.where(batch=1), x="N", ax=ax),
        ... )
    """
    if not charts or not all(map(callable, charts)):
        raise InputError(
            "panels() takes a function for each chart, which is given its Axes. "
            "Write each as lambda ax: kp.sweep(results, x='N', ax=ax)."
        )
    with new_sheet([""] * len(charts), is_mixed=True) as (sheet, figure):
        for number, (chart, ax) in enumerate(zip(charts, sheet.panel_axes, strict=True), 1):
            drawn = chart(ax=ax)
            if isinstance(drawn, Axes | Figure) and drawn.figure is not figure:
                raise InputError(
                    f"Chart {number} of panels() made a figure of its own. Pass it ax=ax."
                )
    return figure
