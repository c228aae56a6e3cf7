"""JSON and JSON Lines of no particular tool: records, objects nested by name, lists of samples."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import starmap, zip_longest
from typing import Any, NamedTuple

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.dim_kinds import describes_problem, is_size
from ..._model.enums import MetricKind
from ..._model.names import customary_baseline, name_key, split_words, unique_name
from ..text.document import Document
from ..text.headers import parse_header
from ..text.numbers import is_measured, looks_numeric
from ..text.table import Record, Table, table_of_records

_SIZE = re.compile(r"\d[\dx×, ]*[kKM]?")


class _Found(NamedTuple):
    #: The records of one depth and kind make a table.
    depth: int
    record: Record


def tables(document: Document) -> list[Table]:
    found: list[_Found] = []
    for line, value in document.json_values:
        found += _records_in(value, Record(line, {}, {}), 0)
    found = _without_the_container(found)

    tables = []
    for records in group_by(found, lambda each: each.depth).values():
        for alike in _split_unlike([each.record for each in records]):
            tables.append(table_of_records(document.name, alike))
    return [table for table in tables if table.columns]


def _without_the_container(found: list[_Found]) -> list[_Found]:
    """A plural such as `points` that stands over every record says nothing of any of them."""
    names = {str(each.record.dims.get("name", "")) for each in found}
    if len(names) != 1 or not re.fullmatch("[a-z_]+[^aisu]s", names.pop()):
        return found
    unwrapped = []
    for depth, record in found:
        dims = {dim: value for dim, value in record.dims.items() if dim != "name"}
        unwrapped.append(_Found(depth, record._replace(dims=dims)))
    return unwrapped


def _records_in(value: Any, outer: Record, depth: int) -> Iterator[_Found]:
    """`outer` has what the enclosing objects say."""
    if isinstance(value, list) and not _is_numbers(value):
        for item in _rows_as_objects(value):
            yield from _records_in(item, outer, depth)
        return
    if not isinstance(value, dict):
        value = {"status": "failed: it is null"} if value is None else {"value": value}

    fields, children = _split(value)
    measured = {key: own for key, own in fields.items() if _is_measurement(key, own)}
    if children:
        measured = {key: own for key, own in measured.items() if not _is_about_children(key, own)}
    # At the top, a lone total beside the results says how long the whole run took.
    if not children or (measured and depth):
        for row in _sample_rows(fields):
            yield _Found(depth, outer._replace(fields={**outer.fields, **row}))
    if not children:
        return

    shared = {key: _text(own) for key, own in fields.items() if key not in measured}
    names = [key for key in children if not _is_wrapper(key) or len(children) > 1]
    is_impl = customary_baseline(names) and "impl" not in outer.dims
    is_impl = is_impl and not any(map(_holds_a_baseline, children.values()))
    kind = "size" if all(map(_SIZE.fullmatch, children)) else "name"
    dim = "impl" if is_impl else unique_name(kind, [*outer.dims, *shared])
    repeats_sizes = kind == "size" and all(starmap(_has_size, children.items()))
    for key, child in children.items():
        inner = Record(outer.line, outer.dims, {**outer.fields, **shared})
        if key in names and is_impl:
            inner = inner._replace(fields={dim: key, **inner.fields})
        elif key in names and not repeats_sizes:
            inner = inner._replace(dims={**outer.dims, dim: key})
        yield from _records_in(child, inner, depth + 1)


def _holds_a_baseline(value: Any) -> bool:
    """Where two levels could name the implementations, the inner one does."""
    if not isinstance(value, dict):
        return False
    results = {key: own for key, own in value.items() if isinstance(own, dict) and _holds(own)}
    has_sides = len(results) > 1 and customary_baseline(results)
    return bool(has_sides) or any(map(_holds_a_baseline, results.values()))


def _has_size(size: str, child: Any) -> bool:
    """As in `"1024": {"N": 1024}`."""
    fields = child.items() if isinstance(child, dict) else ()
    return any(is_size(key) and str(value) == size for key, value in fields)


def _is_about_children(key: str, value: Any) -> bool:
    """Beside nested results, a speedup or a count of bytes or FLOPs is no result of its own."""
    unit = parse_header(key).unit
    is_amount = isinstance(value, int) and not (unit and unit.kind is MetricKind.TIME)
    return is_amount or not vocabulary.RATIO_WORDS.isdisjoint(split_words(key))


def _rows_as_objects(items: list[Any]) -> list[Any]:
    """A list of lists may be a table whose first row names the columns."""
    if len(items) > 1 and all(isinstance(item, list) for item in items):
        header, *rows = items
        is_header = all(isinstance(name, str) for name in header)
        if is_header and all(len(row) == len(header) for row in rows):
            return [dict(zip(header, row, strict=True)) for row in rows]
    return [item for item in items if isinstance(item, dict | list)]


def _split(value: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """An object's own fields, with those of its parts, and the results that are nested in it."""
    # `{"1024": 1.5, "2048": 3.1}` has sizes for keys.
    if value and all(map(_SIZE.fullmatch, value)):
        return {}, dict(value)

    fields: dict[str, Any] = {}
    children: dict[str, Any] = {}
    for key, own in value.items():
        if isinstance(own, dict) and (_is_wrapper(key) or _names_a_metric(key) or not _holds(own)):
            inner_fields, inner_children = _split(own)
            if inner_children:
                children[key] = own
                continue
            prefix = f"{key} " if _names_a_metric(key) and not _is_wrapper(key) else ""
            for name, inner in inner_fields.items():
                is_taken = not prefix and (name in fields or name in value)
                fields[f"{key} {name}" if is_taken else prefix + name] = inner
        elif isinstance(own, dict | list) and not _is_numbers(own) and _holds(own):
            children[key] = own
        elif own != []:
            fields[key] = own

    # Among named results, a null is one that failed.
    if children and all(own is None for own in fields.values()):
        return {}, children | fields
    return fields, children


def _is_wrapper(key: str) -> bool:
    return bool(vocabulary.JSON_WRAPPER.fullmatch(name_key(key)))


def _names_a_metric(key: str) -> bool:
    header = parse_header(key)
    return bool(header.unit) or header.names_a_quantity


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_numbers(value: Any) -> bool:
    """Some may be missing, or written as text."""
    items = [item for item in value if item is not None] if isinstance(value, list) else []
    return bool(items) and all(
        _is_number(item) or (isinstance(item, str) and looks_numeric(item)) for item in items
    )


def _is_measurement(key: str, value: Any) -> bool:
    if _is_numbers(value):
        is_fractional = any(isinstance(item, float) and item % 1 for item in value)
        is_named = _names_a_metric(key) or vocabulary.SAMPLES_KEY.search(key)
        return bool(is_named or (is_fractional and not describes_problem(key)))
    if isinstance(value, str):
        return is_measured(value) and bool(re.search(r"[a-z]", value))
    if not _is_number(value):
        return False
    is_fractional = isinstance(value, float) and len(repr(value).partition(".")[2]) > 1
    return _names_a_metric(key) or bool(parse_header(key).statistic) or is_fractional


def _holds(value: Any) -> bool:
    """Whether there is a measurement anywhere in it."""
    if isinstance(value, dict):
        return any(_is_measurement(key, own) or _holds(own) for key, own in value.items()) or any(
            isinstance(own, float) for own in value.values()
        )
    return isinstance(value, list) and any(map(_holds, value))


def _sample_rows(fields: Mapping[str, Any]) -> Iterator[dict[str, str | None]]:
    """A row for each sample, or one row where there are none."""
    samples = {
        key: own for key, own in fields.items() if _is_numbers(own) and _is_measurement(key, own)
    }
    if not samples:
        yield {key: _text(own) for key, own in fields.items()}
        return

    # Lists as long as the sizes are a table by columns, whose rows are no samples.
    lengths = {len(own) for own in samples.values()}
    swept = {
        key: own
        for key, own in fields.items()
        if isinstance(own, list) and key not in samples and {len(own)} == lengths
    }
    if "shape" in name_key("".join(swept)) or any(map(vocabulary.SAMPLES_KEY.search, samples)):
        swept = {}

    lists = dict(swept)
    for key, own in samples.items():
        is_time = parse_header(key).unit or len(samples) == 1
        lists[vocabulary.SAMPLES_KEY.sub("time", key) if is_time else key] = own
    names = {parse_header(key).name for key in lists}
    shared = {}
    for key, own in fields.items():
        header = parse_header(key)
        # The samples stand in for their own summaries.
        is_summary = _is_number(own) and header.statistic and header.name in names
        if key not in samples and key not in swept and not is_summary:
            shared[key] = _text(own)
    for trial, row in enumerate(zip_longest(*lists.values())):
        numbering = {} if swept or "trial" in shared else {"trial": str(trial)}
        yield {**shared, **numbering, **dict(zip(lists, map(_text, row), strict=True))}


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        # A lone surrogate is valid in JSON, and cannot be printed.
        return value and value.encode(errors="replace").decode()
    return json.dumps(value)


def _split_unlike(records: list[Record]) -> list[list[Record]]:
    """Records that share no field of their own with the commonest kind stand apart."""
    kinds = group_by(records, lambda record: frozenset(record.fields) - {"status"})
    commonest = max(kinds, key=lambda kind: len(kinds[kind]) if kind else 0)
    shared = set.intersection(*(set(record.fields) for record in records))
    # What every record has comes from the objects around them.
    usual = {"status", *(commonest - shared or commonest)}
    return list(group_by(records, lambda each: bool(usual & each.fields.keys())).values())
