"""A chart that the user draws, with our theme, captions and generated text."""

from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

from ..._collections import unique
from ..._errors import InputError
from ..._model.dataset import Dataset
from ..._model.results import Results
from ..._readers.any_table import takes_frames
from ..._wording.labels import label
from ..canvas.in_place import root_figure
from ..canvas.lettering import literal_text
from ..canvas.placing import require_type, select_metric
from ..canvas.sheet import Sheet, drawing, palette_of, plotted_on
from ..canvas.titles import Title
from ..plotted import Data


@takes_frames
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

    The chart gets the theme, a title, and a subtitle and footer that describe `data`. Seaborn's
    `hue="impl"` gets the figure's colours and labels, and a legend moves above the chart.
    In a `@figure`, the numbers under it are computed from `data`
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
    # A frame's `value` holds every metric, so it is known to be one only if nothing else was given.
    knows_metric = metric is not None or len(getattr(data, "metrics", ())) == 1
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
        impls = sheet.series(data, baseline) if isinstance(data, Results) else []
        # Seaborn hands out the cycle's colours in the order that it meets the names.
        in_frame = [impl for impl in getattr(data, "impls", ()) if impl in impls]
        colours = [sheet.palette.look(impl).colour for impl in in_frame]
        cycle = cycler(color=unique([*colours, *sheet.theme.series]))
        ax.set_prop_cycle(cycle)
        with mpl.rc_context({"axes.prop_cycle": cycle}):
            yield ax
        _use_labels(ax, data, knows_metric)
        _move_legend_to_sheet(sheet, ax)


def colors(ax: Axes) -> dict[str, str]:
    """Each implementation's colour on this figure, for seaborn's `palette`.

    Args:
        ax: The Axes of a `custom_chart`.

    Example:
        >>> with kp.custom_chart(kp.read("results.csv"), title="Runtime") as ax:
        ...     sorted(kp.colors(ax))
        ['base', 'new']
    """
    figure = root_figure(ax)
    drawn = [each.data for each in plotted_on(figure) if isinstance(each.data, Results)]
    impls = unique(impl for results in drawn for impl in results.impls)
    return {impl: palette_of(figure).look(impl).colour for impl in impls}


def _use_labels(ax: Axes, data: Data, knows_metric: bool) -> None:
    """Seaborn calls each axis after its column of the frame."""
    for axis in (ax.xaxis, ax.yaxis):
        text = axis.get_label_text()
        if text in data.dims:
            axis.set_label_text(literal_text(label(text)))
        elif text == "value" and knows_metric and isinstance(data, Results):
            metric = data.metrics[0]
            axis.set_label_text(literal_text(f"{metric.title} ({metric.unit})".removesuffix(" ()")))


def _move_legend_to_sheet(sheet: Sheet, ax: Axes) -> None:
    """There it stays off the data, and serves all panels."""
    legend = ax.get_legend()
    if legend is None:
        return
    handles, texts = legend.legend_handles, legend.get_texts()
    legend.remove()
    for handle, text in zip(handles, texts, strict=True):
        if handle:
            sheet.add_to_legend(label(text.get_text()), handle)
