"""Arrange a table's series: which implementation each is of, and which columns are about which."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter

from ..._collections import group_by, unique
from ..._model import vocabulary
from ..._model.dim_kinds import describes_problem, is_setting
from ..._model.enums import MetricKind
from ..._model.metric import ERROR_UNIT, Unit
from ..._model.names import UNNAMED, name_key, split_words
from ..._model.tally import LeftOut
from ..._roles import Roles
from ..._wording.text import listing
from ..schema import NoMeasurements, Role
from ..text.column import factorize
from ..text.numbers import looks_numeric
from ..text.table import Table
from .classify import classify
from .field import Field, with_role
from .series import Series, find_series

_REFERENCE = re.compile(r"(?i)base(line)?|ref(erence)?")
#: A convolution's `kernel` may be `3x3`, and a log line may begin with its size.
_SHAPE = re.compile(r"\d+ ?[x×] ?\d+\b")


@dataclass(eq=False)
class Draft:
    """A table whose columns are still being arranged."""

    table: Table
    fields: list[Field]
    series: list[Series]

    def having(self, *roles: Role) -> list[Field]:
        return with_role(self.fields, *roles)

    @cached_property
    def printed_steps(self) -> dict[Unit | None, float]:
        """For each unit of the headers, the last place that its values are printed to.

        Trailing zeros are often dropped, so the finest column speaks for the others. Only one or
        two whole numbers are no sign of rounding, and are taken as exact.
        """
        steps = {}
        for unit, group in group_by(self.series, attrgetter("unit")).items():
            step = min(series.value.printed_step for series in group)
            texts = set(chain.from_iterable(series.value.examples for series in group))
            is_rounded = step < 1 or sum(map(looks_numeric, texts)) > 2
            steps[unit] = step if is_rounded else 0.0
        return steps

    def owner(self, field: Field) -> str | None:
        """The implementation of a wide table that a column like `custom_swizzle` is about."""
        owners = [
            series.impl
            for series in self.series
            if series.impl and without_impl(field.name, series.impl) != field.name
        ]
        # `torch_compile_err` is not about `torch`.
        return max(owners, key=lambda impl: (len(impl), impl), default=None)


def lay_out(table: Table, roles: Roles) -> Draft:
    fields = classify(table, roles)
    draft = Draft(table, fields, find_series(with_role(fields, Role.MEASUREMENT), table, roles))
    _name_implementations(draft)
    _attach_given_spread(draft)
    _attach_statuses(draft)
    _add_error_series(draft, roles)

    if not draft.series:
        cause = f"none of the columns ({listing(table.names)}) holds measurements"
        fix = "Name them with --value and give --unit (values= and unit= in a Source)."
        looks_measured = any(field.is_fractional for field in draft.having(Role.DIMENSION))
        raise NoMeasurements(table.bad_header(cause, fix), is_notable=looks_measured)
    return draft


def _name_implementations(draft: Draft) -> None:
    """In a long table a column names them; in a wide one the headers do."""
    times = [series for series in draft.series if _is_time(series)]
    header_names = {series.qualifier for series in times or draft.series}

    if impl_column := _find_impl_column(draft, header_names):
        if not impl_column.is_explicit:
            impl_column.settle(Role.IMPL, "by its name")
        if len(impl_column.column.texts) > 1:
            _leave_out_references(draft)
        # The only time needs nothing to tell it from others: `kernel_us` is just `time`.
        if times and len(header_names) == 1:
            times[0].qualifier = ""
        return

    if _are_latencies(header_names):
        for series in draft.series:
            series.impl = UNNAMED
        return

    # Beside one time, the `logical` of the only `logical GB/s` is no rival of anything.
    units = Counter(series.unit and series.unit.symbol for series in draft.series)
    has_one_of_each = header_names == {""} and max(units.values(), default=0) == 1
    if times and (has_one_of_each or _has_unrelated_memory(draft, times)):
        times[0].qualifier = ""
        for series in draft.series:
            series.impl = UNNAMED
        return

    for series in list(draft.series):
        if series.qualifier or "" in header_names or not header_names:
            series.impl = series.qualifier or UNNAMED
        elif len(header_names) == 1:
            # In `mine_us, tflops` the rate is mine too.
            (series.impl,) = header_names
        else:
            draft.series.remove(series)
            series.value.ignore(LeftOut.NO_IMPLEMENTATION)
        series.qualifier = ""


def _has_unrelated_memory(draft: Draft, times: list[Series]) -> bool:
    """Beside the only time, `Creation Time`, the name of `Mask Memory` is no implementation's."""
    others = [series for series in draft.series if series is not times[0]]
    are_memory = all(each.unit and each.unit.kind is MetricKind.MEMORY for each in others)
    names = {series.qualifier for series in others} - {""}
    return are_memory and bool(names) and times[0].qualifier not in names


def _leave_out_references(draft: Draft) -> None:
    """Beside a row's own `gflops`, its `baseline_gflops` are another implementation's."""
    own_units = {series.unit for series in draft.series if not series.qualifier}
    for series in list(draft.series):
        is_anothers = series.unit in own_units and _REFERENCE.fullmatch(series.qualifier)
        if is_anothers and not series.value.is_explicit:
            draft.series.remove(series)
            for field in (series.value, *series.spread.values()):
                field.ignore(LeftOut.REFERENCE)


def _are_latencies(header_names: set[str]) -> bool:
    """Beside a plain `ttft`, the other headers name times too, and not implementations."""
    # `e2el` and `p99` lose their digits.
    return any(
        words & vocabulary.SERVING_WORDS and words <= vocabulary.SERVING_WORDS | {"e", "p"}
        for words in (set(split_words(name)) for name in header_names)
    )


def _is_time(series: Series) -> bool:
    unit = series.unit or series.value.unit
    return unit is not None and unit.kind is MetricKind.TIME


def _find_impl_column(draft: Draft, header_names: set[str]) -> Field | None:
    if given := draft.having(Role.IMPL):
        return given[0]

    dims = [field for field in draft.having(Role.DIMENSION) if not field.is_explicit]
    named = [dim for dim in dims if name_key(dim.name) in vocabulary.IMPL_COLUMNS]
    if named and "" not in named[0].column.texts:
        return named[0]
    # A column that leaves some rows without a name gives way to one that names them all.
    others = [dim for dim in dims if not named or "" not in dim.column.texts]
    return _likely_impl_column(others, draft, header_names, named) or next(iter(named), None)


def _likely_impl_column(
    dims: list[Field], draft: Draft, header_names: set[str], besides: list[Field]
) -> Field | None:
    are_phases = all(set(split_words(name)) <= vocabulary.PHASE_WORDS for name in header_names)
    are_phases = are_phases or _are_latencies(header_names)
    if len(header_names) > 1 and "" not in header_names and not are_phases:
        return None
    text_dims = {name_key(dim.name).removesuffix("name"): dim for dim in dims if not dim.is_numeric}
    for dim in filter(None, map(text_dims.get, vocabulary.OFTEN_IMPL_COLUMNS)):
        holds_shapes = 2 * sum(bool(_SHAPE.match(text)) for text in dim.examples) > len(
            dim.examples
        )
        if not holds_shapes and _has_rivals(dim, draft, besides):
            return dim
    return None


def _has_rivals(column: Field, draft: Draft, besides: list[Field]) -> bool:
    """Whether some shape has several of its values. With one each, it is what a tuner chose."""
    # Text after the measurements is a remark, which may differ in every row.
    last = max((draft.fields.index(series.value) for series in draft.series), default=0)
    remarks = [
        field
        for field in draft.fields[last + 1 :]
        if not describes_problem(field.name) and any(" " in text for text in field.examples)
    ]
    shape = [
        dim.column.codes
        for dim in draft.having(Role.DIMENSION)
        if dim not in (column, *remarks, *besides) and not is_setting(dim.name)
    ]
    rows = draft.table.row_count
    with_column = factorize([*shape, column.column.codes], rows)
    return with_column.group_count > factorize(shape, rows).group_count


def _attach_given_spread(draft: Draft) -> None:
    """The user's columns replace any that were found, for the first series."""
    given = {}
    for role in (Role.LOW, Role.HIGH, Role.STD):
        for column in draft.having(role):
            given[role.value] = column
    if given and draft.series:
        draft.series[0].spread = given


def _attach_statuses(draft: Draft) -> None:
    for status in draft.having(Role.STATUS, Role.FAILURE_REASON):
        owner = draft.owner(status)
        for series in draft.series:
            if owner in (None, series.impl):
                series.statuses.append(status)


def _add_error_series(draft: Draft, roles: Roles) -> None:
    """An error column that is about no implementation in particular is about each."""
    impls = unique(series.impl for series in draft.series)
    if not impls:
        impls = (None,) if draft.having(Role.IMPL) else (UNNAMED,)

    # `mine_abs_error` and `torch_abs_error` hold one metric, `abs_error`.
    owners = {column: draft.owner(column) for column in draft.having(Role.ERROR)}
    metrics = {column: without_impl(column.name, owner) for column, owner in owners.items()}
    chosen = {metric.casefold() for column, metric in metrics.items() if column.is_explicit}
    if "error" in roles and not chosen:
        chosen = {roles["error"].casefold()}

    for column, metric in metrics.items():
        if chosen and metric.casefold() not in chosen:
            column.ignore(LeftOut.OTHER_ERROR_CHOSEN)
            continue
        for impl in impls:
            if owners[column] in (None, impl):
                series = Series(value=column, impl=impl, qualifier=metric, unit=ERROR_UNIT)
                draft.series.append(series)


def without_impl(name: str, impl: str | None) -> str:
    """A column's name, less an implementation's at its start or its end."""
    if not impl or impl.casefold() not in name.casefold():
        return name
    escaped = re.escape(impl)
    return re.sub(rf"(?i)^{escaped}[\W_]+|[\W_]+{escaped}\W*$", "", name, count=1)
