"""Rows that have a shape: selecting them, and finding which dimensions vary."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from .._errors import InputError
from .._wording.text import listing, quote
from .names import is_device, require_name

Value = int | float | str
Shape = Mapping[str, Value]


class Origin(NamedTuple):
    """Where numbers came from. `details` holds the rest of the `.meta.json`, as (name, text) pairs."""

    file: str
    device: str = ""
    timer: str = ""
    details: tuple[tuple[str, str], ...] = ()


class Row(Protocol):
    @property
    def shape(self) -> Shape: ...

    @property
    def origins(self) -> tuple[Origin, ...]: ...


RowT = TypeVar("Row", bound=Row)


@dataclass(frozen=True, eq=False)
class Dataset(Generic[RowT]):
    """Immutable rows. A dimension that does not apply to a row is absent from its shape."""

    rows: tuple[RowT, ...] = field(repr=False)
    dims: tuple[str, ...]
    recorded_notes: tuple[str, ...] = field(default=(), repr=False, kw_only=True)

    @property
    def notes(self) -> tuple[str, ...]:
        """Caveats, which every figure and report repeats."""
        return self.recorded_notes

    def values(self, dim: str) -> list[Value]:
        """The values that a dimension takes, in ascending order if they are numbers."""
        dim = self.resolve_dim(dim)
        return distinct_values(self.value_of(row, dim) for row in self.rows)

    def where(self, /, **selection: object) -> Self:
        """The rows with these values. Each may be one value, a collection of values, or a predicate."""
        selected = self
        for name, wanted in selection.items():
            dim = selected.resolve_dim(name)
            selected = selected.narrow(
                dim, _pick(selected.values(dim), wanted, dim, selected.source)
            )
        return selected

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        return replace(
            self, rows=tuple(row for row in self.rows if self.value_of(row, dim) in values)
        )

    def value_of(self, row: RowT, dim: str) -> Value | None:
        return row.shape.get(dim)

    def resolve_dim(self, name: str) -> str:
        return (
            name if name in self.dims else require_name(name, self.dims, "dimension", self.source)
        )

    @cached_property
    def source(self) -> str:
        return listing(dict.fromkeys(origin.file for origin in origins_of(self.rows)), 3)


def _pick(present: list[Value], wanted: object, dim: str, place: str) -> set[Value]:
    if callable(wanted):
        picked = set(filter(wanted, present))
        if not picked:
            raise InputError(
                f"{place}: no value of {dim} passes the test. It takes: {listing(present, 30)}."
            )
        return picked
    picked = set()
    for one in wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]:
        found = find_value(one, present)
        if found is None:
            raise InputError(
                f"{place}: {dim} is never {quote(one)}. Choose from: {listing(present, 30)}."
            )
        picked.add(found)
    if not picked:
        raise InputError(
            f"{place}: the selection for {dim} is empty. Choose from: {listing(present, 30)}."
        )
    return picked


def find_value(wanted: object, present: Sequence[Value]) -> Value | None:
    value = as_value(str(wanted).strip())
    if value in present:
        return value
    text = str(wanted).strip().casefold()
    return next((one for one in present if str(one).casefold() in (text, f"torch.{text}")), None)


def as_value(text: str) -> Value:
    """`4096.000` is the size 4096. Text that a number would not spell back, such as `007`, stays text."""
    if not re.fullmatch(r"-?(0|[1-9]\d{0,30})(\.\d*)?([eE][-+]?\d{1,2})?", text, re.ASCII):
        return text
    if text.lstrip("-").isdigit():
        return int(text)
    return int(float(text)) if float(text).is_integer() else float(text)


def distinct_values(values: Iterable[Value | None]) -> list[Value]:
    """Distinct values: numbers in ascending order, then text in the order given."""
    distinct = [value for value in dict.fromkeys(values) if value is not None]
    return sorted(distinct, key=lambda value: (1, 0) if isinstance(value, str) else (0, value))


def origins_of(rows: Iterable[Row]) -> list[Origin]:
    return list(dict.fromkeys(chain.from_iterable(dict.fromkeys([row.origins for row in rows]))))


def devices_of(rows: Sequence[Row]) -> list[str]:
    """From the metadata, or else from a column that names the device."""
    named = [origin.device for origin in origins_of(rows) if origin.device]
    if named:
        return list(dict.fromkeys(named))
    dims = [dim for dim in dims_of(rows) if is_device(dim)]
    return [
        value
        for value in distinct_values(row.shape.get(dim) for dim in dims for row in rows)
        if isinstance(value, str)
    ]


def dims_of(rows: Iterable[Row]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            dim for dims in dict.fromkeys([tuple(row.shape) for row in rows]) for dim in dims
        )
    )


def key_of(shape: Shape, dims: Iterable[str]) -> tuple[Value | None, ...]:
    return tuple(map(shape.get, dims))


def varying_dims(rows: Sequence[Row]) -> list[str]:
    """Having a dimension in only some rows is varying too, unless it is a setting that one implementation alone has."""
    layouts = dict.fromkeys([tuple(row.shape) for row in rows])
    dims = dict.fromkeys(chain.from_iterable(layouts))
    kinds = {(getattr(row, "series", None), tuple(row.shape)) for row in rows if len(layouts) > 1}
    patchy = {
        dim
        for owner, own in kinds
        for other, theirs in kinds
        if owner == other
        for dim in own
        if dim not in theirs
    }
    return [
        dim
        for dim in dims
        if dim in patchy or len({row.shape.get(dim) for row in rows} - {None}) > 1
    ]


def fixed_dims(rows: Sequence[Row]) -> dict[str, Value]:
    changing = varying_dims(rows)
    return {
        dim: next(row.shape[dim] for row in rows if dim in row.shape)
        for dim in dims_of(rows)
        if dim not in changing
    }


def independent_dims(rows: Sequence[Row]) -> list[str]:
    """The varying dimensions, less those that follow from earlier ones, as N and K do when M = N = K."""
    columns = {dim: [row.shape.get(dim) for row in rows] for dim in varying_dims(rows)}
    cases = len(set(zip(*columns.values(), strict=True)))
    for dim in reversed(list(columns)):
        rest = {other: values for other, values in columns.items() if other != dim}
        if len(set(zip(*rest.values(), strict=True))) == cases:
            columns = rest
    return list(columns)


Key = TypeVar("Key")
Item = TypeVar("Item")


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
