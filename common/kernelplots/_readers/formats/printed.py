"""Tables printed with spaces or drawn with boxes, amid other output.

A table starts where a line of names stands over a line with numbers that can be split into as many
cells. Each later line is one of its rows if it splits likewise, or if its cells stand under the
columns. Any other line is text, unless it has a row's numbers: then it is refused.
"""

import re
from dataclasses import dataclass, field, replace

from ..._errors import bad_file
from ..._model.dim_kinds import is_size
from ..._model.metric import parse_unit
from ..._model.tally import LeftOut
from ..._wording.notes import skipped_text
from ..text import printed_cells as split
from ..text.captions import is_caption, is_rule, with_captions
from ..text.delimited import noting_a_cut
from ..text.document import MAX_LINE, Document, Line
from ..text.header_row import are_sizes
from ..text.headers import parse_header, unit_in_title
from ..text.non_data_rows import fill_leading_blanks, joined_header
from ..text.numbers import is_measured, looks_numeric
from ..text.printed_cells import Cell, is_figure
from ..text.table import Table, table_of_rows

_SPLITTERS = (split.at_gaps, split.at_figures, split.at_spaces)
_MAX_HEADER_LINES = 4
_MAX_CAPTION_LINES = 4
#: A longer cell is a message, such as why a case was skipped.
_MAX_NAME_WORDS = 10


@dataclass
class _Printed:
    header: Line
    #: Each has its name, and spans the cells that have been seen under it.
    columns: list[Cell]
    caption: list[str]
    #: Where the first row has a number.
    numeric: list[int]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    skipped_lines: list[int] = field(default_factory=list)
    #: Those that begin as a row does, and go on with a message.
    doubtful_lines: list[int] = field(default_factory=list)

    @property
    def is_boxed(self) -> bool:
        return split.has_bars(self.header.text)


def tables(document: Document) -> list[Table]:
    scanner = _Scanner(document)
    found = with_captions([([_table(document, each)], each.caption) for each in scanner.scan()])
    if found:
        found[0] = found[0].with_unread_lines(LeftOut.UNREAD_TABLE, scanner.stray_rows())
    return found


class _Scanner:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines = [
            Line(number, text.expandtabs().rstrip())
            for number, text in document.lines
            if len(text) <= MAX_LINE and not is_rule(text)
        ]
        self.found: list[_Printed] = []
        #: The lines since the last row.
        self.text: list[Line] = []

    def scan(self) -> list[_Printed]:
        index = 0
        while index < len(self.lines):
            line = self.lines[index]
            if self._take_row(line):
                index += 1
            elif header_lines := self._start_table(index):
                index += header_lines
            else:
                self._take_text(line)
                index += 1
        return [each for each in self.found if each.rows]

    def stray_rows(self) -> list[int]:
        """The lines of a table that was not recognised: neighbours with figures in columns."""
        placed = {table.header.number for table in self.found}
        for table in self.found:
            placed.update(table.doubtful_lines, (number for number, _ in table.rows))
        rows = {
            number for number, text in self.lines if number not in placed and _has_columns(text)
        }
        return [number for number in sorted(rows) if {number - 1, number + 1} & rows]

    def _take_row(self, line: Line) -> bool:
        if not self.found or line.text.split() == self.found[-1].header.text.split():
            return False
        table = self.found[-1]
        cells = _cells_of(line.text, table)
        if cells is None or _names_sizes(line.text, table):
            return self._take_wrapped_row(line, table)
        if not cells[-1] and line.number == len(self.document.lines) and not table.is_boxed:
            raise self._misfit(line, table)

        # A caption among the rows starts a section under the same header.
        if table.rows and any(is_caption(each.text) for each in self.text):
            table = replace(
                table, caption=self._caption(), rows=[], skipped_lines=[], doubtful_lines=[]
            )
            self.found.append(table)
        else:
            table.skipped_lines += [each.number for each in self.text]
        if table.rows:
            fill_leading_blanks(cells, table.rows[-1][1])
        table.rows.append((line.number, cells))
        self.text = []
        return True

    def _take_wrapped_row(self, line: Line, table: _Printed) -> bool:
        """A box wraps long names onto the next line."""
        cells = [cell.text for cell in split.at_bars(line.text)]
        if not table.rows or len(cells) != len(table.columns) or not table.is_boxed:
            return False
        number, above = table.rows[-1]
        if number != line.number - 1 or any(cells[index] for index in table.numeric):
            return False
        above[:] = [f"{first} {rest}".strip() for first, rest in zip(above, cells, strict=True)]
        return True

    def _start_table(self, index: int) -> int:
        """The number of lines that its header takes, or 0 if none starts here."""
        header = self.lines[index]
        if not _may_be_header(header.text):
            return 0

        lower_lines: list[str] = []
        for line in self.lines[index + 1 : index + 1 + _MAX_HEADER_LINES]:
            follows = line.number == header.number + len(lower_lines) + 1
            if follows and _completes_header(line.text, header.text):
                lower_lines.append(line.text)
            elif table := _table_over(header, lower_lines, line.text, self._caption()):
                if not self.found:
                    table.doubtful_lines += self._rows_without_a_header(table)
                self.found.append(table)
                self.text = []
                return 1 + len(lower_lines)
            elif _may_be_header(line.text) or not is_caption(line.text):
                break
        return 0

    def _rows_without_a_header(self, first: _Printed) -> list[int]:
        """A paste may begin in the middle of an earlier table."""
        fitting = [(line.number, _cells_of(line.text, first)) for line in self.text]
        return [
            number
            for number, cells in fitting
            if cells and all(cells) and any(map(is_measured, cells))
        ]

    def _take_text(self, line: Line) -> None:
        table = self.found[-1] if self.found else None
        if table and _is_broken_row(line, table, line.number == len(self.document.lines)):
            raise self._misfit(line, table)
        if table and _is_row_with_a_message(line, table):
            table.doubtful_lines.append(line.number)
            return
        self.text.append(Line(line.number, line.text.strip(" " + split.BARS)))

    def _caption(self) -> list[str]:
        return [line.text for line in self.text[-_MAX_CAPTION_LINES:]]

    def _misfit(self, line: Line, table: _Printed) -> Exception:
        cause = f"the row is cut short, or does not fit the header on line {table.header.number}"
        fix = "Complete or delete it, or describe the rows with --pattern."
        return bad_file(self.document.name, line.number, cause, fix)


def _has_columns(text: str) -> bool:
    cells = [cell.text for cell in split.at_gaps(text)]
    return len(cells) > 2 and not re.search("[:=]", text) and any(map(is_measured, cells))


def _header_cells(text: str) -> list[Cell]:
    return split.at_bars(text) if split.has_bars(text) else split.at_gaps(_uncommented(text))


def _uncommented(text: str) -> str:
    return re.sub(r"^#(?=  )", " ", text)


def _may_be_header(text: str) -> bool:
    names = [cell.text for cell in _header_cells(text)]
    if text.endswith((":", ".")) and len(names) < 3:
        return False
    if any(name.endswith(("=", ",", ";")) or name.startswith(("==", "--")) for name in names):
        return False
    if re.search(r"[=:] ?\d+\.\d|\.\d\d+ [nuµm]?s\b", text) or re.search(r"\w:\d", names[0]):
        return False
    if any(len(name.split()) > _MAX_NAME_WORDS for name in names) and len(names) > 1:
        return False
    if "=" in names[0] or looks_numeric(names[0]) or not are_sizes(names):
        return False
    if len(names) > 1:
        return True
    # With single spaces it could be a sentence.
    words = [cell.text for cell in split.at_spaces(text)]
    telling = [word for word in words if is_size(word) or parse_header(word).unit]
    return len(telling) > 1 and not any(map(is_figure, words)) and not re.search("[:=,]", text)


def _names_sizes(text: str, table: _Printed) -> bool:
    """Where sizes head the columns, a header with other sizes would fit as a row."""
    first = table.columns[0].text
    return bool(first) and _header_cells(text)[0].text == first and _may_be_header(text)


def _completes_header(text: str, header: str) -> bool:
    names = [cell.text for cell in _header_cells(text)]
    if split.has_bars(header):
        return len(names) == len(split.at_bars(header)) and not any(map(is_figure, names))
    return all(parse_unit(name.strip("()[]")) or name.startswith(("(", "[")) for name in names)


def _table_over(header: Line, lower: list[str], row: str, caption: list[str]) -> _Printed | None:
    if split.has_bars(header.text) != split.has_bars(row):
        return None
    found = _boxed_columns(header.text, row) or _spaced_columns(_uncommented(header.text), row)
    if not found:
        return None
    columns, cells = found
    numeric = [index for index, cell in enumerate(cells) if is_figure(cell)]
    if not numeric or not _is_row(cells):
        return None

    for text in lower:
        below = _header_cells(text)
        texts = [cell.text for cell in below] if split.has_bars(text) else None
        texts = texts or split.under_columns(below, columns)
        if texts is None:
            return None
        upper = [column.text for column in columns]
        stacked = [f"{first} {rest}".strip() for first, rest in zip(upper, texts, strict=True)]
        names = joined_header(upper, texts) or stacked
        columns = [column._replace(text=name) for column, name in zip(columns, names, strict=True)]
    return _Printed(header, columns, caption, numeric)


def _boxed_columns(header: str, row: str) -> tuple[list[Cell], list[str]] | None:
    names, cells = split.at_bars(header), _in_box(row, header)
    return (names, cells) if len(names) == len(cells) > 1 else None


def _in_box(row: str, header: str) -> list[str]:
    """What follows the right border is a remark, or a cell that was cut short."""
    if split.has_bars(header[-1]):
        row = re.sub(f"[^{split.BARS}]+$", "", row)
    return [cell.text for cell in split.at_bars(row)]


def _spaced_columns(header: str, row: str) -> tuple[list[Cell], list[str]] | None:
    """From the surest way to split both lines to the least sure."""
    if split.has_bars(header):
        return None
    names = split.at_gaps(header)
    for splitter in _SPLITTERS:
        cells = splitter(row)
        if len(cells) < 2:
            continue
        # The first column of a pandas frame has no name.
        blank = [Cell("", 0, 0)] if names[0].start >= cells[0].end else []
        for own in (names, [*blank, *names], _without_names_of_parts(names, cells)):
            if len(own) == len(cells):
                own, cells = split.parted_at_figures(own, cells)
                return _widened(own, cells), [cell.text for cell in cells]
        if splitter is split.at_gaps and (texts := split.under_columns(cells, names)):
            return names, texts

    for splitter in _SPLITTERS:
        cells = splitter(row)
        words = split.at_spaces(header)
        others = words if len(words) == len(cells) else split.names_over(header, cells)
        if others and len(cells) > 1:
            return _widened(others, cells), [cell.text for cell in cells]
    return None


def _without_names_of_parts(names: list[Cell], cells: list[Cell]) -> list[Cell]:
    """`Score  Error  Units` all stand over the one cell `6.1 ± 0.2 ops/us`."""
    if not any("±" in cell.text for cell in cells):
        return names
    return [name for name in names if not re.fullmatch(r"(?i)error|std\w*|units?", name.text)]


def _widened(columns: list[Cell], cells: list[Cell]) -> list[Cell]:
    return [
        Cell(column.text, min(column.start, cell.start), max(column.end, cell.end))
        for column, cell in zip(columns, cells, strict=True)
    ]


def _is_row(cells: list[str]) -> bool:
    """A log line has `name:` or `key=` before its numbers, and delimited text has a separator."""
    if any(cell.endswith(("=", ",", ";")) for cell in cells):
        return False
    labelled = [cell for cell in cells[:-1] if cell.endswith(":")]
    return not labelled or (labelled == cells[:1] and len(cells) > 2)


def _cells_of(text: str, table: _Printed) -> list[str] | None:
    """None unless the line is one of the table's rows."""
    if table.is_boxed:
        cells = _in_box(text, table.header.text)
        fits = len(cells) == len(table.columns)
        return cells if fits and any(map(is_figure, cells)) else None

    for splitter in _SPLITTERS:
        parts = splitter(text)
        cells = [part.text for part in parts]
        if len(cells) != len(table.columns):
            if splitter is not split.at_gaps or len(cells) < 2:
                continue
            cells = split.under_columns(parts, table.columns) or []
        if not cells or not _is_row(cells):
            continue
        figures = sum(is_figure(cells[index]) for index in table.numeric)
        filled = sum(bool(cells[index]) for index in table.numeric)
        # Only wide gaps are sure enough for some of the numbers to be messages.
        needed = (filled + 1) // 2 if splitter is split.at_gaps else filled
        has_run_together = any(len(split.at_figures(cells[index])) > 1 for index in table.numeric)
        if figures >= max(needed, 1) and not (has_run_together and len(parts) < len(cells)):
            return cells
    return None


def _is_broken_row(line: Line, table: _Printed, is_unfinished: bool) -> bool:
    """A line right among the rows that starts like them, and is made of numbers."""
    if not table.rows or line.number > table.rows[-1][0] + 2:
        return False
    if table.is_boxed:
        cells = [cell.text for cell in split.at_bars(line.text)]
        return len(cells) > 1 and (any(map(looks_numeric, cells[1:])) or is_unfinished)
    # A size with a message in place of its numbers is a case that crashed.
    first, *others = split.at_gaps(line.text)
    if others and 0 in table.numeric and looks_numeric(first.text):
        return True
    cells = [cell.text for cell in split.at_figures(line.text)]
    figures = sum(map(is_figure, cells))
    is_sentence = any(cell.endswith((":", "=")) for cell in cells)
    is_sentence = is_sentence or ("  " not in line.text.strip() and figures < len(cells))
    return not is_sentence and figures > len(cells) / 2


def _is_row_with_a_message(line: Line, table: _Printed) -> bool:
    """Right under a row, a name in the first column and text where the numbers belong."""
    if not table.rows or line.number != max([table.rows[-1][0], *table.doubtful_lines]) + 1:
        return False
    cells = split.at_bars(line.text) if table.is_boxed else split.at_gaps(line.text)
    if len(cells) < 2 or cells[0].text.endswith(":") or _may_start_a_header(cells):
        return False
    first, second, *_ = table.columns
    return cells[0].end <= second.start and cells[1].start >= first.end and bool(cells[-1].text)


def _may_start_a_header(cells: list[Cell]) -> bool:
    return any(parse_header(cell.text).unit for cell in cells)


def _table(document: Document, printed: _Printed) -> Table:
    names = [column.text for column in printed.columns]
    table = table_of_rows(document.name, names, printed.rows, printed.header.number)
    unit = next(filter(None, map(unit_in_title, reversed(printed.caption[-2:]))), "")
    if printed.skipped_lines:
        note = skipped_text(table.short_name, printed.skipped_lines)
        table = table.with_omission(LeftOut.TEXT, len(printed.skipped_lines), note)
    table = table.with_unread_lines(LeftOut.UNREAD_TABLE, printed.doubtful_lines)
    return noting_a_cut(document, replace(table, unit=unit))
