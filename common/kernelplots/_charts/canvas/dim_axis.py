"""A dimension as an axis, together with those that move with it.

Where `cols` falls as `rows` grows, an axis of `rows` alone would show a cliff that is not there.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._model.dim_kinds import (
    counts_bytes,
    describes_problem,
    is_computed,
    is_placeholder,
    is_plainly_a_size,
    is_setting,
)
from ..._model.row import Dimension, Row, varying_dims
from ..._model.shape import Value, all_numbers
from ..._style import in_asked_order
from ..._wording.labels import declared_value_label, label
from .names import value_labels

_MAX_COMPANIONS = 2
_MAX_SPACED_EVENLY = 6


class DimAxis(NamedTuple):
    #: The dimension, then all the others that the axis shows.
    dims: list[str]
    values: list[Value]
    title: str
    #: For each value.
    labels: list[str]
    #: Whether the values can lie on a number line: all that changes along it grows with them.
    is_numeric: bool
    #: Whether each label says more than the value's own number.
    has_own_labels: bool


def dim_axis(dimension: Dimension, rows: Sequence[Row], elsewhere: Collection[str] = ()) -> DimAxis:
    """`elsewhere` are the dimensions that have a place of their own on the figure."""
    name, values = dimension.name, in_order(dimension)
    followers = followers_of(name, rows, elsewhere)
    equal = [dim for dim, own in followers.items() if all(key == own[key] for key in own)]
    companions = {
        dim: [own.get(value, "–") for value in values]
        for dim, own in followers.items()
        if dim not in equal and _matters(dim, own) and not (is_computed(name) or is_computed(dim))
    }
    # Those that could pass for a cliff come first.
    shown = sorted(companions, key=lambda dim: _grows(companions[dim]))[:_MAX_COMPANIONS]
    shown = [dim for dim in companions if dim in shown]

    title = " = ".join(map(label, [name, *equal]))
    if equal and shown:
        title = f"({title})"
    if is_placeholder(title) and not dimension.is_numeric and not shown:
        title = ""
    columns = [value_labels(name, values), *(value_labels(dim, companions[dim]) for dim in shown)]
    are_numbers = dimension.is_numeric and all(all_numbers(companions[dim]) for dim in shown)
    separator = "×" if are_numbers else ", "
    is_named = any(declared_value_label(name, value) for value in values)
    # On a number line, a few long labels would crowd each other out.
    is_along_a_line = not shown or len(values) > _MAX_SPACED_EVENLY
    is_along_a_line = is_along_a_line and all(_grows(companions[dim]) for dim in shown)
    return DimAxis(
        dims=[name, *equal, *shown],
        values=values,
        title=(" × " if are_numbers else ", ").join([title, *map(label, shown)]),
        labels=[separator.join(parts) for parts in zip(*columns, strict=True)],
        is_numeric=are_numbers and not is_named and is_along_a_line,
        has_own_labels=bool(shown),
    )


def in_order(dimension: Dimension) -> list[Value]:
    """Numbers ascend, whatever order their labels were declared in."""
    return dimension.values if dimension.is_numeric else in_asked_order(dimension.values)


def followers_of(
    name: str, rows: Sequence[Row], elsewhere: Collection[str]
) -> dict[str, dict[Value, Value]]:
    """The dimensions that have one value for each of this one's, with those values."""
    shapes = [row.shape for row in rows if name in row.shape]
    followers = {}
    for dim in varying_dims(rows):
        if dim == name or dim in elsewhere or not all(dim in shape for shape in shapes):
            continue
        pairs = {(shape[name], shape[dim]) for shape in shapes}
        own = dict(pairs)
        if len(own) == len(pairs) and len(set(own.values())) > 1:
            followers[dim] = own
    return followers


def _matters(dim: str, own: dict[Value, Value]) -> bool:
    """A part of the problem does, and so does any other number that goes up and down."""
    if not all_numbers(own):
        # A name says what its case is.
        return False
    if all(str(key) in re.findall(r"\d+", str(value)) for key, value in own.items()):
        return False  # Such as `[16, 8192]` beside M=16.
    values = [own[key] for key in sorted(own)]
    if describes_problem(dim) and not counts_bytes(dim):
        # A count such as `elements` that only grows along says nothing more.
        return is_plainly_a_size(dim) or not _grows(values)
    goes_one_way = _grows(values) or _grows(values[::-1])
    return all_numbers(values) and not is_setting(dim) and not goes_one_way


def _grows(values: Sequence[Value]) -> bool:
    return all_numbers(values) and list(values) == sorted(values)
