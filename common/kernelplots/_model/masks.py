"""How many lanes of masked loads and stores are true."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from .shaped import Dataset, Origin, Shape, dims_of, group_by, key_of, origins_of


class Lanes(NamedTuple):
    shape: Shape
    true: int
    total: int
    origins: tuple[Origin, ...] = ()

    @property
    def usage(self) -> float:
        return self.true / self.total

    @property
    def always_true(self) -> bool:
        return self.true == self.total


@dataclass(frozen=True, eq=False)
class MaskUsage(Dataset[Lanes]):
    """Lane counts by shape. Get them from `read_masks` or a `MaskSource`."""

    @property
    def cases(self) -> tuple[Lanes, ...]:
        return self.rows

    @property
    def usage(self) -> float:
        """True lanes over all lanes, so that a large mask counts for more than a small one."""
        return sum(row.true for row in self.rows) / sum(row.total for row in self.rows)

    def pool(self, *dims: str) -> Self:
        """Remove dimensions by adding up the lanes across them."""
        gone = [self.resolve_dim(dim) for dim in dims]
        rest = tuple(dim for dim in self.dims if dim not in gone)
        rows = tuple(
            Lanes(
                {dim: alike[0].shape[dim] for dim in rest if dim in alike[0].shape},
                sum(row.true for row in alike),
                sum(row.total for row in alike),
                tuple(origins_of(alike)),
            )
            for alike in group_by(self.rows, lambda row: key_of(row.shape, rest)).values()
        )
        notes = [f"Lanes are pooled over {' and '.join(gone)}."] if gone else []
        return replace(self, rows=rows, dims=rest, recorded_notes=(*self.recorded_notes, *notes))

    def by_op(self) -> dict[str, Self]:
        """Loads and stores apart, where the data tells them apart."""
        return (
            {str(op): self.where(op=op) for op in self.values("op")}
            if "op" in self.dims
            else {"all": self}
        )


def side_by_side(files: Sequence[tuple[Shape, MaskUsage]]) -> MaskUsage:
    """Several files as one, each with the dimensions that its name gives it. Equal shapes add up."""
    rows = tuple(
        row._replace(shape={**shape, **row.shape}) for shape, usage in files for row in usage.cases
    )
    notes = dict.fromkeys(note for _, usage in files for note in usage.notes)
    return MaskUsage(rows, dims_of(rows), recorded_notes=tuple(notes)).pool()
