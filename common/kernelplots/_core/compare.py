"""`compare`: choose the two sides, match their cases and judge them."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .._errors import InputError
from .._text import listing, quote, shape_label
from .accuracy import mark_wrong, unchecked_errors
from .case import Case
from .comparison import Comparison
from .matching import Match, match
from .measurement import Measurement
from .names import customary_baseline, find
from .results import Results, choose_metric, spelled_like
from .shaped import Value, dims_of, find_value
from .verdicts import judge


class _Side(NamedTuple):
    name: str
    rows: list[Measurement]


def compare(
    results: Results,
    after: Results | None = None,
    *,
    baseline: Value | None = None,
    candidate: Value | None = None,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    error: str | None = None,
    tolerance: float | None = None,
) -> Comparison:
    """Compare two implementations in `results`, or each implementation in `results` with itself in `after`.

    `baseline` and `candidate` are implementations, or values of the dimension `by`. `threshold` is in percent.
    With a `tolerance`, cases whose `error` metric exceeds it are marked wrong and left out.
    """
    if not isinstance(results, Results) or not isinstance(after, Results | None):
        raise InputError("compare() takes Results. Read each file first, as in compare(read(a), read(b)).")
    if threshold is not None and not 0 <= threshold < math.inf:
        raise InputError(f"The threshold is {threshold}. Give a percentage that is zero or more, such as 5.")
    if tolerance is not None or error is not None:
        # Results from before a check was added have no errors to judge.
        if after is None or any(one.kind == "error" for one in results.metrics):
            results = mark_wrong(results, error, tolerance)
        after = after and mark_wrong(after, error, tolerance)
    if after is None:
        sides, notes = _within(results, baseline, candidate, by), results._notes
        if baseline is None and candidate is None and not customary_baseline([sides[0].name]):
            notes += (f"No baseline was named, so {sides[0].name} was taken. --baseline chooses another.",)
    else:
        sides = _across(results, spelled_like(after, results.dims), baseline, candidate, by)
        notes = (*results._notes, *after._notes)
    if tolerance is None:
        notes += tuple(unchecked_errors(after or results))
    place = results._place + (f" and {after._place}" if after else "")
    first, second = ({row.metric.name: row.metric for row in side.rows} for side in sides)
    if not first.keys() & second.keys():
        raise InputError(
            f"{place}: {sides[0].name} has {listing(first)} but {sides[1].name} has {listing(second)}. "
            "Compare sides that measure the same thing."
        )
    chosen = choose_metric(
        [one for name, one in first.items() if name in second and one.kind != "error"], metric, place
    )
    measured = [[row for row in side.rows if row.metric.name == chosen.name] for side in sides]
    matches, match_notes = match(measured[0], measured[1], place, separate_files=after is not None)
    names = sides[0].name, sides[1].name
    cases = _judged(matches, names, None if threshold is None else threshold / 100, separate_runs=after is not None)
    comparison = Comparison(cases, dims_of(cases), *names, chosen, _notes=tuple(dict.fromkeys([*notes, *match_notes])))
    if not comparison.cases and not comparison.regressions:
        if failed := [case for case in cases if case.verdict != "missing"]:
            where = shape_label(failed[0].shape) or "its only shape"
            raise InputError(
                f"{place}: no case is valid on both sides (at {where}, {failed[0].reason}). Measure again."
            )
        examples = " and ".join(
            f"{name} has {quote(shape_label(rows[0].shape))}" for name, rows in zip(names, measured, strict=True)
        )
        raise InputError(
            f"{place}: no case has a valid measurement on both sides (for example, {examples}). "
            "Measure the same shapes, or drop a column that differs with --ignore (ignore= in a Source)."
        )
    return comparison


def default_baseline(results: Results) -> str:
    """Chosen by name and never by position, so that the order of rows changes nothing."""
    named = results._baseline if results._baseline in results.impls else customary_baseline(results.impls)
    return named or min(results.impls, key=str.casefold)


def _judged(
    matches: list[Match], names: tuple[str, str], threshold: float | None, separate_runs: bool
) -> tuple[Case, ...]:
    valid = {i: (a, b) for i, (_, a, b) in enumerate(matches) if a and b and a.ok and b.ok}
    judgements = dict(zip(valid, judge(list(valid.values()), threshold, separate_runs=separate_runs), strict=True))
    return tuple(
        Case(one.shape, (one.baseline, one.candidate), *judgements[i]) if i in valid else _unmatched(one, names)
        for i, one in enumerate(matches)
    )


def _unmatched(one: Match, names: tuple[str, str]) -> Case:
    sides = one.baseline, one.candidate
    for name, side in zip(names[::-1], sides[::-1], strict=True):
        if side and side.wrong:
            return Case(one.shape, sides, verdict="wrong", reason=f"{name} is wrong: {side.wrong}")
        if side and side.failure:
            return Case(one.shape, sides, verdict="failed", reason=f"{name} failed: {side.failure}")
    return Case(one.shape, sides, reason=f"only {names[0] if one.baseline else names[1]} has it")


def _within(results: Results, baseline: Value | None, candidate: Value | None, by: str | None) -> tuple[_Side, _Side]:
    dim = _dimension_holding(results, [name for name in (baseline, candidate) if name is not None], by)
    present = results.values(dim)
    first, second = (None if name is None else _value(results, dim, name) for name in (baseline, candidate))
    if first is None and second is None and len(present) == 2:
        first = default_baseline(results) if dim == "impl" else present[0]
    if first is None and (second == results._baseline or results._baseline not in present):
        first = _only([value for value in present if value != second])
    first = results._baseline if first is None else first
    if second is None:
        second = _only([value for value in present if value != first])
    if len(present) < 2:
        raise InputError(
            f"{results._place}: there is only one implementation, {quote(present[0])}. Give a second file, or name "
            "two values of a column with --baseline and --candidate (baseline= and candidate= in Python)."
        )
    if first is None or second is None or first == second:
        raise InputError(
            f"{results._place}: it is not clear which two to compare. Give --baseline and --candidate "
            f"(baseline= and candidate= in Python) two different names from: {listing(present, 30)}."
        )
    return _side(results, dim, first), _side(results, dim, second)


def _across(
    before: Results, after: Results, baseline: Value | None, candidate: Value | None, by: str | None
) -> tuple[_Side, _Side]:
    old, new = before._label or "before", after._label or "after"
    named = [name for name in (baseline, candidate) if name is not None]
    if named:
        first, second = (
            _side(results, dim := _dimension_holding(results, [name], by), _value(results, dim, name))
            for results, name in ((before, named[0]), (after, named[-1]))
        )
        return _named(f"{first.name} ({old})", first.rows), _named(f"{second.name} ({new})", second.rows)
    if len(before.impls) == len(after.impls) == 1:
        same = find(after.impls[0], before.impls)
        names = (old, new) if same else (f"{before.impls[0]} ({old})", f"{after.impls[0]} ({new})")
        return _named(names[0], before._rows), _named(names[1], after._rows)
    return _named(old, _with_impl_as_dim(before)), _named(new, _with_impl_as_dim(after))


def _named(name: str, rows: Iterable[Measurement]) -> _Side:
    return _Side(name, [row._replace(impl=name) for row in rows])


def _side(results: Results, dim: str, value: Value) -> _Side:
    if dim == "impl":
        return _Side(str(value), [row for row in results._rows if row.impl == value])
    chosen = replace(results, _rows=tuple(row for row in results._rows if row.shape.get(dim) == value))
    rows = _with_impl_as_dim(chosen) if len(chosen.impls) > 1 else chosen._rows
    name = value if isinstance(value, str) else f"{dim}={value}"
    return _named(name, (row._replace(shape={k: v for k, v in row.shape.items() if k != dim}) for row in rows))


def _with_impl_as_dim(results: Results) -> list[Measurement]:
    return [row._replace(shape={"impl": row.impl, **row.shape}) for row in results._rows]


def _dimension_holding(results: Results, names: list[Value], by: str | None) -> str:
    if by is not None:
        return results._dim(by)
    if all(find_value(name, results.impls) is not None for name in names):
        return "impl"
    holding = [dim for dim in results.dims if all(find_value(name, results.values(dim)) is not None for name in names)]
    if len(holding) > 1:
        raise InputError(
            f"{results._place}: {listing(holding)} all hold {listing(names)}. Choose one with --impl (by= in Python)."
        )
    if holding:
        return holding[0]
    partly = (dim for dim in ("impl", *results.dims) for name in names if find_value(name, results.values(dim)))
    return next(partly, "impl")


def _value(results: Results, dim: str, name: Value) -> Value:
    found = find_value(name, results.values(dim))
    if found is None:
        raise InputError(
            f"{results._place}: there is no {'implementation' if dim == 'impl' else dim} {quote(name)}. Choose from: "
            f"{listing(results.values(dim), 30)}. `kernelplots inspect` shows how the file was understood."
        )
    return found


def _only(values: list[Value]) -> Value | None:
    return values[0] if len(values) == 1 else None
