"""FlagGems' printed tables and its record log."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from ..._errors import bad_file
from ..text.document import Document
from ..text.json_text import expecting, parse_json
from ..text.table import Record, Table, table_of_records

_TITLE = re.compile(
    r"Operator:? +(?P<operator>\S+) +(?:Performance Test *)?\((?P<details>[^()]*)\)", re.IGNORECASE
)
_COLUMN = re.compile(r"(\S+(?: \S+)*?) +(Latency \(ms\)|GBPS)", re.IGNORECASE)
_ROW = re.compile(r"\s*((?:SUCCESS|FAILED|N/A|\d+)(?:\s++[^\s\[({]\S*+)*+)\s*(.*)")
_RERUN = "Run the benchmark again, or delete that line."


def tables(document: Document) -> list[Table]:
    if "Latency" not in document.text or not _TITLE.search(document.text):
        return []
    records = list(_printed(document))
    return [_table(document, records)] if records else []


def record_tables(document: Document) -> list[Table]:
    if '"op_name"' not in document.text:
        return []
    return [
        _table(
            document,
            [
                record
                for line, text in document.lines
                for record in _logged(document.name, line, text)
            ],
        )
    ]


def _table(document: Document, records: list[Record]) -> Table:
    baseline = str(records[0][2]["impl"]) if records else None
    return replace(table_of_records(document.name, records), baseline=baseline)


def _printed(document: Document) -> Iterator[Record]:
    shape: dict[str, str] = {}
    header: list[str] = []
    for line, text in document.lines:
        if title := _TITLE.search(text):
            details = dict(re.findall(r"(\w+)=([^,\s]+)", title["details"]))
            shape = {
                "operator": title["operator"],
                "dtype": details.get("dtype", title["details"].strip()),
            }
            shape, header = shape | {"mode": details.get("mode", "")}, []
        elif shape and not header and "Latency" in text:
            header = re.split(r"\s{2,}|\t|(?<=\)) ", text.strip())
        elif header and (row := _ROW.fullmatch(text)):
            cells, detail = row[1].split(), row[2].strip()
            last = not document.text.endswith("\n") and line == len(document.lines)
            if (header[0] == "Status") == (cells[0] in ("SUCCESS", "FAILED")) and (
                last or _is_row(header, cells)
            ):
                yield from _row(document.name, line, shape, header, cells, detail)


def _is_row(header: list[str], cells: list[str]) -> bool:
    """Pytest also prints lines that start with FAILED or with a number."""
    return all(re.fullmatch(r"[-+\d.e]+x?|N/A|nan|inf", cell) for cell in cells[1:3]) and (
        len(cells) > 1 or header[0] == "Status"
    )


def _row(
    file: str, line: int, shape: dict[str, str], header: list[str], cells: list[str], detail: str
) -> Iterator[Record]:
    has_detail = header[-1].endswith("Detail")
    named = header[:-1] if has_detail else header
    balanced = all(detail.count(a) == detail.count(b) for a, b in ("[]", "()", "{}"))
    if len(cells) < 3 or not balanced or (has_detail and not detail and len(cells) <= len(named)):
        raise bad_file(file, line, "the row is truncated", _RERUN)
    detail = " ".join([*cells[len(named) :], detail]).strip()
    size = cells[0] if header[0] == "Size" and cells[0] != "N/A" else None
    sides: dict[str, dict[str, str]] = {}
    # A row without optional figures omits their cells, which leaves only the latencies in known places.
    for name, cell in zip(named if len(cells) >= len(named) else named[:3], cells, strict=False):
        if (column := _COLUMN.fullmatch(name)) and (cell != "N/A" or column[2] != "GBPS"):
            sides.setdefault(column[1].lower(), {})[
                "bandwidth_gbs" if column[2] == "GBPS" else "time_ms"
            ] = cell
    for index, (impl, values) in enumerate(sides.items()):
        status = "FAILED" if cells[0] == "FAILED" and index else ""
        yield (
            line,
            {**shape, "size": size, "shape": _shape(detail)},
            {"impl": impl, **values, "status": status},
        )


def _logged(file: str, line: int, text: str) -> Iterator[Record]:
    start = text.find("{")
    if start < 0 or not ('"op_name"' in text or re.fullmatch(r'\[INFO\] \{("\w*)?', text)):
        return
    entry = parse_json(text[start:], file, line)
    with expecting("a FlagGems record", file, line):
        for result in entry["result"]:
            detail = result.get("shape_detail")
            shape = {
                "operator": entry["op_name"],
                "dtype": entry["dtype"],
                "mode": entry.get("mode"),
            }
            shape |= {
                "size": result.get("legacy_shape"),
                "shape": None if detail is None else _shape(json.dumps(detail)),
            }
            for impl, suffix in (("torch", "_base"), ("gems", "")):
                time, error = result.get(f"latency{suffix}"), result.get("error_msg")
                status = f"failed: {error}" if error and (time is None or not suffix) else ""
                values = {
                    "time_ms": time,
                    "bandwidth_gbs": result.get(f"gbps{suffix}"),
                    "status": status,
                }
                yield line, shape, {"impl": impl, **values}


def _shape(detail: str) -> str:
    """Printed Python, tidied as text so that both logs spell a shape alike. It is never evaluated."""
    detail = re.sub(r"torch\.Size\((\[[^\]]*\])\)", r"\1", re.sub(r" at 0x[0-9a-f]+", "", detail))
    return detail[1:-1] if detail.startswith("[[") and detail.endswith("]") else detail
