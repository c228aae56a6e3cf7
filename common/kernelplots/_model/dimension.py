"""Which dimensions of some rows vary, which are fixed, and which merely follow the others."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from .._collections import group_by, unique
from .dim_kinds import is_plainly_a_size
from .row import Row, dims_of, values_of
from .shape import SplitSettings, Value, all_numbers

_MAX_NAMING_DIMS = 4


class Dimension(NamedTuple):
    name: str
    #: Distinct: numbers in ascending order, then text in the order given.
    values: list[Value]

    @property
    def is_numeric(self) -> bool:
        return all_numbers(self.values)


def varying_dims(rows: Sequence[Row]) -> list[str]:
    """The dimensions that take several values, or that only part of a series has.

    A setting that one implementation has throughout, and another lacks, does not vary.
    """
    layouts = unique([tuple(row.shape) for row in rows])
    intermittent = _intermittent_dims(rows) if len(layouts) > 1 else set()
    varying = []
    for dim in unique(chain.from_iterable(layouts)):
        values = {row.shape.get(dim) for row in rows} - {None}
        is_shown = not isinstance(next(iter(values)), SplitSettings)
        if is_shown and (len(values) > 1 or dim in intermittent):
            varying.append(dim)
    return varying


def _intermittent_dims(rows: Sequence[Row]) -> set[str]:
    """The dimensions that some rows of a series have and others lack."""
    intermittent: set[str] = set()
    for series in group_by(rows, lambda row: row.series).values():
        layouts = [set(layout) for layout in {tuple(row.shape) for row in series}]
        intermittent |= set.union(*layouts) - set.intersection(*layouts)
    return intermittent


def fixed_dims(rows: Sequence[Row]) -> dict[str, Value]:
    """The dimensions that do not vary, with their values."""
    varying = varying_dims(rows)
    fixed = {dim: values_of(rows, dim)[0] for dim in dims_of(rows) if dim not in varying}
    return {dim: value for dim, value in fixed.items() if not isinstance(value, SplitSettings)}


def split_settings(rows: Sequence[Row]) -> dict[str, tuple[str, ...]]:
    """The parts of each dimension that has been split."""
    values = rows[0].shape.items() if rows else ()
    return {dim: value.parts for dim, value in values if isinstance(value, SplitSettings)}


def linked_dims(rows: Sequence[Row], dim: str) -> list[str]:
    """What goes when `dim` does: its parts, or the whole that it is a part of."""
    splits = split_settings(rows)
    return [*splits.get(dim, ()), *(whole for whole, parts in splits.items() if dim in parts)]


def independent_dims(rows: Sequence[Row]) -> list[str]:
    """The varying dimensions, less those that follow from earlier ones, like N when M = N."""
    columns = {dim: [row.shape.get(dim) for row in rows] for dim in varying_dims(rows)}

    def count_shapes(dims: list[str]) -> int:
        return len(set(zip(*(columns[dim] for dim in dims), strict=True)))

    independent = list(columns)
    shapes = count_shapes(independent)
    for dim in reversed(columns):
        others = [other for other in independent if other != dim]
        if count_shapes(others) == shapes:
            independent = others
    return independent


def independent_dimensions(rows: Sequence[Row]) -> list[Dimension]:
    return [Dimension(dim, values_of(rows, dim)) for dim in independent_dims(rows)]


def naming_dims(rows: Sequence[Row]) -> list[str]:
    """Enough to tell the cases apart, and where that is few, the plain sizes that go with them."""
    varying = varying_dims(rows)
    if len(varying) < 2:
        return varying
    independent = independent_dims(rows)
    with_sizes = [dim for dim in varying if dim in independent or is_plainly_a_size(dim)]
    return with_sizes if len(with_sizes) <= _MAX_NAMING_DIMS else independent
