"""Split printed lines into cells: at bars, at wide gaps, at single spaces, or under a rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..._model.metric import parse_unit
from .document import Document
from .numbers import is_measured, is_ratio, looks_numeric, stands_for_a_number
from .table import Table, table_of_rows

BARS = "|│┃║"
_BAR = re.compile(f"[{BARS}]")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r"\S+")
_PLUS_MINUS = ("±", "+/-", "+-")


class Cell(NamedTuple):
    text: str
    start: int
    end: int


def is_figure(text: str) -> bool:
    """A number, or what stands in a number's place."""
    return looks_numeric(text) or stands_for_a_number(text) or is_ratio(text)


def has_bars(text: str) -> bool:
    return bool(_BAR.search(text))


def at_bars(text: str) -> list[Cell]:
    """Blank cells count, but not what lies outside the box."""
    cells = []
    start = 0
    for part in _BAR.split(text):
        cells.append(Cell(part.strip(), start, start + len(part)))
        start += len(part) + 1
    if len(cells) > 2 and not cells[0].text and not cells[-1].text:
        return cells[1:-1]
    return cells


def at_gaps(text: str) -> list[Cell]:
    """Two spaces or more."""
    return _joined(_PHRASE, text, _continues)


def at_figures(text: str) -> list[Cell]:
    """At gaps, and at the single spaces beside a number."""

    def continues(last: Cell, word: Cell) -> bool:
        are_words = not is_figure(last.text) and not is_figure(word.text)
        return _continues(last, word) or (are_words and word.start == last.end + 1)

    return _joined(_WORD, text, continues)


def at_spaces(text: str) -> list[Cell]:
    return _joined(_WORD, text, _continues)


def parted_at_figures(names: list[Cell], cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    """`1e-7 PASS` under `error check` is two columns, though only one space is between them."""
    parted_names, parted_cells = [], []
    for name, cell in zip(names, cells, strict=True):
        words = at_spaces(" " * name.start + name.text)
        parts = at_figures(" " * cell.start + cell.text)
        is_several = len(words) == len(parts) > 1 and is_measured(parts[0].text)
        parted_names += words if is_several else [name]
        parted_cells += parts if is_several else [cell]
    return parted_names, parted_cells


def _joined(pattern: re.Pattern[str], text: str, continues: Callable[..., bool]) -> list[Cell]:
    cells: list[Cell] = []
    for found in pattern.finditer(text):
        cell = Cell(found[0], *found.span())
        if cells and continues(cells[-1], cell):
            last = cells.pop()
            cell = Cell(f"{last.text} {cell.text}", last.start, cell.end)
        cells.append(cell)
    return cells


def _continues(last: Cell, cell: Cell) -> bool:
    """A unit, a spread, a remark in brackets, or the rest of a bracket that is still open."""
    if sum(map(last.text.count, "([")) > sum(map(last.text.count, ")]")):
        return True
    if cell.text.startswith(_PLUS_MINUS) or last.text.endswith(_PLUS_MINUS):
        return True
    if cell.text == "%" or (looks_numeric(last.text) and _is_unit(cell.text)):
        return True
    return cell.start == last.end + 1 and cell.text[0] in "([" and last.text[-1] not in ")]"


def _is_unit(text: str) -> bool:
    # A lone capital is more likely a label.
    return not (len(text) == 1 and text.isupper()) and parse_unit(text) is not None


def under_columns(cells: Sequence[Cell], columns: Sequence[Cell]) -> list[str] | None:
    """Each column's text, by position. None unless each cell is under a column of its own."""
    texts = [""] * len(columns)
    for cell in cells:
        above = [index for index, column in enumerate(columns) if _overlap(cell, column) > 0]
        if len(above) != 1 or texts[above[0]]:
            return None
        texts[above[0]] = cell.text
    return texts


def names_over(header: str, row: Sequence[Cell]) -> list[Cell] | None:
    """Each word of the header goes to the cell that it is nearest to. The first may get none."""
    words: list[list[Cell]] = [[] for _ in row]
    for word in at_spaces(header):
        # Between two cells that are equally near, it goes to the one that has no word yet.
        nearest = max(range(len(row)), key=lambda at: (_overlap(word, row[at]), not words[at]))
        words[nearest].append(word)

    names = []
    for index, own in enumerate(words):
        if not own and index:
            return None
        start, end = (own[0].start, own[-1].end) if own else (0, 0)
        if "  " in header[start:end]:
            return None
        names.append(Cell(header[start:end], start, end))
    return names


def _overlap(one: Cell, other: Cell) -> int:
    """Negative for the distance between two that do not."""
    return min(one.end, other.end) - max(one.start, other.start)


_RULE = re.compile(r" *-+( +-+)+ *")


def ruled_tables(document: Document) -> Iterator[Table]:
    """Each run of dashes in the rule marks a column. The last column takes the rest of its line."""
    for header, rule in pairwise(document.lines):
        if not _RULE.fullmatch(rule.text):
            continue
        starts = [dashes.start() for dashes in re.finditer("-+", rule.text)]
        spans = [slice(start, end) for start, end in pairwise([*starts, None])]

        rows = []
        for line in document.lines[rule.number :]:
            if not line.text.strip():
                break
            rows.append((line.number, [line.text[span] for span in spans]))
        names = re.split(r"\s{2,}", header.text.strip())
        if len(names) != len(spans):
            names = [header.text[span] for span in spans]
        yield table_of_rows(document.name, names, rows, header.number)
