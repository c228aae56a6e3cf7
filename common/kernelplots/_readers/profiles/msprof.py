"""Ascend's kernel_details, op_summary and op_statistic tables, grouped by operator type."""

from ..text.column import column_of
from ..text.table import Table
from .columns import microseconds, recording_of, time_column
from .recording import Recording

#: What stands under Op Type where there is none. OpBasicInfo.csv puts the kind of core there.
_NOT_A_TYPE = ("", "n/a", "mix", "vector", "cube")


def recording(table: Table) -> Recording | None:
    op_type = table.column("optype", "type")
    duration = time_column(table, "taskduration", "duration", "totaltime")
    if not (op_type and duration):
        return None

    if op_name := table.column("opname", "name"):
        pairs = zip(op_type.cells(), op_name.cells(), strict=True)
        types = [name if kind.lower() in _NOT_A_TYPE else kind for kind, name in pairs]
        op_type = column_of(op_type.name, types)

    start = time_column(table, "taskstarttime", "starttime")
    return recording_of(
        table,
        op_type,
        microseconds(table, duration),
        calls=table.column("count"),
        starts=microseconds(table, start) if start else None,
        lane=table.column("streamid"),
        step=table.column("stepid"),
    )
