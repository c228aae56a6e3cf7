"""Google Benchmark's JSON and CSV."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..._errors import bad_file
from ..._model.names import split_words
from ..text.captions import is_rule, with_captions
from ..text.document import Document
from ..text.json_text import expecting
from ..text.table import Record, Table, table_of_records

_FORMAT = "Google Benchmark output"
#: A part of a benchmark's name that says how it was timed, and is no argument.
_OPTION = re.compile(r"(real|manual|process)_time|(min_time|min_warmup_time|iterations|repeats):.*")
_NAMED_ARGUMENT = re.compile(r"(?P<name>[A-Za-z_]\w*):(?P<value>[^:].*)")
_CONSOLE_HEADER = re.compile(r"(?m)^\s*Benchmark\s+Time\s+CPU\s+Iterations")
_CONSOLE_ROW = re.compile(
    r"\s*+(?P<name>\S.*?)\s++(?P<real_time>[\d.e+]++) (?P<time_unit>[num]?s)"
    r"\s++[\d.e+]++ [num]?s\s++(?P<iterations>\d++)"
)
_CUT_ROW = re.compile(r"\s*+\S++\s{2,}+[\d.]++(?: [num]?s?(?:\s++[\d.]*+(?: [num]?s?)?)?)?\s*+")
#: An aggregate such as the coefficient of variation.
_PERCENTAGE_ROW = re.compile(r"\s*+\S++\s++[\d.]++ %")
_CONSOLE_FAULT = re.compile(
    r"\s*+(?P<name>\S.*?)\s++(?P<kind>ERROR OCCURRED|SKIPPED): '(?P<message>.*)'\s*"
)
_CONSOLE_COUNTER = re.compile(
    r"(?P<name>\w++)=(?P<value>\d++(?:\.\d++)?)(?P<prefix>[kKMGTP])?(?P<binary>i)?/s"
)
#: What it prints of the machine, over the header.
_CONTEXT = re.compile(
    r"\s*(?:\d{4}-\d\d-\d\d|Running |Run on |CPU Caches|L\d [DIU]|Load Average|\*\*\*WARNING)"
)
#: A counter that is a rate, by its name.
_RATE_COUNTER = re.compile(r"(?i)(?:bytes|items)_per_second|[kmgt]?flops")
#: The kind of an entry that is one repetition, and no aggregate.
_REPETITION = ""


class _Entry(NamedTuple):
    line: int
    fields: Mapping[str, Any]


def tables(document: Document) -> list[Table]:
    # People give their own results the key `benchmarks` too.
    is_own = "context" in document.json or '"real_time"' in document.text
    if "benchmarks" not in document.json or not is_own:
        return []
    with expecting(_FORMAT, document.name):
        entries = [_Entry(0, fields) for fields in document.json["benchmarks"]]
        table = _table(document.name, entries)
        host = document.json.get("context", {}).get("host_name")
    return [replace(table, device=f"host {host}" if host else "")]


def has_short_rows(document: Document) -> bool:
    """In the CSV, the row of an error has no cells for the user's counters."""
    return "error_occurred,error_message," in document.text[: 2**16]


def console_tables(document: Document) -> list[Table]:
    if "Iterations" not in document.text or not _CONSOLE_HEADER.search(document.text):
        return []

    runs: list[tuple[list[_Entry], list[str]]] = []
    caption: list[str] = []
    for number, text in document.lines:
        if _CONSOLE_HEADER.match(text):
            # With tabular counters, the header comes again whenever they change.
            if not runs or caption:
                runs.append(([], caption))
            caption = []
        elif runs and (fields := _console_fields(text)):
            runs[-1][0].append(_Entry(number, fields))
            caption = []
        elif runs and _CUT_ROW.fullmatch(text):
            raise bad_file(document.name, number, "the row is cut short", "Complete or delete it.")
        elif not (is_rule(text) or _CONTEXT.match(text) or _PERCENTAGE_ROW.match(text)):
            caption.append(text.strip())
    return with_captions([([_table(document.name, rows)], text) for rows, text in runs if rows])


def _console_fields(text: str) -> dict[str, object] | None:
    """As the JSON has them."""
    if fault := _CONSOLE_FAULT.fullmatch(text):
        kind = "skipped" if fault["kind"] == "SKIPPED" else "error_occurred"
        return {"name": fault["name"], kind: True, "error_message": fault["message"]}
    row = _CONSOLE_ROW.match(text)
    if not row:
        return None

    fields: dict[str, object] = row.groupdict()
    for counter in _CONSOLE_COUNTER.finditer(text, row.end()):
        base = 1024 if counter["binary"] else 1000
        power = " kMGTP".index((counter["prefix"] or " ").replace("K", "k"))
        fields[counter["name"]] = float(counter["value"]) * base**power
    return fields


def adapt(table: Table) -> Table | None:
    if not all(table.column(key) for key in ("name", "iterations", "realtime", "cputime")):
        return None

    # The CSV has the same fields as the JSON.
    names = ["_".join(split_words(name)) for name in table.names]
    entries = []
    for row, cells in enumerate(zip(*(column.cells() for column in table.columns), strict=True)):
        entries.append(_Entry(table.line(row), dict(zip(names, cells, strict=True))))
    with expecting(_FORMAT, table.file):
        adapted = _table(table.file, entries)
    if not adapted.row_count:
        return None
    omissions = table.omissions + adapted.omissions
    return replace(adapted, separator=table.separator, notes=table.notes, omissions=omissions)


def _table(file: str, entries: Sequence[_Entry]) -> Table:
    names = [entry.fields["name"] for entry in entries]
    aggregated = {
        name.removesuffix("_stddev"): entry.fields.get("iterations")
        for name, entry in zip(names, entries, strict=True)
        if name.endswith("_stddev")
    }

    benchmarks: dict[str, dict[str, list[_Entry]]] = {}
    instances: dict[str, list[object]] = {}
    for entry in entries:
        name, kind = _split_name(entry.fields, aggregated)
        # Two registrations may share a name, and are no repetitions of each other.
        instance = entry.fields.get("family_index"), entry.fields.get("per_family_instance_index")
        namesakes = instances.setdefault(name, [])
        if instance not in namesakes:
            namesakes.append(instance)
        if position := namesakes.index(instance):
            name = f"{name}/registration:{position + 1}"
        benchmarks.setdefault(name, {}).setdefault(kind, []).append(entry)

    records: list[Record] = []
    for name, by_kind in benchmarks.items():
        records += _records(name, by_kind)
    table = table_of_records(file, records)
    table = table.with_skipped_cases(sum(_is_skipped(entry.fields) for entry in entries))

    # Dimensions come first, and `options` last of them, however late an argument first appears.
    columns = sorted(
        table.columns, key=lambda column: (column.name not in table.dims, column.name == "options")
    )
    return replace(table, columns=columns)


def _is_skipped(fields: Mapping[str, Any]) -> bool:
    """The CSV has no field for it, and says that the message it holds is no error."""
    has_no_error = str(fields.get("error_occurred")).lower() == "false"
    return bool(fields.get("skipped")) or (has_no_error and fields.get("real_time") == "")


def _split_name(fields: Mapping[str, Any], aggregated: Mapping[str, object]) -> tuple[str, str]:
    """The benchmark's name, and the kind of the entry, such as `median`.

    `aggregated` has the number of repetitions of each benchmark that has aggregates.
    """
    # A statistic of the user's own may have any name, and has the repetitions for iterations.
    name = fields["name"]
    for cut in re.finditer("_", name):
        if aggregated.get(name[: cut.start()], False) == fields.get("iterations"):
            return name[: cut.start()], name[cut.end() :]

    stem, _, suffix = fields["name"].rpartition("_")
    if "run_type" in fields:
        is_aggregate = fields["run_type"] == "aggregate"
    else:
        # `BM_mean` is a benchmark of its own unless a deviation stands beside it.
        is_aggregate = stem in aggregated or suffix in ("BigO", "RMS")
    return (stem, suffix) if is_aggregate else (fields["name"], _REPETITION)


def _records(name: str, by_kind: Mapping[str, list[_Entry]]) -> Iterator[Record]:
    """The repetitions are samples. Aggregates are used only without them."""
    entries = by_kind.get(_REPETITION) or by_kind.get("median") or by_kind.get("mean") or []
    deviation = None
    if _REPETITION not in by_kind and "stddev" in by_kind:
        deviation = by_kind["stddev"][0].fields["real_time"]

    for trial, (line, entry) in enumerate(entries):
        if _is_skipped(entry):
            continue
        has_failed = str(entry.get("error_occurred")).lower() == "true"

        # Each entry has a unit of its own, which in the cell wins over the header's.
        unit = entry.get("time_unit") or "ns"
        fields = {"trial": trial, "time_ns": "failed"}
        if not has_failed:
            fields["time_ns"] = f"{entry['real_time']} {unit}"
        if deviation is not None:
            fields["time_std_ns"] = f"{deviation} {unit}"
        for rate in filter(_RATE_COUNTER.fullmatch, entry):
            if entry.get(rate) not in (None, ""):
                fields[_name_of_rate(rate, entry[rate])] = entry[rate]
        if has_failed:
            fields["status"] = f"failed: {entry.get('error_message', '')}"
        yield Record(line, _dims(name), fields)


def _name_of_rate(counter: str, value: Any) -> str:
    """People call a counter `gflops`, and leave it to the console to print 5e9 as `5G/s`."""
    is_unscaled = counter.lower() in ("gflops", "tflops") and float(value) >= 1e7
    return "flops/s" if is_unscaled else counter


def _dims(name: str) -> dict[str, str]:
    """`BM_copy<a/b>/64/threads:2/real_time` has a family, two arguments and an option."""
    family, *parts = re.split(r"/(?![^<>]*>)", name)
    options = [part for part in parts if _OPTION.fullmatch(part)]
    arguments = [part for part in parts if part not in options]

    dims = {"benchmark": family}
    for position, argument in enumerate(arguments, 1):
        named = _NAMED_ARGUMENT.fullmatch(argument)
        if named and named["name"] not in dims:
            dims[named["name"]] = named["value"]
        else:
            dims[f"arg{position}"] = argument
    dims["options"] = "/".join(options)
    return dims
