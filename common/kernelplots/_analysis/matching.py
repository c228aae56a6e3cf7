"""Pair the baseline's measurements with the candidate's."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import chain, product
from operator import is_
from typing import NamedTuple

from .._errors import InputError
from .._model.dim_kinds import (
    counts_bytes,
    describes_problem,
    is_declared,
    is_device,
    is_resource,
    is_setting,
    names_kernel,
)
from .._model.measurement import Measurement
from .._model.names import name_key, split_words
from .._model.row import dims_of, group_by_dims, split_settings, values_of, varying_dims
from .._model.shape import Key, Shape, Value, all_numbers
from .._wording.labels import Compound
from .._wording.notes import Doubt, Note
from .._wording.text import listing

_Rows = Sequence[Measurement]


class Match(NamedTuple):
    shape: Shape
    #: None where that side lacks the case.
    baseline: Measurement | None
    candidate: Measurement | None


def match_cases(
    baseline: _Rows, candidate: _Rows, source: str, *, separate_files: bool
) -> tuple[list[Match], list[Note]]:
    """Match on the dimensions that both sides have.

    If only one side varies a setting such as a block size, each of its values is paired with the
    other side's one measurement.
    """
    # The sides of one table usually share their Shape objects, and then need no matching.
    shapes = [row.shape for row in baseline]
    if len(baseline) == len(candidate) and all(map(is_, shapes, (row.shape for row in candidate))):
        return list(map(Match, shapes, baseline, candidate)), []

    # Settings that were split are matched as the whole that the file has.
    parts = set(chain.from_iterable(split_settings(baseline).values()))
    if split_settings(baseline).keys() != split_settings(candidate).keys():
        parts = set()
    candidate_dims = set(dims_of(candidate)) - parts
    shared_dims = [dim for dim in dims_of(baseline) if dim in candidate_dims]

    baseline_only = [dim for dim in _own_varying_dims(baseline, shared_dims) if dim not in parts]
    candidate_only = [dim for dim in _own_varying_dims(candidate, shared_dims) if dim not in parts]
    if baseline_only and candidate_only:
        raise InputError(
            f"{source}: one side varies in {listing(baseline_only)} and the other in "
            f"{listing(candidate_only)}, so their cases cannot be paired. Select one value with "
            "--where (where() in Python), or give the columns one name."
        )

    # Within one file, a tuned kernel often has settings that torch lacks. Between two runs of one
    # benchmark, a dimension on only one side is a surprise.
    notes: list[Note] = []
    if separate_files:
        text = "Only one side has {}, so each of its values is compared with the same measurement."
        notes += [Note(Compound(text, dim)) for dim in baseline_only + candidate_only]

    matches = _join(baseline, candidate, shared_dims)
    if all(match.baseline and match.candidate for match in matches):
        return matches, notes

    # Cases may have missed each other over a column that describes a side. Try without those.
    annotations = find_annotations(baseline, candidate, shared_dims, separate_files)
    doubts = list(annotation_doubts(baseline, candidate, annotations, shared_dims))
    notes += doubts
    for dim in annotations:
        if all(doubt.column != dim for doubt in doubts):
            old, new = listing(values_of(baseline, dim), 3), listing(values_of(candidate, dim), 3)
            template = "Cases were matched without {}, which differs between the sides: {}."
            text = Compound(template, dim, f"{old} against {new}")
            notes.append(Note(text, Compound("Matched without {}.", dim), dim))
    key_dims = [dim for dim in shared_dims if dim not in annotations]
    return _join(baseline, candidate, key_dims, dropped_dims=annotations), notes


def _own_varying_dims(rows: _Rows, shared_dims: list[str]) -> list[str]:
    # The usual case, which spares a look at every row's values.
    if len(dims_of(rows)) == len(shared_dims):
        return []
    return [dim for dim in varying_dims(rows) if dim not in shared_dims]


def _join(
    baseline: _Rows, candidate: _Rows, key_dims: Sequence[str], dropped_dims: Sequence[str] = ()
) -> list[Match]:
    """A full outer join, in the baseline's order."""
    left = group_by_dims(baseline, key_dims)
    right = group_by_dims(candidate, key_dims)

    # Letter case is ignored, unless that would merge two cases of one side.
    if left.keys() != right.keys():
        folded_left = {_casefold(key): rows for key, rows in left.items()}
        folded_right = {_casefold(key): rows for key, rows in right.items()}
        if len(folded_left) == len(left) and len(folded_right) == len(right):
            left, right = folded_left, folded_right

    # A side has several rows for a key where it alone has a setting, and None where it has no row.
    matches = []
    for key in left | right:
        for baseline_row, candidate_row in product(left.get(key, [None]), right.get(key, [None])):
            shape = _joint_shape(baseline_row, candidate_row, dropped_dims)
            matches.append(Match(shape, baseline_row, candidate_row))
    return matches


def _casefold(key: Key) -> Key:
    return tuple(value.casefold() if isinstance(value, str) else value for value in key)


def _joint_shape(
    baseline: Measurement | None, candidate: Measurement | None, dropped_dims: Sequence[str]
) -> Shape:
    """Both sides' dimensions, spelled as the baseline has them."""
    if baseline and candidate and baseline.shape is candidate.shape and not dropped_dims:
        return baseline.shape
    # The baseline comes last, so that its spelling wins.
    joint: dict[str, Value] = {}
    for row in (candidate, baseline):
        if row:
            joint |= row.shape
    return Shape(joint).without(dropped_dims)


def find_annotations(
    baseline: _Rows, candidate: _Rows, shared_dims: list[str], separate_files: bool
) -> list[str]:
    """The columns that describe a side rather than the problem, like the kernel that a tuner chose.

    Such a column has one value for each shape on each side, so it is not needed to tell cases
    apart, and it differs between the sides. A number could be a parameter of the problem, such as
    `topk`, so it counts only with more evidence.
    """
    essential = _essential_dims(baseline, candidate, shared_dims)
    pairs = [(old, new) for _, old, new in _join(baseline, candidate, essential) if old and new]

    differing_pairs = {}
    for dim in shared_dims:
        differing = {
            index
            for index, (old, new) in enumerate(pairs)
            if _spelling(old, dim) != _spelling(new, dim)
        }
        if dim not in essential and differing:
            differing_pairs[dim] = differing

    def is_evident(dim: str) -> bool:
        old_values, new_values = values_of(baseline, dim), values_of(candidate, dim)
        if is_setting(dim) or is_resource(dim) or not all_numbers(old_values + new_values):
            return True
        if counts_bytes(dim) and len(differing_pairs[dim]) == len(pairs):
            return True
        # A switch that is off throughout one side and on throughout the other is what is compared.
        if sorted([old_values, new_values]) == [[0], [1]]:
            return True
        # One number for each implementation of a file, such as its registers, is its label.
        return not separate_files and len(old_values) < 2 and len(new_values) < 2

    evident = [dim for dim in differing_pairs if is_evident(dim)]
    retuned = set(chain.from_iterable(differing_pairs[dim] for dim in evident))

    # A solution's number changes where its name does. Where every case has changed, that says
    # nothing, unless the number is different from case to case.
    def changes_with_them(dim: str) -> bool:
        is_telling = len(retuned) < len(pairs) or len(values_of(baseline, dim)) > 1
        return differing_pairs[dim] <= retuned and is_telling

    return [dim for dim in differing_pairs if dim in evident or changes_with_them(dim)]


def annotation_doubts(
    baseline: _Rows, candidate: _Rows, annotations: Sequence[str], dims: Sequence[str]
) -> Iterator[Doubt]:
    """It is safe to match without a setting or a resource, where the rest names the problem."""
    remaining = [dim for dim in varying_dims(baseline) if dim in dims and dim not in annotations]
    for dim in annotations:
        old_values, new_values = values_of(baseline, dim), values_of(candidate, dim)
        is_known = is_setting(dim) or is_resource(dim) or counts_bytes(dim) or dim == "impl"
        if baseline[0].impl != candidate[0].impl:
            is_known |= _names_the_side(baseline, dim) and _names_the_side(candidate, dim)
        is_shuffled = set(old_values) == set(new_values) and names_kernel(dim)
        is_only_name = len(old_values) > 1 and not any(map(describes_problem, remaining))
        may_name_cases = not all_numbers(old_values) and (is_shuffled or is_only_name)
        if may_name_cases or not is_known:
            name = shlex.quote(dim)
            yield Doubt(
                f"Cases were matched although their {dim} differs: "
                f"{listing(old_values, 3)} against {listing(new_values, 3)}",
                f"Give --ignore {name} if that is meant, or --dim {name} to keep them apart",
                dim,
            )


def _names_the_side(rows: _Rows, dim: str) -> bool:
    """Such as `real_torch_cpu` for `Torch_CPU`, or the device of one that is named after it."""
    impl, values = rows[0].impl, values_of(rows, dim)
    if len(values) != 1:
        return False
    is_named_after_one = not {"cpu", "gpu", "npu"}.isdisjoint(split_words(impl))
    repeats_the_name = len(impl) > 2 and name_key(impl) in name_key(str(values[0]))
    return repeats_the_name or (is_device(dim) and is_named_after_one)


def _essential_dims(baseline: _Rows, candidate: _Rows, dims: list[str]) -> list[str]:
    """Those that describe the problem, or without which two cases of one side would merge."""

    def count_cases(key_dims: list[str]) -> tuple[int, int]:
        return len(group_by_dims(baseline, key_dims)), len(group_by_dims(candidate, key_dims))

    # Of two columns that say the same, a setting is dropped first, and otherwise the later, as
    # files put the problem first. One implementation for each shape is a dispatcher's choice.
    droppable = [
        dim
        for dim in reversed(dims)
        if dim == "impl" or not (describes_problem(dim) or is_declared(dim))
    ]
    droppable.sort(key=is_setting, reverse=True)
    # Where sizes already tell the cases apart, each side may need bytes of its own for them.
    sizes = [dim for dim in varying_dims(baseline) if describes_problem(dim)]
    if not all(map(counts_bytes, sizes)):
        droppable += [
            dim for dim in sizes if dim in dims and counts_bytes(dim) and not is_declared(dim)
        ]

    all_cases = count_cases(dims)
    essential = dims
    for dim in droppable:
        others = [other for other in essential if other != dim]
        if count_cases(others) == all_cases:
            essential = others
    return essential


def _spelling(row: Measurement, dim: str) -> str:
    return str(row.shape.get(dim)).casefold()
