"""Several charts on one figure: small multiples of one, or different ones side by side."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._collections import unique
from ..._errors import InputError
from ..._model.dataset import Dataset
from ..._model.dim_kinds import describes_problem
from ..._model.names import find_name
from ..._model.results import Results
from ..._model.shape import Key, Value, find_value
from ..._readers.any_table import takes_frames
from ..._style import current_style
from ..._wording.text import are_names, listing, value_label
from ..canvas.dim_axis import in_order
from ..canvas.names import plain_name
from ..canvas.placing import require_type
from ..canvas.sheet import new_sheet, plotted_on
from ..limits import MAX_PANELS, too_many_panels


@takes_frames
def facet(
    chart: Callable[..., object],
    data: Dataset[Any],
    *,
    by: str | Sequence[str],
    share: bool = True,
    **options: Any,
) -> Figure:
    """Draw a panel for each value of some dimensions. Panels wrap, and have one legend.

    Args:
        chart: Any chart, or your own function. It is called as `chart(part, ax=ax, **options)`.
        data: What the chart takes.
        by: The dimension or dimensions to split by.
        share: Whether the panels have the same scales.
        **options: The chart's own arguments.

    Example:
        >>> figure = kp.facet(kp.sweep, kp.read("results.csv"), by="batch", x="N")
    """
    require_type(data, Dataset, "facet", "read(), compare() or a source")
    names = [by] if isinstance(by, str) else by
    dims = [data.resolve_dim(name) for name in names]
    keys = _panel_keys(data, dims)
    if not dims or not keys:
        raise InputError(
            f"{data.source}: facet() has nothing to split by. Choose from: {listing(data.dims)}."
        )

    if len(keys) > MAX_PANELS:
        raise too_many_panels(len(keys))

    parts = []
    for key in keys:
        part = data
        for dim, value in zip(dims, key, strict=True):
            part = part.narrow(dim, {value})
        parts.append(part)

    companions = _companions(data, dims, parts)
    titles = []
    for key, part in zip(keys, parts, strict=True):
        values = [*key, *(part.values(dim)[0] for dim in companions)]
        titles.append(", ".join(map(partial(_title, data), [*dims, *companions], values)))

    with new_sheet(titles, panel_dims=[*dims, *companions], shares_scales=share, whole=data) as (
        sheet,
        figure,
    ):
        for part, ax in zip(parts, sheet.panel_axes, strict=True):
            chart(part, ax=ax, **options)

        # A function that draws with plain matplotlib gives the sheet no scales to share.
        if share and not plotted_on(figure):
            _share_axes(sheet.panel_axes)
    return figure


def _title(data: Dataset[Any], dim: str, value: object) -> str:
    return plain_name(value_label(dim, value, is_name=are_names(data.values(dim))))


def _companions(data: Dataset[Any], dims: list[str], parts: list[Dataset[Any]]) -> list[str]:
    """The sizes that change from panel to panel along with a number, which its title then gives."""
    if not all(data.dimension(dim).is_numeric for dim in dims):
        return []
    others = [dim for dim in data.varying_dims if dim not in dims and describes_problem(dim)]
    return [dim for dim in others if all(len(part.values(dim)) == 1 for part in parts)][:2]


def _panel_keys(data: Dataset[Any], dims: list[str]) -> list[Key]:
    """Each panel's values of `dims`, in their order. Rows that lack a dimension come last."""
    rows = data.rows
    if isinstance(data, Results):
        # An implementation without the dimensions is in every panel, so it needs none of its own.
        concerned = set(chain.from_iterable(map(data.impls_with, dims)))
        rows = tuple(row for row in rows if row.impl in concerned)

    keys = {tuple(data.value_of(row, dim) for dim in dims) for row in rows}
    ranks = []
    for dim in dims:
        ranks.append(
            {value: rank for rank, value in enumerate([*_in_panel_order(data, dim), None])}
        )
    return sorted(
        keys, key=lambda key: [rank[value] for rank, value in zip(ranks, key, strict=True)]
    )


def _in_panel_order(data: Dataset[Any], dim: str) -> list[Value]:
    """The style's `order` may name a value with its dimension, as in `N=8192`."""
    values = in_order(data.dimension(dim))
    asked = []
    for entry in current_style().order or ():
        name, _, text = entry.partition("=")
        if find_name(name, [dim]) and (value := find_value(text, values)) is not None:
            asked.append(value)
    return list(unique([*asked, *values]))


def _share_axes(axes: list[Axes]) -> None:
    first, *others = axes
    for ax in others:
        ax.sharex(first)
        ax.sharey(first)
        ax.autoscale()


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
