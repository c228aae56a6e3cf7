"""What each row of a table is a measurement of: its shape, its implementation and its run."""

from collections.abc import Mapping

import numpy as np

from ..._model.dim_kinds import Dim
from ..._model.measurement_array import Index, Objects, objects
from ..._model.names import UNNAMED, unique_name
from ..._model.shape import Shape, Value
from ..schema import ColumnSchema, Layout, Role, SeriesSchema
from ..text.column import Coded, factorize, recode
from ..text.numbers import dimension_values
from .cells import Cells


class RowShapes:
    """The shape of each row. Rows of one shape share its object, which is made on first use."""

    def __init__(self, dims: Mapping[str, Coded[Value | None]], rows: int) -> None:
        self._values = {name: objects(coded.labels) for name, coded in dims.items()}
        self._value_codes = {name: coded.codes for name, coded in dims.items()}
        self.codes, self._first_rows = factorize(list(self._value_codes.values()), rows)
        self._shapes: dict[int, Shape] = {}

    def columns(self, rows: Index) -> dict[str, Objects]:
        return {dim: own[self._value_codes[dim][rows]] for dim, own in self._values.items()}

    def at(self, rows: Index) -> list[Shape]:
        codes = self.codes[rows].tolist()
        new = list(set(codes).difference(self._shapes))
        shapes: list[dict[str, Value]] = [{} for _ in new]
        for dim, values in self.columns(self._first_rows[new]).items():
            for shape, value in zip(shapes, values.tolist(), strict=True):
                if value is not None:
                    shape[dim] = value
        self._shapes.update(zip(new, map(Shape, shapes), strict=True))
        return [self._shapes[code] for code in codes]


class RowKeys:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._rows = layout.table.row_count

        # A dimension may not be called `impl`, nor share its name.
        self._names: dict[ColumnSchema, str] = {}
        self._values: dict[ColumnSchema, Coded[Value | None]] = {}
        for dim in layout.schema.having(Role.DIMENSION):
            name = unique_name(dim.name or "name", ["impl", *self._names.values()])
            self._names[dim] = Dim.of(name, dim.kind)
            cells = layout.cells(dim)
            self._values[dim] = recode(cells, dimension_values(cells, layout.schema.decimal_mark))

        self._known_shapes: dict[tuple[ColumnSchema, ...], RowShapes] = {}

    def impls(self, series: SeriesSchema) -> Coded[str]:
        return self._names_in(Role.IMPL, default=series.impl or "")

    def runs(self) -> Coded[str]:
        return self._names_in(Role.RUN, default="")

    def shapes(self, series: SeriesSchema, cells: Cells) -> RowShapes:
        """A baseline copied into each of another kernel's tuning rows lacks its settings."""
        own_dims = tuple(dim for dim in self._names if dim.owner in (None, series.impl))
        if len(own_dims) < len(self._names):
            shapes = self._shapes_over(own_dims)
            if _has_one_value_each(shapes, cells):
                return shapes
        return self._shapes_over(tuple(self._names))

    def _shapes_over(self, dims: tuple[ColumnSchema, ...]) -> RowShapes:
        # Series share their Shape objects, which saves memory and lets matching skip work.
        if dims not in self._known_shapes:
            values = {self._names[dim]: self._values[dim] for dim in dims}
            self._known_shapes[dims] = RowShapes(values, self._rows)
        return self._known_shapes[dims]

    def _names_in(self, role: Role, default: str) -> Coded[str]:
        column = self._layout.schema.first(role)
        if column is None:
            return Coded([default], np.zeros(self._rows, dtype=np.intp))

        # A tool may give only some of its benchmarks a parameter that names the implementation.
        is_optional = role is Role.IMPL and column.name in self._layout.table.dims
        cells = self._layout.cells(column)
        texts = [text or UNNAMED for text in cells.texts] if is_optional else cells.texts

        # Names that differ only in letter case are one, spelled as it first was.
        spellings: dict[str, str] = {}
        return recode(cells, [spellings.setdefault(text.casefold(), text) for text in texts])


def _has_one_value_each(shapes: RowShapes, cells: Cells) -> bool:
    codes, values = shapes.codes[cells.present], cells.values[cells.present]
    value_of_shape = np.zeros(len(shapes.codes))
    value_of_shape[codes] = values
    return np.array_equal(value_of_shape[codes], values, equal_nan=True)
