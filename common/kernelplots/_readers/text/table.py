"""The table of text cells that every format is read into."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple, Self

import numpy as np

from ..._collections import unique
from ..._errors import InputError, bad_file
from ..._model.measurement_array import Index, Mask
from ..._model.names import name_key, unique_name
from ..._model.tally import LeftOut, Omission, Tally
from ..._wording.notes import Note
from ..._wording.text import listing, plural, quote
from .column import Column, column_of, factorize


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    file: str
    columns: list[Column]
    #: Each row's line in the file. 0, here and for the header, where lines mean nothing.
    lines: Index
    header_line: int = 0
    #: Empty unless it was delimited text.
    separator: str = ""
    notes: tuple[Note, ...] = ()
    #: The rows that the file has and the table does not.
    omissions: tuple[Omission, ...] = ()

    # What the format knows, and inference therefore need not guess.

    #: The columns that are dimensions.
    dims: frozenset[str] = frozenset()
    #: The columns that are not to be read.
    bookkeeping: frozenset[str] = frozenset()
    #: The unit of columns that state none, from a title.
    unit: str = ""
    device: str = ""
    #: The implementation that the format compares against.
    baseline: str | None = None

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def short_name(self) -> str:
        """For notes, which end up in committed figures and must not depend on the folder."""
        return PurePath(self.file).name

    def column(self, *keys: str) -> Column | None:
        """The column whose `name_key` is the earliest of `keys` that any has."""
        for key in keys:
            for column in self.columns:
                if name_key(column.name) == key:
                    return column
        return None

    def line(self, row: int) -> int:
        return int(self.lines[row])

    def bad_header(self, cause: str, fix: str) -> InputError:
        return bad_file(self.file, self.header_line, cause, fix)

    def bad_row(self, row: int, cause: str, fix: str) -> InputError:
        return bad_file(self.file, self.line(row), cause, fix)

    def bad_cell(self, column: Column, text: str, expected: str, fix: str) -> InputError:
        cause = f"{quote(text)} under {quote(column.name)} is not {expected}"
        return self.bad_row(column.first_row(text), cause, fix)

    def only(self, keep: Mask) -> Self:
        if keep.all():
            return self
        columns = []
        for column in self.columns:
            used, codes = np.unique(column.codes[keep], return_inverse=True)
            texts = [column.texts[code] for code in used.tolist()]
            columns.append(Column(column.name, texts, codes))
        return replace(self, columns=columns, lines=self.lines[keep])

    def first_of_each(self, *columns: Column) -> Self:
        """Only the first row of each combination of these columns' cells."""
        factors = factorize([column.codes for column in columns], self.row_count)
        keep = np.zeros(self.row_count, dtype=bool)
        keep[factors.first_row] = True
        return self.only(keep)

    def with_dim(self, name: str, text: str) -> Self:
        """With a first column that has one value throughout."""
        name = unique_name(name, self.names)
        column = Column(name, [text], np.zeros(self.row_count, dtype=np.intp))
        return replace(self, columns=[column, *self.columns], dims=self.dims | {name})

    def with_notes(self, *notes: Note) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def with_omission(self, reason: LeftOut, rows: int, note: Note) -> Self:
        omission = Omission(reason, self.short_name, rows, note=note)
        return replace(self, omissions=(*self.omissions, omission))

    def with_skipped_cases(self, count: int) -> Self:
        if not count:
            return self
        cases = plural(count, "case")
        note = Note(f"{self.short_name}: the benchmark skipped {cases}.", f"{cases} skipped.")
        return self.with_omission(LeftOut.NOT_RUN, count, note)

    def with_unread_lines(self, reason: LeftOut, lines: Sequence[int]) -> Self:
        if not lines:
            return self
        text = (
            f"{self.short_name}: numbers in another form than the results were not read, at line "
            f"{listing(tuple(sorted(lines)), 5)}."
        )
        # One stray line is other output, and needs no advice.
        if reason is not LeftOut.TEXT or len(lines) > 1:
            text += " Give them as a file of their own, or use --pattern."
        else:
            text = f"{self.short_name}: line {lines[0]} is unlike the results, and was skipped."
        return self.with_omission(reason, len(lines), Note(text))

    @property
    def caveats(self) -> list[Note]:
        return [*Tally(omissions=self.omissions).caveats, *self.notes]


def table_of_rows(
    file: str,
    header: Sequence[str],
    rows: Sequence[tuple[int, Sequence[str]]],
    header_line: int = 0,
) -> Table:
    """From (line, cells) pairs that are all as wide as the header."""
    columns = []
    for position, name in enumerate(header):
        columns.append(column_of(name.strip(), [cells[position] for _, cells in rows]))
    lines = np.array([line for line, _ in rows], dtype=np.intp)
    return Table(file=file, columns=columns, lines=lines, header_line=header_line)


class Record(NamedTuple):
    """A row from a format that knows which of its fields are dimensions. None is a blank cell."""

    line: int
    dims: Mapping[str, object]
    fields: Mapping[str, object]


def table_of_records(file: str, records: Sequence[Record]) -> Table:
    dims = unique(chain.from_iterable(record.dims for record in records))
    fields = unique(chain.from_iterable(record.fields for record in records))
    rows = []
    for record in records:
        rows.append((record.line, _cells(record.dims, dims) + _cells(record.fields, fields)))

    dim_names = [unique_name(dim, fields) for dim in dims]
    table = table_of_rows(file, [*dim_names, *fields], rows)
    return replace(table, dims=frozenset(dim_names))


def _cells(values: Mapping[str, object], names: Iterable[str]) -> list[str]:
    return ["" if values.get(name) is None else str(values[name]) for name in names]
