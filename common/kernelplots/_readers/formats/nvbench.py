"""nvbench's JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..._model.names import unique_name
from ..._wording.notes.reading import SkippedStates
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json or '"states"' not in document.text:
        return []

    records = []
    skipped = 0
    with expecting("nvbench output", document.name):
        devices = _device_names(document.json.get("devices") or ())
        for benchmark in document.json["benchmarks"]:
            for state in benchmark["states"] or ():
                if state.get("is_skipped"):
                    skipped += 1
                else:
                    records.append(_record(benchmark["name"], state, devices))

    table = table_of_records(document.name, records)
    return [table.with_notes(SkippedStates(skipped)) if skipped else table]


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
    mean = summaries.get("nv/cold/time/gpu/mean")
    noise = summaries.get("nv/cold/time/gpu/stdev/relative")
    fields = {
        "mean_time_s": mean,
        "std_time_s": float(mean) * float(noise) if mean and noise else None,
        "trials": summaries.get("nv/cold/sample_size"),
        "status": "" if mean else "failed: no cold GPU time",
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
