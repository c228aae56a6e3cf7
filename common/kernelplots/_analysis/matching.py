"""Pair the baseline's measurements with the candidate's."""

from collections.abc import Sequence
from typing import NamedTuple

from .._collections import group_by
from .._errors import InputError
from .._model.dimension import varying_dims
from .._model.measurement import Measurement
from .._model.names import describes_problem, is_setting
from .._model.row import dims_of
from .._model.shape import Key, Shape, distinct_values, key_of
from .._wording.text import listing

Side = Sequence[Measurement]


class Match(NamedTuple):
    shape: Shape
    baseline: Measurement | None
    candidate: Measurement | None


def match(
    baseline: Side, candidate: Side, place: str, *, separate_files: bool
) -> tuple[list[Match], list[str]]:
    """Match on the dimensions that both sides have. A side without a setting meets each value of it."""
    first, second = dims_of(baseline), dims_of(candidate)
    shared = [dim for dim in first if dim in second]
    own = [
        [dim for dim in varying_dims(side) if dim not in shared]
        for side in (baseline, candidate)
        if first != second
    ]
    if own and all(own):
        raise InputError(
            f"{place}: one side varies in {listing(own[0])} and the other in {listing(own[1])}, so their cases "
            "cannot be paired. Select one value with --where (where() in Python), or give the columns one name."
        )
    matches = _join(baseline, candidate, shared, ())
    lopsided = [dim for dims in own for dim in dims if separate_files]
    notes = [
        f"Only one side has {dim}, so each of its values is set against the same measurement."
        for dim in lopsided
    ]
    if all(one.baseline and one.candidate for one in matches):
        return matches, notes
    annotations = _annotations(baseline, candidate, shared, separate_files)
    notes += [
        f"Cases were matched without {dim}, which differs between the sides: "
        + " against ".join(
            listing(distinct_values(row.shape.get(dim) for row in side), 3)
            for side in (baseline, candidate)
        )
        + "."
        for dim in annotations
    ]
    return _join(
        baseline, candidate, [dim for dim in shared if dim not in annotations], annotations
    ), notes


def _join(
    baseline: Side, candidate: Side, dims: Sequence[str], dropped: Sequence[str]
) -> list[Match]:
    left, right = (
        group_by(side, lambda row: key_of(row.shape, dims)) for side in (baseline, candidate)
    )
    if left.keys() != right.keys():
        # Letter case is ignored, unless that would merge two cases of one side.
        folded = [{_folded(key): rows for key, rows in side.items()} for side in (left, right)]
        left, right = folded if list(map(len, folded)) == [len(left), len(right)] else (left, right)
    absent: list[Measurement | None] = [None]
    return [
        Match(_shape(one, other, dropped), one, other)
        for key in left | right
        for one in left.get(key) or absent
        for other in right.get(key) or absent
    ]


def _folded(key: Key) -> Key:
    return tuple(value.casefold() if isinstance(value, str) else value for value in key)


def _shape(one: Measurement | None, other: Measurement | None, dropped: Sequence[str]) -> Shape:
    if one and other and one.shape is other.shape and not dropped:
        return one.shape
    both = {**(other.shape if other else {}), **(one.shape if one else {})}
    return Shape({dim: value for dim, value in both.items() if dim not in dropped})


def _annotations(
    baseline: Side, candidate: Side, shared: list[str], separate_files: bool
) -> list[str]:
    """Columns that describe a side rather than the problem, such as the tile size that each one picked."""
    sides = (baseline, candidate)

    def cases(dims: list[str]) -> list[int]:
        return [len({key_of(row.shape, dims) for row in side}) for side in sides]

    core, complete = shared, cases(shared)
    for dim in shared[::-1]:
        rest = [other for other in core if other != dim]
        if not describes_problem(dim) and cases(rest) == complete:
            core = rest
    pairs = [(a, b) for _, a, b in _join(baseline, candidate, core, ()) if a and b]
    found = []
    for dim in shared:
        differs = [
            str(a.shape.get(dim)).casefold() != str(b.shape.get(dim)).casefold() for a, b in pairs
        ]
        if dim not in core and any(differs):
            seen = [distinct_values(row.shape.get(dim) for row in side) for side in sides]
            # Between files, a number of unknown meaning is more likely a parameter of the problem than of a side.
            labels = all(
                any(isinstance(v, str) for v in values) or (len(values) < 2 and not separate_files)
                for values in seen
            )
            if is_setting(dim) or (all(differs) and labels):
                found.append(dim)
    return found
