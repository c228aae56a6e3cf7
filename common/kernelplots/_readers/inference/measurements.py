"""Find the columns that hold measurements, and where the unit of each stands."""

import re

from ..._collections import group_by, unique
from ..._model import vocabulary
from ..._model.dim_kinds import is_setting, is_size
from ..._model.enums import MetricKind
from ..._model.metric import SCORE_UNITS, Unit, named_unit, parse_unit
from ..._model.names import name_key, split_words
from ..._model.tally import LeftOut
from ..._roles import Roles
from ..schema import Role
from ..text.headers import contradicts, names_a_time, parse_header
from ..text.numbers import looks_numeric, stands_for_a_number
from .field import Field, with_role


def find_measurements(fields: list[Field], roles: Roles, unit_in_title: str) -> None:
    chosen = with_role(fields, Role.MEASUREMENT)
    candidates = with_role(fields, Role.MEASUREMENT, None)
    _find_units(candidates, fields)
    _find_memory_columns(candidates, fields)
    candidates = _without_work_counts(candidates)

    # Bare numbers count where the user gave their unit, or where nothing else does.
    found = [field for field in candidates if field.unit or field.unit_column]
    if roles.get("unit") or not any(field.is_central for field in found):
        bare = [field for field in candidates if field not in found]
        bare = _bare_measurements(bare, fields[0], are_the_only_ones=not found)
        found += _fitting(bare, named_unit(roles.get("unit") or unit_in_title, roles.get("better")))

    for field in unique(found + chosen):
        if not field.examples and not field.header.unit:
            field.ignore(LeftOut.EMPTY)
        elif "values" in roles and not field.is_explicit and field.is_central:
            field.ignore(LeftOut.NOT_CHOSEN if chosen else LeftOut.CHOSEN_ELSEWHERE)
        else:
            field.settle(Role.MEASUREMENT, field.reason or _why_measured(field))

    _find_failed_sides(fields)

    # A spread such as `torch_std` takes its unit from the column that it describes.
    names = {field.header.name.casefold() for field in with_role(fields, Role.MEASUREMENT)}
    # It stands after that column. Before any, `min` or `max` is a parameter.
    follows_a_measurement = False
    for field in with_role(fields, Role.MEASUREMENT, None):
        is_spread = not field.is_central and field.header.name.casefold() in names
        if field.role:
            follows_a_measurement = True
        elif is_spread and field.is_numeric and (follows_a_measurement or field.is_fractional):
            field.settle(Role.MEASUREMENT, "it is a statistic of a measurement")

    # Where every measurement has its unit in its header, a `metric` or `unit` column is not theirs.
    if not any(field.unit_column for field in fields):
        for field in with_role(fields, Role.METRIC_NAME, Role.UNIT, Role.DIRECTION):
            field.ignore(LeftOut.DERIVED)


def _why_measured(field: Field) -> str:
    if field.unit_column:
        return f"its unit is under {field.unit_column.name}"
    if field.unit:
        return "its header has a unit" if field.header.unit else "its cells have a unit"
    return "it holds measured numbers, in the unit that was given"


def _fitting(bare: list[Field], unit: Unit | None) -> list[Field]:
    """One unit is given for the table, which cannot be both `latency`'s and `throughput`'s."""
    fitting = [field for field in bare if not unit or not contradicts(field.name, unit)]
    if not any(field.is_central for field in fitting):
        return bare

    # Beside a plain `latency`, a plain `bw` is another quantity, and no other implementation.
    unnamed = [field for field in fitting if field.is_central and not field.header.name]
    if unit and len(unnamed) > 1 and any(names_a_time(field.name) for field in unnamed):
        others = [field for field in unnamed if not names_a_time(field.name)]
        fitting = [field for field in fitting if field not in others or field.is_explicit]
    for field in bare:
        if field not in fitting and not field.is_explicit:
            field.ignore(LeftOut.QUANTITY_WITHOUT_UNIT)
    return fitting


def _without_work_counts(candidates: list[Field]) -> list[Field]:
    """Beside a time, whole numbers of plain `flops` are the work that was done, and no rate."""
    if not any(field.unit and field.unit.kind is MetricKind.TIME for field in candidates):
        return candidates
    for field in with_role(candidates, None):
        if split_words(field.name.lower())[-1:] == ("flops",) and field.is_whole:
            field.ignore(LeftOut.WORK_COUNT)
    return with_role(candidates, Role.MEASUREMENT, None)


def _find_failed_sides(fields: list[Field]) -> None:
    """Beside `torch` with `10 us` in its cells, `mine` with only `OOM` is a measurement too."""
    measured = with_role(fields, Role.MEASUREMENT)
    siblings = [field for field in measured if not field.header.unit and not field.unit_column]
    if not siblings:
        return
    for field in with_role(fields[1:], None):
        only_failed = bool(field.examples) and all(map(stands_for_a_number, field.examples))
        if only_failed and not field.is_named_as_share:
            field.settle(Role.MEASUREMENT, "its cells are failures, beside a column of times")
            field.unit = siblings[0].unit


def _find_units(candidates: list[Field], fields: list[Field]) -> None:
    for field in candidates:
        field.unit = field.header.unit or _unit_in_cells(field)

    # Without a column of units, the metrics' names may hold them, as `latency (ms)` does.
    for units in with_role(fields, Role.UNIT) or with_role(fields, Role.METRIC_NAME):
        for field in _described_by(units, candidates, fields):
            field.unit_column = units


def _find_memory_columns(candidates: list[Field], fields: list[Field]) -> None:
    """`Mine (MB)` is measured where nothing else is, or beside `Mine (ms)`."""
    names = {field.header.name for field in candidates if field.unit}
    for field in candidates:
        found = re.fullmatch(r"(?P<name>.+?) ?[(\[](?P<unit>[KMGT]i?B)[)\]]", field.name)
        if not found or field.unit or field is fields[0] or is_size(found["name"]):
            continue
        if not names or found["name"] in names:
            field.header = parse_header(f"{found['name']} memory ({found['unit']})")
            field.unit = field.header.unit


def _unit_in_cells(field: Field) -> Unit | None:
    if not field.is_numeric and not any(map(looks_numeric, field.examples)):
        return None
    unit = next(filter(None, field.numbers.units or ()), None)
    # Under `size`, a cell of `4 MB` is a label.
    if unit and unit.kind is MetricKind.MEMORY and not field.header.names_a_quantity:
        return None
    return unit


def _described_by(units: Field, candidates: list[Field], fields: list[Field]) -> list[Field]:
    """The columns whose unit stands in the column `units`."""
    bare = [field for field in candidates if not field.unit]
    bare = [field for field in bare if field.is_numeric or field.is_explicit]

    # `time_unit` is about `real_time`.
    stem = re.sub("units?", "", name_key(units.name))
    if stem and (named := [field for field in bare if stem in name_key(field.name)]):
        return named
    if values := [field for field in bare if _is_named_as_value(field)]:
        return values
    # Beside columns that have their units, one called `units` may hold anything.
    is_foreign = any(field.unit for field in candidates) and not any(
        map(parse_unit, units.examples)
    )
    if units.role is not Role.UNIT or is_foreign:
        return []
    if fractional := [field for field in bare if field.is_fractional]:
        return fractional
    return [field for field in bare if fields.index(field) == fields.index(units) - 1]


def _is_named_as_value(field: Field) -> bool:
    if field.is_explicit or field.header.names_a_quantity:
        return True
    return not field.header.name or name_key(field.name) == "result"


def _bare_measurements(fields: list[Field], first: Field, are_the_only_ones: bool) -> list[Field]:
    """Numeric columns that are not sizes. Reading them needs a unit from the title or the user."""
    keys = {name_key(field.name) for field in fields}
    numeric = []
    for field in fields:
        is_quotient = "/" in field.name and set(map(name_key, field.name.split("/"))) <= keys
        if field.is_numeric and not field.is_named_as_share and not is_quotient:
            numeric.append(field)

    named = [field for field in numeric if field.header.names_a_quantity]
    if are_the_only_ones and not named:
        named = [field for field in numeric if name_key(field.name) in ("mean", "median", "avg")]
    if named or not are_the_only_ones:
        return named

    # The first column is what was swept. So is the one after an index, unless it looks measured.
    if len(numeric) > 1 and numeric[0] is fields[0]:
        looks_measured = numeric[0].is_fractional and not numeric[0].is_round
        if numeric[0] is first or (first.is_numeric and not first.name) or not looks_measured:
            numeric = numeric[1:]

    # Measurements run to the end from the first column that is surely one. Whole numbers just
    # before it belong to them, back to the last column that looks like a dimension.
    start = 0
    for position, field in enumerate(numeric):
        if field.is_fractional and not field.is_parameter:
            break
        if is_size(field.name) or is_setting(field.name) or field.is_parameter:
            start = position + 1
    return numeric[start:]


_PERCENT = re.compile(r"(?i)%|(?<![a-z])(pct|percent)(?![a-z])")
#: Under `accuracy`, smaller numbers are errors against a reference, where lower is better.
_LOWEST_ACCURACY = 0.1


def find_scores(fields: list[Field]) -> None:
    """Give each such column's header a unit, as a time's would have."""
    accuracies = []
    for field in with_role(fields, Role.MEASUREMENT, None):
        found = vocabulary.SCORE.search(field.name)
        if not found or field.header.unit or not field.is_numeric or field.numbers.units:
            continue
        header = parse_header(_PERCENT.sub("", vocabulary.SCORE.sub("", field.name)))
        if header.statistic not in ("", "mean", "median") or _holds_scores(field, found):
            field.header = header._replace(
                unit=SCORE_UNITS["accuracy" if found["accuracy"] else "perplexity"]
            )
            if found["accuracy"]:
                accuracies.append(field)

    if any(_PERCENT.search(field.name) for field in accuracies):
        for columns in group_by(accuracies, lambda field: field.header.name.casefold()).values():
            _make_percentages(columns)


def _make_percentages(columns: list[Field]) -> None:
    """A value and its spread have one unit, though only one of their headers may say it."""
    are_fractions = not any(
        _PERCENT.search(field.name) or (field.numbers.values > 1).any() for field in columns
    )
    unit = SCORE_UNITS["accuracy"]._replace(symbol="%", scale=100.0 if are_fractions else 1.0)
    for field in columns:
        field.header = field.header._replace(unit=unit)


def _holds_scores(field: Field, found: re.Match[str]) -> bool:
    """Whole numbers under `acc` may be a flag, or the bits of an accumulator."""
    if not field.is_fractional:
        return False
    values = field.numbers.values
    if found["accuracy"]:
        return not ((values < _LOWEST_ACCURACY) | (values > 100)).any()
    return not (values < 1).any()
