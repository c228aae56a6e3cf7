"""HTML tables, on a web page or amid Markdown, are rewritten as Markdown tables."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from ..text.document import Document

_TABLE = re.compile(r"(?is)<table\b.*?(?:</table\s*>|\Z)")
_HEADING = re.compile(r"(?is)<h([1-6])\b[^>]*>(.*?)</h\1\s*>")


class _Cell(NamedTuple):
    words: list[str]
    is_header: bool


def as_markdown(document: Document) -> Document:
    if "<" not in document.text:
        return document
    if not re.search(r"(?i)<tr\b", document.text) or document.text.lstrip()[0] in "{[":
        return document

    def heading(found: re.Match[str]) -> str:
        return f"\n{'#' * int(found[1])} {' '.join(re.sub('<[^>]*>', '', found[2]).split())}\n"

    text = _HEADING.sub(heading, _TABLE.sub(_markdown_table, document.text))
    return Document(document.name, text)


def _markdown_table(found: re.Match[str]) -> str:
    parser = _TableParser()
    parser.feed(found[0])
    rows = [row for row in parser.rows if row]
    if not rows:
        return found[0]

    # Several rows of headers make one, and a cell that spans them counts once.
    width = max(map(max, rows)) + 1
    headers = 1
    while headers < len(rows) and all(cell.is_header for cell in rows[headers].values()):
        headers += 1
    names = []
    for column in range(width):
        stacked = [_text_at(row, column) for row in rows[:headers]]
        names.append(" ".join(dict.fromkeys(stacked)))

    body = [[_text_at(row, column) for column in range(max(row) + 1)] for row in rows[headers:]]
    lines = [f"| {' | '.join(cells)} |" for cells in [names, ["---"] * width, *body]]
    caption = " ".join("".join(parser.caption).split())
    table = "\n".join([caption, *lines, ""])
    # What follows keeps its line numbers.
    return table + "\n" * (found[0].count("\n") - table.count("\n"))


def _text_at(row: dict[int, _Cell], column: int) -> str:
    words = row[column].words if column in row else []
    return " ".join("".join(words).split()).replace("|", "\\|")


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        #: Each row's cells by their column. A merged cell is in every place that it covers.
        self.rows: list[dict[int, _Cell]] = []
        self.caption: list[str] = []
        self._row = -1
        self._words: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "caption":
            self._words = self.caption
        elif tag == "br":
            self._words.append(" ")
        elif tag == "tr":
            self._row += 1
        elif tag in ("td", "th") and self._row >= 0:
            self._words = []
            spans = {
                name: int(text) for name, text in attrs if text and re.fullmatch("[0-9]{1,3}", text)
            }
            self._place(
                _Cell(self._words, tag == "th"), spans.get("rowspan", 1), spans.get("colspan", 1)
            )

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "caption"):
            self._words = []

    def handle_data(self, data: str) -> None:
        self._words.append(data)

    def _place(self, cell: _Cell, height: int, width: int) -> None:
        last_row = self._row + max(height, 1)
        self.rows += [{} for _ in range(last_row - len(self.rows))]
        first = 0
        while first in self.rows[self._row]:
            first += 1
        for row in self.rows[self._row : last_row]:
            row.update(dict.fromkeys(range(first, first + max(width, 1)), cell))
