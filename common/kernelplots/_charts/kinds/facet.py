"""Small multiples of any chart."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from matplotlib.figure import Figure

from ..._errors import InputError
from ..._model.dataset import Dataset
from ..._model.results import Results
from ..._wording.text import listing, value_label
from ..canvas.placing import require_type
from ..canvas.sheet import new_sheet

Data = TypeVar("Data", bound=Dataset[Any])


def facet(
    chart: Callable[..., object],
    data: Data,
    *,
    by: str | Sequence[str],
    share: bool = True,
    **options: Any,
) -> Figure:
    """Call `chart(part, ax=ax, **options)` for each value of the dimensions `by`.

    Panels wrap and have one legend. They share their scales unless `share` is false.
    """
    require_type(data, Dataset, "facet", "read(), compare() or a source")
    dims = [data.resolve_dim(name) for name in ([by] if isinstance(by, str) else by)]
    rows: Sequence[Any] = data.rows
    if isinstance(data, Results):
        # An implementation without the dimension appears in every panel, so it needs none of its own.
        concerned = {
            row.impl
            for row in data.rows
            if any(data.value_of(row, dim) is not None for dim in dims)
        }
        rows = [row for row in rows if row.impl in concerned]
    keys = {tuple(data.value_of(row, dim) for dim in dims) for row in rows}
    orders = [{value: rank for rank, value in enumerate([*data.values(dim), None])} for dim in dims]
    panels = sorted(
        keys, key=lambda key: [order[value] for order, value in zip(orders, key, strict=True)]
    )
    if not dims or not panels:
        raise InputError(
            f"{data.source}: facet() has nothing to split by. Choose from: {listing(data.dims)}."
        )
    titles = [
        ", ".join(value_label(dim, value) for dim, value in zip(dims, key, strict=True))
        for key in panels
    ]
    with new_sheet(titles) as sheet:
        sheet.share = share
        sheet.placed.update(dims)
        for key, panel in zip(panels, sheet.panels, strict=True):
            part = data
            for dim, value in zip(dims, key, strict=True):
                part = part.narrow(dim, {value})
            chart(part, ax=panel.axes[0], **options)
        if share and not sheet.shown:
            for panel in sheet.panels[1:]:
                panel.axes[0].sharex(sheet.panels[0].axes[0])
                panel.axes[0].sharey(sheet.panels[0].axes[0])
                panel.axes[0].autoscale()
    return sheet.figure
