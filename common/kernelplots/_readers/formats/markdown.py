"""Markdown tables, told apart by the heading over each."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..._errors import bad_file
from ..._model.names import unique_name
from ..._wording.text import plural
from ..text.captions import with_names
from ..text.column import column_of
from ..text.document import Document, Line
from ..text.headers import unit_in_title
from ..text.non_data_rows import fill_leading_blanks, merge_second_header
from ..text.numbers import looks_numeric
from ..text.table import Table, table_of_rows
from .nvbench import adapt_console

_RULE = re.compile(r"[\s>]*+\|?(?>(?:\s*+:?-++:?\s*+\|)+)(?:\s*+:?-++:?\s*+)?\s*+")
_HEADING = re.compile(r"\s*(?P<level>#{1,6})\s+(?P<title>.*)")
_DECORATION = re.compile(r"\*\*|`|~~|</?(?:b|i|em|strong|code)>|[✅🚀🟢🔴⚡🏆†‡]")
_EMPHASISED_NUMBER = re.compile(r"([*_]{1,2})(?P<text>[-+~]?\d[^*_]*)\1")
_LINK = re.compile(r"\[(?P<text>[^\]]*)\]\([^)]*\)")


class _Title(NamedTuple):
    #: Those that the table stands under, from the outermost.
    headings: list[str]
    #: The last line of text over the table.
    caption: str
    #: The last of those lines that begins in bold, as people write a minor heading.
    bold: str


def tables(document: Document) -> list[Table]:
    titled = titled_tables(document)
    found = [table for table, _ in titled]
    if len(found) < 2:
        return found
    return with_names(found, _distinct_names([title for _, title in titled]))


def titled_tables(document: Document) -> list[tuple[Table, _Title]]:
    if "|" not in document.text:
        return []

    found = []
    for lines, title in _find_tables(document.lines):
        # A header whose rows stand apart from it is left to the reader of printed tables.
        if len(lines) < 3:
            continue
        table = adapt_console(merge_second_header(_table(document, lines)))
        found.append((replace(table, unit=_unit_in(title)), title))
    return found


def _find_tables(lines: list[Line]) -> Iterator[tuple[list[Line], _Title]]:
    """Each table's lines, from its header on, and its title."""
    headings: dict[int, str] = {}
    caption = bold = ""
    start = 0
    while start < len(lines):
        text = lines[start].text
        end = start + 1
        if "|" in text and end < len(lines) and _RULE.fullmatch(lines[end].text):
            while end < len(lines) and "|" in lines[end].text:
                end += 1
            yield lines[start:end], _Title(list(headings.values()), caption, bold)
            caption = bold = ""
        elif heading := _HEADING.fullmatch(text):
            level = len(heading["level"])
            headings = {outer: title for outer, title in headings.items() if outer < level}
            headings[level] = _plain_text(heading["title"]).rstrip("# ")
            caption = bold = ""
        elif text.strip() and not text.lstrip().startswith("<!--"):
            caption = _plain_text(text).strip("> :")
            bold = caption if text.startswith("**") else bold
        start = end


def _unit_in(title: _Title) -> str:
    """The one that is stated nearest to the table."""
    for text in (title.caption, *reversed(title.headings)):
        if unit := unit_in_title(text):
            return unit
    return ""


def _table(document: Document, lines: list[Line]) -> Table:
    header_line, rule, *body = lines
    header = _cells(header_line.text)
    # Without borders, a first cell that is blank leaves only its pipe.
    has_borders = rule.text.lstrip(" >").startswith("|") or len(header) >= len(_cells(rule.text))
    if not has_borders:
        header = _cells("|" + header_line.text)
    closes_rows = header_line.text.rstrip().endswith("|")

    rows: list[tuple[int, list[str]]] = []
    sections = []
    section = ""
    for number, text in body:
        if number == len(document.lines) and closes_rows and not text.rstrip().endswith("|"):
            cause = "the last row is truncated"
            raise bad_file(document.name, number, cause, "Complete or delete it.")

        cells = _cells(text if has_borders else "|" + text)
        if _RULE.fullmatch(text) or cells == header or not any(cells):
            continue

        # People write a group's name on a row of its own, or on its first row only.
        if not any(cells[1:]) and not looks_numeric(cells[0]):
            section = cells[0]
            continue
        if len(cells) < len(header) or any(cells[len(header) :]):
            cause = f"the row has {plural(len(cells), 'cell')} but the header has {len(header)}"
            fix = "Complete the row, and write a pipe inside a cell as \\|."
            raise bad_file(document.name, number, cause, fix)
        if rows:
            fill_leading_blanks(cells, rows[-1][1])
        rows.append((number, cells[: len(header)]))
        sections.append(section)

    table = table_of_rows(document.name, header, rows, header_line.number)
    if len(set(sections)) < 2:
        return table
    name = unique_name("section", header)
    columns = [*table.columns, column_of(name, sections)]
    return replace(table, columns=columns, dims=frozenset([name]))


def _cells(text: str) -> list[str]:
    between_borders = re.sub(r"^[\s>]*\||(?<!\\)\|\s*$", "", text)
    return [_plain_text(cell) for cell in re.split(r"(?<!\\)\|", between_borders)]


def _plain_text(markdown: str) -> str:
    text = re.sub(r"<br ?/?>", " ", markdown)
    text = _DECORATION.sub("", text).strip()
    if wrapped := _EMPHASISED_NUMBER.fullmatch(text) or _LINK.fullmatch(text):
        text = wrapped["text"]
    text = re.sub(r"\\([|*_\[\]<>#])", r"\1", text)
    return html.unescape(text)


def _distinct_names(titles: list[_Title]) -> list[str]:
    """For each table, the first of its possible names that no other table would get that way."""
    options = [_possible_names(title) for title in titles]
    uses = [Counter(names_of_one_kind) for names_of_one_kind in zip(*options, strict=True)]

    names: list[str] = []
    for possible in options:
        unshared = [name for name, count in zip(possible, uses, strict=True) if count[name] == 1]
        name = next(filter(None, unshared), possible[0] or "table")
        names.append(unique_name(name, names))
    return names


def _possible_names(title: _Title) -> list[str]:
    nearest = title.headings[-1] if title.headings else ""
    return [
        nearest,
        " / ".join(title.headings[1:]),
        " / ".join(title.headings),
        " / ".join(filter(None, [nearest, title.caption])),
        " / ".join(filter(None, [nearest, title.bold])),
    ]
