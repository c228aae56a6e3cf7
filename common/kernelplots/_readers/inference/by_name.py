"""The columns whose name, with a look at the cells, gives their role away."""

import re

from ..._model.enums import MetricKind
from ..._model.names import name_key, split_words
from ..._model.units import parse_unit
from ..text.numbers import looks_numeric
from .field import Field, IgnoreReason, Role

#: Patterns for the whole of a column's `name_key`.
_ROLE_BY_NAME = {
    Role.TRIAL: re.compile(
        r"(trial|rep|repeat|repetition|iter|iteration|sample|round)(id|idx|index|no|num|number)?"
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
    Role.INDEX: re.compile(r"|unnamed\d*|index|idx|id|no"),
}
_BOOKKEEPING = re.compile(
    r"timestamp.*|date(time)?|host(name)?|checksum|(n|num)?warmups?(iter[a-z]*|runs|ms)?|timeout.*"
)
_STATUS_WORDS = {"status", "passed", "pass", "valid", "correct", "correctness", "check", "ok"}
_STATUS_WORDS |= {"success", "verified", "allclose", "match", "matches"}
_ERROR_WORDS = {"err", "error", "errors", "diff", "rmse", "mse", "mae", "mismatch", "mismatches"}
_RATIO_WORDS = {"speedup", "slowdown", "vs", "gain", "improvement", "delta", "change", "diff"}
_RATIO_WORDS |= {"winner"}

_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([ T]\d.*)?")
_RATIO_CELL = re.compile(r"[-+−~]?\d+[.,]\d+ ?[x×%]")
_OUTCOME_CELL = re.compile(r"(?i)ok|pass(ed)?|fail(ed)?|true|false|yes|no|[01]|[✓✔✅✗✘❌]")


def classify_by_name(field: Field) -> None:
    """Leaves the role open where the name says nothing."""
    if _is_dimension_despite_name(field):
        field.role = Role.DIMENSION
    elif _is_bookkeeping(field):
        field.ignore(IgnoreReason.BOOKKEEPING)
    elif role := _role_of_whole_name(field):
        field.role = role
    elif _is_unit_column(field):
        field.role = Role.UNIT
    elif _is_named_as_error(field):
        has_numbers = field.is_numeric or any(map(looks_numeric, field.examples))
        field.role = Role.ERROR if has_numbers else Role.FAILURE_REASON
    elif _is_named_as_ratio(field) or _holds_ratios(field):
        field.ignore(IgnoreReason.STORED_RATIO)
    elif _is_status(field):
        field.role = Role.STATUS


def _is_dimension_despite_name(field: Field) -> bool:
    # A flag that marks the warm-up rows must keep them apart from the rest.
    if "warmup" in name_key(field.name):
        return set(map(str.lower, field.examples)) in ({"0", "1"}, {"true", "false"})
    # The plurals of M and N look like milliseconds and nanoseconds.
    return field.name in ("Ms", "Ns") and not field.is_fractional


def _is_bookkeeping(field: Field) -> bool:
    holds_dates = bool(field.examples) and all(map(_DATE.fullmatch, field.examples))
    return holds_dates or bool(_BOOKKEEPING.fullmatch(name_key(field.name)))


def _role_of_whole_name(field: Field) -> Role | None:
    for role, pattern in _ROLE_BY_NAME.items():
        if pattern.fullmatch(name_key(field.name)):
            # An `id` of text names the case.
            if role in (Role.INDEX, Role.TRIAL_COUNT) and not field.is_numeric:
                return Role.DIMENSION
            return role
    return None


def _is_unit_column(field: Field) -> bool:
    if name_key(field.name) in ("unit", "units", "metricunit"):
        return True
    if {"unit", "units"}.isdisjoint(split_words(field.name)):
        return False
    # `size_unit` belongs to a dimension.
    units = map(parse_unit, field.examples)
    return any(unit and unit.kind is not MetricKind.MEMORY for unit in units)


def _is_named_as_error(field: Field) -> bool:
    words = set(split_words(field.name))
    # `err_us` and `std_err` are spreads of a time.
    if field.header.unit or "std" in words:
        return False
    return bool(words & _ERROR_WORDS) or words >= {"max", "abs"} or words >= {"max", "rel"}


def _is_named_as_ratio(field: Field) -> bool:
    if not field.header.unit:
        return not _RATIO_WORDS.isdisjoint(split_words(field.name))
    # `delta_us` is a difference, whereas `delta_rule_us` is a kernel.
    words = set(split_words(field.header.name))
    return bool(words & {"vs", "speedup"}) or (bool(words) and words <= _RATIO_WORDS)


def _holds_ratios(field: Field) -> bool:
    """`1.8x` and `+3.5%` are results, whereas `4x` and `50%` may be settings."""
    is_spread = field.header.statistic not in ("", "other")
    if is_spread and _ERROR_WORDS.isdisjoint(split_words(field.name)):
        return False
    ratios = [text for text in field.examples if _RATIO_CELL.fullmatch(text)]
    return 2 * len(ratios) > len(field.examples)


def _is_status(field: Field) -> bool:
    words = split_words(field.name)
    if field.header.unit or not words or words[-1] not in _STATUS_WORDS:
        return False
    # A column called `pass` may just as well hold `forward` and `backward`.
    return "status" in words or any(map(_OUTCOME_CELL.fullmatch, field.examples))
