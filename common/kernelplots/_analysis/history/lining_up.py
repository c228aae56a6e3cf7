"""Find each case's measurement in every run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..._collections import group_by, unique
from ..._errors import InputError
from ..._model.dim_kinds import describes_problem, is_device, names_commit, names_date
from ..._model.measurement import Measurement, pool_repeats
from ..._model.measurement_array import Index, MeasurementArray, positions_by
from ..._model.names import unique_name
from ..._model.row import group_by_dims, split_settings
from ..._model.shape import Shape, Value
from ..._wording.labels import Compound
from ..._wording.notes import Doubt, Note
from ..._wording.text import listing, name_listing
from ..matching import annotation_doubts, find_annotations
from .runs import MeasuredRun

_Runs = Sequence[MeasurementArray]


class Line(NamedTuple):
    """One implementation on one shape and device."""

    impl: str
    #: With `impl` where there are several, and `device` where only the metadata tells them apart.
    shape: Shape
    device: str
    #: The positions of its runs, ascending, and its measurement in each.
    positions: Index
    rows: MeasurementArray


def line_up(
    measured: Sequence[MeasuredRun], over: str | None, source: str
) -> tuple[list[Line], list[Note]]:
    runs = [each.rows for each in measured]
    all_rows = MeasurementArray.join(runs)
    dims = [dim for dim in all_rows.dims if dim != over and not names_date(dim)]
    # Settings that were split are matched as the whole that the file has. A name such as `H` may
    # be a setting in one run's file and swept in another's, so each run has its own.
    splits = [split_settings([rows.at(0)] if rows else []) for rows in runs]
    parts = [set(chain.from_iterable(each.values())) for each in splits]
    swept = [set(rows.dims) - own for rows, own in zip(runs, parts, strict=True) if own]
    only_parts = set().union(*parts) - set().union(*swept)
    key_dims = [dim for dim in dims if dim not in only_parts]
    left_out, doubts = _dims_that_name_no_case(runs, key_dims)
    key_dims = [dim for dim in key_dims if dim not in left_out]

    splits_devices = len({origin.device for origin in all_rows.origins} - {""}) > 1
    spellings = {impl.casefold(): impl for impl in unique(all_rows.impls)}
    respelled = _respelled_values(runs, key_dims)

    def keys_of(position: int) -> list[object]:
        rows = runs[position]
        columns = [rows.column("" if dim in parts[position] else dim) for dim in key_dims]
        if respelled:
            columns = [[respelled.get(each, each) for each in column] for column in columns]
        devices = rows.devices if splits_devices else [""] * len(rows)
        return list(zip(map(str.casefold, rows.impls), devices, *columns, strict=True))

    def every_key() -> Iterator[object]:
        for position, (run, rows) in enumerate(measured):
            keys = keys_of(position)
            if len(set(keys)) < len(keys):
                runs[position] = _pooled(rows, keys, left_out, f"{source}: {run!s}")
            yield from unique(keys)

    by_key = positions_by(every_key())
    all_rows = MeasurementArray.join(runs)
    run_of_row = np.repeat(np.arange(len(runs)), list(map(len, runs)))

    shown_dims = [dim for dim in dims if dim not in left_out]
    device_dim = next(filter(is_device, key_dims), "")
    lines = []
    for own in by_key.values():
        newest = all_rows.at(own[-1])
        impl = spellings[newest.impl.casefold()]
        shape: dict[str, Value] = {"impl": impl} if len(spellings) > 1 else {}
        shape |= newest.shape.only(shown_dims)
        device = newest.runs[0].origin.device if splits_devices else ""
        if device and device != shape.get(device_dim):
            shape[unique_name("device", dims)] = device
        device = device or str(shape.get(device_dim, ""))
        lines.append(Line(impl, Shape(shape), device, run_of_row[own], all_rows.take(own)))

    notes = []
    if left_out:
        text = "Series were matched without {}, which changes between runs."
        notes.append(Note(Compound(text, name_listing(left_out))))
    notes += doubts
    if len(devices := unique(line.device for line in lines)) > 1:
        names = listing(device or "one that was not recorded" for device in devices)
        notes.append(Note(f"Each device has series of its own: {names}."))
    return lines, notes


def _pooled(
    rows: MeasurementArray, keys: list[object], left_out: list[str], place: str
) -> MeasurementArray:
    """One measurement for each key."""
    pooled = []
    for repeats in rows.group_by(keys).values():
        # Two runs under one name would be averaged, and a loss in the second be lost.
        if len(group_by_dims(repeats, left_out)) > 1:
            raise InputError(
                f"{place} holds a case twice, with another {listing(left_out)}, so it is two runs. "
                "Name the column that tells all runs apart with --over, or select with --where."
            )
        pooled.append(pool_repeats(repeats))
    return MeasurementArray.of(pooled)


def _respelled_values(runs: _Runs, dims: list[str]) -> dict[Value | None, Value]:
    """`FP16` in one run is `fp16` in another, unless some run has both."""
    respelled: dict[Value | None, Value] = {}
    for dim in dims:
        by_run = [set(rows.column(dim)) for rows in runs]
        texts = sorted(value for value in set().union(*by_run) if isinstance(value, str))
        for first, *others in group_by(texts, str.casefold).values():
            if others and all(len(values & {first, *others}) < 2 for values in by_run):
                respelled |= dict.fromkeys(others, first)
    return respelled


def _dims_that_name_no_case(runs: _Runs, dims: list[str]) -> tuple[list[str], list[Doubt]]:
    """Those that describe a run or a tuner's choice, and so would break each series apart."""
    left_out = [
        dim
        for dim in dims
        if names_commit(dim) or (not is_device(dim) and _describes_runs(runs, dim))
    ]

    # Where cases vanish just as others appear, a column may describe them, as it may in `compare`.
    def cases_of(rows: MeasurementArray) -> set[object]:
        kept = [dim for dim in dims if dim not in left_out]
        return set(zip(rows.impls, *map(rows.column, kept), strict=True))

    doubts: list[Doubt] = []
    measured = [rows for rows in runs if rows]
    old_cases = cases_of(measured[0])
    for old, new in pairwise(measured):
        new_cases = cases_of(new)
        if old_cases - new_cases and new_cases - old_cases:
            shared = [dim for dim in dims if dim not in left_out and not is_device(dim)]
            annotations = find_annotations(
                _with_impl(old), _with_impl(new), ["impl", *shared], separate_files=True
            )
            if annotations := [dim for dim in annotations if dim != "impl"]:
                doubts += annotation_doubts(old, new, annotations, shared)
                left_out += annotations
                new_cases = cases_of(new)
        old_cases = new_cases
    return left_out, doubts


def _describes_runs(runs: _Runs, dim: str) -> bool:
    """Whether it has one value in each run, and is either new in most or missing from some."""
    values: Counter[Value | None] = Counter()
    for rows in filter(None, runs):
        value, *others = set(rows.column(dim))
        if others:
            return False
        values[value] += 1
    was_added = None in values and len(values) == 2
    return was_added or (2 * len(values) > values.total() + 1 and not describes_problem(dim))


def _with_impl(rows: Sequence[Measurement]) -> list[Measurement]:
    return [row._replace(shape=Shape({"impl": row.impl, **row.shape})) for row in rows]
