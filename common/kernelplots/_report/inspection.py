"""How a results file was understood."""

from collections import Counter

from .._collections import group_by, unique
from .._model.dimension import independent_dims
from .._model.measurement import describe_statistic
from .._model.results import Results
from .._model.row import devices_of, group_by_dims
from .._model.tally import Tally
from .._readers.inference.field import Field, Role
from .._readers.inference.layout import Layout
from .._readers.read import Reading
from .._wording.omissions import REASONS
from .._wording.text import listing
from .blocks import Block, Bullets, TableBlock, caveat_blocks, left_columns, right_columns
from .cells import Cell

#: For the roles whose keyword does not explain itself.
_ROLE_NAMES = {
    Role.IMPL: "implementation",
    Role.DIMENSION: "dimension",
    Role.MEASUREMENT: "measurement",
    Role.TRIAL_COUNT: "number of trials",
    Role.FAILURE_REASON: "reason for a failure",
    Role.METRIC_NAME: "metric's name",
    Role.DIRECTION: "direction",
}


def inspection_blocks(reading: Reading) -> list[Block]:
    results = reading.results
    blocks: list[Block] = [_facts(reading)]
    if results.dims:
        blocks.append(_dimension_table(results))
    blocks += [_metric_table(results), _column_table(reading.layouts)]
    return blocks + caveat_blocks(results.notes)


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
        left_out[REASONS[omission.reason]] += omission.rows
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


def _column_table(layouts: list[Layout]) -> TableBlock:
    rows = []
    for layout in layouts:
        rows += [(field.name or "(unnamed)", _role_text(field, layout)) for field in layout.fields]
    return TableBlock(left_columns("Column", "Role"), unique(rows))


def _role_text(field: Field, layout: Layout) -> str:
    assert field.role, "Inference leaves no role open."
    if field.ignore_reason:
        return f"ignored: {REASONS[field.ignore_reason]}"

    role = _ROLE_NAMES.get(field.role, field.role.value)
    impls = [
        series.impl
        for series in layout.series
        if series.impl and field in (series.value, *series.spread.values())
    ]
    return f"{role} of {listing(impls)}" if impls else role
