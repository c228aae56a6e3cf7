"""Run the steps of the inference, and freeze what they found."""

import re

from ..._model.dim_kinds import DimKind, kind_by_name
from ..._model.names import UNNAMED, customary_baseline
from ..._roles import Roles
from ..schema import ColumnSchema, Role, Schema, SeriesSchema
from ..text.table import Table
from .doubts import find_doubts
from .field import Field, with_role
from .layout import Draft, lay_out
from .outcomes import outcome_of


def infer(table: Table, roles: Roles) -> Schema:
    draft = lay_out(table, roles)
    columns = {
        field: _column_schema(field, position, draft) for position, field in enumerate(draft.fields)
    }
    series = [
        SeriesSchema(
            value=columns[each.value],
            impl=each.impl,
            qualifier=each.qualifier,
            unit=each.unit,
            unit_column=columns[each.value.unit_column] if each.value.unit_column else None,
            statistic=each.statistic,
            spread={name: columns[field] for name, field in each.spread.items()},
            statuses=tuple(columns[field] for field in each.statuses),
            printed_step=draft.printed_steps[each.unit],
        )
        for each in draft.series
    ]
    return Schema(
        decimal_mark=draft.fields[0].decimal_mark,
        columns=tuple(columns.values()),
        series=tuple(series),
        baseline=_suggest_baseline(draft),
        unit=roles.get("unit", ""),
        better=roles.get("better"),
        doubts=tuple(find_doubts(draft)),
    )


def _column_schema(field: Field, position: int, draft: Draft) -> ColumnSchema:
    assert field.role, "Inference leaves no role open."
    outcomes = {}
    if field.role in (Role.STATUS, Role.FAILURE_REASON):
        outcomes = {text: outcome_of(text, field) for text in field.column.texts}

    is_noise = field.role is Role.SPREAD and field.header.statistic == "cv"
    is_percentage = (
        is_noise or field.role in (Role.ERROR, Role.COUNTER)
    ) and field.holds_percentages
    return ColumnSchema(
        position=position,
        name=field.name,
        role=field.role,
        reason=field.reason,
        is_declared=field.is_explicit,
        left_out=field.ignore_reason,
        unit=field.header.unit,
        statistic=field.header.statistic,
        is_percentage=is_percentage
        or bool(is_noise and re.search("(?i)pct|percent|%", field.name)),
        kind=_kind_of(field, position, draft) if field.role is Role.DIMENSION else DimKind(0),
        owner=draft.owner(field)
        if outcomes or field.role in (Role.DIMENSION, Role.COUNTER)
        else None,
        outcomes=outcomes,
    )


def _kind_of(dim: Field, position: int, draft: Draft) -> DimKind:
    kind = kind_by_name(dim.name)
    if dim.is_explicit:
        return kind | DimKind.DECLARED
    if len(dim.column.texts) == 1:
        kind |= DimKind.CONSTANT

    # Sentences after the measurements are the author's remarks on each row.
    is_last = not with_role(draft.fields[position:], Role.MEASUREMENT)
    if is_last and not kind and any(len(text.split()) > 2 for text in dim.examples):
        kind |= DimKind.SETTING
    return kind


def _suggest_baseline(draft: Draft) -> str | None:
    """The format's baseline, or among a wide table's headers the customary or the first one."""
    in_headers = [series.impl for series in draft.series if series.impl and series.impl != UNNAMED]
    return draft.table.baseline or customary_baseline(in_headers) or next(iter(in_headers), None)
