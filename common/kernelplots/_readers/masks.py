"""Lane counts from a CSV, or from triton-viz's profiler."""

from itertools import chain
from pathlib import Path

from .._errors import bad_file
from .._model import vocabulary
from .._model.masks import Lanes, MaskUsage, gather_lanes
from .._model.names import require_name, split_words
from .._model.row import Origin
from .._model.shape import Shape, Value
from .._roles import check_roles
from .._wording.text import listing
from . import triton_viz
from .meta import read_origin
from .text.column import Column
from .text.delimited import read_delimited
from .text.document import load
from .text.non_data_rows import without_totals
from .text.numbers import dimension_values, parse_numbers
from .text.table import Table

_OPS = {"load": "load", "loads": "load", "store": "store", "stores": "store"}

#: The columns of `true`, `false` and `total` lanes, of which there are at least two.
_CountColumns = dict[str, Column]


def read_masks(
    path: str | Path,
    *,
    true: str | None = None,
    false: str | None = None,
    total: str | None = None,
    encoding: str | None = None,
) -> MaskUsage:
    """Read lane counts from a CSV, or from the output of triton-viz's profiler.

    A CSV needs any two of the three counts. Name their columns only where the headers do not.

    Args:
        path: The file. `-` is standard input.
        true: The column that counts true lanes.
        false: The column that counts false lanes.
        total: The column that counts all lanes.
        encoding: The file's, if it is not found by itself.

    Example:
        >>> kp.read_masks("masks.csv", true="true_lanes", total="total_lanes").usage
        0.8
    """
    check_roles({"encoding": encoding} if encoding else {})
    document = load(path, None, encoding)
    origin = read_origin(path)
    if triton_viz.recognises(document):
        rows, notes = triton_viz.read_lanes(document, origin)
    else:
        table = without_totals(read_delimited(document))
        rows = _table_lanes(table, origin, {"true": true, "false": false, "total": total})
        notes = table.caveats

    if not rows:
        cause = "it counts no masked load or store"
        raise bad_file(document.name, None, cause, "Run a kernel that has one.")
    return gather_lanes(rows, notes)


def _table_lanes(table: Table, origin: Origin, given: dict[str, str | None]) -> list[Lanes]:
    columns_by_op = _find_count_columns(table, given)
    count_columns = list(chain.from_iterable(map(dict.values, columns_by_op.values())))
    shapes = _row_shapes(table, count_columns)

    lanes = []
    for op, columns in columns_by_op.items():
        counts = {kind: _whole_numbers(table, column) for kind, column in columns.items()}
        for row, shape in enumerate(shapes):
            true, total = _true_and_total(table, row, {kind: counts[kind][row] for kind in counts})
            if total:
                lanes.append(Lanes(_with_op(shape, op), true, total, (origin,)))
    return lanes


def _find_count_columns(table: Table, given: dict[str, str | None]) -> dict[str, _CountColumns]:
    """By the operation that their headers name, which is empty where they name none."""
    by_name = {column.name: column for column in table.columns}
    named = {}
    for kind, name in given.items():
        if name:
            named[kind] = by_name[require_name(name, list(by_name), "column", table.file)]
    if len(named) >= 2:
        return {"": named}

    by_op = {"": named}
    for column in table.columns:
        if column not in named.values() and (found_kind := _count_kind(column.name)):
            ops = [_OPS[word] for word in split_words(column.name) if word in _OPS]
            by_op.setdefault(ops[0] if ops else "", {}).setdefault(found_kind, column)

    by_op = {op: columns for op, columns in by_op.items() if len(columns) >= 2}
    if not by_op:
        cause = (
            f"the columns ({listing(by_name)}) do not hold two of the true, false and total "
            "lane counts"
        )
        fix = (
            "Name them with --true, --false or --total (the same in Python). "
            "Percentages cannot be pooled."
        )
        raise table.bad_header(cause, fix)
    return by_op


def _count_kind(name: str) -> str | None:
    if _is_by_product(name) or "time" in name:
        return None
    words = split_words(name)
    for word, kind in vocabulary.LANE_COUNT_WORDS.items():
        if word in words:
            return kind
    return "total" if words[-1:] == ("lanes",) else None


def _is_by_product(name: str) -> bool:
    return "%" in name or not vocabulary.LANE_BY_PRODUCT_WORDS.isdisjoint(split_words(name))


def _row_shapes(table: Table, count_columns: list[Column]) -> list[Shape]:
    shapes: list[dict[str, Value]] = [{} for _ in range(table.row_count)]
    for column in table.columns:
        if not column.name or column in count_columns or _is_by_product(column.name):
            continue
        holds_ops = all(text.lower() in _OPS for text in column.texts)
        dim = "op" if holds_ops else column.name
        values = dimension_values(column, ".")
        for shape, code in zip(shapes, column.codes.tolist(), strict=True):
            if (value := values[code]) is not None:
                shape[dim] = value
    return list(map(Shape, shapes))


def _with_op(shape: Shape, header_op: str) -> Shape:
    """The operation is the header's, or else the row's own in its usual spelling."""
    op = header_op or _OPS.get(str(shape.get("op")).lower())
    return Shape({**shape, "op": op}) if op else shape


def _true_and_total(table: Table, row: int, counts: dict[str, int]) -> tuple[int, int]:
    total = counts["total"] if "total" in counts else counts["true"] + counts["false"]
    true = counts["true"] if "true" in counts else total - counts["false"]
    false = counts.get("false", total - true)
    if true < 0 or false < 0 or true + false != total:
        stated = listing(f"{kind} {count}" for kind, count in counts.items())
        cause = f"the counts do not add up ({stated})"
        raise table.bad_row(row, cause, "True and false lanes must make the total.")
    return true, total


def _whole_numbers(table: Table, column: Column) -> list[int]:
    # Counts have no decimals, so any mark groups thousands. With semicolons, that is the point.
    decimal_mark = "," if table.separator == ";" else "."
    values = parse_numbers(column, decimal_mark).values.tolist()
    for text, value in zip(column.texts, values, strict=True):
        if not (0 <= value < 2**63 and value % 1 == 0):
            raise table.bad_cell(column, text, "a count", "Write a whole number of lanes.")
    return [int(values[code]) for code in column.codes.tolist()]
