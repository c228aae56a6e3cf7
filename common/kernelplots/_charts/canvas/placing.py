"""The rule that every chart obeys: a dimension that varies is on the figure, selected or reduced."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from ..._collections import group_by
from ..._errors import InputError
from ..._model.measurement import Measurement
from ..._model.metric import Metric
from ..._model.names import UNNAMED
from ..._model.results import Results
from ..._model.row import RowT, dims_of
from ..._model.shape import distinct_values
from ..._wording.text import listing

Position = TypeVar("Key")
Kind = TypeVar("Kind")


def index_by_position(
    rows: Sequence[RowT], position: Callable[[RowT], Position], place: str, remove: str = "reduce"
) -> dict[Position, RowT]:
    """Each row by its position on the figure. Two in one position would hide each other, so that is an error."""
    groups = group_by(rows, position)
    if crowded := [alike for alike in groups.values() if len(alike) > 1]:
        dims = [
            dim
            for dim in dims_of(rows)
            if any(len({row.shape.get(dim) for row in alike}) > 1 for alike in crowded)
        ]
        dim = dims[0] if dims else "impl"
        values = distinct_values(row.shape.get(dim, getattr(row, dim, None)) for row in rows)
        if dim == "impl":
            raise InputError(
                f"{place}: this chart shows one implementation, and there are several ({listing(values, 6)}). "
                f"Give it a compare() of two, select with where(impl={values[0]!r}), or use facet(by='impl')."
            )
        others = f" So does {listing(dims[1:])}." if dims[1:] else ""
        raise InputError(
            f"{place}: {dim} varies ({listing(values, 6)}) but is not on the figure.{others} "
            f"Select with where({dim}={values[0]!r}), draw panels with facet(by={dim!r}), or use {remove}({dim!r})."
        )
    return {key: alike[0] for key, alike in groups.items()}


def require_type(data: object, kind: type[Kind], chart: str, maker: str) -> Kind:
    if not isinstance(data, kind):
        raise InputError(
            f"{chart}() draws a {kind.__name__}, not a {type(data).__name__}. Get one from {maker}."
        )
    return data


def measuring(results: Results, name: str | None, chart: str) -> tuple[Results, Metric]:
    """Results narrowed to one metric, with implementations in an order that does not depend on the rows'."""
    metric = require_type(results, Results, chart, "read() or a Source").choose_metric(name)
    rows: list[Measurement] = sorted(results.rows_of(metric), key=lambda row: row.impl.casefold())
    return replace(results, rows=tuple(rows)), metric


def grouping(results: Results, x: str | None) -> str:
    """The dimension to group by, or none, since implementations stand side by side in any case."""
    return "" if x is None or results.resolve_dim(x) == "impl" else results.resolve_dim(x)


def axis_label(metric: Metric) -> str:
    return metric.title if metric.unit in ("µs", "") else f"{metric.title} ({metric.unit})"


def subject(results: Results) -> str:
    """`Runtime of a, b and c`, as long as the names are few and short enough for a title."""
    *others, last = results.impls
    names = f"{', '.join(others)} and {last}" if others else last
    return results.metrics[0].title + (
        f" of {names}" if len(names) <= 42 and names != UNNAMED else ""
    )
