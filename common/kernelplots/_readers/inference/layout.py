"""Arrange classified columns: which implementation each belongs to, and which spread goes with which value."""

import re
from dataclasses import dataclass, field

from ..._collections import group_by
from ..._errors import InputError, bad_file
from ..._model.names import UNNAMED, name_key, split_words
from ..._model.units import ERROR_UNIT, Unit, named_unit
from ..._roles import Roles
from ..._wording.text import listing, quote
from ..text.table import Table
from .classify import classify
from .field import Field

_ALWAYS_IMPL = ("impl", "implementation", "provider", "kernelprovider", "implname", "providername")
_OFTEN_IMPL = [
    "backend",
    "variant",
    "method",
    "library",
    "lib",
    "framework",
    "engine",
    "kernel",
    "kernelname",
]
_OFTEN_IMPL += ["algorithm", "algo", "version"]
_PHASES = {
    "fwd",
    "bwd",
    "forward",
    "backward",
    "total",
    "prefill",
    "decode",
    "compile",
    "e",
    "wall",
    "real",
    "step",
}
_PHASES |= {"cpu", "gpu", "host", "device", "kernel", "h", "d", "warm", "cold"}


class NoMeasurements(InputError):
    """This table cannot be read as results, though others in its file may be."""

    #: Whether it holds numbers that look measured, so that leaving it out must be said.
    notable = True


@dataclass(eq=False)
class Series:
    """A column of values and the columns that describe it. `impl` is None where a column names it."""

    value: Field
    impl: str | None
    qualifier: str
    unit: Unit | None
    statistic: str = ""
    spread: dict[str, Field] = field(default_factory=dict)
    statuses: list[Field] = field(default_factory=list)


@dataclass(eq=False)
class Layout:
    table: Table
    fields: list[Field]
    series: list[Series]
    _owners: dict[Field, str | None] = field(default_factory=dict)

    def having(self, *roles: str) -> list[Field]:
        return [one for one in self.fields if one.role in roles]

    def first(self, role: str) -> Field | None:
        return next(iter(self.having(role)), None)

    def owner(self, column: Field) -> str | None:
        """The implementation of a wide table that a column such as `custom_swizzle` or `err_ck` is about."""
        if column not in self._owners:
            impls = {
                one.impl
                for one in self.series
                if one.impl and one.impl.casefold() in column.name.casefold()
            }
            owning = (impl for impl in impls if _without(impl, column.name) != column.name)
            self._owners[column] = max(owning, key=lambda impl: (len(impl), impl), default=None)
        return self._owners[column]


def lay_out(table: Table, roles: Roles) -> Layout:
    fields = classify(table, roles)
    layout = Layout(
        table, fields, _series([one for one in fields if one.role == "values"], table, roles)
    )
    _name_implementations(layout)
    for role in ("low", "high", "std"):
        for given in layout.having(role):
            for one in layout.series[:1]:
                one.spread = {k: v for k, v in one.spread.items() if v.explicit} | {role: given}
    for status in layout.having("status", "reason"):
        for one in layout.series:
            one.statuses += [status] if layout.owner(status) in (None, one.impl) else []
    _add_errors(layout, roles)
    if not layout.series:
        cause = f"none of the columns ({listing(one.name for one in fields)}) holds measurements"
        fix = "Name them with --value and give --unit (values= and unit= in a Source)."
        refusal = NoMeasurements(bad_file(table.file, table.header_line, cause, fix))
        refusal.notable = any(one.fractional and one.role == "dims" for one in fields)
        raise refusal
    return layout


def _series(fields: list[Field], table: Table, roles: Roles) -> list[Series]:
    def quantity(one: Field) -> tuple[str, object]:
        return one.header.name.casefold(), one.unit.symbol if one.unit else one.unit_column

    groups = group_by(fields, quantity)
    for (name, unit), columns in list(groups.items()):
        described = [key for key in groups if key[0] == name and key[1] is not None]
        if unit is None and described and not any(_rank(one) < 3 for one in columns):
            groups[min(described, key=lambda key: key[1] != "µs")] += groups.pop((name, unit))
    series = []
    for columns in groups.values():
        central = min(columns, key=_rank)
        if (
            central.header.statistic in ("std", "cv", "other")
            and not central.explicit
            and not central.header.name
        ):
            central.ignore("a spread with no value beside it")
            continue
        shared = sum(one.header.statistic == central.header.statistic for one in fields) > 1
        unnamed_minimum = not central.header.name and (
            len(columns) == 1 or central.header.statistic == "min"
        )
        if _rank(central) > 2 and not shared and not unnamed_minimum:
            # With no median or mean to describe, the word belongs to the name, as in `max_pool_us`.
            series += [
                Series(one, None, one.header.name_with_statistic, _unit(one, table, roles))
                for one in columns
            ]
            continue
        twins = [one for one in columns if one.header.statistic == central.header.statistic]
        for number, one in enumerate(twins, 1):
            name = one.header.name if number == 1 else f"{one.header.name or UNNAMED} #{number}"
            series.append(Series(one, None, name, _unit(one, table, roles), one.header.statistic))
        series[-len(twins)].spread = _spread([one for one in columns if one not in twins])
    return series


def _rank(column: Field) -> int:
    order = ("", "median", "mean", "min")
    return (
        -1
        if column.explicit
        else order.index(column.header.statistic)
        if column.header.statistic in order
        else 9
    )


def _spread(columns: list[Field]) -> dict[str, Field]:
    """The most robust spread on offer: bounds, quantiles, minimum and maximum, or else a deviation."""
    by_statistic = {one.header.statistic: one for one in columns}
    quantiles = sorted(name for name in by_statistic if re.fullmatch(r"p\d\d", name))
    inner = (
        *[name for name in quantiles if name < "p50"][-1:],
        *[name for name in quantiles if name > "p50"][:1],
    )
    chosen: dict[str, Field] = {}
    for pair in (("low", "high"), inner, ("min", "max")):
        if not chosen and len(pair) == 2 and set(pair) <= by_statistic.keys():
            chosen = {"low": by_statistic[pair[0]], "high": by_statistic[pair[1]]}
    chosen = chosen or {
        name: by_statistic[name] for name in [n for n in ("std", "cv") if n in by_statistic][:1]
    }
    for one in columns:
        one.role, one.reason = (
            ("spread", "")
            if one in chosen.values()
            else ("ignore", "a statistic that is not needed")
        )
    return chosen


def _unit(column: Field, table: Table, roles: Roles) -> Unit | None:
    if column.header.unit or column.unit_column:
        return column.header.unit
    spelled = roles.get("unit") or table.unit
    if not spelled:
        if column.unit:
            return None
        fix = "Give it with --unit, as in --unit us or --unit GB/s (unit= in a Source)."
        raise NoMeasurements(
            bad_file(table.file, table.header_line, f"column {quote(column.name)} has no unit", fix)
        )
    unit = named_unit(spelled, roles.get("better"))
    if unit is None:
        fix = "Use one such as us, ms, GB/s or TFLOPS, or add --better higher or --better lower (better= in a Source)."
        raise bad_file(table.file, None, f"the unit {quote(spelled)} is not known", fix)
    return unit


def _name_implementations(layout: Layout) -> None:
    """In a long table a column names them; in a wide one the headers do."""
    times = [
        one for one in layout.series if (one.unit or one.value.unit or ERROR_UNIT).kind == "time"
    ]
    names = {one.qualifier for one in times or layout.series}
    headers_name_them = (
        len(names) > 1
        and "" not in names
        and not all(set(split_words(name)) <= _PHASES for name in names)
    )
    dims = {
        name_key(one.name): one
        for one in layout.having("dims")
        if not one.explicit and not one.numeric
    }
    likely = [dims[key] for key in _OFTEN_IMPL if key in dims and len(set(dims[key].filled)) > 1]
    found = layout.having("impl") + [
        one
        for one in layout.having("dims")
        if name_key(one.name) in _ALWAYS_IMPL and not one.explicit
    ]
    found += [] if headers_name_them else likely
    if found:
        found[0].role = "impl"
        if len({one.qualifier for one in layout.series if one in times}) == 1:
            times[0].qualifier = ""
        return
    for one in list(layout.series):
        if not one.qualifier and "" not in names and len(names) > 1:
            layout.series.remove(one)
            one.value.ignore("its header names no implementation")
        one.impl, one.qualifier = (
            one.qualifier or (min(names) if len(names) == 1 else "") or UNNAMED,
            "",
        )


def _add_errors(layout: Layout, roles: Roles) -> None:
    impls = list(dict.fromkeys(one.impl for one in layout.series)) or [
        None if layout.first("impl") else UNNAMED
    ]
    kinds = {one: _without(layout.owner(one) or "", one.name) for one in layout.having("error")}
    if not layout.series:
        kinds = {one: one.name for one in kinds}
    wanted = {kind.casefold() for one, kind in kinds.items() if one.explicit} or {
        roles.get("error", "").casefold()
    }
    for column, kind in kinds.items():
        if "error" in roles and kind.casefold() not in wanted:
            column.ignore("another error was chosen")
        else:
            owners = [impl for impl in impls if layout.owner(column) in (None, impl)]
            layout.series += [Series(column, impl, kind, ERROR_UNIT) for impl in owners]


def _without(impl: str, name: str) -> str:
    spelled = re.escape(impl)
    return re.sub(rf"(?i)^{spelled}[\W_]+|[\W_]+{spelled}\W*$", "", name, count=1) if impl else name
