"""Give each column of a table its role, starting with those whose name gives it away."""

import re

from ..._collections import group_by
from ..._model import vocabulary
from ..._model.enums import MetricKind
from ..._model.metric import parse_unit
from ..._model.names import find_name, name_key, split_words
from ..._model.tally import LeftOut
from ..._roles import Roles, named_columns
from ..schema import Role
from ..text.column import Column
from ..text.headers import parse_header
from ..text.numbers import decimal_mark, looks_numeric
from ..text.table import Table
from .by_products import is_stored_ratio
from .dimensions import find_dimensions
from .field import Field, with_role
from .measurements import find_measurements, find_scores
from .outcomes import FAULT_FLAGS, is_exit_code, is_plain_outcome, truth_of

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
        if field.name in table.dims and field.name not in vocabulary.REPEAT_NUMBERS:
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


#: Patterns for the whole of a column's `name_key`.
_ROLE_BY_NAME = {
    Role.TRIAL: re.compile(
        r"(trial|try|attempt|rep|repeat|repetition|iter|iteration|sample|round)(id|idx|index|no|num|number)?"
        r"|seed"
    ),
    Role.RUN: re.compile(r"(run|session)(id|idx|index|no|num|number)?"),
    Role.TRIAL_COUNT: re.compile(
        r"(n|num|bench|benchmark|timed)?"
        r"(trials|reps|repeats|repetitions|iterations|iters|rounds|runs)|samples"
    ),
    Role.TOLERANCE: re.compile(r"tolerance|tol|atol"),
    Role.METRIC_NAME: re.compile(r"metric(name)?"),
    Role.DIRECTION: re.compile(r"better"),
    Role.INDEX: re.compile(r"|unnamed\d*|index|idx|id|no|nr|row|line|序号"),
}
#: A few passes may be the stages of an algorithm. This many are repeats.
_MIN_REPEATED_PASSES = 10

_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([ T]\d.*)?")
_RATIO_CELL = re.compile(r"[-+−~]?\d+[.,]\d+ ?[x×%](?: (?:faster|slower))?")
_SIGNED_PERCENTAGE = re.compile(r"[-+−]\d+([.,]\d*)? ?%")


def classify_by_name(field: Field) -> None:
    """Leaves the role open where the name says nothing."""
    if _is_dimension_despite_name(field):
        field.settle(Role.DIMENSION, "its cells are values that were chosen")
    elif _is_fault_flag(field) or is_exit_code(field):
        field.settle(Role.STATUS, "by its name")
    elif _is_bookkeeping(field):
        field.ignore(LeftOut.BOOKKEEPING)
    elif vocabulary.METHOD_COLUMN.fullmatch(name_key(field.name)):
        field.ignore(LeftOut.METHOD)
    elif role := _role_of_whole_name(field):
        field.settle(role, "by its name")
    elif field.header.statistic == "cv" and field.holds_percentages:
        return  # It is a spread, and is found with its measurement.
    elif _is_unit_column(field):
        field.settle(Role.UNIT, "by its name")
    elif _is_named_as_error(field):
        _classify_error(field)
    elif _is_named_as_ratio(field) or _holds_ratios(field):
        field.ignore(LeftOut.STORED_RATIO)
    elif _is_status(field):
        field.settle(Role.STATUS, "by its name")


def _is_dimension_despite_name(field: Field) -> bool:
    # A flag that marks the warm-up rows must keep them apart from the rest.
    if "warmup" in name_key(field.name):
        return set(map(str.lower, field.examples)) in ({"0", "1"}, {"true", "false"})
    # The plurals of M and N look like milliseconds and nanoseconds.
    return field.name in ("Ms", "Ns") and not field.is_fractional


def _is_bookkeeping(field: Field) -> bool:
    holds_dates = bool(field.examples) and all(map(_DATE.fullmatch, field.examples))
    # How long a load test was told to run is not how long anything took.
    is_time_limit = len(field.examples) == 1 and vocabulary.TEST_DURATION.match(
        name_key(field.name)
    )
    return (
        holds_dates
        or bool(is_time_limit)
        or bool(vocabulary.BOOKKEEPING.fullmatch(name_key(field.name)))
    )


def _role_of_whole_name(field: Field) -> Role | None:
    if name_key(field.name) == "pass" and len(field.examples) >= _MIN_REPEATED_PASSES:
        return Role.TRIAL if field.is_count else None
    for role, pattern in _ROLE_BY_NAME.items():
        if pattern.fullmatch(name_key(field.name)):
            # An `id` of text names the case.
            if role in (Role.INDEX, Role.TRIAL_COUNT) and not field.is_numeric:
                return Role.DIMENSION
            return role
    return None


def _is_unit_column(field: Field) -> bool:
    if name_key(field.name) in ("unit", "units", "metricunit"):
        return not field.is_numeric
    if {"unit", "units"}.isdisjoint(split_words(field.name)):
        return False
    # `size_unit` belongs to a dimension.
    units = map(parse_unit, field.examples)
    return any(unit and unit.kind is not MetricKind.MEMORY for unit in units)


def _is_named_as_error(field: Field) -> bool:
    words = set(split_words(field.name))
    # `err_us` and `std_err` are spreads of a time, and `%Diff` is a change in one.
    is_percentage = "%" in field.name or any(map(_SIGNED_PERCENTAGE.fullmatch, field.examples))
    if field.header.unit or "std" in words or (words == {"diff"} and is_percentage):
        return False
    return (
        bool(words & vocabulary.ERROR_WORDS) or words >= {"max", "abs"} or words >= {"max", "rel"}
    )


def _classify_error(field: Field) -> None:
    has_numbers = any(
        looks_numeric(text) or text.casefold() in ("nan", "inf") for text in field.examples
    )
    if has_numbers or field.holds_percentages:
        field.settle(Role.ERROR, "it is called an error, and holds numbers")
    else:
        field.settle(Role.FAILURE_REASON, "it is called an error, and holds text")


def _is_named_as_ratio(field: Field) -> bool:
    if re.search("[Δ∆]|加速比|提升", field.name):
        return True
    if not field.header.unit:
        return not vocabulary.RATIO_WORDS.isdisjoint(split_words(field.name))
    # `delta_us` is a difference, whereas `delta_rule_us` is a kernel.
    words = set(split_words(field.header.name))
    return bool(words & {"vs", "speedup"}) or (bool(words) and words <= vocabulary.RATIO_WORDS)


def _holds_ratios(field: Field) -> bool:
    """`1.8x` and `+3.5%` are results, whereas `4x` and `50%` may be settings."""
    # A spread has no sign.
    is_signed = any(text[0] in "+-−" for text in field.examples if len(text) > 1)
    is_spread = field.header.statistic not in ("", "other") and not is_signed
    if is_spread and vocabulary.ERROR_WORDS.isdisjoint(split_words(field.name)):
        return False
    ratios = [text for text in field.examples if _RATIO_CELL.fullmatch(text)]
    return 2 * len(ratios) > len(field.examples)


def _is_fault_flag(field: Field) -> bool:
    """Such as `failed` or `has_nan`, with a yes or a no in every cell."""
    words = split_words(field.name)
    if not words or words[-1] not in FAULT_FLAGS or not field.examples:
        return False
    return all(truth_of(text) is not None for text in field.examples)


def _is_status(field: Field) -> bool:
    if field.header.unit:
        return False
    words = split_words(field.name)
    if "status" in words[-1:]:
        return True

    # A column called `pass` may just as well hold `forward` and `backward`.
    if vocabulary.STATUS_WORDS.intersection(words[-1:]) or vocabulary.CHECK_WORDS.intersection(
        words
    ):
        flags = [text for text in field.examples if truth_of(text) is not None]
        holds_sizes = field.is_numeric and len(flags) < len(field.examples)
        return any(map(is_plain_outcome, field.examples)) or (bool(flags) and not holds_sizes)
    return False
