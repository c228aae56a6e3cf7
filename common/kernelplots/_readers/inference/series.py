"""Gather the columns of one quantity, such as `fused_us`, `fused_min_us` and `fused_max_us`."""

import re
from dataclasses import dataclass, field

from ..._collections import group_by
from ..._errors import bad_file
from ..._model.enums import MetricKind
from ..._model.metric import Unit, named_unit
from ..._model.names import UNNAMED
from ..._model.tally import LeftOut
from ..._roles import Roles
from ..._wording.text import quote
from ..schema import NoMeasurements, Role
from ..text.headers import names_only_memory
from ..text.table import Table
from .field import Field

#: The statistics that can stand for the value, from the best.
_CENTRAL_STATISTICS = ("", "median", "mean")


@dataclass(eq=False, kw_only=True)
class Series:
    """A column of values and the columns that describe it."""

    value: Field
    #: None where a column names the implementation.
    impl: str | None = None
    #: What tells it from other metrics of its kind, as `fwd` does. At first, the header's name.
    qualifier: str
    #: None where the cells or another column hold it.
    unit: Unit | None
    #: What the value is, such as `median`. Empty where the header does not say.
    statistic: str = ""
    #: The columns of its spread: `low` and `high`, or `std`, or `cv`.
    spread: dict[str, Field] = field(default_factory=dict)
    #: The columns that say whether a row of it succeeded.
    statuses: list[Field] = field(default_factory=list)


def find_series(measurements: list[Field], table: Table, roles: Roles) -> list[Series]:
    def series_of(value: Field, qualifier: str, statistic: str = "") -> Series:
        unit = _unit_of(value, table, roles)
        return Series(value=value, qualifier=qualifier, unit=unit, statistic=statistic)

    found = []
    for columns in _group_by_quantity(measurements):
        value = min(columns, key=_preference)
        statistic = value.header.statistic
        if (
            statistic in ("std", "cv", "iqr", "other")
            and not value.is_explicit
            and not value.header.name
        ):
            _ignore_all(columns, LeftOut.LONE_SPREAD)
        elif "values" in roles and not value.is_explicit:
            _ignore_all(columns, LeftOut.NOT_CHOSEN)
        elif _is_extreme_of_another(value, measurements):
            _ignore_all(columns, LeftOut.SPARE_STATISTIC)
        elif _statistic_is_part_of_name(value, columns, measurements):
            found += [series_of(column, column.header.name_with_statistic) for column in columns]
        else:
            # A header can repeat. The spread goes with the first of its name.
            first, *repeats = [field for field in columns if field.header.statistic == statistic]
            spreads = [field for field in columns if field.header.statistic != statistic]
            found.append(series_of(first, first.header.name, statistic))
            found[-1].spread = _choose_spread(spreads)
            for number, repeat in enumerate(repeats, 2):
                name = f"{repeat.header.name or UNNAMED} #{number}"
                found.append(series_of(repeat, name, statistic))
    return found


def _ignore_all(columns: list[Field], reason: LeftOut) -> None:
    for column in columns:
        column.ignore(reason)


def _is_extreme_of_another(value: Field, measurements: list[Field]) -> bool:
    """Beside `gpu_time_us`, a plain `min_us` is its minimum, and must not be taken for the time."""
    if value.is_explicit or value.is_central or value.header.name or not value.unit:
        return False
    sign = 1 if value.header.statistic in ("min", "low") else -1
    for other in measurements:
        if other.is_central and other.unit and other.unit.symbol == value.unit.symbol:
            excess = value.row_numbers() * value.unit.scale - other.row_numbers() * other.unit.scale
            if not (sign * excess > 0).any():
                return True
    return False


def _group_by_quantity(measurements: list[Field]) -> list[list[Field]]:
    """By name and unit."""

    def quantity(field: Field) -> tuple[str, object]:
        name = field.header.name_with_statistic if field in rivals else field.header.name
        return name.casefold(), field.unit.symbol if field.unit else field.unit_column

    # `cuBLAS-max` is the best of cuBLAS's algorithms, unless it bounds a time with `cuBLAS-min`.
    extremes = [field for field in measurements if field.header.statistic in ("min", "max")]
    rivals = set()
    for own in group_by(extremes, lambda field: field.header.name).values():
        is_lone = len({field.header.statistic for field in own}) == 1
        if is_lone and re.search(r"(?i)\w-(min|max)$", own[0].header.name_with_statistic):
            rivals.update(own)

    groups = group_by(measurements, quantity)

    # Spreads without a unit join the quantity of their name: its time, if it has several.
    for (name, unit), columns in list(groups.items()):
        if unit is not None or any(field.is_explicit or field.is_central for field in columns):
            continue
        units = [
            other_unit for other_name, other_unit in groups if other_name == name and other_unit
        ]
        if units:
            described = "µs" if "µs" in units else units[0]
            groups[name, described] += groups.pop((name, None))

    # A plain `sd_ms` belongs to the only quantity in its unit.
    for (name, unit), columns in list(groups.items()):
        others = [key for key in groups if key[1] == unit and key[0]]
        is_deviation = all(field.header.statistic == "std" for field in columns)
        if not name and is_deviation and len(others) == 1:
            groups[others[0]] += groups.pop((name, unit))
    return list(groups.values())


def _preference(field: Field) -> int:
    """The column with the lowest stands for the value."""
    order = (*_CENTRAL_STATISTICS, "min")
    if field.is_explicit:
        return -1
    if field.header.statistic in order:
        return order.index(field.header.statistic)
    return len(order)


def _statistic_is_part_of_name(value: Field, columns: list[Field], everything: list[Field]) -> bool:
    """With no median or mean to describe, `max` in `max_pool_us` belongs to the name."""
    if value.is_explicit or value.is_central:
        return False
    statistic = value.header.statistic
    # In `a_min_us` and `b_min_us` it is a statistic after all, and so it is in a plain `min_us`.
    is_shared = sum(field.header.statistic == statistic for field in everything) > 1
    stands_alone = not value.header.name and (len(columns) == 1 or statistic == "min")
    return not is_shared and not stands_alone


def _choose_spread(columns: list[Field]) -> dict[str, Field]:
    """Give each column its role, and return those that are used."""
    spread = _most_robust_spread({field.header.statistic: field for field in columns})
    for column in columns:
        if column in spread.values():
            column.settle(Role.SPREAD, f"its header says {column.header.statistic}")
        else:
            column.ignore(LeftOut.SPARE_STATISTIC)
    return spread


def _most_robust_spread(by_statistic: dict[str, Field]) -> dict[str, Field]:
    """Bounds, the innermost percentiles, minimum and maximum, or else a deviation."""
    percentiles = [name for name in by_statistic if re.fullmatch(r"p\d\d", name)]
    lower = max((name for name in percentiles if name < "p50"), default=None)
    upper = min((name for name in percentiles if name > "p50"), default=None)
    for low, high in (("low", "high"), (lower, upper), ("min", "max")):
        if low in by_statistic and high in by_statistic:
            return {"low": by_statistic[low], "high": by_statistic[high]}
    for deviation in ("std", "cv"):
        if deviation in by_statistic:
            return {deviation: by_statistic[deviation]}
    # Both quartiles lie within one interquartile range of the median.
    return {"std": by_statistic["iqr"]} if "iqr" in by_statistic else {}


def _unit_of(value: Field, table: Table, roles: Roles) -> Unit | None:
    """From the header, the user or the title. It is never guessed."""
    if value.header.unit or value.unit_column:
        return value.header.unit

    spelled = roles.get("unit") or table.unit
    if not spelled:
        if value.unit:
            # The cells hold it, unless every one of them is a failure.
            return None if value.numbers.units else value.unit
        fix = "Give it with --unit, as in --unit us or --unit GB/s (unit= in a Source)."
        raise NoMeasurements(table.bad_header(f"column {quote(value.name)} has no unit", fix))

    unit = named_unit(spelled, roles.get("better"))
    if unit is None:
        fix = (
            "Use one such as us, ms, GB/s or TFLOPS, "
            "or add --better higher or --better lower (better= in a Source)."
        )
        raise bad_file(table.file, None, f"the unit {quote(spelled)} is not known", fix)

    # One unit is given for the whole file, which may have tables of memory among those of time.
    titles = table.column("table") if "table" in table.dims else None
    if titles and unit.kind is not MetricKind.MEMORY and names_only_memory(titles.texts[0]):
        cause = f"{quote(titles.texts[0])} is about memory, which is not in {spelled}"
        raise NoMeasurements(table.bad_header(cause, "Put its unit in its header."))
    return unit
