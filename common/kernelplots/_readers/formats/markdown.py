"""Markdown tables, told apart by the heading over each."""

import html
import re
from dataclasses import replace
from itertools import takewhile

from ..._errors import bad_file
from ..._model.names import unique_name
from ..._wording.text import plural
from ..text.document import Document
from ..text.headers import unit_in_title
from ..text.numbers import looks_numeric
from ..text.table import Table, column_of, table_of_rows

_RULE = re.compile(r"[\s>]*+\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?\s*+)?\s*+")
_HEADING = re.compile(r"\s*(#{1,6})\s+(.*)")
_DECORATION = re.compile(r"\*\*|`|~~|</?(?:b|i|em|strong|code)>|[✅🚀🟢🔴⚡🏆]")


def tables(document: Document) -> list[Table]:
    if "|" not in document.text:
        return []
    lines, found, titles = document.lines, [], []
    headings: dict[int, str] = {}
    caption, at = "", 0
    while at < len(lines):
        text = lines[at][1]
        if at + 1 < len(lines) and "|" in text and _RULE.fullmatch(lines[at + 1][1]):
            end = next(
                (end for end in range(at + 2, len(lines)) if "|" not in lines[end][1]), len(lines)
            )
            title = [*headings.values(), caption]
            unit = next(filter(None, map(unit_in_title, title[::-1])), "")
            found.append(replace(_table(document, at, end), unit=unit))
            titles.append(title)
            at, caption = end, ""
            continue
        if heading := _HEADING.fullmatch(text):
            headings = {
                level: title for level, title in headings.items() if level < len(heading[1])
            }
            headings[len(heading[1])], caption = _plain(heading[2]).rstrip("# "), ""
        elif text.strip():
            caption = _plain(text).strip("> :")
        at += 1
    if len(found) < 2:
        return found
    return [
        table.with_dim("table", name) for table, name in zip(found, _names(titles), strict=True)
    ]


def _table(document: Document, start: int, end: int) -> Table:
    header_line, header_text = document.lines[start]
    header = _cells(header_text)
    rows: list[tuple[int, list[str]]] = []
    sections, section = [], ""
    for line, text in document.lines[start + 2 : end]:
        cells = _cells(text)
        if (
            line == len(document.lines)
            and header_text.rstrip().endswith("|")
            and not text.rstrip().endswith("|")
        ):
            raise bad_file(
                document.name, line, "the last row is truncated", "Complete or delete it."
            )
        if _RULE.fullmatch(text) or cells == header or not any(cells):
            continue
        if not any(cells[1:]) and not looks_numeric(cells[0]):
            section = cells[0]
        elif len(cells) < len(header) or any(cells[len(header) :]):
            cause = f"the row has {plural(len(cells), 'cell')} but the header has {len(header)}"
            raise bad_file(
                document.name,
                line,
                cause,
                "Complete the row, and write a pipe inside a cell as \\|.",
            )
        else:
            # People write a group's name on its first row only, or on a row of its own.
            ditto = len(list(takewhile(lambda cell: not cell, cells))) if rows else 0
            rows.append(
                (line, [*(rows[-1][1][:ditto] if ditto else ()), *cells[ditto : len(header)]])
            )
            sections.append(section)
    table = table_of_rows(document.name, header, rows, header_line)
    if len(set(sections)) < 2:
        return table
    name = unique_name("section", header)
    return replace(
        table, columns=[*table.columns, column_of(name, sections)], dims=frozenset([name])
    )


def _cells(text: str) -> list[str]:
    inner = re.sub(r"^[\s>]*\||(?<!\\)\|\s*$", "", text)
    return [_plain(cell) for cell in re.split(r"(?<!\\)\|", inner)]


def _plain(text: str) -> str:
    text = _DECORATION.sub("", re.sub(r"<br ?/?>", " ", text)).strip()
    text = re.sub(r"^([*_]{1,2})([-+~]?\d[^*_]*)\1$|^\[([^\]]*)\]\([^)]*\)$", r"\2\3", text)
    return html.unescape(re.sub(r"\\([|*_\[\]<>#])", r"\1", text))


def _names(titles: list[list[str]]) -> list[str]:
    """The nearest heading; where that is not unique, the headings above it, then the line over the table."""
    options = [
        [
            title[-2] if title[:-1] else "",
            " / ".join(title[1:-1]),
            " / ".join(title[:-1]),
            " / ".join(filter(None, title[-2:])),
        ]
        for title in titles
    ]
    names: list[str] = []
    for own in options:
        unique = (
            name
            for i, name in enumerate(own)
            if name and sum(other[i] == name for other in options) == 1
        )
        names.append(unique_name(next(unique, own[0] or "table"), names))
    return names
