"""nvbench's JSON."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..._model.names import unique_name
from ..._wording.text import plural
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json or '"states"' not in document.text:
        return []
    with expecting("nvbench output", document.name):
        models = Counter(device["name"] for device in document.json.get("devices") or ())
        devices = {
            device["id"]: device["name"]
            + (f" #{device['id']}" if models[device["name"]] > 1 else "")
            for device in document.json.get("devices") or ()
        }
        states = [
            (one["name"], state)
            for one in document.json["benchmarks"]
            for state in one["states"] or ()
        ]
        records = [
            _record(name, state, devices) for name, state in states if not state.get("is_skipped")
        ]
    skipped = len(states) - len(records)
    notes = (f"nvbench skipped {plural(skipped, 'state')}.",) if skipped else ()
    return [replace(table_of_records(document.name, records), notes=notes)]


def _record(benchmark: str, state: Mapping[str, Any], devices: Mapping[int, str]) -> Record:
    shape = {
        "benchmark": benchmark,
        "device": devices.get(state.get("device", -1), state.get("device")),
    }
    for axis in state.get("axis_values") or ():
        shape[unique_name(axis["name"], list(shape))] = axis["value"]
    summaries = {
        summary["tag"]: datum["value"]
        for summary in state.get("summaries") or ()
        for datum in summary.get("data") or ()
        if datum["name"] == "value"
    }
    mean, noise = (
        summaries.get("nv/cold/time/gpu/mean"),
        summaries.get("nv/cold/time/gpu/stdev/relative"),
    )
    values = {
        "mean_time_s": mean,
        "std_time_s": float(mean) * float(noise) if mean and noise else None,
        "trials": summaries.get("nv/cold/sample_size"),
        "status": "" if mean else "failed: no cold GPU time",
    }
    return 0, shape, values
