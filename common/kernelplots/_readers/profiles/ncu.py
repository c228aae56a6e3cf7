"""Nsight Compute's --csv: a row for each metric, or with --page raw a row for each launch."""

import re

import numpy as np

from ..._collections import unique
from ..._errors import InputError
from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.names import name_key
from ..._model.units import parse_unit
from ..._wording.text import quote
from ..text.column import Column
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.table import Table
from .columns import column_numbers, microseconds, recording_of, time_column
from .recording import Recording

_HEADER = re.compile(r"(?im)^(?=.*Kernel Name)(?=.*(?:Metric Name|Process ID|gpu__time)).*")
_DURATION_KEYS = ("gputimedurationsum", "duration", "gputimedurationavg")


def recording(document: Document) -> Recording | None:
    # The pattern is slow on a large file that is something else.
    if "kernel name" not in document.text[: 2**22].lower():
        return None
    header = _HEADER.search(document.text)
    if not header:
        return None

    table = read_delimited(document.part(header.start()), short_rows=True)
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
    device = table.column("deviceattributedisplayname")
    devices = unique(device.cells()) if device else ()
    return recording_of(table, name, times)._replace(device=", ".join(devices))


def _duration_rows(table: Table, metric: Column) -> Table:
    """One row a launch, though a report may give its duration under two names."""
    table = table.only(metric.rows_where(map(_is_duration, metric.texts)))
    if not table.row_count:
        raise _no_duration(table)
    # A summary has a row for each grid that a kernel was launched with.
    keys = ("id", "processid", "kernelname", "gridsize", "blocksize", "device")
    launch_columns = map(table.column, keys)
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
