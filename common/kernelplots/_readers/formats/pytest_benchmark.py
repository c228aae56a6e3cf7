"""pytest-benchmark's JSON."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..._model.names import unique_name
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json or not (
        "machine_info" in document.json or '"fullname"' in document.text
    ):
        return []
    with expecting("pytest-benchmark output", document.name):
        entries = document.json["benchmarks"]
        shapes = [_shape(entry, "name") for entry in entries]
        if len({repr(shape) for shape in shapes}) < len(
            {entry.get("fullname") for entry in entries}
        ):
            # Tests of one name in two modules, or parameters that print alike, must not pool.
            shapes = [_shape(entry, "fullname") | {"id": entry.get("param")} for entry in entries]
        records = [
            record
            for shape, entry in zip(shapes, entries, strict=True)
            for record in _records(shape, entry["stats"])
        ]
        cpu = document.json.get("machine_info", {}).get("cpu", {})
        return [
            replace(
                table_of_records(document.name, records),
                device=str(cpu.get("brand_raw", cpu.get("brand", ""))),
            )
        ]


def _shape(entry: Mapping[str, Any], key: str) -> dict[str, object]:
    test, _, identifier = entry[key].partition("[")
    params = entry.get("params") or ({"id": identifier[:-1]} if identifier else {})
    return {"test": test} | {
        unique_name(name, ["test"]): _text(value) for name, value in params.items()
    }


def _text(value: object) -> str:
    """An object's address differs from run to run, and would keep its cases from matching."""
    return re.sub(
        r"^UNSERIALIZABLE\[(?:<function (\S+) at \w+>|(.*))\]$", r"\1\2", str(value)
    ).split(" at 0x")[0]


def _records(shape: Mapping[str, object], stats: Mapping[str, Any]) -> Iterator[Record]:
    for trial, seconds in enumerate(stats.get("data") or ()):
        yield 0, shape, {"trial": trial, "median_s": seconds}
    if not stats.get("data"):
        spread = (
            {"q1_s": stats.get("q1"), "q3_s": stats.get("q3")} if stats.get("rounds") != 1 else {}
        )
        yield 0, shape, {"median_s": stats["median"], **spread, "rounds": stats.get("rounds")}
