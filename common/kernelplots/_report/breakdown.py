"""A time breakdown in words, tables and JSON."""

from collections.abc import Sequence
from operator import itemgetter

from .._model.breakdown import Breakdown, Kernel, KernelTimes, Profile, Step
from .._wording.text import duration, listing, percent, plural
from .blocks import (
    AmountCell,
    Block,
    Cell,
    CountCell,
    Heading,
    Paragraph,
    RatioCell,
    ShareCell,
    TableBlock,
    TimeAndShareCell,
    left_columns,
    right_columns,
)

_MAX_SIDE_BY_SIDE = 8
_MAX_KERNEL_COLUMNS = 6
_MAX_KERNEL_COLUMNS_BY_STEP = 4


def breakdown_headline(breakdown: Breakdown) -> str:
    profiles = breakdown.profiles
    if len(profiles) == 1:
        longest, total = profiles[0].kernels[0], profiles[0].total_us
        share, name = percent(longest.time_us / total), breakdown.kernel_label(longest.name)
        return f"Kernel time is {duration(total)}, and {share} of it is in {name}."

    totals = [
        (breakdown.comparable_times(profile).total, breakdown.label_of(profile))
        for profile in profiles
    ]
    # Two profiles are before and after, so they keep their order.
    if len(profiles) > 2:
        totals.sort(key=itemgetter(0))
    first, last = (f"{duration(total)} ({label})" for total, label in (totals[0], totals[-1]))
    subject = "Kernel time a step" if breakdown.per_step else "Kernel time"
    return f"{subject} goes from {first} to {last}."


def breakdown_overview(breakdown: Breakdown) -> TableBlock:
    """One profile's kernels; a few profiles side by side; or, for a sweep, a row for each."""
    profiles = breakdown.profiles
    if len(profiles) == 1:
        return _kernel_table(breakdown, profiles[0])
    is_sweep = any(dim != "file" for dim in breakdown.varying_dims)
    if is_sweep or len(profiles) > _MAX_SIDE_BY_SIDE:
        return _profile_table(breakdown)
    return _side_by_side_table(breakdown)


def breakdown_details(breakdown: Breakdown) -> list[Block]:
    blocks: list[Block] = []
    for profile in breakdown.profiles:
        # Parts that came from columns of times have nothing more to show.
        if not profile.kernels[0].calls:
            continue
        if len(breakdown.profiles) > 1:
            blocks.append(Heading(breakdown.label_of(profile)))
            blocks.append(_kernel_table(breakdown, profile, fold="Kernels"))
        if profile.copies:
            copies = listing(map(_describe_copy, profile.copies), 5, "; ")
            blocks.append(Paragraph(f"Copies, which are not in the total: {copies}."))
        if profile.steps:
            blocks.append(_step_table(breakdown, profile))
    return blocks


def _describe_copy(copy: Kernel) -> str:
    return f"{copy.name} {duration(copy.time_us)} in {plural(copy.calls or 0, 'call')}"


def _kernel_table(breakdown: Breakdown, profile: Profile, fold: str = "") -> TableBlock:
    step_times = profile.mean_step_times()
    rows = []
    for kernel in profile.kernels:
        row: list[Cell] = [
            breakdown.kernel_label(kernel.name),
            CountCell(kernel.calls) if kernel.calls else "",
            AmountCell(kernel.time_us, "µs"),
            ShareCell(kernel.time_us / profile.total_us),
        ]
        if step_times:
            row.append(AmountCell(step_times.get(kernel.name, 0), "µs"))
        rows.append(row)

    columns = left_columns("Kernel") + right_columns("Calls", "Time", "Share")
    if step_times:
        columns += right_columns("A step")
    return TableBlock(columns, rows, fold)


def _step_table(breakdown: Breakdown, profile: Profile) -> TableBlock:
    names = [kernel.name for kernel in profile.kernels_in_steps[:_MAX_KERNEL_COLUMNS_BY_STEP]]
    rows = []
    for step in profile.steps:
        times = KernelTimes({kernel.name: kernel.time_us for kernel in step.kernels}, step.total_us)
        rows.append([step.number, *_total_and_kernel_cells(times, names)])
    titles = map(breakdown.kernel_label, names)
    return TableBlock(right_columns("Step", "Total", *titles), rows, fold="By step")


def _profile_table(breakdown: Breakdown) -> TableBlock:
    names = list(breakdown.short_names)[:_MAX_KERNEL_COLUMNS]
    rows = []
    for profile in breakdown.profiles:
        cells = _total_and_kernel_cells(breakdown.comparable_times(profile), names)
        rows.append([breakdown.label_of(profile), *cells])

    total_title = "Total a step" if breakdown.per_step else "Total"
    titles = map(breakdown.kernel_label, names)
    return TableBlock(left_columns("Profile") + right_columns(total_title, *titles), rows)


def _total_and_kernel_cells(times: KernelTimes, names: list[str]) -> list[Cell]:
    cells: list[Cell] = [AmountCell(times.total, "µs")]
    for name in names:
        time = times.by_kernel.get(name)
        cells.append("–" if time is None else TimeAndShareCell(time, times.total))
    return cells


def _side_by_side_table(breakdown: Breakdown) -> TableBlock:
    profile_times = [breakdown.comparable_times(profile) for profile in breakdown.profiles]
    totals = [times.total for times in profile_times]

    rows = [["All kernels", *_side_by_side_cells(totals, totals)]]
    for name in breakdown.short_names:
        kernel_times = [times.by_kernel.get(name) for times in profile_times]
        rows.append([breakdown.kernel_label(name), *_side_by_side_cells(kernel_times, totals)])

    labels = [breakdown.label_of(profile) for profile in breakdown.profiles]
    columns = left_columns("Kernel, a step" if breakdown.per_step else "Kernel")
    columns += right_columns(*labels, *(f"Speedup of {label}" for label in labels[1:]))
    return TableBlock(columns, rows)


def _side_by_side_cells(times: Sequence[float | None], totals: list[float]) -> list[Cell]:
    """Each profile's time, then each later one's speedup over the first."""
    cells: list[Cell] = []
    for time, total in zip(times, totals, strict=True):
        cells.append(TimeAndShareCell(time, total) if time else "–")
    first, *later = times
    for time in later:
        cells.append(RatioCell(first / time) if first and time else "")
    return cells


def breakdown_json(breakdown: Breakdown) -> dict[str, object]:
    return {
        "headline": breakdown_headline(breakdown),
        "profiles": [_profile_json(breakdown, profile) for profile in breakdown.profiles],
        "ungrouped": breakdown.ungrouped,
        "notes": breakdown.notes,
    }


def _profile_json(breakdown: Breakdown, profile: Profile) -> dict[str, object]:
    first_times = breakdown.comparable_times(breakdown.profiles[0]).by_kernel
    own_times = breakdown.comparable_times(profile).by_kernel

    kernels = []
    for kernel in profile.kernels:
        first, own = first_times.get(kernel.name), own_times.get(kernel.name)
        kernels.append(
            {
                **kernel._asdict(),
                "short_name": breakdown.short_names[kernel.name],
                "share": kernel.time_us / profile.total_us,
                "speedup": first / own if first is not None and own else None,
            }
        )
    return {
        "label": profile.label,
        "shape": profile.shape,
        "total_us": profile.total_us,
        "kernels": kernels,
        "copies": [copy._asdict() for copy in profile.copies],
        "steps": [_step_json(step) for step in profile.steps],
    }


def _step_json(step: Step) -> dict[str, object]:
    kernels = [kernel._asdict() for kernel in step.kernels]
    return {"step": step.number, "total_us": step.total_us, "kernels": kernels}
