"""Turn upright a table that has metrics for rows or sizes for columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._model import vocabulary
from ..._model.dim_kinds import is_size
from ..._model.metric import parse_unit
from ..._model.names import customary_baseline, name_key, names_a_latency, unique_name
from ..._model.tally import Omission
from ..._roles import Roles
from ..schema import Role
from ..text.column import Column, column_of
from ..text.headers import parse_header, unit_in_title
from ..text.numbers import looks_numeric
from ..text.table import Table
from .classify import classify_by_name
from .field import Field

_SIZE_HEADER = re.compile(r"(?:(?P<key>[^\W\d][\w ]*?) ?[=:] ?)?(?P<size>\d+[kKM]?(?:[x×]\d+)*)")


def upright(table: Table, roles: Roles) -> Table:
    """Columns that the user named as the measurements stay columns."""
    if (
        "values" in roles
        or "measurements" in roles
        or len(table.columns) < 3
        or table.row_count > 10_000
    ):
        return table
    return _sizes_to_rows(table) or _metrics_to_rows(table) or table


def _sizes_to_rows(table: Table) -> Table | None:
    """`Kernel (TFLOP/s) | N=1024 | N=4096`, with an implementation on each row."""
    headers = {column: _SIZE_HEADER.fullmatch(column.name) for column in table.columns[1:]}
    sizes = {column: found for column, found in headers.items() if found}
    keys = {found["key"] for found in sizes.values()}
    if len(sizes) < 2 or len(keys) > 1:
        return None
    (key,) = keys
    others = [column for column in table.columns if column not in sizes]
    own = [column for column in others if column.name not in table.dims]
    # `use_x=0` and `use_x=1` are two sides, and so are any columns beside a swept size.
    is_switch = any(found["size"] == "0" for found in sizes.values())
    if is_switch or (key and not is_size(key)) or not own or all(map(looks_numeric, own[0].texts)):
        return None

    label = own[0]
    unit = unit_in_title(label.name)
    names = {label: _without_unit(label.name) if unit else label.name}
    if not names[label] or parse_header(names[label]).names_a_quantity:
        names[label] = "impl"
    columns = [replace(column, name=names.get(column, column.name)) for column in others]

    # A unit in a row's name holds for its cells.
    units = [unit_in_title(text) for text in label.cells()]
    if any(units):
        bare = [_without_unit(text) if unit_in_title(text) else text for text in label.texts]
        columns[others.index(label)] = replace(label, name=names[label], texts=bare)
    cells = []
    for column in sizes:
        for text, own_unit in zip(column.cells(), units, strict=True):
            cells.append(f"{text} {own_unit}" if own_unit and looks_numeric(text) else text)

    dim = unique_name(key or "size", [column.name for column in columns])
    melted = _melt(table, columns, dim, [found["size"] for found in sizes.values()], cells)
    return replace(melted, dims=table.dims | {dim}, unit=unit or table.unit)


def _metrics_to_rows(table: Table) -> Table | None:
    """`Metric | Before | After`, with a unit in each row's name and in no column's."""
    fields = [Field(column, parse_header(column.name)) for column in table.columns]
    if any(
        field.header.unit or name_key(field.name) in vocabulary.IMPL_COLUMNS for field in fields
    ):
        return None
    label = next((field for field in fields if _names_units(field, table)), None)
    if label is None:
        return None

    kept = [field.column for field in fields[: fields.index(label)]]
    sides = []
    omissions = []
    for field in fields[fields.index(label) + 1 :]:
        classify_by_name(field)
        if field.role is Role.UNIT or not field.is_central:
            return None
        if field.ignore_reason:
            omissions.append(Omission(field.ignore_reason, table.short_name, column=field.name))
        elif field.is_numeric and field.role is None and not field.is_named_as_share:
            sides.append(field)
        else:
            kept.append(field.column)
    if len(sides) < 2 or any(side.numbers.units or not side.header.name for side in sides):
        return None

    # `softmax (ms)` and `gelu (ms)` are cases of one metric.
    units = set(map(unit_in_title, label.examples))
    are_metrics = name_key(label.name).startswith("metric") or any(
        names_a_latency(text) or parse_header(text).names_a_quantity for text in label.examples
    )
    if len(units) == 1 and "" not in units and not are_metrics:
        return replace(table, unit=units.pop())

    cells = [text for side in sides for text in side.column.cells()]
    columns = [*kept, replace(label.column, name="metric")]
    melted = _melt(table, columns, "impl", [side.name for side in sides], cells)
    baseline = customary_baseline(side.name for side in sides) or sides[0].name
    return replace(melted, omissions=(*table.omissions, *omissions), baseline=baseline)


def _names_units(field: Field, table: Table) -> bool:
    if field.name in table.dims or field.is_numeric or not field.examples:
        return False
    # A column of nothing but units is about some other column, and `12.5 TOPS` is a value.
    if all(map(parse_unit, field.examples)) and len(field.examples) < table.row_count:
        return False
    with_unit = [text for text in field.examples if parse_header(text).unit and text[0].isalpha()]
    return 2 * len(with_unit) >= len(field.examples)


def _without_unit(text: str) -> str:
    return re.sub(r"\s*[(\[][^()\[\]]*[)\]]\s*$", "", text)


def _melt(
    table: Table, kept: Sequence[Column], name: str, labels: Sequence[str], cells: list[str]
) -> Table:
    """`cells` has those of each column that becomes rows, one column after the other."""
    columns = [Column(each.name, each.texts, np.tile(each.codes, len(labels))) for each in kept]
    columns.append(column_of(name, [label for label in labels for _ in range(table.row_count)]))
    values = column_of("value", cells)
    melted = replace(table, columns=[*columns, values], lines=np.tile(table.lines, len(labels)))
    # As in any wide table, an empty cell is a case that was not run.
    return melted.only(values.filled()) if values.filled().any() else melted
