"""Give each column of a table its role."""

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.names import find_name, split_words
from ..._model.tally import LeftOut
from ..._roles import Roles, named_columns
from ..schema import Role
from ..text.column import Column
from ..text.decimal_mark import decimal_mark
from ..text.headers import parse_header
from ..text.table import Table
from .by_name import classify_by_name
from .by_products import is_stored_ratio
from .dimensions import find_dimensions
from .field import Field, with_role
from .measurements import find_measurements
from .outcomes import is_plain_outcome
from .scores import find_scores

_MAY_BE_COUNTERS = (
    *(LeftOut.STORED_SHARE, LeftOut.STORED_RATIO, LeftOut.DERIVED),
    *(LeftOut.NUMBERS_WITHOUT_UNIT, LeftOut.QUANTITY_WITHOUT_UNIT),
)


def classify(table: Table, roles: Roles) -> list[Field]:
    fields = [Field(column, parse_header(column.name)) for column in table.columns]
    _apply_format(fields, table)
    _apply_user(fields, roles)
    for field in with_role(fields, None):
        classify_by_name(field)

    # From here on the cells are read as numbers.
    mark = roles.get("decimal") or decimal_mark(table, _likely_measurements(fields))
    for field in fields:
        field.decimal_mark = mark

    _check_names_against_cells(fields)
    find_scores(fields)
    find_measurements(fields, roles, table.unit)
    for field in with_role(fields, None):
        # `PASS` and `FAIL` are outcomes, whatever their column is called.
        if field.examples and all(map(is_plain_outcome, field.examples)):
            field.settle(Role.STATUS, "its cells are outcomes")
    find_dimensions(fields, table)
    _find_counters(fields)
    return fields


def _find_counters(fields: list[Field]) -> None:
    """Only among what would be left out, since `occupancy` may as well be a swept setting."""
    for field in fields:
        is_spare = field.ignore_reason in _MAY_BE_COUNTERS
        has_numbers = field.is_numeric or field.holds_percentages
        if (
            is_spare
            and has_numbers
            and vocabulary.COUNTER.search(" ".join(split_words(field.name)))
        ):
            field.settle(Role.COUNTER, "by its name")


def _apply_format(fields: list[Field], table: Table) -> None:
    for field in fields:
        if field.name in table.dims:
            field.settle(Role.DIMENSION, "the format says so")
        elif field.name in table.bookkeeping:
            field.ignore(LeftOut.BOOKKEEPING)


def _apply_user(fields: list[Field], roles: Roles) -> None:
    by_name = group_by(fields, lambda field: field.name)
    for keyword, wanted in named_columns(roles):
        # The column may be in another of the file's tables.
        name = find_name(wanted, list(by_name))
        if name is None:
            continue
        for field in by_name[name]:
            field.settle(
                Role.MEASUREMENT if keyword == "measurements" else Role(keyword), "as asked"
            )
            field.is_explicit = True
            if field.role is Role.IGNORED:
                field.ignore(LeftOut.AS_ASKED)


def _check_names_against_cells(fields: list[Field]) -> None:
    """Take back the roles that a column got by its name, where its numbers do not bear them out."""
    with_units = [field for field in with_role(fields, Role.MEASUREMENT, None) if field.header.unit]
    for field in fields:
        if field.is_explicit:
            continue
        is_false_trial = field.role is Role.TRIAL and not _numbers_samples(field)
        is_false_run = field.role is Role.RUN and field.is_size_like
        if is_false_trial or is_false_run:
            field.settle(None, "")
        elif field.ignore_reason is LeftOut.STORED_RATIO and field.header.unit:
            # `delta_us` is an implementation called delta, unless it is a difference.
            is_positive = field.is_numeric and not (field.numbers.values <= 0).any()
            if is_positive and not is_stored_ratio(field, with_units):
                field.settle(None, "")


def _numbers_samples(field: Field) -> bool:
    """`repeat` of 1, 2, 4, 8 was swept. The native `trial` gets the benefit of the doubt."""
    if len(field.examples) < 2 or field.is_count:
        return True
    return field.name == "trial" and field.is_whole and not field.is_size_like


def _likely_measurements(fields: list[Field]) -> list[Column]:
    """By their headers, or failing that every column of numbers but the first."""
    columns = []
    for field in with_role(fields, Role.MEASUREMENT, None):
        if field.is_explicit or field.header.unit or field.header.names_a_quantity:
            columns.append(field.column)
    return columns or [field.column for field in with_role(fields[1:], None) if field.is_numeric]
