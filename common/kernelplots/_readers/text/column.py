"""A column of text cells, stored as its distinct texts and a code for each row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._collections import unique
from ..._model.measurement_array import Index, Mask, Objects, objects

Meaning = TypeVar("Meaning")


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`, so work on the texts is done once for each distinct one."""

    name: str
    texts: Sequence[str]
    codes: Index
    #: Its numbers by decimal mark, once they have been parsed.
    parsed: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def at(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def cells(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    def first_row(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def rows_where(self, per_text: Iterable[object]) -> Mask:
        """For each row, whether the entry for its text is true."""
        return np.fromiter(map(bool, per_text), bool, len(self.texts))[self.codes]

    def by_row(self, per_text: NDArray[Any]) -> NDArray[Any]:
        """For each row, the entry for its text."""
        return per_text[self.codes]

    def filled(self) -> Mask:
        return self.rows_where(self.texts)

    def contains(self, character: str) -> bool:
        return character in "".join(self.texts)


class _NumbersAsTexts(Sequence[str]):
    def __init__(self, values: NDArray[np.float64]) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(map(repr, self._values[index].tolist()))
        return repr(float(self._values[index]))


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """A column that arrived as numbers. Their texts are made only when one is asked for."""

    values: NDArray[np.float64]

    @classmethod
    def of(cls, name: str, values: NDArray[np.float64]) -> Self:
        return cls(name, _NumbersAsTexts(values), np.arange(len(values)), values)

    def by_row(self, per_text: NDArray[Any]) -> NDArray[Any]:
        return per_text  # Each row has a text of its own.

    def filled(self) -> Mask:
        return np.ones(len(self.codes), dtype=bool)

    def contains(self, character: str) -> bool:
        return character in "0123456789." and super().contains(character)


class ColumnBuilder:
    """Collects a column a block of rows at a time, without keeping every cell's string."""

    _MAX_REMEMBERED = 50_000

    def __init__(self, name: str) -> None:
        self._name = name
        self._texts: list[str] = []
        self._code_of: dict[str, int] = {}
        self._blocks = [np.zeros(0, dtype=np.intp)]

    def extend(self, cells: Sequence[str]) -> None:
        # A huge dictionary is slow, and a text may safely be listed twice.
        if len(self._code_of) > self._MAX_REMEMBERED:
            self._code_of = {}

        for text in dict.fromkeys(cells):
            if text not in self._code_of:
                self._code_of[text] = len(self._texts)
                self._texts.append(text.strip())
        self._blocks.append(np.fromiter(map(self._code_of.__getitem__, cells), np.intp, len(cells)))

    def build(self) -> Column:
        return Column(self._name, self._texts, np.concatenate(self._blocks))


def column_of(name: str, cells: Sequence[str]) -> Column:
    builder = ColumnBuilder(name)
    builder.extend(cells)
    return builder.build()


class Coded(NamedTuple, Generic[Meaning]):
    """Row i has `labels[codes[i]]`."""

    labels: Sequence[Meaning]
    codes: Index

    def at(self, rows: Index) -> Objects:
        return objects(self.labels)[self.codes[rows]]


def recode(column: Column, meanings: list[Meaning]) -> Coded[Meaning]:
    """Texts that mean the same, such as `64` and `64.0`, get one code."""
    code_of = {meaning: code for code, meaning in enumerate(unique(meanings))}
    new_codes = np.array([code_of[meaning] for meaning in meanings], dtype=np.intp)
    return Coded(list(code_of), new_codes[column.codes])


class Factors(NamedTuple):
    """Rows, grouped by the combination of codes that they have."""

    #: For each row, its group. Groups are numbered in order of appearance.
    group_of_row: Index
    #: For each group, its first row.
    first_row: Index

    @property
    def group_count(self) -> int:
        return len(self.first_row)


def factorize(columns: Sequence[Index], rows: int) -> Factors:
    """As `pandas.factorize`, over several columns of codes at once."""
    keys = np.zeros(rows, dtype=np.intp)
    if not columns:
        return Factors(keys, keys[:1])

    # Give each row one key, with its codes as the digits. Renumber before that would overflow.
    key_range = 1
    for codes in columns:
        base = int(codes.max(initial=0)) + 1
        if key_range * base > 2**62:
            keys, key_range = _renumber(keys), rows
        keys *= base
        keys += codes
        key_range *= base

    # A table with an entry for each possible key spares a sort, as long as it is small.
    if key_range > 4 * rows:
        keys, key_range = _renumber(keys), rows
    first_row_of_key = np.full(key_range, rows, dtype=np.intp)
    np.minimum.at(first_row_of_key, keys, np.arange(rows))
    first_rows = np.sort(first_row_of_key[first_row_of_key < rows])

    group_of_key = np.zeros(key_range, dtype=np.intp)
    group_of_key[keys[first_rows]] = np.arange(len(first_rows))
    return Factors(group_of_key[keys], first_rows)


def take_rows(array: NDArray[Any], rows: Index) -> NDArray[Any]:
    """`array[rows]` for ascending rows, without a copy in the usual case that they are all."""
    return array if len(rows) == len(array) else array[rows]


def _renumber(keys: Index) -> Index:
    return np.unique(keys, return_inverse=True)[1]
