"""Nsight Compute's --csv: a row for each metric, or with --page raw a row for each launch."""

import re

import numpy as np

from ..._errors import InputError, bad_file
from ..._model.measurement import Floats
from ..._model.names import name_key
from ..._model.units import parse_unit
from ..._wording.text import quote
from ..text.column import Column, factorize
from ..text.delimited import read_delimited
from ..text.document import Document
from ..text.table import Table
from .columns import microseconds, numbers, recording_of, time_column
from .tally import Recording

_HEADER = re.compile(r"^(?=.*Kernel Name)(?=.*(?:Metric Name|Process ID|gpu__time)).*", re.M | re.I)
_DURATIONS = ("gputimedurationsum", "duration", "gputimedurationavg")


def recording(document: Document) -> Recording | None:
    header = (
        _HEADER.search(document.text) if "kernel name" in document.text[: 2**22].lower() else None
    )
    if not header:
        return None
    table = read_delimited(document.part(header.start()), short_rows=True)
    if metric := table.column("metricname"):
        table = _duration_rows(table, metric)
        times = _scaled_values(table)
    elif duration := time_column(table, *_DURATIONS):
        times = microseconds(table, duration)
    else:
        raise _no_duration(table)
    name, device = table.column("kernelname"), table.column("deviceattributedisplayname")
    return (
        recording_of(table, name, times)._replace(device=device.at(0) if device else "")
        if name
        else None
    )


def _duration_rows(table: Table, metric: Column) -> Table:
    """One row a launch, though a report may give its duration under two names."""
    table = table.only(metric.rows_where(name_key(text) in _DURATIONS for text in metric.texts))
    if not len(table.lines):
        raise _no_duration(table)
    launch = [
        column.codes for key in ("id", "processid", "kernelname") if (column := table.column(key))
    ]
    first = factorize(launch, len(table.lines))[1]
    return table.only(np.isin(np.arange(len(table.lines)), first))


def _scaled_values(table: Table) -> Floats:
    value, unit, calls = (
        table.column("metricvalue", "average"),
        table.column("metricunit"),
        table.column("invocations"),
    )
    if not (value and unit):
        raise _no_duration(table)
    scales = []
    for text in unit.texts:
        parsed = parse_unit(text)
        if not parsed or parsed.kind != "time":
            line = table.line(unit.first_row(text))
            raise bad_file(
                table.file, line, f"{quote(text)} is not a unit of time", "Export the report again."
            )
        scales.append(parsed.scale)
    return np.asarray(
        numbers(table, value, whole=max(scales) < 1)
        * np.array(scales)[unit.codes]
        * (numbers(table, calls) if calls else 1)
    )


def _no_duration(table: Table) -> InputError:
    return bad_file(
        table.file,
        table.header_line,
        "the report has no duration",
        "Run ncu with --metrics gpu__time_duration.sum.",
    )
