"""How many lanes of masked loads and stores are true."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from .._collections import unique
from .._wording.labels import Compound
from .._wording.notes import GraveNote, Note
from .._wording.text import name_listing
from .dataset import Dataset, Record
from .row import Origin, dims_of, group_by_dims, origins_of
from .shape import Shape


class Lanes(NamedTuple):
    """The lanes of all the masks of one shape."""

    shape: Shape
    #: How many are true, and so do any work.
    true: int
    total: int
    origins: tuple[Origin, ...] = ()

    @property
    def usage(self) -> float:
        return self.true / self.total

    @property
    def always_true(self) -> bool:
        return self.true == self.total

    @property
    def series(self) -> object:
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class MaskUsage(Dataset[Lanes]):
    """Lane counts by shape. Get them from `read_masks` or a `MaskSource`.

    Example:
        >>> masks = kp.read_masks("masks.csv")
        >>> masks.usage, masks.cases[0].always_true
        (0.8, False)
    """

    @property
    def cases(self) -> Sequence[Lanes]:
        return self.rows

    @property
    def usage(self) -> float:
        """True lanes over all lanes, so that a large mask counts for more than a small one."""
        return sum_lanes(self.rows).usage

    def pool(self, *dims: str) -> Self:
        """Remove dimensions by adding up the lanes across them.

        Args:
            *dims: The dimensions to remove.

        Example:
            >>> [case.total for case in kp.read_masks("masks.csv").pool("seq_len").cases]
            [10]
        """
        removed = tuple(self.resolve_dim(dim) for dim in dims)
        remaining = [dim for dim in self.dims if dim not in removed]
        groups = group_by_dims(self.rows, remaining).values()
        pooled = self.with_rows([sum_lanes(group, remaining) for group in groups], remaining)
        if removed:
            text = Compound("Lanes are pooled over {}.", name_listing(removed, separator=" and "))
            return pooled.with_notes(GraveNote(text, text))
        return pooled

    def by_op(self) -> dict[str, Self]:
        """Loads and stores apart, where the data tells them apart."""
        if "op" not in self.dims:
            return {"all": self}
        return {str(op): self.where(op=op) for op in self.values("op")}

    def records(self) -> Iterator[Record]:
        for lanes in self.rows:
            yield lanes.shape, {"true": lanes.true, "total": lanes.total, "usage": lanes.usage}


def sum_lanes(rows: Sequence[Lanes], shared_dims: Sequence[str] = ()) -> Lanes:
    return Lanes(
        shape=rows[0].shape.only(shared_dims),
        true=sum(row.true for row in rows),
        total=sum(row.total for row in rows),
        origins=origins_of(rows),
    )


def gather_lanes(rows: Sequence[Lanes], notes: Iterable[Note]) -> MaskUsage:
    """Equal shapes add up."""
    return MaskUsage(rows=tuple(rows), dims=dims_of(rows), recorded_notes=unique(notes)).pool()


def merge_masks(files: Iterable[tuple[Shape, MaskUsage]]) -> MaskUsage:
    """Several files as one, each with the dimensions that its name gives it."""
    rows = []
    notes: list[Note] = []
    for shape, masks in files:
        rows += [row._replace(shape=Shape({**shape, **row.shape})) for row in masks.rows]
        notes += masks.recorded_notes
    return gather_lanes(rows, notes)
