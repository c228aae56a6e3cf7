"""A table together with its Schema."""

from dataclasses import replace
from typing import NamedTuple

from ..._model.measurement import Floats
from ..schema import ColumnSchema, Schema
from ..text.column import Column
from ..text.numbers import Numbers, parse_numbers
from ..text.table import Table


class Layout(NamedTuple):
    table: Table
    schema: Schema

    def cells(self, column: ColumnSchema) -> Column:
        return self.table.columns[column.position]

    def numbers(self, column: ColumnSchema) -> Numbers:
        """For each distinct text. A percentage becomes a fraction."""
        cells = self.cells(column)
        if not column.is_percentage:
            return parse_numbers(cells, self.schema.decimal_mark)
        bare = replace(cells, texts=[text.rstrip("% ") for text in cells.texts])
        return Numbers(parse_numbers(bare, self.schema.decimal_mark).values / 100)

    def row_numbers(self, column: ColumnSchema) -> Floats:
        """Each row's number, or NaN."""
        return self.cells(column).by_row(self.numbers(column).values)
