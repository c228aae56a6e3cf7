"""The table of text cells that every format is read into."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePath
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._model.names import name_key, unique_name

Index = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`, so work on the texts is done once for each distinct one."""

    name: str
    texts: Sequence[str]
    codes: Index

    def at(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def cells(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    def first_row(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def flags(self, per_text: Iterable[object]) -> NDArray[np.bool_]:
        """For each row, whether the entry for its text is true."""
        return np.fromiter(map(bool, per_text), bool, len(self.texts))[self.codes]

    def filled(self) -> NDArray[np.bool_]:
        return self.flags(self.texts)

    def holds(self, character: str) -> bool:
        return character in "".join(self.texts)


class _Spelled(Sequence[str]):
    def __init__(self, values: NDArray[np.float64]) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, index: Any) -> Any:
        picked = self._values[index].tolist()
        return list(map(repr, picked)) if isinstance(index, slice) else repr(picked)


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """A column that arrived as numbers. Their texts are made only when one is asked for."""

    values: NDArray[np.float64]

    @classmethod
    def of(cls, name: str, values: NDArray[np.float64]) -> Self:
        return cls(name, _Spelled(values), np.arange(len(values)), values)

    def filled(self) -> NDArray[np.bool_]:
        return np.ones(len(self.codes), dtype=bool)

    def holds(self, character: str) -> bool:
        return character in "0123456789." and super().holds(character)


@dataclass(frozen=True, eq=False)
class Table:
    """`dims` and `ignored` are what the format knows of its columns. `unit` comes from a title."""

    file: str
    columns: list[Column]
    lines: Index
    header_line: int = 0
    separator: str = ""
    notes: tuple[str, ...] = ()
    dims: frozenset[str] = frozenset()
    ignored: Mapping[str, str] = field(default_factory=dict)
    unit: str = ""
    device: str = ""
    baseline: str | None = None

    @property
    def short_name(self) -> str:
        """For notes, which end up in committed figures and so must not depend on the working directory."""
        return PurePath(self.file).name

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, *keys: str) -> Column | None:
        """The first column whose squashed name is one of `keys`."""
        return next(
            (column for key in keys for column in self.columns if name_key(column.name) == key),
            None,
        )

    def line(self, row: int) -> int:
        return int(self.lines[row])

    def only(self, keep: NDArray[np.bool_]) -> Self:
        if keep.all():
            return self
        columns = []
        for column in self.columns:
            used, codes = np.unique(column.codes[keep], return_inverse=True)
            columns.append(
                Column(column.name, [column.texts[code] for code in used.tolist()], codes)
            )
        return replace(self, columns=columns, lines=self.lines[keep])

    def with_dim(self, name: str, text: str) -> Self:
        name = unique_name(name, [column.name for column in self.columns])
        column = Column(name, [text], np.zeros(len(self.lines), dtype=np.intp))
        return replace(self, columns=[column, *self.columns], dims=self.dims | {name})


class ColumnBuilder:
    """Collects a column a block of rows at a time, without keeping every cell's string."""

    _MAX_REMEMBERED = 50_000

    def __init__(self, name: str) -> None:
        self._name = name
        self._texts: list[str] = []
        self._known: dict[str, int] = {}
        self._blocks = [np.zeros(0, dtype=np.intp)]

    def extend(self, cells: Sequence[str]) -> None:
        if len(self._known) > self._MAX_REMEMBERED:
            self._known = {}  # A huge dictionary is slow, and a text may safely be listed twice.
        new = [text for text in dict.fromkeys(cells) if text not in self._known]
        self._known.update(zip(new, count(len(self._texts))))
        self._texts += map(str.strip, new)
        self._blocks.append(np.fromiter(map(self._known.__getitem__, cells), np.intp, len(cells)))

    def build(self) -> Column:
        return Column(self._name, self._texts, np.concatenate(self._blocks))


def column_of(name: str, cells: Sequence[str]) -> Column:
    builder = ColumnBuilder(name)
    builder.extend(cells)
    return builder.build()


def table_of_rows(
    file: str, header: Sequence[str], rows: Sequence[tuple[int, Sequence[str]]], line: int = 0
) -> Table:
    """From (line, cells) pairs that are all as wide as the header."""
    columns = [
        column_of(name.strip(), [cells[i] for _, cells in rows]) for i, name in enumerate(header)
    ]
    return Table(file, columns, np.array([line for line, _ in rows], dtype=np.intp), line)


Record = tuple[int, Mapping[str, object], Mapping[str, object]]


def table_of_records(file: str, records: Sequence[Record]) -> Table:
    """From (line, dimensions, other fields) triples, for formats that know which is which."""
    dims = list(dict.fromkeys(name for _, shape, _ in records for name in shape))
    fields = list(dict.fromkeys(name for _, _, values in records for name in values))
    header = [unique_name(dim, fields) for dim in dims]
    rows = [
        (line, [*_cells(shape, dims), *_cells(values, fields)]) for line, shape, values in records
    ]
    return replace(table_of_rows(file, header + fields, rows), dims=frozenset(header))


def _cells(values: Mapping[str, object], names: Iterable[str]) -> list[str]:
    return ["" if values.get(name) is None else str(values[name]) for name in names]


def number_rows(columns: Sequence[Index], rows: int) -> tuple[Index, Index]:
    """Number the distinct combinations of codes in order of appearance. Also gives each one's first row."""
    key, size = np.zeros(rows, dtype=np.intp), 1
    if not columns:
        return key, key[:1]
    for codes in columns:
        distinct = int(codes.max(initial=0)) + 1
        if size * distinct > 2**62:
            key, size = np.unique(key, return_inverse=True)[1], rows
        key *= distinct
        key += codes
        size *= distinct
    if size > 4 * rows:
        key, size = np.unique(key, return_inverse=True)[1], rows
    first = np.full(size, rows, dtype=np.intp)
    np.minimum.at(first, key, np.arange(rows))
    first = np.sort(first[first < rows])
    number = np.zeros(size, dtype=np.intp)
    number[key[first]] = np.arange(len(first))
    return number[key], first
