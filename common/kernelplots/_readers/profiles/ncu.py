"""Nsight Compute's reports: a row for each metric or for each launch, or its printed text."""

import re
from collections.abc import Mapping

import numpy as np

from ..._collections import unique
from ..._errors import InputError, bad_file
from ..._model.counters import KernelCounters, is_percentage
from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.metric import parse_unit
from ..._model.names import name_key
from ..._wording.text import quote
from ..text.column import Column
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.non_data_rows import without_totals
from ..text.table import Table, table_of_rows
from .columns import column_numbers, microseconds, recording_of, time_column
from .sums import Recording

_OF_PEAK = "throughput.avg.pct_of_peak_sustained_elapsed"
_HEADER = re.compile(r"(?im)^(?=.*Kernel Name)(?=.*(?:Metric Name|Process ID|gpu__time)).*")
_DURATION_KEYS = ("gputimedurationsum", "duration", "gputimedurationavg")


#: Each counter by its labels in the details, old and new, and by its metrics' names.
_COUNTER_NAMES = {
    "compute_pct": ("Compute (SM) Throughput", "Compute (SM) [%]", "SM [%]", f"sm__{_OF_PEAK}"),
    "dram_pct": ("DRAM Throughput", "SOL DRAM", f"gpu__dram_{_OF_PEAK}", f"dram__{_OF_PEAK}"),
    "l2_pct": ("L2 Cache Throughput", "SOL L2 Cache", f"lts__{_OF_PEAK}"),
    "l1_pct": (
        "L1/TEX Cache Throughput",
        "SOL L1/TEX Cache",
        "l1tex__throughput.avg.pct_of_peak_sustained_active",
    ),
    "l2_hit_pct": ("L2 Hit Rate", "lts__t_sector_hit_rate.pct"),
    "l1_hit_pct": ("L1/TEX Hit Rate", "l1tex__t_sector_hit_rate.pct"),
    "occupancy_pct": ("Achieved Occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"),
    "registers": ("Registers Per Thread", "launch__registers_per_thread"),
    "spills": ("Local Memory Spilling Requests", "derived__local_spilling_requests"),
}
_COUNTER_BY_KEY = {
    name_key(name): counter for counter, names in _COUNTER_NAMES.items() for name in names
}
#: These tell launches apart. A summary has a row for each grid that a kernel was launched with.
_LAUNCH_KEYS = ("id", "processid", "kernelname", "gridsize", "blocksize", "device")


def report_table(document: Document) -> Table | None:
    """None for a file that is no report of Nsight Compute."""
    # The patterns are slow on a large file that is something else.
    head = document.text[: 2**22].lower()
    if "kernel name" in head and (header := _HEADER.search(document.text)):
        return without_totals(read_delimited(document.part(header.start()), short_rows=True))
    return _text_table(document) if "section: " in head or "metric unit" in head else None


def recording(document: Document) -> Recording | None:
    table = report_table(document)
    if not table:
        return None

    if metric := table.column("metricname"):
        table = _duration_rows(table, metric)
        times = _metric_times(table)
    elif duration := time_column(table, *_DURATION_KEYS):
        times = microseconds(table, duration)
    else:
        raise _no_duration(table)

    name = table.column("kernelname")
    if not name:
        return None
    return recording_of(table, name, times)._replace(device=device_in(table))


def device_in(table: Table) -> str:
    device = table.column("deviceattributedisplayname")
    return ", ".join(unique(device.cells())) if device else ""


def counted_launches(table: Table) -> list[KernelCounters]:
    name = table.column("kernelname")
    if not name:
        raise table.bad_header("no column names the kernel", "Export the report again.")
    if metric := table.column("metricname"):
        return _launches_by_metric(table, metric)

    duration = time_column(table, *_DURATION_KEYS)
    times = microseconds(table, duration) if duration else np.full(table.row_count, np.nan)
    columns = {}
    for column in table.columns:
        # The row of units has become part of each header.
        if counter := _counter_called(column.name.partition(" (")[0]):
            columns[counter] = column_numbers(table, column, whole=not is_percentage(counter))
    return [
        _launch(kernel, times[row], {counter: values[row] for counter, values in columns.items()})
        for row, kernel in enumerate(name.cells())
    ]


def _launches_by_metric(table: Table, metric: Column) -> list[KernelCounters]:
    times: dict[tuple[str, ...], float] = {}
    calls: dict[tuple[str, ...], float] = {}
    if any(map(_is_duration, metric.texts)):
        durations = _duration_rows(table, metric)
        times = dict(zip(_launch_keys(durations), _metric_times(durations), strict=True))
        if invocations := durations.column("invocations"):
            calls = dict(zip(times, column_numbers(durations, invocations), strict=True))

    counted = table.only(metric.rows_where(bool(_counter_called(text)) for text in metric.texts))
    names, values = counted.column("metricname"), counted.column("metricvalue", "average")
    counters: dict[tuple[str, ...], dict[str, float]] = {key: {} for key in _launch_keys(table)}
    if names and values and counted.row_count:
        cells = names.cells(), column_numbers(counted, values)
        for key, name, value in zip(_launch_keys(counted), *cells, strict=True):
            # A later section may repeat a name.
            counters[key].setdefault(_counter_called(name) or name, value)

    return [
        _launch(key[0], times.get(key, np.nan), own, calls.get(key, 1))
        for key, own in counters.items()
    ]


def _launch_keys(table: Table) -> list[tuple[str, ...]]:
    """For each row, what tells its launch from others. The kernel's name comes first."""
    columns = filter(None, map(table.column, ("kernelname", *_LAUNCH_KEYS)))
    return list(zip(*(column.cells() for column in columns), strict=True))


def _launch(
    name: str, total_us: float, counters: Mapping[str, float], calls: float = 1
) -> KernelCounters:
    known = {counter: float(value) for counter, value in counters.items() if np.isfinite(value)}
    count = int(calls) if calls >= 1 else 1
    return KernelCounters(name, float(total_us / count) if total_us > 0 else None, known, count)


def _counter_called(metric: str) -> str | None:
    """By its label, its name, or with `--print-metric-name label-name` by both."""
    keys = name_key(metric), name_key(metric.rpartition(" (")[2])
    return _COUNTER_BY_KEY.get(keys[0]) or _COUNTER_BY_KEY.get(keys[1])


def _duration_rows(table: Table, metric: Column) -> Table:
    """One row a launch, though a report may give its duration under two names."""
    table = table.only(metric.rows_where(map(_is_duration, metric.texts)))
    if not table.row_count:
        raise _no_duration(table)
    launch_columns = map(table.column, _LAUNCH_KEYS)
    return table.first_of_each(*filter(None, launch_columns))


def _is_duration(metric: str) -> bool:
    """By its label, its name, or with `--print-metric-name label-name` by both."""
    return name_key(metric.rpartition(" (")[2]) in _DURATION_KEYS


def _metric_times(table: Table) -> Floats:
    """In microseconds. Each row has a unit of its own, and a summary gives a mean and a count."""
    values = table.column("metricvalue", "average")
    units = table.column("metricunit")
    if not (values and units):
        raise _no_duration(table)

    scales = []
    for text in units.texts:
        unit = parse_unit(text)
        if not unit or unit.kind is not MetricKind.TIME:
            cause = f"{quote(text)} is not a unit of time"
            raise table.bad_row(units.first_row(text), cause, "Export the report again.")
        scales.append(unit.scale)

    times = column_numbers(table, values, whole=max(scales) < 1) * np.array(scales)[units.codes]
    if calls := table.column("invocations"):
        times *= column_numbers(table, calls)
    return np.asarray(times)


def _no_duration(table: Table) -> InputError:
    fix = "Run ncu with --metrics gpu__time_duration.sum."
    return table.bad_header("the report has no duration", fix)


_TEXT_COLUMNS = ("ID", "Kernel Name", "Invocations", "Metric Name", "Metric Unit", "Metric Value")
#: After a kernel's name come its grid and block, or in old versions a date, and then its place.
_AFTER_NAME = re.compile(
    r"(?: ?\(\d+, ?\d+, ?\d+\)x\(\d+, ?\d+, ?\d+\)|, \d{4}-\w+-\d+ [\d:]+)?"
    r", (?:Context \d+, Stream \d+|(?:Device \d+, CC [\d.]+, )?Invocations (?P<calls>\d+))"
)
_RULE = re.compile(r"-{3,}( +-{3,})+")
_NUMBER = re.compile(r"\d[\d.,]*")
#: The words of a label start with a capital, and units in which a metric is read do not.
_UNIT = re.compile(r"%|[a-z][a-z/]*")


def _text_table(document: Document) -> Table | None:
    rows: list[tuple[int, list[str]]] = []
    launch: list[str] = []
    is_in_table = False
    for number, line in enumerate(document.text.split("\n"), 1):
        text = line.strip()
        if _RULE.fullmatch(text):
            is_in_table = not is_in_table
        elif text.startswith("Metric Name"):
            # The header stands between two rules, and the second opens the table.
            is_in_table = False
        elif found := _AFTER_NAME.search(text):
            launch = [str(number), text[: found.start()], found["calls"] or "1"]
            is_in_table = False
        elif is_in_table and launch and (metric := _metric(text)):
            rows.append((number, [*launch, *metric]))

    if not rows:
        return None
    if is_in_table:
        cause = "the report ends in the middle of a table"
        raise bad_file(document.name, rows[-1][0], cause, "Copy all of ncu's output.")
    return table_of_rows(document.name, _TEXT_COLUMNS, rows)


def _metric(text: str) -> list[str] | None:
    """Its name, unit and value. A summary has a minimum and a maximum before its average."""
    words = text.split()
    numbers = []
    while words and _NUMBER.fullmatch(words[-1]):
        numbers.append(words.pop())
    if not numbers or not words:
        return None
    unit = words.pop() if len(words) > 1 and _UNIT.fullmatch(words[-1]) else ""
    return [" ".join(words), unit, numbers[0]]
