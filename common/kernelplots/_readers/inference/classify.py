"""Give each column of a table its role, from what the user said, its header and its cells."""

import re

from ..._model.names import find_name, is_setting, is_size, name_key, split_words
from ..._model.units import Unit, parse_unit
from ..._roles import COLUMN_ROLES, Roles, columns_named
from ..text.decimal_mark import decimal_mark
from ..text.headers import parse_header
from ..text.numbers import looks_numeric
from ..text.table import Table
from .dimensions import find_dimensions
from .field import Field

_ROLE_BY_NAME = {
    "trial": r"(trial|rep|repeat|repetition|iter|iteration|sample|round)(id|idx|index|no|num|number)?|seed",
    "run": r"(run|session)(id|idx|index|no|num|number)?",
    "trials": r"(n|num|bench|benchmark|timed)?(trials|reps|repeats|repetitions|iterations|iters|rounds|runs)|samples",
    "tolerance": r"tolerance|tol|atol",
    "metric": r"metric(name)?",
    "better": r"better",
    "index": r"|unnamed\d*|index|idx|id|no",
    "bookkeeping": r"timestamp.*|date(time)?|host(name)?|checksum|(n|num)?warmups?(iter[a-z]*|runs|ms)?|timeout.*",
}
_STATUS_WORDS = {
    "status",
    "passed",
    "pass",
    "valid",
    "correct",
    "correctness",
    "check",
    "ok",
    "success",
    "verified",
}
_STATUS_WORDS |= {"allclose", "match", "matches"}
_ERROR_WORDS = {"err", "error", "errors", "diff", "rmse", "mse", "mae", "mismatch", "mismatches"}
_RATIO_WORDS = {
    "speedup",
    "slowdown",
    "vs",
    "gain",
    "improvement",
    "delta",
    "change",
    "diff",
    "winner",
}
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([ T]\d.*)?")


def classify(table: Table, roles: Roles) -> list[Field]:
    fields = [Field(column, parse_header(column.name)) for column in table.columns]
    _apply_given(fields, table, roles)
    for field in fields:
        if not field.role:
            _by_name(field)
    measured = [
        f
        for f in fields
        if f.role == "values" or (not f.role and (f.header.unit or f.header.names_a_quantity))
    ]
    candidates = measured or [field for field in fields[1:] if not field.role and field.numeric]
    mark = roles.get("decimal") or decimal_mark(table, [field.column for field in candidates])
    for field in fields:
        field.mark = mark
    _find_measurements(fields, table, roles)
    find_dimensions(fields, table)
    return fields


def _apply_given(fields: list[Field], table: Table, roles: Roles) -> None:
    for field in fields:
        if field.name in table.dims:
            field.role = "dims"
        elif field.name in table.ignored:
            field.ignore(table.ignored[field.name])
    names = [field.name for field in fields]
    for role in COLUMN_ROLES:
        for found in (find_name(wanted, names) for wanted in columns_named(roles, role)):
            for field in (field for field in fields if field.name == found):
                field.role, field.reason, field.explicit = role, "as asked", True


def _by_name(field: Field) -> None:
    key, said, header = name_key(field.name), set(split_words(field.name)), field.header
    role = next((role for role, pattern in _ROLE_BY_NAME.items() if re.fullmatch(pattern, key)), "")
    spread = header.statistic not in ("", "other") and not said & _ERROR_WORDS
    marks_warm_up = "warmup" in key and set(map(str.lower, field.filled)) in (
        {"0", "1"},
        {"true", "false"},
    )
    if marks_warm_up or (field.name in ("Ms", "Ns") and not field.fractional):
        field.role = "dims"
    elif role == "bookkeeping" or (field.filled and all(map(_DATE.fullmatch, field.filled))):
        field.ignore("bookkeeping")
    elif role in ("index", "trials") and not field.numeric:
        field.role = "dims"
    elif role:
        field.role = role
    elif key in ("unit", "units", "metricunit") or (
        said & {"unit", "units"} and _holds_units(field)
    ):
        field.role = "unit"
    elif (
        not header.unit
        and "std" not in said
        and (said & _ERROR_WORDS or said >= {"max", "abs"} or said >= {"max", "rel"})
    ):
        field.role = "error" if any(map(looks_numeric, field.filled)) or field.numeric else "reason"
    elif _names_a_ratio(field) or (not spread and _holds_ratios(field)):
        field.ignore("a stored ratio or difference; speedups are recomputed")
    elif (
        not header.unit
        and split_words(field.name)[-1:]
        and split_words(field.name)[-1] in _STATUS_WORDS
        and _holds_outcomes(field)
    ):
        field.role = "status"


def _names_a_ratio(field: Field) -> bool:
    """`delta_us` is a difference, whereas `delta_rule_us` is a kernel."""
    said = set(split_words(field.header.name if field.header.unit else field.name))
    return bool(said & _RATIO_WORDS) and (
        not field.header.unit or said <= _RATIO_WORDS or bool(said & {"vs", "speedup"})
    )


def _holds_units(field: Field) -> bool:
    return any(unit and unit.kind != "memory" for unit in map(parse_unit, field.filled))


def _holds_ratios(field: Field) -> bool:
    """`1.8x` and `+3.5%` are results, whereas `4x` and `50%` may be settings."""
    return 2 * sum(
        bool(re.fullmatch(r"[-+−~]?\d+[.,]\d+ ?[x×%]", text)) for text in field.filled
    ) > len(field.filled)


def _holds_outcomes(field: Field) -> bool:
    """A column called `pass` may just as well hold `forward` and `backward`."""
    outcome = r"(?i)ok|pass(ed)?|fail(ed)?|true|false|yes|no|[01]|[✓✔✅✗✘❌]"
    return "status" in split_words(field.name) or any(
        re.fullmatch(outcome, text) for text in field.filled
    )


def _find_measurements(fields: list[Field], table: Table, roles: Roles) -> None:
    chosen = any(field.role == "values" for field in fields)
    open_fields = [field for field in fields if field.role in ("", "values")]
    for field in open_fields:
        field.unit = field.header.unit or _unit_of_cells(field)
    for field in fields:
        if field.role == "unit" or (
            field.role == "metric" and not any(other.role == "unit" for other in fields)
        ):
            for target in _governed_by(field, open_fields, fields):
                target.unit_column = field.column
    found = [field for field in open_fields if field.unit or field.unit_column]
    if roles.get("unit") or not any(_is_central(field) for field in found):
        found += _unitless_measurements(
            [field for field in open_fields if field not in found], alone=not found
        )
    for field in dict.fromkeys(
        [*found, *(field for field in open_fields if field.role == "values")]
    ):
        if not field.filled and not field.header.unit:
            field.ignore("empty")
        elif "values" in roles and not field.explicit and _is_central(field):
            field.ignore(
                "not among the chosen values"
                if chosen
                else "the chosen values are in another table"
            )
        else:
            field.role = "values"
    names = {field.header.name.casefold() for field in fields if field.role == "values"}
    for field in open_fields:
        if (
            not field.role
            and field.numeric
            and not _is_central(field)
            and field.header.name.casefold() in names
        ):
            field.role = "values"  # A spread such as `torch_std` takes its unit from the column that it describes.


def _is_central(field: Field) -> bool:
    return field.header.statistic in ("", "median", "mean")


def _unit_of_cells(field: Field) -> Unit | None:
    if not field.numeric and not any(map(looks_numeric, field.filled)):
        return None
    units = [unit for unit in field.numbers.units or () if unit]
    is_size_label = bool(units) and units[0].kind == "memory" and not field.header.names_a_quantity
    return units[0] if units and not is_size_label else None


def _governed_by(unit: Field, open_fields: list[Field], fields: list[Field]) -> list[Field]:
    """The columns whose unit stands in the column `unit`."""
    stem = re.sub("units?", "", name_key(unit.name))
    bare = [field for field in open_fields if not field.unit and (field.numeric or field.explicit)]
    named = [field for field in bare if stem and stem in name_key(field.name)]
    valued = [
        f
        for f in bare
        if f.explicit
        or f.header.names_a_quantity
        or not f.header.name
        or name_key(f.name) == "result"
    ]
    beside = [
        field
        for field in bare
        if fields.index(field) == fields.index(unit) - 1 and unit.role == "unit"
    ]
    return (
        named
        or valued
        or [field for field in bare if field.fractional and unit.role == "unit"]
        or beside
    )


def _unitless_measurements(fields: list[Field], alone: bool) -> list[Field]:
    """Numeric columns that are not sizes. Reading them needs a unit from the title or the user."""
    names = {name_key(field.name) for field in fields}
    numeric = [
        field
        for field in fields
        if field.numeric
        and not field.is_share
        and not ("/" in field.name and set(map(name_key, field.name.split("/"))) <= names)
    ]
    named = [field for field in numeric if field.header.names_a_quantity]
    if named or not alone:
        return named
    if len(numeric) > 1 and numeric[0] is fields[0]:
        numeric = numeric[1:]
    start = next(
        (i for i, field in enumerate(numeric) if field.fractional and not field.is_parameter),
        len(numeric),
    )
    while (
        start and not is_size(numeric[start - 1].name) and not is_setting(numeric[start - 1].name)
    ):
        if numeric[start - 1].is_parameter:
            break
        start -= 1
    return numeric[start:]
