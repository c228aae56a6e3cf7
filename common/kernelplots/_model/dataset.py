"""The base of Results, Comparison, Breakdown and MaskUsage: immutable rows to select from."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar, cast

from .._collections import unique
from .._errors import InputError
from .._wording.labels import label
from .._wording.notes import Doubt, Note
from .._wording.text import listing, quote, shape_label
from .names import require_name, unique_name
from .row import (
    Dimension,
    Row,
    RowT,
    dims_of,
    independent_dims,
    naming_dims,
    origins_of,
    values_of,
    varying_dims,
)
from .shape import Shape, Value, find_value
from .tally import Tally

if TYPE_CHECKING:
    import pandas as pd

#: A row of a frame: its dimensions, and its other columns.
Record = tuple[Shape, Mapping[str, object]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Generic[RowT]):
    rows: Sequence[RowT] = field(repr=False)
    #: Every dimension that a row may have, in the file's order.
    dims: tuple[str, ...]
    #: Notes that were made on the way. Those that follow from the rows are in `caveats`.
    recorded_notes: tuple[Note, ...] = field(default=(), repr=False)

    #: What became of the input's rows and columns. Selecting rows does not change it.
    tally: Tally = field(default_factory=Tally, repr=False)

    @property
    def input_notes(self) -> tuple[Note, ...]:
        """On how the rows came about, and on what was left out on the way."""
        return (*self.tally.caveats, *self.recorded_notes)

    @property
    def caveats(self) -> tuple[Note, ...]:
        """The notes on the input, and whatever else the present rows call for."""
        return self.input_notes

    @property
    def doubts(self) -> tuple[str, ...]:
        """The guesses that could change a verdict, each with what settles it."""
        return unique(str(note) for note in self.caveats if isinstance(note, Doubt))

    @property
    def remarks(self) -> tuple[str, ...]:
        """The caveats that are no doubts, as sentences."""
        return unique(str(note) for note in self.caveats if not isinstance(note, Doubt))

    @property
    def notes(self) -> tuple[str, ...]:
        """The caveats as sentences, doubts first, which every figure and report repeats."""
        return (*self.doubts, *self.remarks)

    def values(self, dim: str) -> list[Value]:
        """The values that a dimension takes.

        Args:
            dim: The dimension's name, in any letter case.

        Returns:
            Numbers in ascending order, then text in the file's order.

        Example:
            >>> kp.read("results.csv").values("N")
            [128, 1024, 8192]
        """
        return self.dimension(dim).values

    def where(self, /, **selection: object) -> Self:
        """Keep the rows that have these values.

        Args:
            **selection: For each dimension, one value, a collection of values, or a predicate.

        Example:
            >>> kp.read("results.csv").where(batch=1, N=lambda n: n > 128).values("N")
            [1024, 8192]
        """
        selected = self
        for name, wanted in selection.items():
            dim = selected.resolve_dim(name)
            selected = selected.narrow(dim, selected._wanted_values(dim, wanted))
        return selected

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table of it. docs/api.md has the columns of each kind of data."""
        import pandas as pd

        records = []
        for shape, fields in self.records():
            records.append({**{unique_name(dim, fields): shape[dim] for dim in shape}, **fields})
        return pd.DataFrame(records)

    def records(self) -> Iterable[Record]:
        """The rows of its frame."""
        return [(row.shape, {}) for row in self.rows]

    @cached_property
    def source(self) -> str:
        """The files that the rows came from, to open a message with."""
        return listing(unique(origin.file for origin in origins_of(self.rows)), 3)

    @cached_property
    def varying_dims(self) -> tuple[str, ...]:
        return tuple(varying_dims(self.rows))

    @cached_property
    def naming_dims(self) -> tuple[str, ...]:
        return tuple(naming_dims(self.rows))

    def resolve_dim(self, name: str) -> str:
        """The dimension that a user means, as the data spells it."""
        if name in self.dims:
            return self.dims[self.dims.index(name)]
        return require_name(name, self.dims, "dimension", self.source)

    def dimension(self, name: str) -> Dimension:
        dim = self.resolve_dim(name)
        return Dimension(dim, values_of(self.rows, dim))

    def value_of(self, row: RowT, dim: str) -> Value | None:
        return row.shape.get(dim)

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        """As `where`, for a dimension and values that are known to be present."""
        return self.with_rows(row for row in self.rows if self.value_of(row, dim) in values)

    def with_rows(self, rows: Iterable[RowT], dims: Iterable[str] | None = None) -> Self:
        return replace(self, rows=tuple(rows), dims=self.dims if dims is None else tuple(dims))

    def with_notes(self, *notes: Note) -> Self:
        if not notes:
            return self
        return replace(self, recorded_notes=unique((*self.recorded_notes, *notes)))

    def _wanted_values(self, dim: str, wanted: object) -> set[Value]:
        values = self.values(dim)
        if callable(wanted):
            passing = set(filter(wanted, values))
            if not passing:
                raise InputError(
                    f"{self.source}: no value of {dim} passes the test. It takes: "
                    f"{listing(values, 30)}."
                )
            return passing

        is_collection = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        names = cast(Iterable[object], wanted) if is_collection else [wanted]
        found = set()
        for name in names:
            value = find_value(name, values)
            if value is None:
                raise InputError(
                    f"{self.source}: {dim} is never {quote(name)}. Choose from: "
                    f"{listing(values, 30)}."
                )
            found.add(value)
        if not found:
            raise InputError(
                f"{self.source}: the selection for {dim} is empty. Choose from: "
                f"{listing(values, 30)}."
            )
        return found


_MAX_LABEL_LENGTH = 48


class LabelledRow(Row, Protocol):
    @property
    def label(self) -> str: ...


LabelledT = TypeVar("LabelledT", bound=LabelledRow)


@dataclass(frozen=True, eq=False, kw_only=True)
class SideBySide(Dataset[LabelledT]):
    def with_shapes(self, shapes: Sequence[Shape]) -> Self:
        """With a shape for each row, such as the one that its file's name gives it."""
        rows: Sequence[Any] = self.rows
        shaped = [replace(row, shape=shape) for row, shape in zip(rows, shapes, strict=True)]
        return self.with_rows(shaped, dims_of(shaped))

    def label_of(self, row: LabelledT) -> str:
        """What tells this row from the others."""
        return shape_label(row.shape, self._label_dims) or label(row.label)

    @cached_property
    def _label_dims(self) -> Sequence[str]:
        """A long label would be cut, so it keeps only what tells the rows apart."""
        lengths = [len(shape_label(row.shape, self.varying_dims)) for row in self.rows]
        if max(lengths, default=0) > _MAX_LABEL_LENGTH:
            return independent_dims(self.rows)
        return self.varying_dims
