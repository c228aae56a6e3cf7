"""Decide which measurements are the baseline and which the candidate."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from .._errors import InputError
from .._model.dim_kinds import is_device
from .._model.measurement import Measurement
from .._model.merging import respell_dims
from .._model.names import (
    UNNAMED,
    are_parts,
    customary_baseline,
    find_name,
    is_surely_the_baseline,
    unique_name,
)
from .._model.results import Results
from .._model.row import dims_of, group_by_dims, linked_dims, values_of
from .._model.shape import Shape, Value, as_value, find_value
from .._model.vocabulary import IMPL_COLUMNS, REVISION_COLUMN
from .._readers.text.headers import parse_header
from .._wording import refusals
from .._wording.labels import Compound
from .._wording.notes import Doubt, GraveNote, Note
from .._wording.text import best_of, listing, qualified, quote


class Side(NamedTuple):
    name: str
    #: Each has `name` as its implementation.
    rows: list[Measurement]


class Sides(NamedTuple):
    #: Where there are several, each case is set against the best that it has.
    baselines: list[Side]
    candidate: Side
    notes: list[Note]

    @property
    def baseline_name(self) -> str:
        return best_of([side.name for side in self.baselines])


def choose_sides(
    results: Results,
    after: Results | None,
    baseline: Value | Sequence[Value] | None,
    candidate: Value | None,
    by: str | None,
) -> Sides:
    names: list[Value | None]
    if isinstance(baseline, list | tuple):
        names = list(baseline) or [None]
    else:
        names = [cast(Value | None, baseline)]
    if after is None and names == [None] and candidate is None and by is None:
        names[0], candidate = revision_sides(results) or (None, None)
    if len(names) > 1 and candidate is None:
        candidate = _candidate_beside(after or results, names, by)

    if after is None:
        pairs = [_sides_within(results, name, candidate, by) for name in names]
    else:
        after = respell_dims(after, results.dims)
        pairs = [_sides_across(results, after, name, candidate, by) for name in names]
    baselines = list({side.name: side for side, _ in pairs}.values())

    notes: list[Note] = []
    was_assumed = after is None and names == [None] and candidate is None
    if was_assumed and not is_surely_the_baseline(baselines[0].name, pairs[0][1].name):
        guess = f"No baseline was named, so {baselines[0].name} was taken"
        notes.append(Doubt(guess, "Name it with --baseline", "the sides"))
    if after is None and "label" in dims_of(pairs[0][1].rows) and "label" not in results.dims:
        notes += _label_doubts(results, baselines[0], pairs[0][1])
    if len(baselines) > 1:
        best = best_of([side.name for side in baselines])
        text = Compound("Each case is compared with {}, which was picked after measuring.", best)
        notes.append(GraveNote(text, "The baseline was picked after measuring."))
    return Sides(baselines, pairs[0][1], notes)


def revision_sides(results: Results) -> tuple[Value, Value] | None:
    """The base and the head, in runs that `bench --base` saved."""
    values = results.values(REVISION_COLUMN) if REVISION_COLUMN in results.dims else []
    by_role = {str(value).partition(" ")[0]: value for value in values}
    if len(values) == 2 and by_role.keys() == {"base", "head"}:
        return by_role["base"], by_role["head"]
    return None


def _label_doubts(results: Results, baseline: Side, candidate: Side) -> list[Note]:
    """What is left of `torch_main_us` and `torch_all_us` may be two cases, or two clocks."""
    labels = [value for value in values_of(candidate.rows, "label") if isinstance(value, str)]
    are_headers = results.suggested_baseline is not None and candidate.name not in results.impls
    if not are_headers or len(labels) < 2 or any(re.search(r"\d", text) for text in labels):
        return []
    # Two clocks would both have timed some shape.
    shapes = group_by_dims(candidate.rows, results.dims).values()
    if all(len(values_of(rows, "label")) == 1 for rows in shapes):
        return []
    guess = f"{listing(labels, 4)} were taken for cases of {baseline.name} and {candidate.name}"
    return [
        Doubt(guess, "If they are different times, choose two columns with --value", "the columns")
    ]


def _candidate_beside(results: Results, baselines: list[Value | None], by: str | None) -> Value:
    """The one that is not among the baselines."""
    names = [name for name in baselines if name is not None]
    dim = _dim_holding(results, names, by)
    taken = [_resolve_value(results, dim, name) for name in names]
    others = [value for value in results.values(dim) if value not in taken]
    if len(others) != 1:
        raise refusals.ambiguous_sides(results.source, results.values(dim))
    return others[0]


def default_baseline(results: Results) -> str:
    """Never chosen by the order of rows, so that shuffling them changes nothing."""
    if results.suggested_baseline and results.suggested_baseline in results.impls:
        return results.suggested_baseline
    return customary_baseline(results.impls) or min(results.impls, key=str.casefold)


def _sides_within(
    results: Results, baseline: Value | None, candidate: Value | None, by: str | None
) -> tuple[Side, Side]:
    """Two implementations of one file, or two values of one of its dimensions."""
    names = [name for name in (baseline, candidate) if name is not None]
    if len(set(names)) == 2 and by is None and not _is_named_whole(results, names):
        texts = list(map(str, names))
        results = (
            with_sides_cut_out(results, texts)
            or with_sides_from_metrics(results, texts)
            or with_sides_cut_out(_without_modules(results), texts)
            or results
        )
    dim = _dim_holding(results, names, by)
    if not names and by is None and _tables_are_sides(results):
        dim = "table"
    values = results.values(dim)
    if baseline is not None:
        baseline = _resolve_value(results, dim, baseline)
    if candidate is not None:
        candidate = _resolve_value(results, dim, candidate)
    if len(values) < 2:
        raise InputError(
            f"{results.source}: there is only one implementation, {quote(values[0])}. Give a "
            "second file, or name two values of a column with --baseline and --candidate "
            "(baseline= and candidate= in Python)."
        )

    if baseline is None:
        baseline = _implied_baseline(results, dim, candidate)
    if candidate is None:
        candidate = _only_other(values, baseline)
    if baseline is None or candidate is None or baseline == candidate:
        raise refusals.ambiguous_sides(results.source, values)
    return _side(results, dim, baseline), _side(results, dim, candidate)


def _without_modules(results: Results) -> Results:
    """Each side may have a module of its own, as in `naive::box3_old` and `simd::box3_new`."""
    short = {impl: impl.rpartition("::")[2] for impl in results.impls}
    if len(set(short.values())) < len(short):
        return results
    return results.with_rows([row._replace(impl=short[row.impl]) for row in results.rows])


def _is_named_whole(results: Results, names: list[Value]) -> bool:
    """Whether one column has each name as a value. Numbers are never parts of a label."""
    if not all(re.search(r"[^\W\d]", str(name)) for name in names):
        return True
    columns = (results.values(dim) for dim in ("impl", *results.dims))
    return any(all(_find_whole(name, values) is not None for name in names) for values in columns)


def _find_whole(name: Value, values: Sequence[Value]) -> Value | None:
    """`Triton` is the whole name of `Triton implementation`."""
    for spelling in (name, *(f"{name} {word}" for word in IMPL_COLUMNS)):
        if (value := find_value(spelling, values)) is not None:
            return value
    return None


def _tables_are_sides(results: Results) -> bool:
    """Two tables of one implementation, under headings such as `Main` and `This PR`."""
    titles = results.values("table") if "table" in results.dims else []
    has_baseline = customary_baseline(map(str, titles)) is not None
    return len(results.impls) == 1 and len(titles) == 2 and has_baseline


def _sides_across(
    before: Results, after: Results, baseline: Value | None, candidate: Value | None, by: str | None
) -> tuple[Side, Side]:
    """The baseline from one file and the candidate from another."""
    before_label = before.label or "before"
    after_label = after.label or "after"

    # One name is looked for in both files. Of two, each file has one.
    names = [name for name in (baseline, candidate) if name is not None]
    if names:
        return (
            _named_side(before, names[0], by, before_label),
            _named_side(after, names[-1], by, after_label),
        )

    if by is not None:
        raise InputError(
            f"by={by!r} has no effect on two Results without baseline= or candidate=. Name one of "
            "its values, or leave it out."
        )

    # With several implementations, each is matched with itself as a dimension would be.
    if len(before.impls) > 1 or len(after.impls) > 1:
        return (
            _renamed(before_label, _with_impl_as_dim(before.rows)),
            _renamed(after_label, _with_impl_as_dim(after.rows)),
        )

    if not find_name(after.impls[0], before.impls):
        before_label = qualified(before.impls[0], before_label)
        after_label = qualified(after.impls[0], after_label)
    return _renamed(before_label, before.rows), _renamed(after_label, after.rows)


def _implied_baseline(results: Results, dim: str, candidate: Value | None) -> Value | None:
    values = results.values(dim)
    if candidate is None and len(values) == 2:
        if dim == "table":
            return customary_baseline(map(str, values)) or values[0]
        return default_baseline(results) if dim == "impl" else values[0]
    if results.suggested_baseline in values and results.suggested_baseline != candidate:
        return results.suggested_baseline
    return _only_other(values, candidate)


def _only_other(values: list[Value], taken: Value | None) -> Value | None:
    others = [value for value in values if value != taken]
    return others[0] if len(others) == 1 else None


def _named_side(results: Results, name: Value, by: str | None, label: str) -> Side:
    dim = _dim_holding(results, [name], by)
    side = _side(results, dim, _resolve_value(results, dim, name))
    return _renamed(qualified(side.name, label), side.rows)


def _side(results: Results, dim: str, value: Value) -> Side:
    """The rows that have this value, less the dimension that holds it."""
    if dim == "impl":
        return Side(str(value), [row for row in results.rows if row.impl == value])

    rows = [row for row in results.rows if row.shape.get(dim) == value]
    if are_parts(results.impls):
        rows = _with_impl_in_metric(rows)
    elif len({row.impl for row in rows}) > 1:
        rows = _with_impl_as_dim(rows)
    name = value if isinstance(value, str) else Compound("{}={}", dim, value)
    gone = [dim, *linked_dims(rows, dim)]
    if is_device(dim):
        gone += filter(is_device, results.dims)
    if dim == "table":
        # The settings in a table's title are also dimensions, and go with it.
        gone += re.findall(r"([\w.]+) ?=", str(value))
    return _renamed(name, [row._replace(shape=row.shape.without(gone)) for row in rows])


def _renamed(name: str, rows: Iterable[Measurement]) -> Side:
    return Side(name, [row._replace(impl=name) for row in rows])


def _with_impl_in_metric(rows: Iterable[Measurement]) -> list[Measurement]:
    return [row._replace(metric=row.metric.of_part(row.impl)) for row in rows]


def _with_impl_as_dim(rows: Iterable[Measurement]) -> list[Measurement]:
    return [row._replace(shape=Shape({"impl": row.impl, **row.shape})) for row in rows]


def _dim_holding(results: Results, names: list[Value], by: str | None) -> str:
    """The dimension in which to look for the names of the sides."""
    if by is not None:
        return results.resolve_dim(by)

    def count_held(dim: str) -> int:
        values = results.values(dim)
        return sum(find_value(name, values) is not None for name in names)

    def holds_as_words(dim: str) -> bool:
        return all(_find_side(name, results.values(dim)) is not None for name in names)

    if count_held("impl") == len(names):
        return "impl"
    holding_all = [dim for dim in results.dims if count_held(dim) == len(names)]
    holding_all = holding_all or list(filter(holds_as_words, ("impl", *results.dims)))
    if len(holding_all) > 1:
        raise InputError(
            f"{results.source}: {listing(holding_all)} all hold {listing(names)}. Choose one with "
            "--impl (by= in Python)."
        )
    if holding_all:
        return holding_all[0]

    # A name is misspelt. The dimension that has the other one lists the most useful choices.
    return next(filter(count_held, ("impl", *results.dims)), "impl")


def _resolve_value(results: Results, dim: str, name: Value) -> Value:
    values = results.values(dim)
    value = _find_side(name, values)
    if value is None:
        what = "implementation" if dim == "impl" else dim
        refusal = refusals.unknown_name(results.source, what, name, values)
        raise InputError(f"{refusal} `kernelplots inspect` shows how the file was understood.")
    return value


def _find_side(name: Value, values: Sequence[Value]) -> Value | None:
    """A log's labels may be whole phrases, so words that only one of them has are enough."""
    value = _find_whole(name, values)
    if value is not None or not re.search(r"[^\W\d]", str(name)):
        return value
    # A column's whole header, such as `mine_us`, stands for the name in it.
    header = parse_header(str(name))
    is_header = header.unit or header.names_a_quantity or header.statistic
    if is_header and (value := find_value(header.name or UNNAMED, values)):
        return value
    words = re.compile(rf"(?i)(?<![^\s(\[]){re.escape(str(name).strip())}(?![^\s)\]:])")
    holding = [each for each in values if words.search(str(each))]
    return holding[0] if len(holding) == 1 else None


#: Stands where the side's name was.
_GAP = "…"


def with_sides_cut_out(results: Results, names: Sequence[str]) -> Results | None:
    """`names` become the implementations, and what is left of each label names its case.

    None unless some column has them all, and labels that are then the same.
    """
    # Of `tiled` and `tiled_v2`, the longer name claims a label that has it.
    alternatives = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # A capital starts a word too, as in `BenchmarkMaskOriginal_1KB`.
    pattern = re.compile(rf"(?:(?<![^\W_])|(?<=[a-z])(?=[A-Z]))(?i:{alternatives})(?![^\W_])")
    spellings = {name.casefold(): name for name in names}

    for dim in ("impl", *results.dims):
        sides: dict[Value | None, str] = {}
        for value in results.values(dim):
            found = {each.casefold() for each in pattern.findall(str(value))}
            if len(found) == 1 and found <= spellings.keys():
                sides[value] = spellings[found.pop()]
        rests = [
            {pattern.sub(_GAP, str(value)) for value in sides if sides[value] == name}
            for name in names
        ]
        if not set.intersection(*rests):
            continue

        label_dim = unique_name("label", results.dims)
        rows = [
            _cut(row, sides[own], pattern, label_dim if len(results.impls) > 1 else "")
            for row in results.rows
            if (own := results.value_of(row, dim)) in sides
        ]
        if are_parts(values_of(rows, label_dim)):
            rows = [_with_label_in_metric(row, label_dim) for row in rows]
        return results.with_rows(rows, dims_of(rows))
    return None


def with_sides_from_metrics(results: Results, names: Sequence[str]) -> Results | None:
    """In `kernel, cpu_ms, gpu_ms` the user may mean the two columns. None if they do not."""
    sides = {
        metric: side
        for metric in results.metrics
        if (side := find_name(metric.qualifier, names)) and not metric.is_error
    }
    if set(sides.values()) != set(names):
        return None

    label_dim = unique_name("label", results.dims)
    rows = []
    for row in results.rows:
        if row.metric in sides:
            shape = Shape({label_dim: row.impl, **row.shape})
            rows.append(row._replace(impl=sides[row.metric], shape=shape, metric=row.metric.plain))
    return results.with_rows(rows, dims_of(rows))


def _with_label_in_metric(row: Measurement, label_dim: str) -> Measurement:
    metric = row.metric.of_part(str(row.shape[label_dim]))
    return row._replace(metric=metric, shape=row.shape.without([label_dim]))


def _cut(row: Measurement, side: str, pattern: re.Pattern[str], label_dim: str) -> Measurement:
    """From every column, since a file often repeats the label."""
    labels = {label_dim: row.impl} if label_dim else {}
    shape = {}
    for dim, value in {**labels, **row.shape}.items():
        if isinstance(value, str) and pattern.search(value):
            value = as_value(pattern.sub(_GAP, value).strip(f"{_GAP} _-/:,.") or _GAP)
        shape[dim] = value
    return row._replace(impl=side, shape=Shape(shape))
