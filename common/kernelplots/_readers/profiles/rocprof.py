"""rocprof's kernel statistics and kernel traces, from version 1 to 3."""

import re

import numpy as np

from ..._errors import bad_file
from ..._wording.text import quote
from ..text.column import Column
from ..text.table import Table
from .columns import microseconds, recording_of, time_column
from .tally import Kind, Recording

_API_CALL = re.compile(r"(?:__)?hip[A-Z]\w*|hsa_\w+")
_COPY = re.compile(
    r"(?:MEMORY_COPY_)?(?:HOST|DEVICE)_TO_(?:HOST|DEVICE)|Copy(?:Host|Device)To(?:Host|Device)|FillBuffer|async-copy"
)


def recording(table: Table) -> Recording | None:
    name, total = table.column("kernelname", "name"), time_column(table, "totalduration")
    start, end = table.column("starttimestamp", "beginns"), table.column("endtimestamp", "endns")
    if name and total:
        return recording_of(
            table, name, microseconds(table, total), _kind, calls=table.column("calls")
        )
    if name and start and end:
        if dispatch := table.column("countername") and table.column("dispatchid"):
            # A counter table repeats each dispatch for every counter.
            first = np.unique(dispatch.codes, return_index=True)[1]
            if len(first) < len(table.lines):
                return recording(table.only(np.isin(np.arange(len(table.lines)), first)))
        starts, ends = _nanoseconds(table, start), _nanoseconds(table, end)
        for row in (row for row in range(len(starts)) if ends[row] < starts[row]):
            raise bad_file(
                table.file,
                table.line(row),
                "the kernel ends before it starts",
                "Export the profile again.",
            )
        origin = min(starts)
        times = np.array([b - a for a, b in zip(starts, ends, strict=True)], dtype=float) / 1e3
        offsets = np.array([a - origin for a in starts], dtype=float) / 1e3
        return recording_of(table, name, times, _kind, starts=offsets, lane=table.column("queueid"))
    if name and (duration := time_column(table, "duration")):
        return recording_of(table, name, microseconds(table, duration), _kind)
    if name and table.column("gpuid"):
        raise bad_file(
            table.file,
            table.header_line,
            "it has no timestamps",
            "Run rocprof with --timestamp on or --stats.",
        )
    return None


def _nanoseconds(table: Table, column: Column) -> list[int]:
    """Whole numbers, since these timestamps have more digits than a float."""
    stamps = []
    for text in column.texts:
        found = re.fullmatch(r"([1-9][0-9]{0,2}(?:[,. ]?[0-9]{3}){0,8})(?:\.0{1,2})?", text)
        if not found:
            cause = f"{quote(text)} under {quote(column.name)} is not a timestamp"
            raise bad_file(
                table.file,
                table.line(column.first_row(text)),
                cause,
                "Give the file as rocprof wrote it.",
            )
        stamps.append(int(re.sub(r"\D", "", found[1])))
    return [stamps[code] for code in column.codes.tolist()]


def _kind(name: str) -> Kind:
    return "host" if _API_CALL.fullmatch(name) else "copy" if _COPY.fullmatch(name) else "kernel"
