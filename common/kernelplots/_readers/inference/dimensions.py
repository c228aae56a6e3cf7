"""Among the columns that hold no measurement, tell dimensions from by-products."""

from ..._model.names import describes_problem, is_setting
from ..text.column import factorize
from ..text.table import Table
from .field import Field


def find_dimensions(fields: list[Field], table: Table) -> None:
    """Dimensions are written before the measurements, so numbers after them have to look like parameters."""
    first = next((i for i, field in enumerate(fields) if field.role == "values"), len(fields))
    by_position = first > 0 and not all(
        field.fractional and not _is_round(field) for field in fields[:first]
    )
    for position, field in enumerate(fields):
        if field.role:
            continue
        leading = by_position and position < first
        if not field.filled:
            field.ignore("empty")
        elif field.numeric and field.header.names_a_quantity and not leading:
            field.ignore("it has no unit; give --unit to read it")
        elif field.is_share and not (leading and _is_round(field)):
            field.ignore("a stored ratio or share")
        elif field.fractional and not (
            leading or (field.is_parameter and _separates_rows(field, fields, table))
        ):
            field.ignore("numbers without a unit; give --dim if it is a dimension")
        else:
            field.role = "dims"
    _settle_doubtful(fields, table, first)


def _is_round(field: Field) -> bool:
    return all(
        float(f"{value:.3g}") == value
        for value in field.numbers.values[:200].tolist()
        if value == value
    )


def _count_keys(fields: list[Field], table: Table) -> int:
    return len(factorize([field.column.codes for field in fields], len(table.lines))[1])


def _keys(fields: list[Field]) -> list[Field]:
    undecided = [field for field in fields if not field.role and not field.fractional]
    return [
        field for field in fields if field.role in ("dims", "impl", "trial", "run", "metric")
    ] + undecided


def _separates_rows(field: Field, fields: list[Field], table: Table) -> bool:
    others = [other for other in _keys(fields) if other is not field]
    return _count_keys([*others, field], table) > _count_keys(others, table)


def _settle_doubtful(fields: list[Field], table: Table, first_measurement: int) -> None:
    sampled = any(field.role == "trial" and len(field.column.texts) > 1 for field in fields)
    for position, field in reversed(list(enumerate(fields))):
        if field.explicit or field.name in table.dims:
            continue
        if (
            field.role == "trials"
            and position < first_measurement
            and _separates_rows(field, fields, table)
        ):
            field.role = "dims"
        elif field.role == "index":
            if any(other.role in ("dims", "trial") for other in fields) or not field.name:
                field.ignore("a row index")
            else:
                field.role = "dims"
        elif (
            field.role == "dims"
            and position > first_measurement
            and not describes_problem(field.name)
        ):
            others = [
                other for other in fields if other.role in ("dims", "impl") and other is not field
            ]
            splits_samples = sampled and _count_keys([*others, field], table) > _count_keys(
                others, table
            )
            measured = field.numeric and not is_setting(field.name) and not field.is_parameter
            if (
                (splits_samples or measured)
                and others
                and not _separates_rows(field, fields, table)
            ):
                field.ignore("it follows from the other columns")
