"""pytest-benchmark's JSON, and the tables that it prints."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._errors import bad_file
from ..._model.names import unique_name
from ..._wording.text import quote
from ..text.captions import is_caption, is_rule, with_captions
from ..text.document import Document, Line
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records

_NAMELESS = re.compile(r"^UNSERIALIZABLE\[(?:.*(?:<lambda>|object) at 0x|.*<locals>|functools\.)")
#: Between the parts of an id, which `1e-05` and `-1` also have.
_DASH = re.compile(r"(?<=[^-])(?<!\de)-|(?<=\de)-(?!\d)")
_OPS_FACTORS = {"": 1.0, "K": 1e3, "M": 1e6}
_UNSERIALIZABLE = re.compile(r"^UNSERIALIZABLE\[(?:<function (\S+) at \w+>|(.*))\]$")


_CONSOLE_HEADER = re.compile(r"(?m)^\s*Name \(time in (?P<unit>\w+)\)(?P<columns>.*)")
#: Each figure is followed by its ratio to the best, as in `(1.94)` or `(>1000.0)`.
_RATIO = re.compile(r"\s+\(>?[\d.,]+\)|\s+\((?:inf|nan)\)")
_CONSOLE_COLUMNS = {"Min": "min", "Max": "max", "Mean": "mean", "StdDev": "std", "Median": "median"}


def console_tables(document: Document) -> list[Table]:
    if "Name (time in " not in document.text:
        return []

    # One run prints a table for each group, so a new run starts where a name comes again.
    runs: list[tuple[dict[str, Record], list[str]]] = []
    caption: list[str] = []
    header = None
    in_this_table: set[str] = set()
    for line in document.lines:
        if found := _CONSOLE_HEADER.match(line.text):
            header = found
            in_this_table.clear()
        elif not line.text.strip() or "-- benchmark" in line.text:
            header = None
        elif header and not is_rule(line.text):
            name, record = _console_record(document, line, header)
            if name in in_this_table:
                cause = f"two tests are both called {quote(name)}, and are sorted by their speed"
                fix = "Run pytest with --benchmark-name=long, or give its --benchmark-json."
                raise bad_file(document.name, line.number, cause, fix)
            in_this_table.add(name)
            if not runs or name in runs[-1][0]:
                runs.append(({}, caption))
            runs[-1][0][name] = record
            caption = []
        elif not is_rule(line.text) and is_caption(line.text) and line.text != "Legend:":
            caption.append(line.text.strip())
    return with_captions(
        [([table_of_records(document.name, list(rows.values()))], text) for rows, text in runs]
    )


def _console_record(document: Document, line: Line, header: re.Match[str]) -> tuple[str, Record]:
    columns = re.sub(r"\(\w+/s\)", "", header["columns"]).split()
    name, _, figures = line.text.strip().partition("   ")
    cells = _RATIO.sub("", figures).split()
    if len(cells) != len(columns):
        cause = "the row does not have a cell for each column"
        raise bad_file(document.name, line.number, cause, "Complete or delete it.")

    fields = {}
    for column, cell in zip(columns, cells, strict=True):
        if column in _CONSOLE_COLUMNS:
            fields[f"{_CONSOLE_COLUMNS[column]}_{header['unit']}"] = cell.replace(",", "")
        elif column == "Rounds":
            fields["rounds"] = cell
        elif column == "OPS" and _CONSOLE_COLUMNS.keys().isdisjoint(columns):
            prefix = re.search(r"OPS \(([KM])", header["columns"])
            factor = _OPS_FACTORS[prefix[1] if prefix else ""]
            with suppress(ValueError):
                cell = f"{float(cell.replace(',', '')) * factor:.12g}"
            fields["ops/s"] = cell

    # The extremes of thousands of rounds say nothing of the median. The quartiles lie within
    # one interquartile range of it.
    by_column = {column: cell.replace(",", "") for column, cell in zip(columns, cells, strict=True)}
    with suppress(KeyError, ValueError):
        median, iqr = float(by_column["Median"]), float(by_column["IQR"])
        fields[f"q1_{header['unit']}"] = f"{max(median - iqr, float(by_column.get('Min', 0))):.12g}"
        fields[f"q3_{header['unit']}"] = f"{median + iqr:.12g}"

    # With --benchmark-compare, the saved run's name follows in brackets.
    parts = re.fullmatch(r"(?P<test>[^\[]*?)(?:\[(?P<id>.*)\])?(?: \((?P<saved>[^()]*)\))?", name)
    dims = {"test": parts["test"] if parts else name}
    if parts and parts["id"]:
        dims |= {f"arg{at}": text for at, text in enumerate(_DASH.split(parts["id"]), 1)}
    if parts and parts["saved"]:
        dims["saved"] = parts["saved"]
    return name, Record(line.number, dims, fields)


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

    # The id has a part for each parameter, which is all that names a lambda or an object.
    parts = _DASH.split(identifier[:-1]) if len(parameters) > 1 else [identifier[:-1]]
    nameless = [name for name, value in parameters.items() if _NAMELESS.search(str(value))]
    # A tuple's part is its parameter's name and a number.
    claimed = {*map(str, parameters.values()), *(parameters.keys() - set(nameless))}
    unclaimed = [part for part in parts if claimed.isdisjoint([part, part.rstrip("0123456789")])]
    if len(unclaimed) == len(nameless):
        names = dict(zip(nameless, unclaimed, strict=True))
    else:
        names = dict.fromkeys(nameless, "-".join(unclaimed))

    dims = {"test": test}
    for name, value in parameters.items():
        dims[unique_name(name, ["test"])] = names.get(name) or _without_address(value)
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
