"""The pandas frames that Triton's `perf_report` prints, amid whatever else a script says."""

import re
from dataclasses import replace
from itertools import pairwise

from ..._errors import bad_file
from ..._model.names import unique_name
from ..text.document import Document
from ..text.headers import unit_in_title
from ..text.table import Table, table_of_rows

_CELL = re.compile(r"\S+")
_ROW = re.compile(r"\s*(\d+|\.\.+)((?:\s+\S+)+)\s*")
_SHOW_ALL = "Print the frame with to_string(), or save its CSV with run(save_path=...)."


def tables(document: Document) -> list[Table]:
    if not re.search(r"\n[ \t]*0  +[^\s,;]", document.text):
        return []
    lines = document.lines
    starts = [
        at
        for at in range(1, len(lines))
        if _is_row(lines[at][1], 0) and _is_header(lines[at - 1][1])
    ]
    found = []
    names: list[str] = []
    for at in starts:
        above = lines[at - 2][1].strip() if at > 1 else ""
        title = above.removesuffix(":") if above.endswith(":") else ""
        found.append(replace(_table(document, at), unit=unit_in_title(title)))
        names.append(title or unique_name("table", names))
    return (
        [table.with_dim("table", name) for table, name in zip(found, names, strict=True)]
        if len(set(names)) > 1
        else found
    )


def _is_row(text: str, index: int) -> bool:
    found = _ROW.fullmatch(text)
    return bool(found and found[1] == str(index) and not re.search(r"\s[,;]", text))


def _is_header(text: str) -> bool:
    return (
        len(text.split()) > 1
        and not re.search(r"[,;]\s*\S+[,;]|^\s*\d+\s", text)
        and bool(re.search(r"[^\W\d]", text))
    )


def _table(document: Document, start: int) -> Table:
    header_line, header = document.lines[start - 1]
    if header.rstrip().endswith("\\") or " ... " in header:
        raise bad_file(
            document.name, header_line, "pandas wrapped or left out some columns", _SHOW_ALL
        )
    rows: list[tuple[int, str]] = []
    for line, text in document.lines[start:]:
        if text.lstrip().startswith(".."):
            raise bad_file(document.name, line, "pandas left out some rows", _SHOW_ALL)
        if text.split()[:1] == [str(len(rows))]:
            rows.append((line, text.rstrip()))
        elif text.strip():
            break
    if spans := _spans(header.rstrip(), [text for _, text in rows]):
        names = [header[span] for span in spans]
        cells = [
            (line, [text[span] for span in spans if span.stop <= len(text)]) for line, text in rows
        ]
    else:
        names, cells = (
            re.split(r"\s{2,}", header.strip()),
            [(line, text.split()[1:]) for line, text in rows],
        )
    for (line, row), (_, text) in zip(cells, rows, strict=True):
        if len(row) != len(names) or (spans and len(text) > spans[-1].stop):
            raise bad_file(
                document.name,
                line,
                "the row is truncated, or does not line up with its header",
                _SHOW_ALL,
            )
    return table_of_rows(document.name, names, cells, header_line)


def _spans(header: str, rows: list[str]) -> list[slice]:
    """Columns are right-aligned, so each ends where a word ends in every line. Empty if the alignment is lost."""
    index_end = len(rows[0]) - len(rows[0].lstrip()) + len(str(len(rows) - 1))
    # The last row has no say, as it may be cut short.
    word_ends = (
        {word.end() for word in _CELL.finditer(text)} for text in (header, *(rows[:-1] or rows))
    )
    ends = sorted(set.intersection(*word_ends))
    aligned = (
        len(ends) > 1 and ends[-1] == len(header) == len(rows[0]) and not header[:index_end].strip()
    )
    return [slice(begin, end) for begin, end in pairwise([index_end, *ends])] if aligned else []
