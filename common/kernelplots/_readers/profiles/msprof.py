"""Ascend's tables: kernel_details, op_summary and op_statistic by operator, and PipeUtilization."""

import re

import numpy as np

from ..._model.counters import KernelCounters
from ..._model.measurement import Floats
from ..._model.names import name_key
from ..text.column import Column, column_of
from ..text.table import Table
from .columns import EXPORT_AGAIN, column_numbers, microseconds, recording_of, time_column
from .sums import Recording

#: What stands under Op Type where there is none. OpBasicInfo.csv puts the kind of core there.
_NOT_A_TYPE = ("", "n/a", "mix", "vector", "cube")
#: By `name_key`. Chips with one kind of core have no prefix.
_RATIO = re.compile(r"(?P<core>aic|aiv|)(?P<pipe>cube|mac|vec|scalar|mte[123]|fixpipe)ratio")
#: The counters and the clock are sampled apart, so a ratio can be a little over 1.
_MAX_RATIO = 1.5
_PIPE_NAMES = {"mac": "cube", "vec": "vector"}


def recording(table: Table) -> Recording | None:
    op_type = kernel_names(table)
    duration = time_column(table, "taskduration", "duration", "totaltime")
    if not (op_type and duration):
        return None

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


def kernel_names(table: Table) -> Column | None:
    op_type = table.column("optype", "type")
    op_name = table.column("opname", "name")
    if not (op_type and op_name):
        return op_type
    pairs = zip(op_type.cells(), op_name.cells(), strict=True)
    types = [name if kind.lower() in _NOT_A_TYPE else kind for kind, name in pairs]
    return column_of(op_type.name, types)


def has_pipe_ratios(table: Table) -> bool:
    return any(_RATIO.fullmatch(name_key(name)) for name in table.names)


def is_by_block(table: Table) -> bool:
    return has_pipe_ratios(table) and table.column("subblockid", "blockid") is not None


def kernel_of_blocks(table: Table, name: str) -> KernelCounters:
    """A kernel takes as long as its slowest block."""
    by_core = []
    for core in ("aic", "aiv", "aicore", ""):
        if column := time_column(table, f"{core}time"):
            times = microseconds(table, column)
            if (times > 0).any():
                by_core.append(times[times > 0])
    if not by_core:
        raise table.bad_header("no block has a time", "Profile with --aic-metrics=PipeUtilization.")

    # Cube and vector blocks do different work, so only blocks of one kind should be even.
    slowest = max(by_core, key=np.max)
    extremes = float(slowest.min()), float(slowest.max())
    shares = {
        counter: 100 * float(busy.sum() / whole.sum())
        for counter, (busy, whole) in _pipe_loads(table).items()
        if whole.any()
    }
    return KernelCounters(name, extremes[1], shares, block_times_us=extremes)


def counted_launches(table: Table) -> list[KernelCounters]:
    """The rows that ran on a core. Others, such as placeholders, have no ratios."""
    ran = np.zeros(table.row_count, dtype=bool)
    for _, whole in _pipe_loads(table).values():
        ran |= whole > 0
    table = table.only(ran)

    names = kernel_names(table) or table.column("opname", "name")
    duration = time_column(table, "taskduration", "duration")
    if not (names and duration and table.row_count):
        return []
    loads = _pipe_loads(table)
    launches = []
    for row, time_us in enumerate(microseconds(table, duration).tolist()):
        shares = {
            counter: 100 * float(busy[row] / whole[row])
            for counter, (busy, whole) in loads.items()
            if whole[row]
        }
        name = names.texts[names.codes[row]]
        if name.lower() in ("", "n/a"):
            name = "unnamed kernel"
        launches.append(KernelCounters(name, time_us if time_us > 0 else None, shares))
    return launches


def _pipe_loads(table: Table) -> dict[str, tuple[Floats, Floats]]:
    """For each pipe and row: how long it was busy, and how long the cores that have it ran."""
    loads: dict[str, tuple[Floats, Floats]] = {}
    for column in table.columns:
        if found := _RATIO.fullmatch(name_key(column.name)):
            ratios = column_numbers(table, column)
            if (ratios > _MAX_RATIO).any():
                text = column.cells()[int(np.nanargmax(ratios))]
                raise table.bad_cell(column, text, "a ratio from 0 to 1", EXPORT_AGAIN)
            whole = np.where(np.isnan(ratios), 0, _running_times(table, found["core"]))
            counter = f"{_PIPE_NAMES.get(found['pipe'], found['pipe'])}_pct"
            earlier_busy, earlier_whole = loads.get(counter, (0.0, 0.0))
            loads[counter] = earlier_busy + np.nan_to_num(ratios) * whole, earlier_whole + whole
    return loads


def _running_times(table: Table, core: str) -> Floats:
    """In any one unit. Cycles come first, since op_summary may leave the times at zero."""
    stems = ["aivtime"] if core == "aiv" else ["aictime", "aicoretime"]
    column = table.column(f"{core}totalcycles") or time_column(table, *stems)
    if not column:
        return np.ones(table.row_count)
    return np.nan_to_num(column_numbers(table, column))
