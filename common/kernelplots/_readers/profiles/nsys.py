"""The kernel reports of `nsys stats`, as CSV or as printed tables, among any other reports."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from ..._collections import group_by
from ..._errors import bad_file
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.non_data_rows import without_totals
from ..text.printed_cells import ruled_tables
from ..text.table import Table
from .columns import microseconds, recording_of, time_column
from .sums import Activity, Recording

_HEADER = re.compile(
    r"(?im)^(?=.*(?:Time ?\(%\)|\bStart ?\(\w+\)))(?=.*(?:Total Time|Instances|CorrId)).*"
)
#: With --quiet, only a blank line and a header of other columns stand between two reports.
_NEXT_REPORT = re.compile(
    r"(?m)^(?:Processing |Generating |SKIPPED| ?\*\* |Report |NOTICE"
    r"|\n[ \"]*[A-Z][^\d\n]*[,\t][^\d\n]*$)"
)


def recording(document: Document) -> Recording | None:
    reports = list(_reports(document))
    if not reports:
        return None

    # Reports overlap, so only one gives the kernels. A trace is best, as it also has their order.
    # NVTX ranges have instances too, but are no kernels.
    not_of_ranges = [report for report in reports if not report.column("range")]
    traces = [report for report in not_of_ranges if report.column("grdx")]
    summaries = [report for report in not_of_ranges if report.column("instances")]
    for alike in group_by(traces + summaries, lambda report: tuple(report.names)).values():
        if len(alike) > 1 and not _has_same_total(alike) and _report_recording(alike[0]):
            cause = "it holds the kernel reports of several runs"
            raise alike[1].bad_header(cause, "Give each as a file of its own.")
    kernels = _first_recording(traces + summaries)
    if kernels is None:
        fix = "Run nsys stats with -r cuda_gpu_kern_sum."
        raise bad_file(document.name, None, "it has no report of kernels", fix)

    copies = _first_recording(
        [report for report in reports if report.column("count", "operations")]
    )
    has_copies = any(activity is Activity.COPY for _, activity in kernels.names)
    if copies is None or has_copies:
        return kernels
    return _joined(kernels, copies)


def _reports(document: Document) -> Iterator[Table]:
    starts = [header.start() for header in _HEADER.finditer(document.text)]
    for start, next_start in pairwise([*starts, len(document.text)]):
        ending = _NEXT_REPORT.search(document.text, start + 1, next_start)
        part = document.part(start, ending.start() if ending else next_start)
        printed = next(ruled_tables(part), None)
        yield without_totals(printed or read_delimited(part))


def _has_same_total(reports: list[Table]) -> bool:
    """One run may be summed in two ways, as by full and by base name."""
    recordings = filter(None, map(_report_recording, reports))
    totals = [sum(block["time"].sum() for block in each.blocks) for each in recordings]
    return not totals or math.isclose(min(totals), max(totals), rel_tol=1e-6)


def _first_recording(reports: list[Table]) -> Recording | None:
    return next(filter(None, map(_report_recording, reports)), None)


def _report_recording(table: Table) -> Recording | None:
    if category := table.column("category"):
        table = table.only(category.rows_where("API" not in text for text in category.texts))
    name = table.column("name", "operation", "kernelname")
    duration = time_column(table, "totaltime", "duration", "time")
    if not (name and duration and table.row_count):
        return None

    start = time_column(table, "start")
    return recording_of(
        table,
        name,
        microseconds(table, duration),
        _activity,
        calls=table.column("instances", "count", "operations"),
        starts=microseconds(table, start) if start else None,
        lane=table.column("strm"),
    )


def _joined(first: Recording, second: Recording) -> Recording:
    blocks = list(first.blocks)
    for block in second.blocks:
        block["name"] += len(first.names)
        blocks.append(block)
    return first._replace(names=[*first.names, *second.names], blocks=blocks)


def _activity(name: str) -> Activity:
    return Activity.COPY if name.startswith("[CUDA ") else Activity.KERNEL
