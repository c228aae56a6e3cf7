"""A time breakdown in words, tables and JSON."""

from collections.abc import Sequence

from .._model.breakdown import Breakdown
from .._model.profile import Kernel, Profile
from .._wording.text import amount, listing, percent, plural, ratio
from .blocks import Block, Heading, Paragraph, Rows

_MAX_SIDE_BY_SIDE, _MAX_KERNEL_COLUMNS = 8, 6


def headline(breakdown: Breakdown) -> str:
    profiles = breakdown.profiles
    if len(profiles) == 1:
        top, total = profiles[0].kernels[0], profiles[0].total_us
        share, name = percent(top.time_us / total), breakdown.short_names[top.name]
        return f"Kernel time is {amount(total, 'µs')}, and {share} of it is in {name}."
    totals = sorted(
        (
            (breakdown.comparable_times(profile)[1], breakdown.label_of(profile))
            for profile in profiles
        ),
        key=lambda pair: pair[0] * (len(profiles) > 2),
    )
    ends = [f"{amount(total, 'µs')} ({label})" for total, label in (totals[0], totals[-1])]
    return f"Kernel time{' a step' * breakdown.per_step} goes from {ends[0]} to {ends[1]}."


def overview(breakdown: Breakdown) -> Rows:
    """One profile's kernels; a few profiles side by side; or, for a sweep, a row for each."""
    count = len(breakdown.profiles)
    if count == 1:
        return _kernel_table(breakdown, breakdown.profiles[0])
    return (
        _side_by_side(breakdown)
        if count <= _MAX_SIDE_BY_SIDE and breakdown.varying_dims in ((), ("file",))
        else _row_each(breakdown)
    )


def details(breakdown: Breakdown) -> list[Block]:
    blocks: list[Block] = []
    several = len(breakdown.profiles) > 1
    for profile in (one for one in breakdown.profiles if one.kernels[0].calls):
        blocks += [
            Heading(breakdown.label_of(profile)),
            _kernel_table(breakdown, profile, "Kernels"),
        ] * several
        if profile.copies:
            copies = (
                f"{copy.name} {amount(copy.time_us, 'µs')} in {plural(copy.calls or 0, 'call')}"
                for copy in profile.copies
            )
            blocks.append(
                Paragraph(f"Copies, which are not in the total: {listing(copies, 5, '; ')}.")
            )
        if profile.steps:
            names = [kernel.name for kernel in profile.kernels_in_steps[: _MAX_KERNEL_COLUMNS - 2]]
            rows = [
                [
                    str(step.number),
                    amount(step.total_us, "µs"),
                    *_cells(step.kernels, names, step.total_us),
                ]
                for step in profile.steps
            ]
            blocks.append(
                Rows(
                    ["Step", "Total", *map(breakdown.short_names.__getitem__, names)],
                    rows,
                    "r" * (len(names) + 2),
                    "By step",
                )
            )
    return blocks


def _kernel_table(breakdown: Breakdown, profile: Profile, fold: str = "") -> Rows:
    in_steps = {
        kernel.name: kernel.time_us / len(profile.steps) for kernel in profile.kernels_in_steps
    }
    rows = [
        [
            breakdown.short_names[kernel.name],
            f"{kernel.calls:,}" if kernel.calls else "",
            amount(kernel.time_us, "µs"),
            percent(kernel.time_us / profile.total_us),
            *[amount(in_steps.get(kernel.name, 0), "µs")] * bool(in_steps),
        ]
        for kernel in profile.kernels
    ]
    return Rows(
        ["Kernel", "Calls", "Time", "Share", *["A step"] * bool(in_steps)],
        rows,
        "lrrr" + "r" * bool(in_steps),
        fold,
    )


def _side_by_side(breakdown: Breakdown) -> Rows:
    labels = [breakdown.label_of(profile) for profile in breakdown.profiles]
    columns = [breakdown.comparable_times(profile) for profile in breakdown.profiles]

    def row(name: str, times: list[float | None]) -> list[str]:
        cells = [
            f"{amount(time, 'µs')} ({percent(time / total)})" if time else "–"
            for time, (_, total) in zip(times, columns, strict=True)
        ]
        return [
            name,
            *cells,
            *(ratio(times[0] / time) if times[0] and time else "" for time in times[1:]),
        ]

    rows = [
        row(short, [times.get(name) for times, _ in columns])
        for name, short in breakdown.short_names.items()
    ]
    header = [
        "Kernel" + ", a step" * breakdown.per_step,
        *labels,
        *(f"Speedup of {label}" for label in labels[1:]),
    ]
    return Rows(
        header,
        [row("All kernels", [total for _, total in columns]), *rows],
        "l" + "r" * (len(header) - 1),
    )


def _row_each(breakdown: Breakdown) -> Rows:
    names = list(breakdown.short_names)[:_MAX_KERNEL_COLUMNS]
    rows = []
    for profile in breakdown.profiles:
        times, total = breakdown.comparable_times(profile)
        kernels = [Kernel(name, None, time) for name, time in times.items()]
        rows.append(
            [breakdown.label_of(profile), amount(total, "µs"), *_cells(kernels, names, total)]
        )
    header = [
        "Profile",
        "Total" + " a step" * breakdown.per_step,
        *map(breakdown.short_names.__getitem__, names),
    ]
    return Rows(header, rows, "l" + "r" * (len(names) + 1))


def _cells(kernels: Sequence[Kernel], names: list[str], total: float) -> list[str]:
    times = {kernel.name: kernel.time_us for kernel in kernels}
    return [
        f"{amount(times[name], 'µs')} ({percent(times[name] / total)})" if name in times else "–"
        for name in names
    ]


def as_json(breakdown: Breakdown) -> dict[str, object]:
    first, _ = breakdown.comparable_times(breakdown.profiles[0])

    def listed(kernels: Sequence[Kernel]) -> list[dict[str, object]]:
        return [kernel._asdict() for kernel in kernels]

    def profile_json(profile: Profile) -> dict[str, object]:
        times, _ = breakdown.comparable_times(profile)
        kernels = [
            kernel._asdict()
            | {
                "short_name": breakdown.short_names[kernel.name],
                "share": kernel.time_us / profile.total_us,
                "speedup": first[kernel.name] / times[kernel.name]
                if kernel.name in first and times.get(kernel.name)
                else None,
            }
            for kernel in profile.kernels
        ]
        steps = [
            {"step": step.number, "total_us": step.total_us, "kernels": listed(step.kernels)}
            for step in profile.steps
        ]
        totals = {
            "label": profile.label,
            "shape": dict(profile.shape),
            "total_us": profile.total_us,
        }
        return {**totals, "kernels": kernels, "copies": listed(profile.copies), "steps": steps}

    profiles = list(map(profile_json, breakdown.profiles))
    return {
        "headline": headline(breakdown),
        "profiles": profiles,
        "ungrouped": breakdown.ungrouped,
        "notes": breakdown.notes,
    }
