"""What measurements, cases, profiles and lane counts have in common: a shape and an origin."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from .._collections import unique
from .dim_kinds import is_device
from .shape import Key, Shape, Value, distinct_values

#: The detail for a device that the text of the file names.
MENTIONED_DEVICE = "the file mentions"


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
