"""The pandas frames that Triton's `perf_report` prints, amid whatever else a script says."""

import re
from dataclasses import replace

from ..._core.names import unused
from ..._errors import bad_file
from ..document import Document
from ..headers import unit_in_title
from ..table import Table, table_of_rows

_CELL = re.compile(r"\S+")
_ROW = re.compile(r"\s*(\d+|\.\.+)((?:\s+\S+)+)\s*")
_SHOW_ALL = "Print the frame with to_string(), or save its CSV with run(save_path=...)."


def tables(document: Document) -> list[Table]:
    if not re.search(r"\n[ \t]*0  +[^\s,;]", document.text):
        return []
    lines = document.lines
    starts = [at for at in range(1, len(lines)) if _is_row(lines[at][1], 0) and _is_header(lines[at - 1][1])]
    found = []
    names: list[str] = []
    for at in starts:
        above = lines[at - 2][1].strip() if at > 1 else ""
        title = above.removesuffix(":") if above.endswith(":") else ""
        found.append(replace(_table(document, at), unit=unit_in_title(title)))
        names.append(title or unused("table", names))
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
        len(text.split()) > 1 and not re.search(r"[,;]\s*\S+[,;]|^\s*\d+\s", text) and bool(re.search(r"[^\W\d]", text))
    )


def _table(document: Document, start: int) -> Table:
    lines = document.lines
    header_line, header = lines[start - 1]
    if header.rstrip().endswith("\\") or " ... " in header:
        raise bad_file(document.name, header_line, "pandas wrapped or left out some columns", _SHOW_ALL)
    rows: list[tuple[int, str]] = []
    for line, text in lines[start:]:
        if text.lstrip().startswith(".."):
            raise bad_file(document.name, line, "pandas left out some rows", _SHOW_ALL)
        if text.split()[:1] == [str(len(rows))]:
            rows.append((line, text))
        elif text.strip():
            break
    # Columns are right-aligned, so they end where a cell ends in every row and in the header.
    ends = sorted(
        set.intersection(
            *(
                {cell.end() for cell in _CELL.finditer(text)}
                for text in [header, *(text for _, text in rows[: max(len(rows) - 1, 1)])]
            )
        )
    )
    ends = [len(rows[0][1]) - len(rows[0][1].lstrip()) + len(str(len(rows) - 1)), *ends]
    aligned = (
        len(ends) > 2 and ends[-1] == len(header.rstrip()) == len(rows[0][1].rstrip()) and not header[: ends[0]].strip()
    )

    def split(text: str) -> list[str]:
        if aligned:
            return (
                [text[a:b] for a, b in zip(ends[:-1], [*ends[1:-1], None], strict=True)]
                if len(text.rstrip()) >= ends[-1]
                else []
            )
        return re.split(r"\s{2,}", text.strip()) if text is header else text.split()[1:]

    names, cells = split(header), [(line, split(text)) for line, text in rows]
    for line, row in cells:
        if len(row) != len(names):
            raise bad_file(document.name, line, "the row is truncated, or does not line up with its header", _SHOW_ALL)
    return table_of_rows(document.name, names, cells, header_line)
