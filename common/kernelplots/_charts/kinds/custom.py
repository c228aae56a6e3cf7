"""A chart that the user draws, with our theme, captions and generated text."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.axes import Axes

from ..._errors import InputError
from ..._model.dataset import Dataset
from ..._model.results import Results
from ..canvas.placing import require_type, select_metric
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title
from ..plotted import Data


@contextmanager
def custom_chart(
    data: Data,
    *,
    title: str,
    metric: str | None = None,
    baseline: str | None = None,
    ax: Axes | None = None,
) -> Iterator[Axes]:
    """Draw with your own matplotlib or seaborn calls, inside a `with` block.

    The chart gets the theme, a title, and a subtitle and footer that describe `data`. A legend
    that you make moves above it. In a `@figure`, the numbers under it are computed from `data`
    too. So pass just what you draw: kernelplots cannot see whether you averaged a dimension away.

    Args:
        data: The Results, Comparison, Breakdown or MaskUsage that the chart shows.
        title: The chart's title.
        metric: For Results, the metric that is drawn. Default: time, where there is one.
        baseline: For Results, the implementation that the numbers set the others against.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> comparison = kp.compare(kp.read("results.csv"))
        >>> with kp.custom_chart(comparison, title="Speedup against runtime") as ax:
        ...     points = ax.scatter("baseline", "speedup", data=comparison.to_frame())
    """
    require_type(data, Dataset, "custom_chart", "read(), compare() or a source")
    if isinstance(data, Results):
        data, _ = select_metric(data, metric, "custom_chart")
        if baseline is not None:
            baseline = data.where(impl=baseline).impls[0]
    elif metric is not None or baseline is not None:
        raise InputError(
            f"metric= and baseline= are for Results, and a {type(data).__name__} has no use for "
            "them. Leave them out."
        )

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, data, Title(title, is_whole=True), data.varying_dims, baseline)
        yield ax
        _move_legend_to_sheet(sheet, ax)


def _move_legend_to_sheet(sheet: Sheet, ax: Axes) -> None:
    """There it stays off the data, and serves all panels."""
    legend = ax.get_legend()
    if legend is None:
        return
    handles, texts = legend.legend_handles, legend.get_texts()
    legend.remove()
    for handle, text in zip(handles, texts, strict=True):
        if handle:
            sheet.add_to_legend(text.get_text(), handle)
