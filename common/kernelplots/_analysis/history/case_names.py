"""Short names for the cases of a history, which may be thousands with dozens of dimensions."""

from collections import Counter
from collections.abc import Sequence

from ..._collections import group_by
from ..._model.dim_kinds import is_device, names_kernel
from ..._model.dimension import independent_dims, varying_dims
from ..._model.row import Row
from ..._model.shape import Shape
from ..._wording.labels import label
from ..._wording.text import value_label

#: Up to this many dimensions are all named.
_FEW_DIMS = 4


class CaseNames:
    """In a suite, a case is called by its kernel and by what tells that kernel's cases apart."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._dims = varying_dims(rows)
        self._kernel = next(filter(names_kernel, self._dims), "")
        self._dims_by_kernel: dict[object, list[str]] = {}
        self._usual_device: dict[str, object] = {}
        if len(self._dims) <= _FEW_DIMS:
            return

        for kernel, own in group_by(rows, lambda row: row.shape.get(self._kernel)).items():
            needed = {"impl", self._kernel, *independent_dims(own)}
            self._dims_by_kernel[kernel] = [dim for dim in self._dims if dim in needed]
        for dim in filter(is_device, self._dims):
            self._usual_device[dim] = Counter(row.shape.get(dim) for row in rows).most_common()[0][
                0
            ]

    def of(self, shape: Shape) -> str:
        """Empty where there is only one case."""
        parts = []
        dims = self._dims_by_kernel.get(shape.get(self._kernel), self._dims)
        for dim, value in shape.only(dims).items():
            if dim == "impl":
                parts.append(label(value))
            elif value != self._usual_device.get(dim):
                parts.append(value_label(dim, value))
        return ", ".join(parts)
