"""Google Benchmark's JSON and CSV."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._collections import group_by
from ..._model.names import split_words
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records

_AGGREGATE = re.compile(r"(.*)_(mean|median|stddev|cv|BigO|RMS)")
_OPTION = re.compile(r"(real|manual|process)_time|(min_time|min_warmup_time|iterations|repeats):.*")

Entry = tuple[int, Mapping[str, Any]]


def tables(document: Document) -> list[Table]:
    if "benchmarks" not in document.json:
        return []
    with expecting("Google Benchmark output", document.name):
        table = _table(document.name, [(0, entry) for entry in document.json["benchmarks"]])
        host = document.json.get("context", {}).get("host_name")
        return [replace(table, device=f"host {host}" if host else "")]


def adapt(table: Table) -> Table | None:
    if not all(table.column(key) for key in ("name", "iterations", "realtime", "cputime")):
        return None
    names = ["_".join(split_words(column.name)) for column in table.columns]
    rows = zip(*(column.cells() for column in table.columns), strict=True)
    entries = [
        (table.line(row), dict(zip(names, cells, strict=True))) for row, cells in enumerate(rows)
    ]
    with expecting("Google Benchmark output", table.file):
        adapted = _table(table.file, entries)
    return (
        replace(adapted, separator=table.separator, notes=table.notes)
        if len(adapted.lines)
        else None
    )


def _table(file: str, entries: Sequence[Entry]) -> Table:
    aggregated = {
        found[1]
        for _, entry in entries
        if (found := _AGGREGATE.fullmatch(entry["name"])) and found[2] == "stddev"
    }
    by_run = group_by(entries, lambda entry: _split(entry[1], aggregated)[0])
    table = table_of_records(
        file, [record for name, run in by_run.items() for record in _records(name, run, aggregated)]
    )
    return replace(
        table,
        columns=sorted(
            table.columns, key=lambda c: (c.name not in table.dims, c.name == "options")
        ),
    )


def _split(entry: Mapping[str, Any], aggregated: set[str]) -> tuple[str, str]:
    """The benchmark's name, and which aggregate of it this is, if any."""
    name = entry["name"]
    stem, _, suffix = name.rpartition("_")
    if "run_type" in entry:
        return (stem, suffix) if entry["run_type"] == "aggregate" else (name, "")
    # Without run_type, `BM_mean` is a benchmark of its own unless a deviation stands beside it.
    return (stem, suffix) if stem in aggregated or suffix in ("BigO", "RMS") else (name, "")


def _records(name: str, run: list[Entry], aggregated: set[str]) -> Iterator[Record]:
    by_kind = group_by(run, lambda entry: _split(entry[1], aggregated)[1])
    deviation = (
        by_kind["stddev"][0][1]["real_time"] if "stddev" in by_kind and "" not in by_kind else None
    )
    for trial, (line, entry) in enumerate(
        by_kind.get("") or by_kind.get("median") or by_kind.get("mean") or ()
    ):
        failed = str(entry.get("error_occurred")).lower() == "true"
        if not entry.get("skipped"):
            unit = entry.get("time_unit") or "ns"
            values = {
                "trial": trial,
                "time_ns": "failed" if failed else f"{entry['real_time']} {unit}",
                "time_std_ns": None if deviation is None else f"{deviation} {unit}",
                "bytes_per_second": entry.get("bytes_per_second"),
                "items_per_second": entry.get("items_per_second"),
                "status": f"failed: {entry.get('error_message', '')}" if failed else "",
            }
            yield (
                line,
                _shape(name),
                {
                    "time_ns" if key == "time" else key: value
                    for key, value in values.items()
                    if value not in (None, "")
                },
            )


def _shape(name: str) -> dict[str, str]:
    family, *parts = re.split(r"/(?![^<>]*>)", name)
    shape = {"benchmark": family}
    for position, part in enumerate((part for part in parts if not _OPTION.fullmatch(part)), 1):
        named = re.fullmatch(r"([A-Za-z_]\w*):([^:].*)", part)
        shape |= (
            {named[1]: named[2]} if named and named[1] not in shape else {f"arg{position}": part}
        )
    return shape | {"options": "/".join(filter(_OPTION.fullmatch, parts))}
