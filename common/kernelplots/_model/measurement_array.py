"""Many measurements as arrays, with an object made only for those that are asked for.

A history of a million measurements would spend most of its time and memory on the objects.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._collections import Label, unique
from .measurement import Floats, Measurement
from .metric import Metric
from .row import Origin, dims_of
from .shape import Value

Index = NDArray[np.intp]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]


class Arrays(NamedTuple):
    """Each has an entry for every measurement, which is the attribute of its name."""

    impl: Objects
    metric: Objects
    origins: Objects
    value: Floats
    ok: Mask
    has_samples: Mask


def objects(items: Iterable[object]) -> Objects:
    """`np.array` would take tuples apart, and turn numbers beside text into text."""
    return np.fromiter(items, dtype=object)


def positions_by(labels: Iterable[Label]) -> dict[Label, Index]:
    """Where each label stands, in the order of their first appearance."""
    code_of: dict[Label, int] = {}
    codes = np.fromiter((code_of.setdefault(label, len(code_of)) for label in labels), np.intp)
    ends = np.bincount(codes).cumsum()
    return dict(zip(code_of, np.split(np.argsort(codes, kind="stable"), ends), strict=False))


class MeasurementArray(Sequence[Measurement]):
    def __init__(
        self,
        arrays: Arrays,
        shapes: Mapping[str, Objects],
        build: Callable[[Index], list[Measurement]],
        indices: Index | None = None,
    ) -> None:
        """`shapes` has None where a dimension does not apply. `indices` select from the arrays."""
        self._arrays = arrays
        self._shapes = shapes
        self._build = build
        self._indices = np.arange(len(arrays.value)) if indices is None else indices

    @classmethod
    def of(cls, rows: Sequence[Measurement]) -> "MeasurementArray":
        if isinstance(rows, MeasurementArray):
            return rows

        arrays = Arrays(
            impl=objects(row.impl for row in rows),
            metric=objects(row.metric for row in rows),
            origins=objects(row.origins for row in rows),
            value=np.array([row.value for row in rows]),
            ok=np.array([row.ok for row in rows], dtype=bool),
            has_samples=np.array([len(row.samples) > 1 for row in rows], dtype=bool),
        )
        shapes = {dim: objects(row.shape.get(dim) for row in rows) for dim in dims_of(rows)}
        return cls(arrays, shapes, lambda indices: [rows[at] for at in indices.tolist()])

    @classmethod
    def join(cls, parts: Sequence["MeasurementArray"]) -> "MeasurementArray":
        """One part after the other."""
        first = parts[0]
        if all(part._arrays is first._arrays for part in parts):
            indices = np.concatenate([part._indices for part in parts])
            return cls(first._arrays, first._shapes, first._build, indices)

        selected = ([array[part._indices] for array in part._arrays] for part in parts)
        arrays = Arrays._make(map(np.concatenate, zip(*selected, strict=True)))
        shapes = {}
        for dim in unique(chain.from_iterable(part._shapes for part in parts)):
            shapes[dim] = objects(chain.from_iterable(part.column(dim) for part in parts))
        starts = np.cumsum([0, *map(len, parts)])

        def build(indices: Index) -> list[Measurement]:
            owners = np.searchsorted(starts, indices, side="right") - 1
            rows = np.empty(len(indices), dtype=object)
            for owner in set(owners.tolist()):
                is_own = owners == owner
                rows[is_own] = objects(parts[owner].take(indices[is_own] - starts[owner]))
            return list(rows)

        return cls(arrays, shapes, build)

    def take(self, selection: Index | Mask | list[int]) -> "MeasurementArray":
        return MeasurementArray(self._arrays, self._shapes, self._build, self._indices[selection])

    def at(self, position: int) -> Measurement:
        """Unlike indexing, this makes no other object."""
        return self._build(self._indices[[position]])[0]

    def group_by(self, labels: Iterable[Label]) -> dict[Label, "MeasurementArray"]:
        """`labels` has one for each measurement."""
        return {label: self.take(own) for label, own in positions_by(labels).items()}

    def of_metric(self, metric: Metric) -> "MeasurementArray":
        names = [each.name for each in self._arrays.metric[self._indices].tolist()]
        return self.take(objects(names) == metric.name)

    def column(self, dim: str) -> list[Value | None]:
        if dim not in self._shapes:
            return [None] * len(self)
        return list(self._shapes[dim][self._indices])

    @property
    def impls(self) -> list[str]:
        return list(self._arrays.impl[self._indices])

    @property
    def devices(self) -> list[str]:
        """As the metadata records them."""
        return [origins[0].device for origins in self._arrays.origins[self._indices].tolist()]

    @property
    def values(self) -> Floats:
        return self._arrays.value[self._indices]

    @property
    def ok(self) -> Mask:
        return self._arrays.ok[self._indices]

    @property
    def has_samples(self) -> bool:
        return bool(self._arrays.has_samples[self._indices].any())

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return unique(_distinct(self._arrays.metric[self._indices]))

    @property
    def origins(self) -> tuple[Origin, ...]:
        return unique(chain.from_iterable(_distinct(self._arrays.origins[self._indices])))

    @property
    def dims(self) -> tuple[str, ...]:
        """Those that any of them has, in the order of their first use."""
        first_uses = {}
        for dim in self._shapes:
            uses = (at for at, value in enumerate(self.column(dim)) if value is not None)
            if (first := next(uses, None)) is not None:
                first_uses[dim] = first
        return tuple(sorted(first_uses, key=first_uses.__getitem__))

    @cached_property
    def _rows(self) -> list[Measurement]:
        return self._build(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def __iter__(self) -> Iterator[Measurement]:
        return iter(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return MeasurementArray.of, (self._rows,)


def _distinct(items: Objects) -> Iterable[Any]:
    """By identity, which is much faster than hashing each."""
    listed = items.tolist()
    return dict(zip(map(id, listed), listed, strict=True)).values()
