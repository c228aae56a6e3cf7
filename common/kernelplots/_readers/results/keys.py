"""What each row of a table is a measurement of: its shape, its implementation and its run."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..._collections import unique
from ..._model.dim_kinds import Dim
from ..._model.names import UNNAMED, unique_name
from ..._model.shape import Shape, Value
from ..schema import ColumnSchema, Role, SeriesSchema
from ..text.column import Column, Index, factorize
from ..text.numbers import dimension_values
from .cells import Cells
from .layout import Layout

Meaning = TypeVar("Meaning")


class Coded(NamedTuple, Generic[Meaning]):
    """Row i has `labels[codes[i]]`."""

    labels: list[Meaning]
    codes: Index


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
            self._values[dim] = _recode(cells, dimension_values(cells, layout.schema.decimal_mark))

        self._known_shapes: dict[tuple[ColumnSchema, ...], Coded[Shape]] = {}

    def impls(self, series: SeriesSchema) -> Coded[str]:
        return self._names_in(Role.IMPL, default=series.impl or "")

    def runs(self) -> Coded[str]:
        return self._names_in(Role.RUN, default="")

    def shapes(self, series: SeriesSchema, cells: Cells) -> Coded[Shape]:
        """A baseline copied into each of another kernel's tuning rows lacks its settings."""
        own_dims = tuple(dim for dim in self._names if dim.owner in (None, series.impl))
        if len(own_dims) < len(self._names):
            shapes = self._shapes_over(own_dims)
            if _has_one_value_each(shapes, cells):
                return shapes
        return self._shapes_over(tuple(self._names))

    def _shapes_over(self, dims: tuple[ColumnSchema, ...]) -> Coded[Shape]:
        # Series share their Shape objects, which saves memory and lets matching skip work.
        if dims not in self._known_shapes:
            groups = factorize([self._values[dim].codes for dim in dims], self._rows)
            shapes: list[dict[str, Value]] = [{} for _ in range(groups.group_count)]
            for dim in dims:
                name, (values, codes) = self._names[dim], self._values[dim]
                for shape, code in zip(shapes, codes[groups.first_row].tolist(), strict=True):
                    if (value := values[code]) is not None:
                        shape[name] = value
            self._known_shapes[dims] = Coded(list(map(Shape, shapes)), groups.group_of_row)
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
        return _recode(cells, [spellings.setdefault(text.casefold(), text) for text in texts])


def _recode(column: Column, meanings: list[Meaning]) -> Coded[Meaning]:
    """Texts that mean the same, such as `64` and `64.0`, get one code."""
    code_of = {meaning: code for code, meaning in enumerate(unique(meanings))}
    new_codes = np.array([code_of[meaning] for meaning in meanings], dtype=np.intp)
    return Coded(list(code_of), new_codes[column.codes])


def _has_one_value_each(shapes: Coded[Shape], cells: Cells) -> bool:
    codes, values = shapes.codes[cells.present], cells.values[cells.present]
    value_of_shape = np.zeros(len(shapes.labels))
    value_of_shape[codes] = values
    return np.array_equal(value_of_shape[codes], values, equal_nan=True)
