"""Among the columns that hold no measurement, tell dimensions from by-products."""

from ..._model.names import describes_problem, is_setting
from ..._model.tally import LeftOut
from ..text.column import factorize
from ..text.table import Table
from .field import Field, Role, with_role

_KEY_ROLES = (Role.DIMENSION, Role.IMPL, Role.TRIAL, Role.RUN, Role.METRIC_NAME)


def find_dimensions(fields: list[Field], table: Table) -> None:
    """Dimensions are written before the measurements, so numbers after them need more evidence."""
    measurements = with_role(fields, Role.MEASUREMENT)
    first_measurement = fields.index(measurements[0]) if measurements else len(fields)
    leading = fields[:first_measurement]

    # Where the table opens with nothing but measured-looking numbers, position says nothing.
    position_counts = not all(field.is_fractional and not field.is_round for field in leading)
    for field in with_role(fields, None):
        reason = _why_no_dimension(field, fields, position_counts and field in leading)
        if reason:
            field.ignore(reason)
        else:
            field.role = Role.DIMENSION

    # From the right, so that of two columns that say the same, the earlier one stays.
    for field in reversed(fields):
        if not field.is_explicit and field.name not in table.dims:
            _reconsider(field, fields, field in leading)


def _why_no_dimension(field: Field, fields: list[Field], is_leading: bool) -> LeftOut | None:
    if not field.examples:
        return LeftOut.EMPTY
    if field.is_numeric and field.header.names_a_quantity and not is_leading:
        return LeftOut.QUANTITY_WITHOUT_UNIT
    if field.is_named_as_share and not (is_leading and field.is_round):
        return LeftOut.STORED_SHARE
    if field.is_fractional and not is_leading:
        is_swept = field.is_parameter and _separates_rows(field, fields)
        return None if is_swept else LeftOut.NUMBERS_WITHOUT_UNIT
    return None


def _reconsider(field: Field, fields: list[Field], is_leading: bool) -> None:
    """Settle the roles that depend on what the other columns turned out to be."""
    if field.role is Role.TRIAL_COUNT:
        # `iterations` may be what was swept.
        if is_leading and _separates_rows(field, fields):
            field.role = Role.DIMENSION
    elif field.role is Role.INDEX:
        if field.name and not with_role(fields, Role.DIMENSION, Role.TRIAL):
            field.role = Role.DIMENSION
        else:
            field.ignore(LeftOut.ROW_INDEX)
    elif field.role is Role.DIMENSION and not is_leading and _is_by_product(field, fields):
        field.ignore(LeftOut.DERIVED)


def _is_by_product(field: Field, fields: list[Field]) -> bool:
    """Whether a column after the measurements is an outcome, such as a register count."""
    others = [other for other in with_role(fields, Role.DIMENSION, Role.IMPL) if other is not field]
    if describes_problem(field.name) or not others or _separates_rows(field, fields):
        return False
    if field.is_numeric and not is_setting(field.name) and not field.is_parameter:
        return True

    # What changes from sample to sample, such as a clock, must not split a case.
    has_samples = any(len(trial.column.texts) > 1 for trial in with_role(fields, Role.TRIAL))
    return has_samples and _splits_groups(field, others)


def _separates_rows(field: Field, fields: list[Field]) -> bool:
    """Whether it tells apart rows that no other column of the key would."""
    undecided = [other for other in with_role(fields, None) if not other.is_fractional]
    key = with_role(fields, *_KEY_ROLES) + undecided
    return _splits_groups(field, [other for other in key if other is not field])


def _splits_groups(field: Field, others: list[Field]) -> bool:
    rows = len(field.column.codes)
    without = factorize([other.column.codes for other in others], rows)
    with_field = factorize([without.group_of_row, field.column.codes], rows)
    return with_field.group_count > without.group_count
