"""rocprof's kernel statistics and kernel traces, from version 1 to 3."""

import re
from pathlib import Path

import numpy as np

from ..._errors import bad_file
from ..._wording.notes import GraveNote
from ..text.column import Column, column_of
from ..text.table import Table
from .columns import EXPORT_AGAIN, microseconds, recording_of, time_column
from .sums import Activity, Recording

#: A barrier waits on the device, and does no work there either.
_API_CALL = re.compile(r"(?:__)?hip[A-Z]\w*|hsa_\w+|<barrier packet>|Marker")
_COPY = re.compile(
    r"(?:MEMORY_COPY_)?(?:HOST|DEVICE)_TO_(?:HOST|DEVICE)"
    r"|Copy(?:Host|Device|Buffer|Image)To(?:Host|Device|Buffer|Image)(?:[23]D)?|FillBuffer|async-copy"
)
_DOMAIN = re.compile(
    r"KERNEL_DISPATCH|MEMORY_(?:COPY|ALLOCATION)|SCRATCH_MEMORY|(?:[A-Z]+_)+API(?:_EXT)?"
)
_ACTIVITY_BY_DOMAIN = {"KERNEL_DISPATCH": Activity.KERNEL, "MEMORY_COPY": Activity.COPY}
#: rocprofv3 gives every kind of statistics the same columns, and only the file's name differs.
_HOST_FILE = re.compile(r"(?i)marker|roctx|_api_|scratch_memory")
#: A signature, a template, a mangled name, a code object's suffix, or the plain word.
_KERNEL_SYMBOL = re.compile(r"(?i)[(<]|::|^_Z|\.kd\b|kernel|^Cijk_|^triton_|^__amd_")
#: A spreadsheet may have grouped the digits, or added `.00`.
_TIMESTAMP = re.compile(r"(?P<digits>[1-9][0-9]{0,2}(?:[,. ]?[0-9]{3}){0,8})(?:\.0{1,2})?")


def recording(table: Table) -> Recording | None:
    name = table.column("kernelname", "name")
    if not name:
        return None
    # In version 2's trace of operations, a copy has no kernel's name.
    if (operation := table.column("operation")) and "" in name.texts:
        cells = zip(name.cells(), operation.cells(), strict=True)
        name = column_of(name.name, [kernel or other for kernel, other in cells])

    if total := time_column(table, "totalduration"):
        return _from_statistics(table, name, total)

    # A table of counters repeats each dispatch for every counter.
    dispatch = table.column("dispatchid")
    if dispatch and table.column("countername") and len(dispatch.texts) < table.row_count:
        return recording(table.first_of_each(dispatch))

    start = table.column("starttimestamp", "beginns")
    end = table.column("endtimestamp", "stoptimestamp", "endns")
    if start and end:
        return _from_timestamps(table, name, start, end)
    if duration := time_column(table, "duration"):
        return recording_of(table, name, microseconds(table, duration), _activity)
    if table.column("gpuid"):
        fix = "Run rocprof with --timestamp on or --stats."
        raise table.bad_header("it has no timestamps", fix)
    return None


def _from_statistics(table: Table, name: Column, total: Column) -> Recording:
    times = microseconds(table, total)
    calls = table.column("calls")
    if "KERNEL_DISPATCH" in name.texts or all(map(_DOMAIN.fullmatch, name.texts)):
        return recording_of(table, name, times, _domain_activity, calls=calls)

    kernels = recording_of(table, name, times, _activity, calls=calls)
    file_name = Path(table.file).name
    is_version_3 = table.column("stddev") is not None
    # The user's own prefix comes first, and may be `my_kernel`.
    _, kernel, rest = file_name.lower().rpartition("kernel")
    if not is_version_3 or (kernel and not _HOST_FILE.search(rest)):
        return kernels

    if _HOST_FILE.search(file_name):
        cause = "by its name it holds statistics of markers or API calls, which are no kernel time"
        fix = "Give the file that ends in kernel_stats.csv, or if this is it, name it so."
        raise bad_file(table.file, None, cause, fix)
    if any(map(_KERNEL_SYMBOL.search, name.texts)):
        return kernels
    return kernels._replace(
        notes=[
            *kernels.notes,
            GraveNote(
                "No name looks like a kernel's. If these are rocprof's marker statistics they "
                "are host time: use the file that ends in kernel_stats.csv.",
                "These may be host times.",
            ),
        ]
    )


def _domain_activity(domain: str) -> Activity:
    return _ACTIVITY_BY_DOMAIN.get(domain, Activity.HOST)


def _from_timestamps(table: Table, name: Column, start: Column, end: Column) -> Recording:
    starts, ends = _nanoseconds(table, start), _nanoseconds(table, end)
    first_start = min(starts)
    durations = []
    offsets = []
    for row, (start_ns, end_ns) in enumerate(zip(starts, ends, strict=True)):
        if end_ns < start_ns:
            raise table.bad_row(row, "the kernel ends before it starts", EXPORT_AGAIN)
        durations.append(end_ns - start_ns)
        offsets.append(start_ns - first_start)

    return recording_of(
        table,
        name,
        np.array(durations, dtype=float) / 1e3,
        _activity,
        starts=np.array(offsets, dtype=float) / 1e3,
        lane=table.column("queueid"),
    )


def _nanoseconds(table: Table, column: Column) -> list[int]:
    """Python integers, since these timestamps have more digits than a float."""
    timestamps = []
    for text in column.texts:
        found = _TIMESTAMP.fullmatch(text)
        if not found:
            raise table.bad_cell(column, text, "a timestamp", "Give the file as rocprof wrote it.")
        timestamps.append(int(re.sub(r"\D", "", found["digits"])))
    return [timestamps[code] for code in column.codes.tolist()]


def _activity(name: str) -> Activity:
    if _API_CALL.fullmatch(name):
        return Activity.HOST
    if _COPY.fullmatch(name):
        return Activity.COPY
    return Activity.KERNEL
