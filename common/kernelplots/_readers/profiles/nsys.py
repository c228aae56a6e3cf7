"""The kernel reports of `nsys stats`, as CSV or as printed tables, among any other reports."""

import re
from collections.abc import Iterator

from ..._errors import bad_file
from ..text.aligned import ruled_tables
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.table import Table
from ..text.totals import without_totals
from .columns import microseconds, recording_of, time_column
from .tally import Kind, Recording

_HEADER = re.compile(
    r"^(?=.*(?:Time ?\(%\)|\bStart ?\(\w+\)))(?=.*(?:Total Time|Instances|CorrId)).*", re.M | re.I
)
_END = re.compile(r"^(?:Processing |Generating |SKIPPED| ?\*\* |Report |NOTICE)", re.MULTILINE)


def recording(document: Document) -> Recording | None:
    tables = list(_tables(document))
    if not tables:
        return None
    # Reports overlap, so one gives the kernels. A trace also has their order, and the copies.
    kernels = [
        table
        for key in ("grdx", "instances")
        for table in tables
        if table.column(key) and not table.column("range")
    ]
    found = next(filter(None, map(_recording, kernels)), None)
    if found is None:
        raise bad_file(
            document.name,
            None,
            "it has no report of kernels",
            "Run nsys stats with -r cuda_gpu_kern_sum.",
        )
    copies = [
        one
        for table in tables
        if table.column("count", "operations") and (one := _recording(table))
    ]
    if not copies or any(kind == "copy" for _, kind in found.names):
        return found
    blocks = list(copies[0].blocks)
    blocks[0]["name"] += len(found.names)
    return found._replace(names=[*found.names, *copies[0].names], blocks=[*found.blocks, *blocks])


def _tables(document: Document) -> Iterator[Table]:
    headers = list(_HEADER.finditer(document.text))
    for header, following in zip(headers, [*headers[1:], None], strict=False):
        limit = following.start() if following else len(document.text)
        end = _END.search(document.text, header.end(), limit)
        part = document.part(header.start(), end.start() if end else limit)
        yield without_totals(next(ruled_tables(part), None) or read_delimited(part))


def _recording(table: Table) -> Recording | None:
    if category := table.column("category"):
        table = table.only(category.rows_where("API" not in text for text in category.texts))
    name, start = table.column("name", "operation", "kernelname"), time_column(table, "start")
    duration = time_column(table, "totaltime", "duration", "time")
    if not (name and duration and len(table.lines)):
        return None
    return recording_of(
        table,
        name,
        microseconds(table, duration),
        _kind,
        calls=table.column("instances", "count", "operations"),
        starts=microseconds(table, start) if start else None,
        lane=table.column("strm"),
    )


def _kind(name: str) -> Kind:
    return "copy" if name.startswith("[CUDA ") else "kernel"
