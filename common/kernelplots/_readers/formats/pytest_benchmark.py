"""pytest-benchmark's JSON."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._model.names import unique_name
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records

_UNSERIALIZABLE = re.compile(r"^UNSERIALIZABLE\[(?:<function (\S+) at \w+>|(.*))\]$")


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json:
        return []
    if "machine_info" not in document.json and '"fullname"' not in document.text:
        return []

    with expecting("pytest-benchmark output", document.name):
        entries = document.json["benchmarks"]
        records: list[Record] = []
        for dims, entry in zip(_dims_of_each(entries), entries, strict=True):
            records += _records(dims, entry["stats"])
        cpu = document.json.get("machine_info", {}).get("cpu", {})
        device = str(cpu.get("brand_raw", cpu.get("brand", "")))
    return [replace(table_of_records(document.name, records), device=device)]


def _dims_of_each(entries: Sequence[Mapping[str, Any]]) -> list[dict[str, object]]:
    short = [_dims(entry, "name") for entry in entries]
    tests = {entry.get("fullname") for entry in entries}
    if len({repr(dims) for dims in short}) >= len(tests):
        return short
    # Tests of one name in two modules, or parameters that print alike, must not pool.
    return [_dims(entry, "fullname") | {"id": entry.get("param")} for entry in entries]


def _dims(entry: Mapping[str, Any], name_field: str) -> dict[str, object]:
    test, _, identifier = entry[name_field].partition("[")
    parameters = entry.get("params") or {}
    if identifier and not parameters:
        parameters = {"id": identifier[:-1]}

    dims = {"test": test}
    for name, value in parameters.items():
        dims[unique_name(name, ["test"])] = _without_address(value)
    return dims


def _without_address(value: object) -> str:
    """An object's address differs from run to run, and would keep its cases from matching."""
    return _UNSERIALIZABLE.sub(r"\1\2", str(value)).partition(" at 0x")[0]


def _records(dims: Mapping[str, object], stats: Mapping[str, Any]) -> list[Record]:
    """The samples where they were saved, and otherwise their summary."""
    if samples := stats.get("data"):
        return [
            Record(0, dims, {"trial": trial, "median_s": seconds})
            for trial, seconds in enumerate(samples)
        ]

    summary = {"median_s": stats["median"]}
    if stats.get("rounds") != 1:
        summary |= {"q1_s": stats.get("q1"), "q3_s": stats.get("q3")}
    summary["rounds"] = stats.get("rounds")
    return [Record(0, dims, summary)]
