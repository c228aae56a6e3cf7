"""Decide which measurements are the baseline and which the candidate."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .._errors import InputError
from .._model.measurement import Measurement
from .._model.names import customary_baseline, find_name
from .._model.results import Results
from .._model.shape import Value, find_value
from .._wording.text import listing, quote


class Side(NamedTuple):
    name: str
    rows: list[Measurement]


def default_baseline(results: Results) -> str:
    """Never chosen by the order of rows, so that shuffling them changes nothing."""
    named = (
        results.suggested_baseline
        if results.suggested_baseline in results.impls
        else customary_baseline(results.impls)
    )
    return named or min(results.impls, key=str.casefold)


def within(
    results: Results, baseline: Value | None, candidate: Value | None, by: str | None
) -> tuple[Side, Side]:
    dim = _dimension_holding(
        results, [name for name in (baseline, candidate) if name is not None], by
    )
    present = results.values(dim)
    first, second = (
        None if name is None else _value(results, dim, name) for name in (baseline, candidate)
    )
    if first is None and second is None and len(present) == 2:
        first = default_baseline(results) if dim == "impl" else present[0]
    if first is None and (
        second == results.suggested_baseline or results.suggested_baseline not in present
    ):
        first = _only([value for value in present if value != second])
    first = results.suggested_baseline if first is None else first
    if second is None:
        second = _only([value for value in present if value != first])
    if len(present) < 2:
        raise InputError(
            f"{results.source}: there is only one implementation, {quote(present[0])}. Give a second file, or name "
            "two values of a column with --baseline and --candidate (baseline= and candidate= in Python)."
        )
    if first is None or second is None or first == second:
        raise InputError(
            f"{results.source}: it is not clear which two to compare. Give --baseline and --candidate "
            f"(baseline= and candidate= in Python) two different names from: {listing(present, 30)}."
        )
    return _side(results, dim, first), _side(results, dim, second)


def across(
    before: Results, after: Results, baseline: Value | None, candidate: Value | None, by: str | None
) -> tuple[Side, Side]:
    old, new = before.label or "before", after.label or "after"
    named = [name for name in (baseline, candidate) if name is not None]
    if named:
        first, second = (
            _side(
                results, dim := _dimension_holding(results, [name], by), _value(results, dim, name)
            )
            for results, name in ((before, named[0]), (after, named[-1]))
        )
        return _named(f"{first.name} ({old})", first.rows), _named(
            f"{second.name} ({new})", second.rows
        )
    if len(before.impls) == len(after.impls) == 1:
        same = find_name(after.impls[0], before.impls)
        names = (old, new) if same else (f"{before.impls[0]} ({old})", f"{after.impls[0]} ({new})")
        return _named(names[0], before.rows), _named(names[1], after.rows)
    return _named(old, _with_impl_as_dim(before)), _named(new, _with_impl_as_dim(after))


def _named(name: str, rows: Iterable[Measurement]) -> Side:
    return Side(name, [row._replace(impl=name) for row in rows])


def _side(results: Results, dim: str, value: Value) -> Side:
    if dim == "impl":
        return Side(str(value), [row for row in results.rows if row.impl == value])
    chosen = replace(
        results, rows=tuple(row for row in results.rows if row.shape.get(dim) == value)
    )
    rows = _with_impl_as_dim(chosen) if len(chosen.impls) > 1 else chosen.rows
    name = value if isinstance(value, str) else f"{dim}={value}"
    return _named(
        name, (row._replace(shape={k: v for k, v in row.shape.items() if k != dim}) for row in rows)
    )


def _with_impl_as_dim(results: Results) -> list[Measurement]:
    return [row._replace(shape={"impl": row.impl, **row.shape}) for row in results.rows]


def _dimension_holding(results: Results, names: list[Value], by: str | None) -> str:
    if by is not None:
        return results.resolve_dim(by)
    if all(find_value(name, results.impls) is not None for name in names):
        return "impl"
    holding = [
        dim
        for dim in results.dims
        if all(find_value(name, results.values(dim)) is not None for name in names)
    ]
    if len(holding) > 1:
        raise InputError(
            f"{results.source}: {listing(holding)} all hold {listing(names)}. Choose one with --impl (by= in Python)."
        )
    if holding:
        return holding[0]
    partly = (
        dim
        for dim in ("impl", *results.dims)
        for name in names
        if find_value(name, results.values(dim))
    )
    return next(partly, "impl")


def _value(results: Results, dim: str, name: Value) -> Value:
    found = find_value(name, results.values(dim))
    if found is None:
        raise InputError(
            f"{results.source}: there is no {'implementation' if dim == 'impl' else dim} {quote(name)}. Choose from: "
            f"{listing(results.values(dim), 30)}. `kernelplots inspect` shows how the file was understood."
        )
    return found


def _only(values: list[Value]) -> Value | None:
    return values[0] if len(values) == 1 else None
