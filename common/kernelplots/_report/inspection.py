"""How a results file was understood."""

from collections import Counter

from .._collections import group_by, unique
from .._model.dim_kinds import DimKind
from .._model.measurement import describe_statistic
from .._model.results import Results
from .._model.row import devices_of, group_by_dims, independent_dims
from .._model.tally import Tally
from .._readers.read import Reading
from .._readers.schema import ColumnSchema, Role, Schema
from .._wording.text import listing, plural
from .blocks import (
    Block,
    Bullets,
    Cell,
    TableBlock,
    caveat_blocks,
    doubt_blocks,
    left_columns,
    right_columns,
)
from .comparison_json import metric_json

#: For the roles whose keyword does not explain itself.
_ROLE_NAMES = {
    Role.IMPL: "implementation",
    Role.DIMENSION: "dimension",
    Role.MEASUREMENT: "measurement",
    Role.TRIAL_COUNT: "number of trials",
    Role.FAILURE_REASON: "reason for a failure",
    Role.METRIC_NAME: "metric's name",
    Role.DIRECTION: "direction",
    Role.COUNTER: "counter",
    Role.IGNORED: "ignored",
}
_SHOWN_KINDS = DimKind.SIZE | DimKind.SETTING | DimKind.RESOURCE | DimKind.DEVICE


def inspection_blocks(reading: Reading) -> list[Block]:
    results = reading.results
    blocks: list[Block] = [_facts(reading), *doubt_blocks(results)]
    if results.dims:
        blocks.append(_dimension_table(results))
    blocks += [_metric_table(results), _column_table(reading)]
    return blocks + caveat_blocks(results.remarks)


def inspection_json(reading: Reading) -> dict[str, object]:
    results = reading.results
    cases = _count_cases(results)
    columns = []
    for number, (_, schema) in enumerate(reading.layouts):
        columns += [{"table": number, **_column_json(each, schema)} for each in schema.columns]
    tables = [
        {
            "line": table.header_line or None,
            "separator": table.separator or None,
            "decimal": schema.decimal_mark,
            "layout": "long" if schema.first(Role.IMPL) else "wide",
        }
        for table, schema in reading.layouts
    ]
    return {
        "headline": f"{reading.format} with {plural(cases, 'case')} of {listing(results.impls)}.",
        "format": reading.format,
        "rows_read": results.tally.rows_read,
        "cases": cases,
        "impls": results.impls,
        "dims": results.dims,
        "metrics": list(map(metric_json, results.metrics)),
        "tables": tables,
        "columns": columns,
        "doubts": results.doubts,
        "notes": results.notes,
    }


def _column_json(column: ColumnSchema, schema: Schema) -> dict[str, object]:
    own = [each for each in schema.series if column in (each.value, *each.spread.values())]
    unit = column.unit or (own[0].unit if own else None)
    return {
        "name": column.name,
        "role": _role_name(column),
        "impl": own[0].impl if own else column.owner,
        "unit": unit.symbol if unit else None,
        "scale": unit.scale if unit else None,
        "kinds": _kind_names(column.kind),
        "reason": column.reason,
    }


def _facts(reading: Reading) -> Bullets:
    results = reading.results
    return Bullets(
        [
            f"Format: {reading.format}",
            f"Rows: {_row_counts(results.tally)}",
            f"Cases: {_count_cases(results):,}",
            f"Implementations: {listing(results.impls, 50)}",
            f"Device: {listing(devices_of(results.rows)) or 'not recorded'}",
        ]
    )


def _row_counts(tally: Tally) -> str:
    left_out: Counter[str] = Counter()
    for omission in tally.omissions:
        left_out[omission.reason.value] += omission.rows
    counts = [f"{rows:,} left out ({reason})" for reason, rows in left_out.items() if rows]
    return ", ".join([f"{tally.rows_read:,} read", *counts])


def _count_cases(results: Results) -> int:
    """Distinct shapes. One that only lacks a setting, as torch's may, is part of the others."""
    by_layout = group_by(results.rows, lambda row: frozenset(row.shape))
    count = 0
    for layout, rows in by_layout.items():
        dims = list(layout)
        shapes = set(group_by_dims(rows, dims))
        for other_layout, other_rows in by_layout.items():
            if layout < other_layout:
                shapes -= set(group_by_dims(other_rows, dims))
        count += len(shapes)
    return count


def _dimension_table(results: Results) -> TableBlock:
    independent = independent_dims(results.rows)
    rows: list[list[Cell]] = []
    for dim in results.dims:
        values = results.values(dim)
        if len(values) == 1:
            behaviour = "fixed"
        elif dim in independent:
            behaviour = "varies"
        else:
            behaviour = "follows from the others"
        rows.append([dim, behaviour, len(values), listing(values, 8)])
    columns = left_columns("Dimension", "") + right_columns("Count") + left_columns("Values")
    return TableBlock(columns, rows)


def _metric_table(results: Results) -> TableBlock:
    rows = []
    for metric in results.metrics:
        if metric.is_error:
            statistic = "the worst of each case"
        else:
            statistic = describe_statistic(results.rows_of(metric))
        rows.append([metric.name, metric.unit, f"{metric.better} is better", statistic])
    return TableBlock(left_columns("Metric", "Unit", "Direction", "Samples"), rows)


def _column_table(reading: Reading) -> TableBlock:
    rows = []
    for _, schema in reading.layouts:
        for column in schema.columns:
            rows.append((column.name or "(unnamed)", _role_text(column, schema), column.reason))
    return TableBlock(left_columns("Column", "Role", "Why"), unique(rows))


def _role_text(column: ColumnSchema, schema: Schema) -> str:
    role = _role_name(column)
    if kinds := _kind_names(column.kind & _SHOWN_KINDS):
        return f"{role} ({listing(kinds)})"
    impls = [
        series.impl
        for series in schema.series
        if series.impl and column in (series.value, *series.spread.values())
    ]
    return f"{role} of {listing(impls)}" if impls else role


def _role_name(column: ColumnSchema) -> str:
    return _ROLE_NAMES.get(column.role, column.role.value)


def _kind_names(kinds: DimKind) -> list[str]:
    return [str(kind.name).lower() for kind in kinds]
