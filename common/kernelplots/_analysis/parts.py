"""A breakdown from a table of results whose implementations are the parts of one operation."""

import math
from collections.abc import Sequence

from .._model.breakdown import REMAINDER, Breakdown, Kernel, Profile, longest_first
from .._model.measurement import Measurement, describe_statistic, flag_measurements
from .._model.names import require_name
from .._model.results import Results
from .._model.row import dims_of, group_by_dims, varying_dims
from .._readers.any_table import takes_frames
from .._wording import refusals
from .._wording.labels import label
from .._wording.notes import GraveNote, Note
from .._wording.text import plural, shape_label

#: Sums that differ by less than this factor differ by rounding alone.
ROUNDING_FACTOR = 1 + 1e-9


@takes_frames
def parts(results: Results, *names: str, total: str | None = None) -> Breakdown:
    """Treat implementations as the parts of one operation, with a profile for each case.

    Args:
        results: A table that has a time for each part.
        *names: The implementations that are parts. Default: all but `total`.
        total: The implementation that times the whole, if that was measured apart. What the
            parts leave of it is shown as the remainder.

    Example:
        >>> breakdown = kp.parts(kp.read("results.csv").where(batch=1, N=128), "base", "new")
        >>> [kernel.name for kernel in breakdown.profiles[0].kernels]
        ['base', 'new']
    """
    metric = results.choose_metric("time")
    if total:
        total = require_name(total, results.impls, "time column", results.source)
    part_names = [
        require_name(name, results.impls, "time column", results.source) for name in names
    ]
    if not part_names:
        part_names = [impl for impl in results.impls if impl != total]
    rows = [row for row in results.rows_of(metric) if row.impl in (*part_names, total)]

    dims = varying_dims(rows)
    cases = group_by_dims(rows, results.dims).values()
    profiles = []
    for case in cases:
        if profile := _profile_of(case, part_names, total, dims):
            profiles.append(profile)
    if not profiles:
        raise refusals.no_valid_parts(results.source, part_names)

    notes = [*results.input_notes, *flag_measurements(rows)]
    if len(profiles) < len(cases):
        text = (
            f"Left out for a failed or missing time: {plural(len(cases) - len(profiles), 'case')}."
        )
        notes.append(GraveNote(text, text))
    exceeding = sum(map(_parts_exceed_total, profiles))
    if total and exceeding:
        text = f"In {plural(exceeding, 'case')} the parts add up to more than {label(total)}"
        notes.append(Note(f"{text}, which was measured apart."))

    return Breakdown(
        rows=tuple(profiles),
        dims=dims_of(profiles),
        recorded_notes=tuple(notes),
        statistic=describe_statistic(rows),
    )


def _profile_of(
    case: list[Measurement], part_names: list[str], total: str | None, dims: list[str]
) -> Profile | None:
    """None where a time has failed, or the total or every part is missing."""
    times = {row.impl: row.value for row in case}
    kernels = [Kernel(name, None, times[name]) for name in part_names if name in times]
    if not kernels or not all(row.ok for row in case) or (total and total not in times):
        return None

    parts_us = math.fsum(kernel.time_us for kernel in kernels)
    total_us = times[total] if total else parts_us
    if total_us > parts_us * ROUNDING_FACTOR:
        kernels.append(Kernel(REMAINDER, None, total_us - parts_us))

    return Profile(
        label=shape_label(case[0].shape, dims) or total or "total",
        kernels=longest_first(kernels),
        total_us=total_us,
        shape=case[0].shape,
        origins=case[0].origins,
    )


def _parts_exceed_total(profile: Profile) -> bool:
    parts_us = math.fsum(kernel.time_us for kernel in profile.kernels)
    return parts_us > profile.total_us * ROUNDING_FACTOR


def customary_parts(impls: Sequence[str]) -> tuple[list[str], str | None]:
    """The parts and their total, where the names give them away.

    Times called `x_kernel` are parts, and a time called `x` or `total` beside them is their total.
    Without such parts, everything beside `total` is one.
    """
    part_names = [impl for impl in impls if impl.casefold().endswith("_kernel")]
    total_names = {"total", *(name.casefold().removesuffix("_kernel") for name in part_names)}
    totals = [impl for impl in impls if impl.casefold() in total_names]
    if len(totals) != 1:
        return [], None
    if not part_names and totals == ["total"]:
        part_names = [impl for impl in impls if impl != "total"]
    return part_names, totals[0]
