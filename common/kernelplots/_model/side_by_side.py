"""The base of datasets that have a labelled row for each file of a profiler."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar

from .._wording.labels import label
from .._wording.text import shape_label
from .dataset import Dataset
from .dimension import independent_dims
from .row import Row, dims_of
from .shape import Shape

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
