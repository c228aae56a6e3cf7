"""Where the time goes: kernels' calls and time in one or more profiles."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._wording.text import listing, plural, quote, shape_label
from .kernel_names import short_names
from .measurement import describe_statistic
from .names import require_name
from .results import Results
from .shaped import Dataset, Origin, Shape, dims_of, group_by, key_of, varying_dims

LAUNCH = np.dtype(
    [
        ("name", "i4"),
        ("lane", "i4"),
        ("step", "i8"),
        ("calls", "i8"),
        ("start", "f8"),
        ("time", "f8"),
    ]
)
NO_STEP = -1
REMAINDER = "remainder"


class Kernel(NamedTuple):
    """`calls` is None for a part that came from a column of times."""

    name: str
    calls: int | None
    time_us: float


class Step(NamedTuple):
    number: int
    total_us: float
    kernels: tuple[Kernel, ...]


@dataclass(frozen=True, eq=False)
class Profile:
    """Sums over one file, longest kernel first. Copies are kept apart and are not in `total_us`."""

    label: str
    kernels: tuple[Kernel, ...]
    total_us: float
    copies: tuple[Kernel, ...] = ()
    steps: tuple[Step, ...] = ()
    shape: Shape = field(default_factory=dict)
    origins: tuple[Origin, ...] = field(default=(), repr=False)
    #: The kernels, counting only the launches that belong to a step.
    kernels_in_steps: tuple[Kernel, ...] = field(default=(), repr=False)
    #: The first launches, for the timeline. Their `name` indexes `_launch_names`.
    launches: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, LAUNCH), repr=False)
    launch_names: tuple[str, ...] = field(default=(), repr=False)

    def _renamed(self, rename: Callable[[str], str]) -> Self:
        def merged(kernels: Iterable[Kernel]) -> tuple[Kernel, ...]:
            return longest_first(
                Kernel(
                    name,
                    sum(one.calls or 0 for one in alike) or None,
                    math.fsum(one.time_us for one in alike),
                )
                for name, alike in group_by(kernels, lambda kernel: rename(kernel.name)).items()
            )

        copies = {copy.name for copy in self.copies}
        return replace(
            self,
            kernels=merged(self.kernels),
            steps=tuple(step._replace(kernels=merged(step.kernels)) for step in self.steps),
            kernels_in_steps=merged(self.kernels_in_steps),
            launch_names=tuple(
                name if name in copies else rename(name) for name in self.launch_names
            ),
        )


@dataclass(frozen=True, eq=False)
class Breakdown(Dataset[Profile]):
    """Profiles side by side. Get one from `read_profiles`, a `ProfileSource` or `parts`."""

    ungrouped: tuple[str, ...] = field(default=(), repr=False, kw_only=True)
    statistic: str = field(default="", repr=False, kw_only=True)

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return self.rows

    def group(self, /, **patterns: str) -> Self:
        """Gather the kernels whose full name matches each regular expression. The first match wins."""
        compiled = {}
        for name, pattern in patterns.items():
            try:
                compiled[name] = re.compile(pattern, re.IGNORECASE)
            except re.error as error:
                raise InputError(
                    f"Group {quote(name)}: {quote(pattern)} is no regular expression ({error}). Correct it."
                ) from None
        groups = {
            kernel: next(
                (name for name, pattern in compiled.items() if pattern.search(kernel)), None
            )
            for kernel in self.short_names
        }
        ungrouped = tuple(kernel for kernel, name in groups.items() if name is None)
        notes = [
            f"Group {name} ({patterns[name]}) matched no kernel."
            for name in patterns
            if name not in groups.values()
        ]
        if ungrouped:
            notes.append(
                f"{plural(len(ungrouped), 'kernel')} matched no group: {listing(map(self.short_names.get, ungrouped), 5)}."
            )
        rows = tuple(
            profile._renamed(lambda kernel: groups.get(kernel) or kernel) for profile in self.rows
        )
        return replace(
            self, rows=rows, recorded_notes=(*self.recorded_notes, *notes), ungrouped=ungrouped
        )

    @cached_property
    def short_names(self) -> Mapping[str, str]:
        """Each kernel's short name, from the largest share of time to the smallest."""
        shares: dict[str, float] = {}
        for profile in self.rows:
            for kernel in profile.kernels:
                shares[kernel.name] = (
                    shares.get(kernel.name, 0.0) + kernel.time_us / profile.total_us
                )
        return short_names(
            sorted(shares, key=lambda name: (name == REMAINDER, -shares[name], name))
        )

    @cached_property
    def per_step(self) -> bool:
        return all(profile.steps for profile in self.rows)

    def comparable_times(self, profile: Profile) -> tuple[dict[str, float], float]:
        """Kernel times and their total: a step's mean where every profile has steps, since their counts may differ."""
        if not self.per_step:
            return {kernel.name: kernel.time_us for kernel in profile.kernels}, profile.total_us
        times = {
            kernel.name: kernel.time_us / len(profile.steps) for kernel in profile.kernels_in_steps
        }
        return times, math.fsum(times.values())

    def label_of(self, profile: Profile) -> str:
        return shape_label(profile.shape, self.varying_dims) or profile.label

    @cached_property
    def varying_dims(self) -> list[str]:
        return varying_dims(self.rows)


def longest_first(kernels: Iterable[Kernel]) -> tuple[Kernel, ...]:
    return tuple(sorted(kernels, key=lambda kernel: (-kernel.time_us, kernel.name)))


def parts(results: Results, *names: str, total: str | None = None) -> Breakdown:
    """Treat implementations as parts of one operation, with a profile for each case.

    Where `total` was measured apart from them, what they leave of it is shown as the remainder.
    """
    place, metric = results.source, results.choose_metric("time")
    total = total and require_name(total, results.impls, "time column", place)
    chosen = [require_name(name, results.impls, "time column", place) for name in names]
    chosen = chosen or [impl for impl in results.impls if impl != total]
    rows = [row for row in results.rows_of(metric) if row.impl in (*chosen, total)]
    profiles, over, incomplete, dims = [], 0, 0, varying_dims(rows)
    for case in group_by(rows, lambda row: key_of(row.shape, results.dims)).values():
        times = {row.impl: row.value for row in case}
        kernels = [Kernel(name, None, times[name]) for name in chosen if name in times]
        if not kernels or not all(row.ok for row in case) or (total and total not in times):
            incomplete += 1
            continue
        summed = math.fsum(kernel.time_us for kernel in kernels)
        whole = times[total] if total else summed
        over += summed > whole * (1 + 1e-9)
        kernels += [Kernel(REMAINDER, None, whole - summed)] * (whole > summed * (1 + 1e-9))
        label = shape_label(case[0].shape, dims) or total or "total"
        profiles.append(
            Profile(
                label, longest_first(kernels), whole, shape=case[0].shape, origins=case[0].origins
            )
        )
    if not profiles:
        raise InputError(
            f"{place}: no case has a valid time for {listing(chosen)}. Run the benchmark again."
        )
    notes = [*replace(results, rows=tuple(rows)).notes]
    notes += [f"Left out for a failed or missing time: {plural(incomplete, 'case')}."] * bool(
        incomplete
    )
    notes += [
        f"In {plural(over, 'case')} the parts add up to more than {total}, which was measured apart."
    ] * bool(over)
    return Breakdown(
        tuple(profiles),
        dims_of(profiles),
        recorded_notes=tuple(notes),
        statistic=describe_statistic(rows),
    )


def usual_parts(impls: Sequence[str]) -> tuple[list[str], str | None]:
    """Times called `x_kernel` are parts, and a time called `x` beside them is their total."""
    names = [impl for impl in impls if impl.casefold().endswith("_kernel")]
    totals = [
        impl
        for impl in impls
        if f"{impl}_kernel".casefold() in map(str.casefold, names) or impl.casefold() == "total"
    ]
    if totals == ["total"] and not names:
        return [impl for impl in impls if impl != "total"], "total"
    return (names, totals[0]) if len(totals) == 1 else ([], None)
