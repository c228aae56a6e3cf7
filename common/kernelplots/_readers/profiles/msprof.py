"""Ascend's kernel_details, op_summary and op_statistic tables, grouped by operator type."""

from ..text.column import column_of
from ..text.table import Table
from .columns import microseconds, recording_of, time_column
from .tally import Recording

_CORE_KINDS = {"mix", "vector", "cube"}


def recording(table: Table) -> Recording | None:
    kind, name = table.column("optype", "type"), table.column("opname", "name")
    duration = time_column(table, "taskduration", "duration", "totaltime")
    if not (kind and duration):
        return None
    if name:
        # OpBasicInfo.csv puts the kind of core under Op Type.
        pairs = zip(kind.cells(), name.cells(), strict=True)
        kind = column_of(
            "", [own if of.lower() in ("", "n/a", *_CORE_KINDS) else of for of, own in pairs]
        )
    start = time_column(table, "taskstarttime", "starttime")
    return recording_of(
        table,
        kind,
        microseconds(table, duration),
        calls=table.column("count"),
        starts=microseconds(table, start) if start else None,
        lane=table.column("streamid"),
        step=table.column("stepid"),
    )
