"""`read_masks`: lane counts from a CSV or from triton-viz's profiler."""

import re
from collections.abc import Iterator
from pathlib import Path

from .._errors import bad_file
from .._model.masks import Lanes, MaskUsage, gather_lanes
from .._model.names import require_name, split_words
from .._model.row import Origin
from .._model.shape import Shape, Value
from .._wording.text import listing, quote
from . import triton_viz
from .meta import read_origin
from .text.column import Column
from .text.delimited import read_delimited
from .text.document import load
from .text.numbers import dimension_values, parse_numbers
from .text.table import Table

_COUNTS = {
    "true": "true",
    "active": "true",
    "unmasked": "true",
    "false": "false",
    "inactive": "false",
    "masked": "false",
    "total": "total",
}
_NOT_A_DIMENSION = {"pct", "percent", "percentage", "usage", "ratio", "trial", "timestamp"}
_OPS = {"load": "load", "loads": "load", "store": "store", "stores": "store"}


def read_masks(
    path: str | Path, *, true: str | None = None, false: str | None = None, total: str | None = None
) -> MaskUsage:
    """Any two of the true, false and total counts will do; name their columns where the headers do not say."""
    document, origin = load(path), read_origin(path)
    notes: list[str] = []
    if triton_viz.recognises(document):
        rows = triton_viz.lanes(document, origin, notes)
    else:
        table = read_delimited(document)
        notes += table.notes
        rows = list(_lanes(table, origin, {"true": true, "false": false, "total": total}))
    if not rows:
        raise bad_file(
            document.name, None, "it counts no masked load or store", "Run a kernel that has one."
        )
    return gather_lanes(rows, notes)


def _lanes(table: Table, origin: Origin, given: dict[str, str | None]) -> Iterator[Lanes]:
    counts = _count_columns(table, given)
    used = [column for columns in counts.values() for column in columns.values()]
    dims = {
        _dim_name(column): [values[code] for code in column.codes.tolist()]
        for column in table.columns
        if column.name
        and column not in used
        and not set(split_words(column.name)) & _NOT_A_DIMENSION
        and "%" not in column.name
        for values in [dimension_values(column, ".")]
    }
    for op, columns in counts.items():
        numbers = {kind: _whole_numbers(table, column) for kind, column in columns.items()}
        for row in range(len(table.lines)):
            count = {kind: values[row] for kind, values in numbers.items()}
            total = count["total"] if "total" in count else count["true"] + count["false"]
            true = count["true"] if "true" in count else total - count["false"]
            if not 0 <= true <= total or count.get("false", total - true) != total - true:
                cause = f"the counts do not add up ({listing(f'{kind} {value}' for kind, value in count.items())})"
                raise bad_file(
                    table.file, table.line(row), cause, "True and false lanes must make the total."
                )
            shape: dict[str, Value] = {
                name: value for name, values in dims.items() if (value := values[row]) is not None
            }
            if op or "op" in shape:
                shape["op"] = op or _OPS.get(str(shape["op"]).lower(), shape["op"])
            if total:
                yield Lanes(Shape(shape), true, total, (origin,))


def _dim_name(column: Column) -> str:
    return "op" if all(text.lower() in _OPS for text in column.texts) else column.name


def _count_columns(table: Table, given: dict[str, str | None]) -> dict[str, dict[str, Column]]:
    """For loads, stores or both together: the columns of true, false and total lanes."""
    by_name = {column.name: column for column in table.columns}
    named = {
        kind: by_name[require_name(name, list(by_name), "column", table.file)]
        for kind, name in given.items()
        if name
    }
    counts: dict[str, dict[str, Column]] = {"": named}
    for column in table.columns if len(named) < 2 else ():
        said = split_words(column.name)
        kind = next(
            (_COUNTS[word] for word in _COUNTS if word in said),
            "total" if said[-1:] == ("lanes",) else None,
        )
        if (
            kind
            and column not in named.values()
            and not set(said) & _NOT_A_DIMENSION
            and not re.search("%|time", column.name)
        ):
            counts.setdefault(
                next((_OPS[word] for word in said if word in _OPS), ""), {}
            ).setdefault(kind, column)
    counts = {op: columns for op, columns in counts.items() if len(columns) > 1}
    if not counts:
        cause = f"the columns ({listing(by_name)}) do not hold two of the true, false and total lane counts"
        fix = "Name them with --true, --false or --total (the same in Python). Percentages cannot be pooled."
        raise bad_file(table.file, table.header_line, cause, fix)
    return counts


def _whole_numbers(table: Table, column: Column) -> list[int]:
    values = parse_numbers(column, "," if table.separator == ";" else ".").values.tolist()
    for text, value in zip(column.texts, values, strict=True):
        if not (0 <= value < 2**63 and value % 1 == 0):
            cause = f"{quote(text)} under {quote(column.name)} is not a count"
            raise bad_file(
                table.file,
                table.line(column.first_row(text)),
                cause,
                "Write a whole number of lanes.",
            )
    return [int(values[code]) for code in column.codes.tolist()]
