"""The one reader of comma-, semicolon- and tab-separated text, as programs and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..._errors import InputError, bad_file
from ..._model.names import is_size, name_key
from ..._model.units import parse_unit
from ..._wording.text import listing, plural
from .bulk import regular_columns
from .column import ColumnBuilder, Index
from .document import Document
from .headers import parse_header
from .numbers import looks_numeric
from .table import Table

_SEPARATORS = ",;\t|"
_LINES_TO_SNIFF, _ROWS_AT_ONCE = 300, 2048

CsvRow = list[str]


class _Header(NamedTuple):
    evidence: int
    width: int
    line: int
    separator: str
    cells: CsvRow

    @property
    def names(self) -> CsvRow:
        """Some programs write their header as a comment."""
        return [self.cells[0].lstrip("# ") or self.cells[0], *self.cells[1:]]


def read_delimited(document: Document, *, short_rows: bool = False) -> Table:
    """`short_rows` is for the tools that leave out a row's empty last cells."""
    stream = io.BytesIO(document.text.encode(errors="replace"))
    blank_lines = len(start := document.text[: 2**20]) - len(start.lstrip("\n"))
    head = [line.decode() for line in islice(stream, blank_lines + _LINES_TO_SNIFF)]
    header = _find_header(document.name, head, short_rows)
    body_start = len("".join(head[: header.line]).encode())
    if columns := regular_columns(stream.getvalue()[body_start:], header.names, header.separator):
        lines = np.arange(len(columns[0].codes)) + header.line + 1
        table = Table(
            file=document.name,
            columns=columns,
            lines=lines,
            header_line=header.line,
            separator=header.separator,
        )
    else:
        stream.seek(body_start)
        body = _Body(document, header, set(map(name_key, head[: header.line])), short_rows)
        table = body.read(io.TextIOWrapper(stream, encoding="utf-8", newline="\n"))
        table = _merge_unit_row(_drop_furniture(table, body.titles, body.skipped))
    if not len(table.lines):
        raise bad_file(
            document.name,
            header.line,
            "there are no rows under the header",
            "Run the benchmark again.",
        )
    columns = [column for column in table.columns if column.name or any(column.texts)]
    return replace(table, columns=columns, notes=(*table.notes, *_cut_value_note(document, table)))


def _find_header(file: str, head: list[str], short_rows: bool) -> _Header:
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\n', head[0], re.IGNORECASE)
    separators = declared[1] if declared and declared[1] in _SEPARATORS else _SEPARATORS
    found = [header for separator in separators for header in _headers(head, separator)]
    found = [header for header in found if header.evidence or short_rows]
    if not found:
        fix = "Give CSV or TSV whose first row names the columns, or another format listed in docs/formats.md."
        raise bad_file(file, 1, "no table with a header row was found", fix)
    return max(
        found, key=lambda header: (short_rows and -header.line, header.evidence, header.width)
    )


def _headers(head: list[str], separator: str) -> Iterator[_Header]:
    """The likeliest header for each width of row."""
    by_width: dict[int, list[tuple[int, CsvRow]]] = {}
    for line, text in enumerate(head, 1):
        try:
            cells = [
                cell.strip()
                for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
            ]
        except csv.Error:
            continue
        if sum(map(bool, cells)) > 1:
            by_width.setdefault(len(cells), []).append((line, cells))
    numeric = {
        line for rows in by_width.values() for line, cells in rows if any(map(looks_numeric, cells))
    }
    for width, rows in by_width.items():
        fullest = max(sum(map(bool, cells)) for _, cells in rows)
        candidates = []
        for line, cells in rows:
            if sum(map(bool, cells)) >= 0.6 * fullest and not head[line - 1].startswith(
                ("==", "sep=")
            ):
                if line not in numeric:
                    candidates.append((line, cells))
                elif candidates:
                    break
        if candidates:
            line, cells = max(candidates, key=lambda row: sum(map(_names_a_column, row[1])))
            # A recognisable header counts even where no row fits it, so that the message is about those rows.
            evidence = sum(at > line and at in numeric for at, _ in rows) + sum(
                map(_names_a_column, cells)
            )
            yield _Header(evidence, width, line, separator, cells)


def _names_a_column(cell: str) -> bool:
    return len(cell) < 80 and (
        parse_header(cell).unit is not None or (is_size(cell) and " " not in cell)
    )


class _Body:
    """Reads the rows under a header a block at a time. Only irregular blocks are looked at row by row."""

    def __init__(
        self, document: Document, header: _Header, titles: set[str], short_rows: bool
    ) -> None:
        self.document, self.header, self.titles, self.short_rows = (
            document,
            header,
            titles,
            short_rows,
        )
        self.last_line = document.text.rstrip().count("\n") + 1
        self.skipped: list[int] = []

    def read(self, lines: Iterator[str]) -> Table:
        header = self.header
        builders = [ColumnBuilder(name) for name in header.names]
        reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
        line_blocks = [np.zeros(0, dtype=np.intp)]
        while True:
            start = header.line + reader.line_num + 1
            try:
                rows = list(islice(reader, _ROWS_AT_ONCE))
            except csv.Error as error:
                line = header.line + reader.line_num
                raise bad_file(
                    self.document.name, line, str(error), "Look for a quote that is never closed."
                ) from None
            if not rows:
                break
            at: Index = np.arange(start, header.line + reader.line_num + 1)
            if (
                len(at) != len(rows)
                or set(map(len, rows)) != {header.width}
                or "\n" in rows[-1][-1]
            ):
                rows, at = self._regular(rows, start)
            line_blocks.append(at)
            for builder, cells in zip(builders, zip(*rows, strict=True), strict=False):
                builder.extend(cells)
        columns = [builder.build() for builder in builders]
        return Table(
            file=self.document.name,
            columns=columns,
            lines=np.concatenate(line_blocks),
            header_line=header.line,
            separator=header.separator,
        )

    def _regular(self, rows: list[CsvRow], line: int) -> tuple[list[CsvRow], Index]:
        kept, at, width = [], [], self.header.width
        for row in rows:
            text = self.header.separator.join(row)
            if "\n" in text:
                self._check_quotes(row, line)
            if (
                name_key(text)
                and name_key(text) not in self.titles
                and not _is_comment(row)
                and not text.startswith("==")
            ):
                if len(row) == 1 and line != self.last_line and not looks_numeric(row[0]):
                    self.skipped.append(line)
                elif self._fits(row, line):
                    kept.append([*row, *[""] * width][:width])
                    at.append(line)
                else:
                    raise self._ragged(row, line)
            line += text.count("\n") + 1
        return kept, np.array(at, dtype=np.intp)

    def _fits(self, row: CsvRow, line: int) -> bool:
        if len(row) >= self.header.width:
            return not "".join(row[self.header.width :]).strip()
        complete = line != self.last_line or self.document.text.endswith("\n")
        return not any(self.header.cells[len(row) :]) or (self.short_rows and complete)

    def _check_quotes(self, row: CsvRow, line: int) -> None:
        inner = [part for cell in row for part in cell.split("\n")[1:]]
        unclosed = line + len(inner) > self.last_line
        if unclosed or any(
            part.count(self.header.separator) >= self.header.width - 1 for part in inner
        ):
            raise bad_file(
                self.document.name, line, "a quote is opened and not closed", "Close or remove it."
            )

    def _ragged(self, row: CsvRow, line: int) -> InputError:
        cause = f"the row has {plural(len(row), 'cell')} but the header on line {self.header.line} has {self.header.width}"
        if len(row) > self.header.width:
            fix = "Quote the cells that hold the separator, and keep one table to a file."
        elif line == self.last_line:
            cause, fix = (
                f"the last row is truncated: {cause}",
                "Run the benchmark again, or delete that line.",
            )
        else:
            fix = "Complete or delete that line."
        return bad_file(self.document.name, line, cause, fix)


def _is_comment(row: CsvRow) -> bool:
    """A row may also start with a label such as `#1`, or a spreadsheet's `#DIV/0!`."""
    return row[0].startswith("#") and (row[0][1:2] in " #" or not any(map(looks_numeric, row[1:])))


def _drop_furniture(table: Table, titles: set[str], skipped: list[int]) -> Table:
    """Remove what is as wide as a row but is not one: blank rows, comments, titles and repeated headers."""
    names = [name_key(column.name) for column in table.columns]

    def is_odd(text: str) -> bool:
        return not text[:1].isdigit() and (text.startswith("#") or name_key(text) in ("", *names))

    suspects = np.any(
        [column.rows_where(map(is_odd, column.texts)) for column in table.columns[:2]], axis=0
    )
    if len(table.columns) > 2 and suspects.any():
        # A dimension may be blank in most rows, so a row is looked at only if it ends in no number either.
        last = table.columns[-1]
        suspects &= last.rows_where(not text[:1].isdigit() for text in last.texts) | table.columns[
            0
        ].rows_where(text.startswith("#") for text in table.columns[0].texts)
    keep = np.ones(len(table.lines), dtype=bool)
    for row in np.flatnonzero(suspects).tolist():
        cells = [column.at(row) for column in table.columns]
        keys = [name_key(cell) for cell in cells]
        if (
            keys != names
            and sum(key in names for key in keys if key) > len(names) / 2
            and not any(map(looks_numeric, cells))
        ):
            cause = f"a second header differs from the one on line {table.header_line}"
            raise bad_file(table.file, table.line(row), cause, "Keep one table to a file.")
        text_only = not any(cells[1:]) and not looks_numeric(cells[0])
        if not any(keys) or "".join(keys) in titles or _is_comment(cells):
            keep[row] = False
        elif text_only:
            keep[row] = False
            skipped.append(table.line(row))
    note = f"{table.short_name}: text that is not a row was skipped on line {listing(sorted(skipped), 5)}."
    return replace(table.only(keep), notes=(note,) if skipped else ())


def _merge_unit_row(table: Table) -> Table:
    """A row of units under the header becomes part of it."""
    cells = [column.at(0) for column in table.columns] if len(table.lines) else []
    units = [parse_unit(cell.strip("()[]")) for cell in cells]
    if (
        not any(units)
        or any(map(looks_numeric, cells))
        or (cells[0] and not units[0] and cells[0] != "-")
    ):
        return table
    table = table.only(np.arange(len(table.lines)) > 0)
    columns = [
        replace(column, name=f"{column.name} ({cell.strip('()[]')})")
        if unit and not parse_header(column.name).unit
        else column
        for column, cell, unit in zip(table.columns, cells, units, strict=True)
    ]
    return replace(table, columns=columns)


def _cut_value_note(document: Document, table: Table) -> tuple[str, ...]:
    """A file cut inside its very last cell still has whole rows, so only that cell's length gives it away."""
    if document.text.endswith(("\n", '"')) or len(table.lines) < 2:
        return ()
    column = table.columns[-1]
    last, others = (
        column.at(-1),
        [column.texts[code] for code in set(column.codes[-200:-1].tolist())],
    )
    decimals = [len(text.partition(".")[2]) for text in (last, *others)]
    if len(last) >= min(map(len, others)) and decimals[0] >= min(decimals[1:]):
        return ()
    return (
        f"{table.short_name} ends without a line break in a short value on line {table.line(-1)}; it may be truncated.",
    )
