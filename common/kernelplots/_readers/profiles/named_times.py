"""Any table of names and times, such as the one that PyTorch's profiler prints."""

import re
from dataclasses import replace

import numpy as np

from ..._errors import InputError
from ..._model import vocabulary
from ..._model.dim_kinds import is_plainly_a_size
from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.names import name_key, split_words
from ..._wording.notes import Note
from ..formats.detect import detect
from ..text.column import Column
from ..text.document import Document
from ..text.headers import parse_header
from ..text.non_data_rows import without_totals
from ..text.numbers import decimal_mark, looks_numeric, parse_numbers
from ..text.printed_cells import ruled_tables
from ..text.table import Table
from .columns import checked_by_row, recording_of
from .sums import Activity, Recording

_TORCH_DEVICE_TIMES = ("selfcuda", "selfxpu", "selfnpu", "selfdevice")
_TORCH_TOTAL = re.compile(r"(?m)^Self (?:CUDA|XPU|NPU|device) time total")


def recording(document: Document) -> Recording | None:
    if _TORCH_TOTAL.search(document.text):
        return _torch_recording(document)
    try:
        _, tables = detect(document)
    except InputError:
        return None
    return _plain_recording(without_totals(tables[0])) if len(tables) == 1 else None


def _plain_recording(table: Table) -> Recording | None:
    labels = [column for column in table.columns if not any(map(looks_numeric, column.texts))]
    name = table.column(*vocabulary.KERNEL_NAME_COLUMNS) or next(iter(labels), None)
    calls = table.column(*vocabulary.LAUNCH_COUNT_COLUMNS)

    # Rows of several sizes or implementations are a benchmark's, and their sum means nothing.
    others = [each for each in table.columns if each not in (name, calls) and len(each.texts) > 1]
    if name is None or table.column("impl") or any(is_plainly_a_size(each.name) for each in others):
        return None

    times = {each: us for each in table.columns if (us := _microseconds(table, each)) is not None}
    totals = [each for each in times if {"total", "sum"} & set(split_words(each.name))]
    means = [each for each in times if parse_header(each.name).statistic in ("", "mean")]
    if (
        len(totals) == 1
        and not parse_header(totals[0].name).statistic
        and (calls or len(times) == 1)
    ):
        return recording_of(table, name, times[totals[0]], calls=calls)
    if len(means) != 1:
        return None
    if not calls:
        return recording_of(table, name, times[means[0]])
    if not parse_header(means[0].name).statistic:
        cause = f"'{means[0].name}' could be the time of one call or of all"
        raise table.bad_header(cause, "Put 'mean' or 'total' in its name.")
    counts = calls.by_row(parse_numbers(calls, ".").values)
    return recording_of(table, name, times[means[0]] * counts, calls=calls)


def _torch_recording(document: Document) -> Recording | None:
    tables = list(ruled_tables(Document(document.name, _with_one_rule(document.text))))
    tables = [table for table in tables if table.column(*_TORCH_DEVICE_TIMES)]
    if len(tables) > 1:
        cause = "it holds the reports of several runs"
        raise tables[1].bad_header(cause, "Give each as a file of its own.")
    if not tables:
        return None

    # An operator's own device time is that of its kernels, which have rows too, and no CPU time.
    table = replace(tables[0], columns=[each for each in tables[0].columns if "%" not in each.name])
    on_device, on_host = (
        _microseconds(table, table.column(*keys) or table.columns[0])
        for keys in (_TORCH_DEVICE_TIMES, ("selfcpu",))
    )
    if on_device is None or on_host is None:
        return None
    name = table.columns[0]
    is_step = name.rows_where(text.startswith("ProfilerStep") for text in name.texts)
    is_kernel = (on_device > 0) & (on_host == 0) & ~is_step
    kept = is_kernel if is_kernel.any() else on_device > 0

    table = table.only(kept)
    note = Note("The profiler prints only its longest rows, so the total may lack some kernels.")
    table = replace(table, notes=(note,))
    return recording_of(
        table,
        table.columns[0],
        on_device[kept],
        _activity,
        calls=table.column(*vocabulary.LAUNCH_COUNT_COLUMNS),
    )


def _with_one_rule(text: str) -> str:
    """Only the rule under the header stays."""
    return re.sub(r"(?m)^[- ]+(?=\n(Self \w+ time total| +Name ))", "", text)


def _activity(name: str) -> Activity:
    return Activity.COPY if name_key(name).startswith(("memcpy", "memset")) else Activity.KERNEL


def _microseconds(table: Table, column: Column) -> Floats | None:
    """None unless the header or the cells have a unit of time."""
    in_header = parse_header(column.name).unit
    if not any(map(looks_numeric, column.texts)):
        return None
    numbers = parse_numbers(column, decimal_mark(table, [column]) if in_header else ".")
    units = [unit or in_header for unit in numbers.units or [None] * len(column.texts)]
    if not any(units) or any(unit and unit.kind is not MetricKind.TIME for unit in units):
        return None
    scales = np.array([unit.scale if unit else np.nan for unit in units])
    return checked_by_row(table, column, numbers.values * scales)
