"""nvbench's JSON and CSV."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._model.names import name_key, unique_name
from ..text.column import Column, column_of
from ..text.document import Document
from ..text.json_text import expecting
from ..text.numbers import is_measured, is_ratio, parse_numbers
from ..text.table import Record, Table, table_of_records

#: The summaries of a time, its relative deviation and its samples, from the best measure to use.
_MEASURES = (
    ("nv/cold/time/gpu/mean", "nv/cold/time/gpu/stdev/relative", "nv/cold/sample_size"),
    ("nv/cpu_only/time/cpu/mean", "nv/cpu_only/time/cpu/stdev/relative", "nv/cpu_only/sample_size"),
    ("nv/batch/time/gpu/mean", "", "nv/batch/sample_size"),
)
_CSV_TIMES = ("gputimesec", "cputimesec", "batchgpusec")
_CSV_SUMMARY = re.compile(r"(?i)^(samples|noise|bwutil)$|\(.*\)$|/s$")
_CONSOLE_TIMES = ("GPU Time", "CPU Time", "Batch GPU")
#: A benchmark that throws is recorded as skipped, with this reason.
_EXCEPTION = "Unexpected error"


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json or '"states"' not in document.text:
        return []

    records = []
    skipped = 0
    with expecting("nvbench output", document.name):
        devices = _device_names(document.json.get("devices") or ())
        for benchmark in document.json["benchmarks"]:
            for state in benchmark["states"] or ():
                if state.get("is_skipped") and not _exception_in(state):
                    skipped += 1
                else:
                    records.append(_record(benchmark["name"], state, devices))

    return [table_of_records(document.name, records).with_skipped_cases(skipped)]


def adapt(table: Table) -> Table | None:
    """Columns come in the order that benchmarks first use them, so axes may follow summaries."""
    keys = [name_key(name) for name in table.names]
    times = [at for key in _CSV_TIMES for at, own_key in enumerate(keys) if own_key == key]
    if keys[:1] != ["benchmark"] or "skipped" not in keys or not times:
        return None
    first_summary = keys.index("skipped")
    skipped = table.columns[first_summary]
    was_run = skipped.rows_where(text != "Yes" for text in skipped.texts)

    later = table.columns[first_summary + 1 :]
    axes = [*table.columns[:first_summary], *(each for each in later if not _is_summary(each))]
    # An axis may come again as a power of two, and as the count of elements.
    by_name = {axis.name: axis for axis in reversed(axes)}
    axes = [axis for axis in axes if axis is by_name.get(axis.name.removesuffix(" (pow2)"), axis)]

    # Each row takes the best time that it has, and the noise to the right of that.
    means, noises = [], []
    for row in range(table.row_count):
        at = next((at for at in times if table.columns[at].at(row)), times[0])
        means.append(table.columns[at].at(row))
        noises.append(table.columns[at + 1].at(row) if keys[at + 1 : at + 2] == ["noise"] else "")
    noise = column_of("time_cv_pct", noises)
    percentages = [repr(100 * value) for value in parse_numbers(noise, ".").values.tolist()]

    columns = [*axes, column_of("mean_time_s", means), replace(noise, texts=percentages)]
    dims = frozenset(column.name for column in axes)
    adapted = replace(table, columns=columns, dims=dims).only(was_run)
    return adapted.with_skipped_cases(int((~was_run).sum())) if adapted.row_count else None


def _is_summary(column: Column) -> bool:
    """Throughputs and hardware counters follow from the run, and an axis has chosen values."""
    if _CSV_SUMMARY.search(column.name):
        return True
    return any(is_measured(text) for text in column.texts)


def _exception_in(state: Mapping[str, Any]) -> str:
    reason = str(state.get("skip_reason") or "")
    return reason if reason.startswith(_EXCEPTION) else ""


def _device_names(devices: Sequence[Mapping[str, Any]]) -> dict[int, str]:
    """By id. Cards of one model are numbered."""
    cards = Counter(device["name"] for device in devices)
    names = {}
    for device in devices:
        names[device["id"]] = device["name"]
        if cards[device["name"]] > 1:
            names[device["id"]] += f" #{device['id']}"
    return names


def _record(benchmark: str, state: Mapping[str, Any], devices: Mapping[int, str]) -> Record:
    device = devices.get(state.get("device", -1), state.get("device"))
    dims = {"benchmark": benchmark, "device": device}
    for axis in state.get("axis_values") or ():
        dims[unique_name(axis["name"], dims)] = axis["value"]

    summaries = _summaries(state)
    tags = next((tags for tags in _MEASURES if tags[0] in summaries), _MEASURES[0])
    mean, noise, samples = map(summaries.get, tags)
    failure = _exception_in(state) or ("" if mean else "no time was recorded")
    fields = {
        "mean_time_s": mean,
        "std_time_s": float(mean) * float(noise) if mean and noise else None,
        "trials": samples,
        "status": f"failed: {failure}" if failure else "",
    }
    return Record(0, dims, fields)


def _summaries(state: Mapping[str, Any]) -> dict[str, Any]:
    """Each one's value, by its tag."""
    values = {}
    for summary in state.get("summaries") or ():
        for datum in summary.get("data") or ():
            if datum["name"] == "value":
                values[summary["tag"]] = datum["value"]
    return values


def adapt_console(table: Table) -> Table:
    """Its console prints Markdown: the axes, `Samples`, then each time with its `Noise`."""
    times = [table.names.index(name) for name in _CONSOLE_TIMES if name in table.names]
    if "Samples" not in table.names or not times:
        return table
    first_figure, time = table.names.index("Samples"), times[0]
    # Other tables have a `CPU Time` too, but only nvbench counts samples as `500x`.
    counts = table.columns[first_figure].texts
    if "GPU Time" not in table.names and not all(text.endswith("x") for text in counts):
        return table

    columns = list(table.columns)
    samples = columns[first_figure]
    columns[first_figure] = column_of("rounds", [text.rstrip("x") for text in samples.cells()])
    cells = columns[time].cells()
    if table.names[time + 1 : time + 2] == ["Noise"]:
        pairs = zip(cells, columns[time + 1].cells(), strict=True)
        cells = [f"{mean} ± {noise}" if is_ratio(noise) else mean for mean, noise in pairs]
    columns[time] = column_of("time", cells)
    others = frozenset(column.name for column in columns[first_figure:]) - {"rounds", "time"}
    dims = table.dims | set(table.names[:first_figure])
    return replace(table, columns=columns, dims=dims, bookkeeping=others)
