"""Read a large, regular table with numpy's parser, several times faster than cell by cell."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .table import Column, NumberColumn, number_rows

_MIN_BYTES = 2**20


def regular_columns(body: bytes, names: Sequence[str], separator: str) -> list[Column] | None:
    """The columns, or None where anything about the rows needs the careful reader."""
    if len(body) < _MIN_BYTES or separator == ";" or b'"' in body or b"#" in body:
        return None
    sample = [
        line.split(separator) for line in body[: 2**14].decode(errors="replace").split("\n")[:-1]
    ]
    if {len(row) for row in sample} != {len(names)}:
        return None
    kinds = [_kind(cells) for cells in zip(*sample, strict=True)]
    # A number in every row is what rules out blank rows, titles and repeated headers.
    if all(kind.startswith("S") for kind in kinds):
        return None
    try:
        # Latin-1 hands the bytes through unchanged.
        lines = io.TextIOWrapper(io.BytesIO(body), encoding="latin-1", newline="\n")
        rows = np.loadtxt(lines, dtype=",".join(kinds), delimiter=separator, comments=None, ndmin=1)
    except (ValueError, OverflowError):
        return None
    if len(rows) != body.count(b"\n") + (not body.endswith(b"\n")):
        return None  # Blank lines were skipped, which would shift the line numbers.
    columns = [_column(name, rows[f"f{index}"].copy()) for index, name in enumerate(names)]
    return [column for column in columns if column] if all(columns) else None


def _kind(cells: Sequence[str]) -> str:
    whole = [bool(re.fullmatch(r"0|[1-9][0-9]*", cell)) for cell in cells]
    decimal = [bool(re.fullmatch(r"[0-9]+\.[0-9]+(e[-+]?[0-9]+)?", cell)) for cell in cells]
    text = f"S{(max(map(len, cells)) + 14) // 8 * 8}"
    return "i8" if all(whole) else "f8" if sum(whole) + sum(decimal) == len(cells) else text


def _column(name: str, cells: NDArray[Any]) -> Column | None:
    if cells.dtype == np.float64:
        return NumberColumn.of(name, cells)
    words = cells.view(np.int64).reshape(len(cells), -1).T
    small = [
        word if word.min() >= 0 and word.max() < 2**40 else np.searchsorted(np.unique(word), word)
        for word in words
    ]
    codes, first = number_rows(small, len(cells))
    distinct = cells[first].tolist()
    if cells.dtype == np.int64:
        return Column(name, list(map(str, distinct)), codes)
    may_be_cut = max(map(len, distinct)) == cells.itemsize
    return (
        None
        if may_be_cut
        else Column(name, [text.decode(errors="replace").strip() for text in distinct], codes)
    )
