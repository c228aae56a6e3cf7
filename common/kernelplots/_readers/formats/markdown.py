"""Markdown tables, told apart by the heading over each."""

import html
import re
from dataclasses import replace

from ..._core.names import unused
from ..._errors import bad_file
from ..._text import plural
from ..document import Document
from ..headers import unit_in_title
from ..table import Table, table_of_rows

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
            end = next((end for end in range(at + 2, len(lines)) if "|" not in lines[end][1]), len(lines))
            title = [*headings.values(), caption]
            unit = next(filter(None, map(unit_in_title, title[::-1])), "")
            found.append(replace(_table(document, at, end), unit=unit))
            titles.append(title)
            at, caption = end, ""
            continue
        if heading := _HEADING.fullmatch(text):
            headings = {level: title for level, title in headings.items() if level < len(heading[1])}
            headings[len(heading[1])], caption = _plain(heading[2]).rstrip("# "), ""
        elif text.strip():
            caption = _plain(text).strip("> :")
        at += 1
    if len(found) < 2:
        return found
    return [table.with_dim("table", name) for table, name in zip(found, _names(titles), strict=True)]


def _table(document: Document, start: int, end: int) -> Table:
    header, *rows = [(line, _cells(text)) for line, text in document.lines[start:end] if not _RULE.fullmatch(text)] or [
        (0, [])
    ]
    width = len(header[1])
    for line, cells in rows:
        cut = line == len(document.lines) and document.lines[start][1].rstrip().endswith(
            "|"
        ) > document.text.rstrip().endswith("|")
        if (
            cut
            or any(cells[width:])
            or (len(cells) < width and any(cells[1:]))
            or (len(cells) < width and line == rows[-1][0])
        ):
            cause = (
                "the last row is truncated"
                if cut
                else f"the row has {plural(len(cells), 'cell')} but the header has {width}"
            )
            raise bad_file(document.name, line, cause, "Complete the row, and write a pipe inside a cell as \\|.")
    kept = [(line, [*cells, *[""] * width][:width]) for line, cells in rows if any(cells[1:]) and cells != header[1]]
    return table_of_rows(document.name, header[1] or [""], kept, start + 1)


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
        unique = (name for i, name in enumerate(own) if name and sum(other[i] == name for other in options) == 1)
        names.append(unused(next(unique, own[0] or "table"), names))
    return names
