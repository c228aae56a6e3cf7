"""FlagGems' printed tables and its record log."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..._errors import bad_file
from ..text.document import Document
from ..text.json_text import expecting, parse_json
from ..text.table import Record, Table, table_of_records

_TITLE = re.compile(
    r"Operator:? +(?P<operator>\S+) +(?:Performance Test *)?\((?P<details>[^()]*)\)", re.IGNORECASE
)
_MEASUREMENT_HEADER = re.compile(
    r"(?P<impl>\S+(?: \S+)*?) +(?P<quantity>Latency \(ms\)|GBPS)", re.IGNORECASE
)
#: The cells end where a bracket opens the printed arguments.
_ROW = re.compile(
    r"\s*(?P<cells>(?:SUCCESS|FAILED|N/A|\d+)(?>(?:\s++[^\s\[({]\S*+)*))\s*(?P<detail>.*)"
)
_FIGURE = re.compile(r"[-+\d.e]+x?|N/A|nan|inf")
#: A record that was cut off before its `op_name`.
_CUT_RECORD = re.compile(r'\[INFO\] \{("\w*)?')


def tables(document: Document) -> list[Table]:
    if "Latency" not in document.text or not _TITLE.search(document.text):
        return []
    records = list(_printed_records(document))
    return [_table(document, records)] if records else []


def record_tables(document: Document) -> list[Table]:
    if '"op_name"' not in document.text:
        return []
    records: list[Record] = []
    # `--record json` writes one object, in which each operator has a list of such entries.
    if '"details"' in document.text and document.json_values:
        with expecting("a FlagGems record", document.name):
            for operator in document.json_values[0][1].values():
                for entry in operator.get("details") or ():
                    records += _logged_records(0, entry)
        return [_table(document, records)]
    if '"latency_base"' not in document.text and "[INFO]" not in document.text:
        return []

    for line in document.lines:
        if "{" in line.text and ('"op_name"' in line.text or _CUT_RECORD.fullmatch(line.text)):
            entry = parse_json(line.text[line.text.index("{") :], document.name, line.number)
            with expecting("a FlagGems record", document.name, line.number):
                records += _logged_records(line.number, entry)
    return [_table(document, records)]


def _table(document: Document, records: list[Record]) -> Table:
    baseline = str(records[0].fields["impl"]) if records else None
    return replace(table_of_records(document.name, records), baseline=baseline)


def _printed_records(document: Document) -> Iterator[Record]:
    """Each table is a title, a header and rows, amid pytest's output."""
    title_dims: dict[str, str] = {}
    header: list[str] = []
    for line in document.lines:
        if title := _TITLE.search(line.text):
            title_dims = _title_dims(title)
            header = []
        elif title_dims and not header and "Latency" in line.text:
            header = re.split(r"\s{2,}|\t|(?<=\)) ", line.text.strip())
        elif header and (row := _ROW.fullmatch(line.text)):
            cells = row["cells"].split()
            may_be_cut = line.number == len(document.lines)
            if _is_row(header, cells, may_be_cut):
                detail = row["detail"].strip()
                if _is_truncated(header, cells, detail):
                    fix = "Run the benchmark again, or delete that line."
                    raise bad_file(document.name, line.number, "the row is truncated", fix)
                yield from _row_records(line.number, title_dims, header, cells, detail)


def _title_dims(title: re.Match[str]) -> dict[str, str]:
    details = dict(re.findall(r"(\w+)=([^,\s]+)", title["details"]))
    # In 2024 the brackets held only the dtype.
    dtype = details.get("dtype", title["details"].strip())
    return {"operator": title["operator"], "dtype": dtype, "mode": details.get("mode", "")}


def _is_row(header: list[str], cells: list[str], may_be_cut: bool) -> bool:
    """Pytest also prints lines that start with FAILED or with a number."""
    has_status = header[0] == "Status"
    if has_status != (cells[0] in ("SUCCESS", "FAILED")):
        return False
    if may_be_cut:
        return True
    return (has_status or len(cells) > 1) and all(map(_FIGURE.fullmatch, cells[1:3]))


def _cell_names(header: list[str]) -> list[str]:
    return header[:-1] if header[-1].endswith("Detail") else header


def _is_truncated(header: list[str], cells: list[str], detail: str) -> bool:
    is_balanced = all(
        detail.count(left) == detail.count(right) for left, right in ("[]", "()", "{}")
    )
    lacks_detail = header[-1].endswith("Detail") and not detail and len(cells) < len(header)
    return len(cells) < 3 or not is_balanced or lacks_detail


def _row_records(
    line: int, title_dims: dict[str, str], header: list[str], cells: list[str], detail: str
) -> Iterator[Record]:
    names = _cell_names(header)
    size = cells[0] if header[0] == "Size" and cells[0] != "N/A" else None
    detail = " ".join([*cells[len(names) :], detail]).strip()
    dims = {**title_dims, "size": size, "shape": _tidy_shape(detail)}

    # A row without optional figures omits their cells, so only the latencies are in known places.
    if len(cells) < len(names):
        names = names[:3]
    by_impl: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, cell in zip(names, cells, strict=False):
        column = _MEASUREMENT_HEADER.fullmatch(name)
        if column and column["quantity"] != "GBPS":
            by_impl[column["impl"].lower()]["time_ms"] = cell
        elif column and cell != "N/A":
            by_impl[column["impl"].lower()]["bandwidth_gbs"] = cell

    # The baseline comes first, and a row's FAILED is about the others.
    for position, (impl, values) in enumerate(by_impl.items()):
        status = "FAILED" if cells[0] == "FAILED" and position > 0 else ""
        # In a row that succeeded, N/A is a side that was not measured.
        if cells[0] == "SUCCESS" and values.get("time_ms") == "N/A":
            status = "skipped"
        yield Record(line, dims, {"impl": impl, **values, "status": status})


def _logged_records(line: int, entry: Mapping[str, Any]) -> Iterator[Record]:
    for result in entry["result"]:
        detail = result.get("shape_detail")
        dims = {
            "operator": entry["op_name"],
            "dtype": entry["dtype"],
            "mode": entry.get("mode"),
            "size": result.get("legacy_shape"),
            "shape": None if detail is None else _tidy_shape(json.dumps(detail)),
        }
        error = result.get("error_msg")
        for impl, suffix in (("torch", "_base"), ("gems", "")):
            time = result.get(f"latency{suffix}")
            # Torch runs first, so once it has a time, the error is not its own.
            has_failed = error and (time is None or impl == "gems")
            fields = {
                "impl": impl,
                "time_ms": time,
                "bandwidth_gbs": result.get(f"gbps{suffix}"),
                "status": f"failed: {error}" if has_failed else "",
            }
            yield Record(line, dims, fields)


def _tidy_shape(detail: str) -> str:
    """Printed Python, tidied as text so that both logs spell a shape alike. Never evaluated."""
    detail = re.sub(r" at 0x[0-9a-f]+", "", detail)
    detail = re.sub(r"torch\.Size\((\[[^\]]*\])\)", r"\1", detail)
    # Arguments and keywords are printed as a tuple, and recorded as a JSON list.
    if detail.startswith("([") and detail.endswith("})"):
        detail = detail.replace("(", "[").replace(")", "]").replace("'", '"').replace(",]", "]")
        detail = re.sub(r"\b(True|False)\b", lambda word: word[0].lower(), detail)
        detail = re.sub(r"\bNone\b", "null", re.sub(r'(?<!")\btorch\.\w+', r'"\g<0>"', detail))
    if detail.startswith("[[") and detail.endswith("]"):
        return detail[1:-1]
    return detail
