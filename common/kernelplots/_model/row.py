"""What measurements, cases and profiles have in common: a shape, its dimensions, and an origin."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from .._collections import group_by, unique
from .dim_kinds import describes_problem, is_device, is_plainly_a_size, is_size, names_kernel
from .shape import Key, Shape, SplitSettings, Value, all_numbers, distinct_values

#: The details for a device and for sizes that the text of the file names.
MENTIONED_DEVICE = "mentioned_device"
MENTIONED_SIZES = "mentioned_sizes"


class Origin(NamedTuple):
    """Where numbers came from."""

    file: str
    #: Empty where it was not recorded, as is `timer`.
    device: str = ""
    timer: str = ""
    #: The rest of the `.meta.json`, as (name, text) pairs.
    details: tuple[tuple[str, str], ...] = ()

    def detail(self, name: str) -> str:
        """Empty where it was not recorded."""
        return next((text for own_name, text in self.details if own_name == name), "")


class Row(Protocol):
    @property
    def shape(self) -> Shape: ...

    @property
    def origins(self) -> tuple[Origin, ...]: ...

    @property
    def series(self) -> object:
        """Rows of one series, like one implementation's, should have the same dimensions."""


RowT = TypeVar("RowT", bound=Row)


def origins_of(rows: Iterable[Row]) -> tuple[Origin, ...]:
    if origins := getattr(rows, "origins", None):  # An array of measurements knows its own.
        return tuple(origins)
    # Most rows have the same origins, so repeats are dropped before flattening.
    return unique(chain.from_iterable(unique([row.origins for row in rows])))


def timers_of(rows: Iterable[Row]) -> tuple[str, ...]:
    return unique(origin.timer for origin in origins_of(rows) if origin.timer)


def details_of(rows: Iterable[Row], name: str) -> tuple[str, ...]:
    return unique(filter(None, (origin.detail(name) for origin in origins_of(rows))))


def devices_of(rows: Sequence[Row]) -> tuple[str, ...]:
    """From the metadata, or else from a column that names the device."""
    devices = [origin.device for origin in origins_of(rows) if origin.device]
    if not devices:
        for dim in filter(is_device, dims_of(rows)):
            devices += [value for value in values_of(rows, dim) if isinstance(value, str)]
    return unique(devices)


def dims_of(rows: Iterable[Row]) -> tuple[str, ...]:
    return unique(chain.from_iterable(unique([tuple(row.shape) for row in rows])))


def values_of(rows: Iterable[Row], dim: str) -> list[Value]:
    return distinct_values([row.shape.get(dim) for row in rows])


def group_by_dims(rows: Iterable[RowT], dims: Sequence[str]) -> dict[Key, list[RowT]]:
    # Spelled out, as this runs for every row several times.
    groups: dict[Key, list[RowT]] = {}
    for row in rows:
        groups.setdefault(tuple(map(row.shape.get, dims)), []).append(row)
    return groups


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
    """Enough to tell the cases apart, with their kind and, if there is room, their sizes."""
    varying = varying_dims(rows)
    if len(varying) < 2:
        return varying
    needed = independent_dims(rows)
    columns = {dim: [row.shape.get(dim) for row in rows] for dim in varying}

    # `seq=512` may tell a case apart, but only `rope` says what it is.
    texts = [dim for dim in needed if all(isinstance(value, str) for value in columns[dim])]
    if all(map(is_plainly_a_size, texts)):
        if texts:
            # A shape in words is there already, and only a kernel's name would add to it.
            kinds = [dim for dim in varying if names_kernel(dim)]
        else:
            kinds = [dim for dim in varying if describes_problem(dim) and not is_size(dim)]
        needed += kinds[:1]

    # `M`, `N` and `K` may be equal by choice, whereas `size` and `N` are then one thing.
    spelled_out = [columns[dim] for dim in needed if len(dim) > 1]
    sizes = [dim for dim in varying if is_plainly_a_size(dim) and columns[dim] not in spelled_out]
    if len({*needed, *sizes}) <= _MAX_NAMING_DIMS:
        needed += sizes
    return [dim for dim in varying if dim in needed]
