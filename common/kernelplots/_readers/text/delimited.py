"""The one reader of comma-, semicolon- and tab-separated text, however it was saved.

It uses `csv` rather than pandas, which gives neither line numbers nor ragged rows.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..._errors import InputError, bad_file
from ..._model.measurement_array import Index
from ..._model.names import name_key
from ..._model.tally import LeftOut
from ..._wording.notes import GraveNote, skipped_text, summary_left_out
from ..._wording.text import plural
from .bulk import regular_columns
from .column import Column, ColumnBuilder
from .document import Document
from .header_row import HeaderRow, find_header_row
from .non_data_rows import (
    drop_non_data_rows,
    is_comment,
    merge_second_header,
    merge_unit_row,
    opens_a_summary,
)
from .numbers import looks_numeric
from .table import Table

_LINES_TO_SNIFF = 300
_ROWS_AT_ONCE = 2048
#: A wide gap, a measurement, or a sentence.
_NO_NAME = re.compile(
    r"\S\s{2,}\S.*\S\s{2,}\S|[=:]\s*\d+\.\d| \d+\.\d{3,} \w|: |\w=\S+ .*\w=|\S+(?: \S+){9}"
)
#: The first row that has a quoted cell with a line break.
_WRAPPED_HEADER = re.compile(
    r'(?m)^(?>(?:[^"\n]*+"[^"\n]*+")*)[^"\n]*+"[^"\n]*+\n[^"]{0,80}+"'
    r'(?>(?:[^"\n]*+"[^"]{0,160}+")*)[^"\n]*+$'
)


def plainly_delimited_by(document: Document) -> str:
    """The separator, where a header of clean names has been found. Otherwise empty.

    Commas in a log or in a printed table also split it into rows, whose cells give them away.
    """
    start = _with_header_on_one_line(document).text[: 2**22]
    head = _head_of(start.encode(errors="replace"))
    try:
        header = find_header_row(document.name, head, short_rows=False)
    except InputError:
        return ""
    if all(re.search(r"\w=\w", name) for name in header.cells):
        return ""
    # A command line with a list of options is no header, if a table is ruled off under it.
    if not header.rows and any(re.fullmatch(r"[-=─ +|]{9,}\s*", line) for line in head):
        return ""
    is_quoted = '"' in head[header.line - 1]
    for name in header.cells:
        is_balanced = name.count("(") == name.count(")") and name.count("[") == name.count("]")
        if not is_quoted and (not is_balanced or _NO_NAME.search(name)):
            return ""
    return header.separator


def _head_of(data: bytes) -> list[str]:
    """The lines in which to look for the header."""
    start = data[: 2**20]
    blank_lines = len(start) - len(start.lstrip(b"\n"))
    return [line.decode() for line in islice(io.BytesIO(data), blank_lines + _LINES_TO_SNIFF)]


def _with_header_on_one_line(document: Document) -> Document:
    """A spreadsheet quotes a name that has a line break. The rows keep their line numbers."""
    wrapped = _WRAPPED_HEADER.search(document.text[: 2**16])
    if not wrapped or "\n" not in wrapped[0]:
        return document
    before = document.text[: wrapped.start()]
    if any(map(looks_numeric, re.split(r'[,;\t\n"]', before + wrapped[0]))):
        return document
    line = "\n" * wrapped[0].count("\n") + wrapped[0].replace("\n", " ")
    return Document(document.name, before + line + document.text[wrapped.end() :])


def read_delimited(document: Document, *, short_rows: bool = False) -> Table:
    """`short_rows` is for the tools that leave out a row's empty last cells."""
    document = _with_header_on_one_line(document)
    data = document.text.encode(errors="replace")
    stream = io.BytesIO(data)
    head = _head_of(data)
    header = find_header_row(document.name, head, short_rows)
    preamble = head[: header.line]
    body_start = len("".join(preamble).encode())

    columns = regular_columns(data[body_start:], header.names, header.separator)
    if columns:
        lines = np.arange(len(columns[0].codes)) + header.line + 1
        table = _table(document, header, columns, lines)
    else:
        stream.seek(body_start)
        reader = _BodyReader(document, header, set(map(name_key, preamble)), short_rows)
        table = reader.read(io.TextIOWrapper(stream, encoding="utf-8", newline="\n"))

    if not table.row_count:
        raise table.bad_header("there are no rows under the header", "Run the benchmark again.")
    table = noting_a_cut(document, table)
    used_columns = [column for column in table.columns if column.name or any(column.texts)]
    return replace(table, columns=used_columns)


def _table(document: Document, header: HeaderRow, columns: list[Column], lines: Index) -> Table:
    return Table(
        file=document.name,
        columns=columns,
        lines=lines,
        header_line=header.line,
        separator=header.separator,
    )


class _BodyReader:
    """Reads the rows under a header in blocks. Only irregular blocks are looked at row by row."""

    def __init__(
        self, document: Document, header: HeaderRow, preamble: set[str], short_rows: bool
    ) -> None:
        self.document = document
        self.header = header
        #: The `name_key` of each line down to the header, all of which `cat` repeats.
        self.preamble = preamble
        self.short_rows = short_rows
        self.last_line = document.text.rstrip().count("\n") + 1
        #: The lines of text that were no row.
        self.skipped_lines: list[int] = []
        #: Those of a summary under the rows, which has columns of its own.
        self.summary_lines: list[int] = []
        #: The first cell of each row so far.
        self.labels: set[str] = set()

    def read(self, text: Iterator[str]) -> Table:
        builders = [ColumnBuilder(name) for name in self.header.names]
        line_blocks = [np.zeros(0, dtype=np.intp)]
        for rows, lines in self._blocks(text):
            line_blocks.append(lines)
            for builder, cells in zip(builders, zip(*rows, strict=True), strict=False):
                builder.extend(cells)

        columns = [builder.build() for builder in builders]
        table = _table(self.document, self.header, columns, np.concatenate(line_blocks))
        table, text_lines = drop_non_data_rows(table, self.preamble)
        if skipped := sorted(self.skipped_lines + text_lines):
            note = skipped_text(table.short_name, skipped)
            table = table.with_omission(LeftOut.TEXT, len(skipped), note)
        if self.summary_lines:
            summary = summary_left_out(table.short_name, tuple(self.summary_lines))
            table = table.with_omission(LeftOut.SUMMARY, len(self.summary_lines), summary)
        return merge_second_header(merge_unit_row(table))

    def _blocks(self, text: Iterator[str]) -> Iterator[tuple[list[list[str]], Index]]:
        """Rows that are as wide as the header, and their lines."""
        reader = csv.reader(text, delimiter=self.header.separator, skipinitialspace=True)
        while True:
            first_line = self.header.line + reader.line_num + 1
            try:
                rows = list(islice(reader, _ROWS_AT_ONCE))
            except csv.Error as error:
                line = self.header.line + reader.line_num
                fix = "Look for a quote that is never closed."
                raise bad_file(self.document.name, line, str(error), fix) from None
            if not rows:
                return

            lines = np.arange(first_line, self.header.line + reader.line_num + 1)
            is_one_line_each = len(lines) == len(rows) and "\n" not in "".join(rows[-1][-1:])
            if is_one_line_each and set(map(len, rows)) == {self.header.width}:
                yield rows, lines
            else:
                yield self._regularise(rows, first_line)

    def _regularise(self, rows: list[list[str]], line: int) -> tuple[list[list[str]], Index]:
        width = self.header.width
        kept = []
        lines = []
        for row in rows:
            text = self.header.separator.join(row)
            if "\n" in text:
                self._check_quotes(row, line)
            if len(row) > width:
                row = _joined_within_brackets(row, self.header.separator, width)

            if self._is_decoration(row, text):
                pass
            elif len(row) == 1 and line != self.last_line and not looks_numeric(row[0]):
                self.skipped_lines.append(line)
            elif self._fits(row, line):
                kept.append(row[:width] + [""] * (width - len(row)))
                lines.append(line)
                self.labels.add(row[0])
            elif self._is_summary(row):
                self.summary_lines.append(line)
            else:
                raise self._ragged(row, line)
            line += text.count("\n") + 1
        return kept, np.array(lines, dtype=np.intp)

    def _is_decoration(self, row: list[str], text: str) -> bool:
        """A blank line, a rule, a repeated title, a comment or a profiler's `==PROF==` message."""
        key = name_key(text)
        return not key or key in self.preamble or is_comment(row) or text.startswith("==")

    def _is_summary(self, row: list[str]) -> bool:
        """Where `sum` and `mean` may be operators, such a row is one that was cut short."""
        are_operators = any(label.isidentifier() for label in self.labels)
        is_like_one = row[0].isidentifier() and are_operators
        return bool(self.labels) and opens_a_summary(row[0]) and not is_like_one

    def _fits(self, row: list[str], line: int) -> bool:
        if len(row) >= self.header.width:
            return not "".join(row[self.header.width :]).strip()
        if not any(self.header.cells[len(row) :]):
            return True
        is_whole_line = line != self.last_line or self.document.text.endswith(("\n", '"', '",'))
        return self.short_rows and is_whole_line

    def _check_quotes(self, row: list[str], line: int) -> None:
        """A cell may hold a line break, but one that holds whole rows lacks its closing quote."""
        inner_lines: list[str] = []
        for cell in row:
            inner_lines += cell.split("\n")[1:]
        runs_past_the_end = line + len(inner_lines) > self.last_line
        separators = max(text.count(self.header.separator) for text in inner_lines)
        if runs_past_the_end or separators >= self.header.width - 1:
            cause = "a quote is opened and not closed"
            raise bad_file(self.document.name, line, cause, "Close or remove it.")

    def _ragged(self, row: list[str], line: int) -> InputError:
        cause = (
            f"the row has {plural(len(row), 'cell')} "
            f"but the header on line {self.header.line} has {self.header.width}"
        )
        if len(row) > self.header.width:
            fix = "Quote the cells that hold the separator, and keep one table to a file."
        elif line == self.last_line:
            cause = f"the last row is truncated: {cause}"
            fix = "Run the benchmark again, or delete that line."
        else:
            fix = "Complete or delete that line."
        return bad_file(self.document.name, line, cause, fix)


def _joined_within_brackets(row: list[str], separator: str, width: int) -> list[str]:
    """Some tools do not quote `pair<int, int>`. The row changes only if it then fits."""
    joined: list[str] = []
    for cell in row:
        last = joined[-1] if joined else ""
        if sum(map(last.count, "<([{")) > sum(map(last.count, ">)]}")):
            joined[-1] += f"{separator} {cell}"
        else:
            joined.append(cell)
    return joined if len(joined) == width else row


def with_numbered_header(document: Document) -> Document | None:
    """Rows of numbers without a header get one: `column1`, `column2` and so on."""
    head = document.text[: 2**16].split("\n")[:_LINES_TO_SNIFF]
    for separator in "\t;,":
        rows = list(csv.reader(head[:-1] or head, delimiter=separator, skipinitialspace=True))
        # A title, a fence or a note has fewer cells than the rows under it.
        filled = [sum(map(bool, row)) for row in rows]
        start = filled.index(max(filled))
        while start and _is_bare_row(rows[start - 1]) and len(rows[start - 1]) == len(rows[start]):
            start -= 1
        body = [row for row in rows[start:] if name_key("".join(row))]
        widths = set(map(len, body))
        if len(widths) != 1 or (width := widths.pop()) < 2 or not all(map(_is_bare_row, body)):
            continue
        if start and (len(body) < max(start, 3) or max(filled[:start]) > 2):
            continue
        names = separator.join(f"column{number}" for number in range(1, width + 1))
        *_, text = document.text.split("\n", start)
        return Document(document.name, "\n" * start + f"{names}\n{text}")
    return None


def _is_bare_row(cells: list[str]) -> bool:
    is_log = any(re.search(r"[=:]|\S \S+ \S+ \S", cell) for cell in cells)
    return not is_log and any(looks_numeric(cell.strip()) for cell in cells[1:])


def noting_a_cut(document: Document, table: Table) -> Table:
    if _last_value_looks_cut(document, table):
        line = table.line(-1)
        return table.with_notes(
            GraveNote(
                f"{table.short_name} ends without a line break in a short value on line {line}; it "
                "may be truncated.",
                "The file may be truncated.",
            )
        )
    return table


def _last_value_looks_cut(document: Document, table: Table) -> bool:
    """A file cut inside its last cell has whole rows, so only that cell's length tells."""
    if document.text.endswith(("\n", '"')) or table.row_count < 2:
        return False
    column = table.columns[-1]
    if not table.separator and not document.text.endswith(column.at(-1)):
        return False
    last = column.at(-1)
    earlier = [column.texts[code] for code in set(column.codes[-200:-1].tolist())]
    return len(last) < min(map(len, earlier)) or _decimals(last) < min(map(_decimals, earlier))


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])
