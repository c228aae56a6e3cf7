"""The rule for every chart: a dimension that varies is on the figure, selected or reduced."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..._collections import group_by, unique
from ..._errors import InputError
from ..._model.metric import Metric
from ..._model.results import Results
from ..._model.row import RowT, dims_of, values_of
from ..._wording.text import listing

Position = TypeVar("Position")


def index_by_position(
    rows: Sequence[RowT],
    position_of: Callable[[RowT], Position],
    source: str,
    removing_method: str = "reduce",
) -> dict[Position, RowT]:
    """Two rows in one position on the figure would hide each other, so that is an error."""
    groups = group_by(rows, position_of)
    collisions = [group for group in groups.values() if len(group) > 1]
    if collisions:
        raise _hidden_dimension(rows, collisions, source, removing_method)
    return {position: row for position, (row,) in groups.items()}


def _hidden_dimension(
    rows: Sequence[RowT], collisions: list[list[RowT]], source: str, removing_method: str
) -> InputError:
    hidden = []
    for dim in dims_of(rows):
        if any(len({row.shape.get(dim) for row in group}) > 1 for group in collisions):
            hidden.append(dim)

    if not hidden or hidden[0] == "impl":
        impls = values_of(rows, "impl") or [*unique(str(row.series) for row in rows)]
        return InputError(
            f"{source}: this chart shows one implementation, and there are several "
            f"({listing(impls, 6)}). Give it a compare() of two, select with "
            f"where(impl={impls[0]!r}), or use facet(by='impl')."
        )

    dim, *others = hidden
    values = values_of(rows, dim)
    cause = f"{dim} varies ({listing(values, 6)}) but is not on the figure."
    if others:
        cause += f" So does {listing(others)}."
    return InputError(
        f"{source}: {cause} Select with where({dim}={values[0]!r}), draw panels with "
        f"facet(by={dim!r}), or use {removing_method}({dim!r})."
    )


def require_type(data: object, expected: type, chart: str, makers: str) -> None:
    if not isinstance(data, expected):
        raise InputError(
            f"{chart}() draws a {expected.__name__}, not a {type(data).__name__}. "
            f"Get one from {makers}."
        )


def select_metric(results: Results, name: str | None, chart: str) -> tuple[Results, Metric]:
    require_type(results, Results, chart, "read() or a Source")
    metric = results.choose_metric(name)
    return results.with_rows(results.rows_of(metric)), metric


def grouping_dim(results: Results, name: str | None) -> str:
    """The dimension to group by. Empty for `impl`, as those stand side by side in any case."""
    if name is None or results.resolve_dim(name) == "impl":
        return ""
    return results.resolve_dim(name)


def grouping_dims(results: Results, names: str | Sequence[str] | None) -> list[str]:
    given = [names] if isinstance(names, str) else names or []
    return [dim for name in given if (dim := grouping_dim(results, name))]
