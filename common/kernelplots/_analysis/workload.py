"""A comparison weighed by how often each shape is called."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

from .._collections import unique
from .._errors import InputError, bad_file
from .._model.dim_kinds import is_plainly_a_size
from .._model.enums import Verdict
from .._model.names import find_name
from .._model.row import dims_of, group_by_dims, independent_dims, values_of
from .._model.shape import Key, Shape, Value, find_value
from .._model.workload import Calls, Workload
from .._wording import refusals
from .._wording.text import listing, quote, shape_label
from .case import Case


class Contribution(NamedTuple):
    shape: Shape
    calls: float
    #: The time of all its calls.
    before_us: float
    after_us: float
    verdict: Verdict

    @property
    def saved_us(self) -> float:
        return self.before_us - self.after_us


class Weighted(NamedTuple):
    speedup: float
    #: With every case at one end of its interval. None unless all have one.
    interval: tuple[float, float] | None
    before_us: float
    after_us: float
    #: From the one that moves the total most, either way.
    contributions: tuple[Contribution, ...]
    #: The workload's shapes that are in neither total.
    unmeasured: tuple[Calls, ...]


def weigh(cases: Sequence[Case], absent: Sequence[Calls]) -> Weighted | None:
    """None where no case that is called could be compared."""
    called = [case for case in cases if case.calls]
    contributions = []
    bounds = []
    for case in called:
        if case.is_compared and case.baseline and case.candidate and case.calls:
            before, after = case.calls * case.baseline.value, case.calls * case.candidate.value
            contributions.append(Contribution(case.shape, case.calls, before, after, case.verdict))
            if case.low and case.high:
                bounds.append((before / case.low, before / case.high))
    if not contributions:
        return None

    before_us = math.fsum(each.before_us for each in contributions)
    after_us = math.fsum(each.after_us for each in contributions)
    interval = None
    if len(bounds) == len(contributions):
        longest, shortest = map(math.fsum, zip(*bounds, strict=True))
        interval = before_us / longest, before_us / shortest

    uncompared = [Calls(case.shape, case.calls or 0) for case in called if not case.is_compared]
    return Weighted(
        speedup=before_us / after_us,
        interval=interval,
        before_us=before_us,
        after_us=after_us,
        contributions=tuple(sorted(contributions, key=lambda each: -abs(each.saved_us))),
        unmeasured=(*uncompared, *absent),
    )


def with_calls_from_column(cases: Sequence[Case], column: str, source: str) -> list[Case]:
    """The column stays in the shapes only if it is needed to tell them apart."""
    dims = dims_of(cases)
    dim = find_name(column, dims)
    if dim is None:
        raise InputError(
            f"{source}: there is no dimension {quote(column)} to count calls by. Choose from: "
            f"{listing(dims, 30)}. In Python, dims= makes a column one."
        )
    is_needed = len(group_by_dims(cases, [own for own in dims if own != dim])) < len(cases)

    weighed = []
    for case in cases:
        calls = case.shape.get(dim)
        if (calls is None and case.is_compared) or isinstance(calls, str) or (calls or 0) < 0:
            place = shape_label(case.shape.without([dim])) or "its only shape"
            cause = f"{dim} is {'blank' if calls is None else quote(calls)} at {place}"
            raise bad_file(source, None, cause, "Give a number of calls, zero or more.")
        weighed.append(
            replace(case, calls=calls, shape=case.shape if is_needed else case.shape.without([dim]))
        )
    return weighed


def with_calls_from_workload(
    cases: Sequence[Case], workload: Workload
) -> tuple[list[Case], list[Calls]]:
    """Also returns the workload's shapes that are no case."""
    dims = _matching_dims(workload, dims_of(cases))
    by_key = group_by_dims(cases, list(dims.values()))
    known = {dim: values_of(cases, dim) for dim in dims.values()}

    @cache
    def as_in_the_data(dim: str, value: Value | None) -> Value | None:
        found = None if value is None else find_value(value, known[dim])
        return value if found is None else found

    counts: defaultdict[Key, float] = defaultdict(float)
    for shape, calls in workload.rows:
        counts[tuple(as_in_the_data(dim, shape.get(name)) for name, dim in dims.items())] += calls

    calls_of = {}
    absent = []
    for key, calls in counts.items():
        matching = by_key.get(key, [])
        if len(matching) > 1:
            raise refusals.ambiguous_workload(workload.file, independent_dims(matching))
        if matching:
            calls_of[matching[0]] = calls
        elif calls:
            values = zip(dims.values(), key, strict=True)
            absent.append(
                Calls(Shape({dim: value for dim, value in values if value is not None}), calls)
            )
    return [replace(case, calls=calls_of.get(case, 0)) for case in cases], absent


def _matching_dims(workload: Workload, dims: Sequence[str]) -> Mapping[str, str]:
    """The data's name for each of the workload's columns. A remark such as `layer` has none."""
    matching = {}
    for name in unique(chain.from_iterable(shape for shape, _ in workload.rows)):
        if dim := find_name(name, dims):
            matching[name] = dim
        elif is_plainly_a_size(name):
            raise InputError(
                f"{workload.file}: the results have no dimension {quote(name)}. Remove that "
                f"column, or call it one of: {listing(dims, 30)}."
            )
    return matching
