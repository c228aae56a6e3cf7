"""Read a large, regular table with numpy's parser, several times faster than cell by cell."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.measurement_array import Index
from .column import Column, NumberColumn, factorize

_MIN_BYTES = 2**18
_SAMPLE_BYTES = 2**14
_WHOLE = re.compile(r"0|[1-9][0-9]*")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+(e[-+]?[0-9]+)?")


def regular_columns(body: bytes, names: Sequence[str], separator: str) -> list[Column] | None:
    """The columns, or None where anything about the rows needs the careful reader."""
    # Semicolons come with decimal commas, and `#` may start a comment.
    if len(body) < _MIN_BYTES or separator == ";" or b'"' in body or b"#" in body:
        return None

    # Guess each column's type from the first lines. A wrong guess fails below, and is never kept.
    whole_lines = body[:_SAMPLE_BYTES].decode(errors="replace").split("\n")[:-1]
    sample = [line.split(separator) for line in whole_lines]
    if {len(row) for row in sample} != {len(names)}:
        return None
    dtypes = [_guess_dtype(cells) for cells in zip(*sample, strict=True)]

    # A number in every row is what rules out blank rows, titles and repeated headers.
    if all(dtype.startswith("S") for dtype in dtypes):
        return None
    try:
        # Latin-1 hands the bytes through unchanged.
        lines = io.TextIOWrapper(io.BytesIO(body), encoding="latin-1", newline="\n")
        rows = np.loadtxt(lines, ",".join(dtypes), comments=None, delimiter=separator, ndmin=1)
    except (ValueError, OverflowError):
        return None

    # numpy skips blank lines, which would shift the line numbers.
    line_count = body.count(b"\n", 0, -1) + 1
    if len(rows) != line_count:
        return None

    columns = []
    for position, name in enumerate(names):
        column = _as_column(name, rows[f"f{position}"].copy())
        if column is None:
            return None
        columns.append(column)
    return columns


def _guess_dtype(cells: Sequence[str]) -> str:
    if all(_WHOLE.fullmatch(cell) for cell in cells):
        return "i8"
    if all(_WHOLE.fullmatch(cell) or _DECIMAL.fullmatch(cell) for cell in cells):
        return "f8"
    # Bytes, with room for longer texts further down, in a whole number of 8-byte words.
    width = (max(map(len, cells)) + 14) // 8 * 8
    return f"S{width}"


def _as_column(name: str, cells: NDArray[Any]) -> Column | None:
    if cells.dtype == np.float64:
        return NumberColumn.of(name, cells)

    # Comparing integers is much faster than comparing strings, so view each cell as 8-byte words.
    words = cells.view(np.int64).reshape(len(cells), -1).T
    codes, first_rows = factorize([_as_codes(word) for word in words], len(cells))
    distinct = cells[first_rows].tolist()
    if cells.dtype == np.int64:
        return Column(name, list(map(str, distinct)), codes)

    # A text that fills its field may have been cut.
    if max(map(len, distinct)) == cells.itemsize:
        return None
    return Column(name, [text.decode(errors="replace").strip() for text in distinct], codes)


def _as_codes(words: NDArray[np.int64]) -> Index:
    """Integers that are small enough for `factorize`, and equal where the words are."""
    if words.min() >= 0 and words.max() < 2**40:
        return words
    return np.searchsorted(np.unique(words), words)
