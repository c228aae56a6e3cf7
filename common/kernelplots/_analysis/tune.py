"""Tell a sweep's knobs from its shapes, and hold a contest of configurations for each shape."""

from collections.abc import Mapping, Sequence
from itertools import chain

from .._collections import unique
from .._errors import InputError
from .._model.accuracy import mark_unusual_errors
from .._model.dim_kinds import (
    describes_problem,
    is_declared,
    is_device,
    is_plainly_a_size,
    is_setting,
    is_unknown,
    names_kernel,
)
from .._model.measurement import Measurement
from .._model.names import require_name
from .._model.results import Results
from .._model.row import dims_of, group_by_dims, values_of, varying_dims
from .._model.shape import Key, Shape, all_numbers, distinct_values, find_value, key_of
from .._wording.labels import Compound
from .._wording.notes import Doubt, Note
from .._wording.text import listing, name_listing, quote
from .ranking import find_winners, ready_to_judge
from .tuning import Tuning

#: As a share of the grid of configurations and shapes.
_CLEARLY_FULLER = 0.25


def tune(
    results: Results,
    *,
    knobs: str | Sequence[str] | None = None,
    default: Mapping[str, object] | None = None,
    cover: int = 3,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> Tuning:
    """The work of `kernelplots.tune`, where the arguments are described."""
    results, chosen = ready_to_judge(results, "tune", metric, threshold, tolerance)
    if not isinstance(cover, int) or cover < 1:
        raise InputError(f"cover={cover!r} is not a number of configurations. Give 1 or more.")
    with_errors = results
    results = results.with_rows(results.rows_of(chosen))

    names = [knobs] if isinstance(knobs, str) else knobs
    dims = list(unique(map(results.resolve_dim, names))) if names else likely_knobs(results)
    if not names:
        # A default names its knobs too.
        dims = list(unique([*dims, *map(results.resolve_dim, default or ())]))
    if not dims:
        raise InputError(
            f"{results.source}: no dimension looks like a setting. Name the knobs with --knob "
            f"(knobs= in Python) from: {listing(results.varying_dims) or 'none that vary'}."
        )

    if tolerance is None:
        results = results.with_rows(mark_unusual_errors(with_errors, dims).rows_of(chosen))

    # With several tuned implementations, each has contests of its own.
    tuned_impls = set(chain.from_iterable(map(results.impls_with, dims)))
    rows = [row for row in results.rows if row.impl in tuned_impls]
    if "impl" in dims or len(tuned_impls) > 1:
        rows = [row._replace(shape=Shape({"impl": row.impl, **row.shape})) for row in rows]
    shape_dims = _shape_dims(rows, dims)

    name_of = {key: _config_name(dims, key) for key in group_by_dims(rows, dims)}
    configs = {name: _config(dims, key) for key, name in name_of.items()}
    if len(configs) < 2:
        raise InputError(
            f"{results.source}: there is only one value of {listing(dims)}. Name a knob that "
            "varies."
        )
    entries = [
        (own[0].shape.only(shape_dims), {name_of[key_of(row.shape, dims)]: row for row in own})
        for own in group_by_dims(rows, shape_dims).values()
    ]

    fraction = None if threshold is None else threshold / 100
    contests = find_winners(entries, fraction)
    if not any(contest.is_contested for contest in contests):
        raise InputError(
            f"{results.source}: no shape has a valid measurement and a second configuration. If "
            f"one of {listing(shape_dims) or 'the other columns'} is a setting, give it with "
            "--knob (knobs= in Python)."
        )
    return Tuning(
        rows=tuple(contests),
        dims=tuple(shape_dims),
        recorded_notes=(
            *results.recorded_notes,
            *([] if names else _guesses(dims, rows, shape_dims)),
        ),
        tally=results.tally,
        metric=chosen,
        knob_names=tuple(dims),
        configs=configs,
        given_default=_find_default(default, configs, dims, results.source) if default else None,
        cover_size=cover,
        references=tuple(row for row in results.rows if row.impl not in tuned_impls),
        threshold=fraction,
    )


def _guesses(knobs: list[str], rows: Sequence[Measurement], shape_dims: list[str]) -> list[Note]:
    text = "The knobs were taken to be {}. --knob chooses others."
    notes = [Note(Compound(text, name_listing(knobs)))]
    for dim in varying_dims(rows):
        if dim in shape_dims and is_unknown(dim):
            guess = f"{dim} was taken for a part of the shape"
            fix = f"Give --dim {dim} if it is, or else name every knob with --knob"
            notes.append(Doubt(guess, fix, dim))
    return notes


def likely_knobs(results: Results) -> list[str]:
    """Those that are called like a setting, or that only some implementations have."""
    knobs = [
        dim
        for dim in results.varying_dims
        if len(results.values(dim)) > 1
        and not names_kernel(dim)
        and (is_setting(dim) or _is_own_setting(results, dim))
    ]
    knobs += _completing_knobs(results, knobs)

    # `d1_c3` beside a direction and a count is no third knob. It has the most values.
    for knob in sorted(knobs, key=lambda dim: (len(results.values(dim)), knobs.index(dim)))[::-1]:
        others = [other for other in knobs if other != knob]
        if len(group_by_dims(results.rows, others)) == len(group_by_dims(results.rows, knobs)):
            knobs = others
    return knobs


def _completing_knobs(results: Results, knobs: list[str]) -> list[str]:
    """Those without which each shape would have been run with only a few configurations."""
    unknown = [dim for dim in results.varying_dims if dim not in knobs and is_unknown(dim)]
    if not knobs or not unknown:
        return []
    fuller = _fill(results.rows, [*knobs, *unknown]) - _fill(results.rows, knobs)
    return unknown if fuller > _CLEARLY_FULLER else []


def _fill(rows: Sequence[Measurement], knobs: list[str], without: str = "") -> float:
    """The share of all pairs of a configuration and a shape that were measured."""
    shape_dims = [dim for dim in dims_of(rows) if dim not in (*knobs, without)]
    cells = len(group_by_dims(rows, knobs)) * len(group_by_dims(rows, shape_dims))
    return len(group_by_dims(rows, [*knobs, *shape_dims])) / cells


def _is_own_setting(results: Results, dim: str) -> bool:
    return len(results.impls_with(dim)) < len(results.impls) and not is_plainly_a_size(dim)


def _shape_dims(rows: Sequence[Measurement], knobs: list[str]) -> list[str]:
    """The other dimensions, less those that follow from the configuration, as its registers do."""
    dims = [dim for dim in dims_of(rows) if dim not in knobs]
    for dim in reversed(dims):
        is_problem = is_plainly_a_size(dim) or (
            describes_problem(dim) and not all_numbers(values_of(rows, dim))
        )
        # Even a `batch` may only count the calls that fitted into the timing loop.
        is_outcome = _fill(rows, knobs, dim) - _fill(rows, knobs) > 2 * _CLEARLY_FULLER
        if (is_problem and not is_outcome) or is_device(dim) or is_declared(dim):
            continue
        others = [other for other in dims if other != dim]
        is_needed = len(group_by_dims(rows, [*others, *knobs])) < len(rows)
        if not is_needed and len(group_by_dims(rows, others)) < len(group_by_dims(rows, dims)):
            dims = others
    return dims


def _config(knobs: list[str], key: Key) -> Shape:
    return Shape({knob: value for knob, value in zip(knobs, key, strict=True) if value is not None})


def _config_name(knobs: list[str], key: Key) -> str:
    return repr(dict(zip(knobs, key, strict=True)))


def _find_default(
    default: Mapping[str, object], configs: Mapping[str, Shape], knobs: list[str], source: str
) -> str:
    matching = dict(configs)
    for name, wanted in default.items():
        knob = require_name(name, knobs, "knob", source)
        values = distinct_values(config.get(knob) for config in matching.values())
        value = find_value(wanted, values)
        if value is None:
            raise InputError(
                f"{source}: the default was not measured, as {knob} is never {quote(wanted)} "
                f"there. Choose from: {listing(values, 30)}."
            )
        matching = {each: config for each, config in matching.items() if config.get(knob) == value}

    open_knobs = [
        knob for knob in knobs if len({config.get(knob) for config in matching.values()}) > 1
    ]
    if open_knobs:
        raise InputError(
            f"{source}: the default fits several configurations. Give {listing(open_knobs)} too, "
            "with --default (default= in Python)."
        )
    return next(iter(matching))
