"""Find the separator and the header of delimited text, under any titles and preamble.

Each separator splits the first lines into rows of various widths. For each width, the likeliest
header is a full row of text over the first row of numbers. The one with the most evidence wins.
"""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._collections import group_by
from ..._errors import bad_file
from ..._model.dim_kinds import is_size
from .headers import parse_header
from .non_data_rows import joined_header
from .numbers import looks_numeric

_SEPARATORS = ",;\t|"
#: What Excel reads as the name of the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
#: A title padded with separators has fewer filled cells than this share of the fullest row's.
_MIN_FILL = 0.6


class HeaderRow(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    #: The rows of numbers that fit it, plus its cells that name a size or a measurement.
    evidence: int
    #: Those rows alone.
    rows: int

    @property
    def width(self) -> int:
        return len(self.cells)

    @property
    def names(self) -> list[str]:
        # Some programs write their header as a comment.
        first = self.cells[0].lstrip("# ") or self.cells[0]
        return [first, *self.cells[1:]]


class _SplitLine(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_number(self) -> bool:
        return any(map(looks_numeric, self.cells))

    @property
    def names_sizes(self) -> bool:
        """As `Kernel,1024,2048,4096` does."""
        first, *others = self.cells
        return not looks_numeric(first) and all(map(looks_numeric, others)) and are_sizes(others)

    @property
    def column_names(self) -> int:
        return sum(map(_names_a_column, self.cells))


def find_header_row(file: str, head: list[str], short_rows: bool) -> HeaderRow:
    declared = _SEPARATOR_LINE.fullmatch(head[0])
    separators = declared[1] if declared and declared[1] in _SEPARATORS else _SEPARATORS

    headers = []
    for separator in separators:
        by_width = group_by(_split_lines(head, separator), lambda row: len(row.cells))
        for rows in by_width.values():
            header = _likeliest_header(rows, separator)
            if header and (header.evidence or short_rows):
                headers.append(header)
    if not headers:
        fix = (
            "Give CSV or TSV whose first row names the columns, "
            "or another format listed in docs/formats.md."
        )
        raise bad_file(file, 1, "no table with a header row was found", fix)

    # Short rows do not fit their header, so their evidence says little, and the first one wins.
    if short_rows:
        first_line = min(header.line for header in headers)
        headers = [header for header in headers if header.line == first_line]
    best = max(headers, key=lambda header: (header.evidence, header.width))
    return _upper_row_of(best, head) or best


def _upper_row_of(header: HeaderRow, head: list[str]) -> HeaderRow | None:
    """The row of group names over a header, with which `merge_second_header` joins it again."""
    for above in _split_lines(head[max(header.line - 2, 0) : header.line - 1], header.separator):
        if len(above.cells) == header.width and joined_header(above.cells, header.cells):
            return header._replace(line=header.line - 1, cells=above.cells)
    return None


def _split_lines(lines: list[str], separator: str) -> Iterator[_SplitLine]:
    for number, text in enumerate(lines, 1):
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            continue
        row = _SplitLine(number, text, [cell.strip() for cell in cells])
        if row.filled > 1:
            yield row


def _likeliest_header(rows: list[_SplitLine], separator: str) -> HeaderRow | None:
    """Among rows of one width."""
    fullest = max(row.filled for row in rows)
    candidates: list[_SplitLine] = []
    for row in rows:
        if row.filled < _MIN_FILL * fullest or row.text.startswith(("==", "sep=")):
            continue
        if not row.has_number or (not candidates and row is rows[0] and row.names_sizes):
            candidates.append(row)
        elif candidates:
            break
    if not candidates:
        return None

    # A recognisable header counts even where no row fits it, so that the message is about the rows.
    header = max(candidates, key=lambda row: row.column_names)
    data_rows = sum(row.line > header.line and row.has_number for row in rows)
    return HeaderRow(
        header.line, separator, header.cells, data_rows + header.column_names, data_rows
    )


def are_sizes(names: list[str]) -> bool:
    """Whether the numbers among a header's names, if it has any, rise as swept sizes do."""
    numbers = [name for name in names if looks_numeric(name)]
    if not all(name.isascii() and name.isdigit() for name in numbers) or len(numbers) == 1:
        return False
    sizes = [int(name[:40]) for name in numbers]
    is_round = all(size in (1, 2, 4) or size % 8 == 0 or size % 100 == 0 for size in sizes)
    return is_round and sizes == sorted(set(sizes))


def _names_a_column(cell: str) -> bool:
    if len(cell) >= 80:
        return False
    return parse_header(cell).unit is not None or (is_size(cell) and " " not in cell)
