"""Where the time goes, in one or more profiles."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._collections import group_by
from .._errors import InputError
from .._wording.labels import declared_label, label
from .._wording.notes import Note
from .._wording.text import listing, plural, quote
from .dataset import Record, SideBySide
from .kernel_names import short_names
from .row import Origin
from .shape import Shape

#: One launch, or one row of a profiler's table that sums several.
LAUNCH = np.dtype(
    [
        ("name", "i4"),  # An index into a list of names.
        ("lane", "i4"),  # The stream or queue.
        ("step", "i8"),
        ("calls", "i8"),
        ("start", "f8"),  # In microseconds, as is the time. NaN where it is not known.
        ("time", "f8"),
    ]
)
NO_STEP = -1
#: The name for what a measured total has beyond its parts.
REMAINDER = "remainder"


class Kernel(NamedTuple):
    name: str
    #: None for a part that came from a column of times.
    calls: int | None
    #: The sum over its calls.
    time_us: float


class Step(NamedTuple):
    #: As the profiler numbered it.
    number: int
    total_us: float
    #: Longest first. Empty for the later steps of a very long trace.
    kernels: tuple[Kernel, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    """Sums over one file, or over one case of a table of parts."""

    label: str
    #: Longest first.
    kernels: tuple[Kernel, ...]
    #: Kernel time. Copies and host time are not in it.
    total_us: float
    copies: tuple[Kernel, ...] = ()
    steps: tuple[Step, ...] = ()
    shape: Shape = field(default_factory=Shape)
    origins: tuple[Origin, ...] = field(default=(), repr=False)
    #: The kernels, counting only the launches that belong to a step.
    kernels_in_steps: tuple[Kernel, ...] = field(default=(), repr=False)
    #: The first launches, for the timeline.
    launches: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, LAUNCH), repr=False)
    #: What the `name` of a launch indexes.
    launch_names: tuple[str, ...] = field(default=(), repr=False)
    #: What its `lane` indexes. Empty where the file names no streams.
    lane_names: tuple[str, ...] = field(default=(), repr=False)

    @property
    def series(self) -> object:
        return None

    def mean_step_times(self) -> dict[str, float]:
        """Each kernel's time in the average step. Empty without steps."""
        return {kernel.name: kernel.time_us / len(self.steps) for kernel in self.kernels_in_steps}

    def with_groups(self, group_of: Mapping[str, str]) -> Self:
        """Rename kernels to their groups, adding up those that get the same name."""
        copies = {copy.name for copy in self.copies}
        launch_names = [
            name if name in copies else group_of.get(name, name) for name in self.launch_names
        ]
        steps = [step._replace(kernels=_sum_groups(step.kernels, group_of)) for step in self.steps]
        return replace(
            self,
            kernels=_sum_groups(self.kernels, group_of),
            steps=tuple(steps),
            kernels_in_steps=_sum_groups(self.kernels_in_steps, group_of),
            launch_names=tuple(launch_names),
        )


def _sum_groups(kernels: Iterable[Kernel], group_of: Mapping[str, str]) -> tuple[Kernel, ...]:
    groups = group_by(kernels, lambda kernel: group_of.get(kernel.name, kernel.name))
    sums = []
    for name, members in groups.items():
        calls = sum(kernel.calls or 0 for kernel in members)
        time_us = math.fsum(kernel.time_us for kernel in members)
        sums.append(Kernel(name, calls or None, time_us))
    return longest_first(sums)


def longest_first(kernels: Iterable[Kernel]) -> tuple[Kernel, ...]:
    return tuple(sorted(kernels, key=lambda kernel: (-kernel.time_us, kernel.name)))


class KernelTimes(NamedTuple):
    """A profile's times in microseconds, on a basis that the others of its Breakdown share."""

    by_kernel: dict[str, float]
    total: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Breakdown(SideBySide[Profile]):
    """Profiles side by side. Get one from `read_profiles`, a `ProfileSource` or `parts`.

    Example:
        >>> (profile,) = kp.read_profiles("trace.json").profiles
        >>> profile.total_us, profile.kernels[0].calls
        (40.0, 2)
    """

    #: The kernels that `group` left under their own names.
    ungrouped: tuple[str, ...] = field(default=(), repr=False)
    #: What the times are, where they came from a table of results.
    statistic: str = field(default="", repr=False)

    @property
    def profiles(self) -> Sequence[Profile]:
        return self.rows

    def group(self, /, **patterns: str) -> Self:
        """Gather kernels under shorter names. Those that match nothing stay as they are.

        Args:
            **patterns: For each group, a regular expression to search the full kernel names for,
                in any letter case. The first match wins.

        Example:
            >>> grouped = kp.read_profiles("trace.json").group(reduce="combine", main="main")
            >>> [kernel.name for kernel in grouped.profiles[0].kernels]
            ['main', 'reduce']
        """
        group_of: dict[str, str] = {}
        notes: list[Note] = []
        for name, pattern in patterns.items():
            try:
                regex = re.compile(pattern, re.IGNORECASE)
            except re.error as error:
                raise InputError(
                    f"Group {quote(name)}: {quote(pattern)} is not a valid regular expression "
                    f"({error}). Correct it."
                ) from None
            for kernel in filter(regex.search, self.short_names):
                group_of.setdefault(kernel, name)
            if name not in group_of.values():
                notes.append(Note(f"Group {name} ({pattern}) matched no kernel."))

        ungrouped = tuple(kernel for kernel in self.short_names if kernel not in group_of)
        if ungrouped:
            names = listing((self.short_names[name] for name in ungrouped), 5)
            notes.append(Note(f"{plural(len(ungrouped), 'kernel')} matched no group: {names}."))

        grouped = self.with_rows(profile.with_groups(group_of) for profile in self.rows)
        return replace(grouped, ungrouped=ungrouped).with_notes(*notes)

    @cached_property
    def short_names(self) -> Mapping[str, str]:
        """Each kernel's name for display, from the largest share of time to the smallest."""
        shares: defaultdict[str, float] = defaultdict(float)
        for profile in self.rows:
            for kernel in profile.kernels:
                shares[kernel.name] += kernel.time_us / profile.total_us
        ranked = sorted(shares, key=lambda name: (name == REMAINDER, -shares[name], name))
        return short_names(ranked)

    @cached_property
    def per_step(self) -> bool:
        """Whether profiles are compared by their mean step, as their counts of steps may differ."""
        return all(profile.steps for profile in self.rows)

    def comparable_times(self, profile: Profile) -> KernelTimes:
        if self.per_step:
            times = profile.mean_step_times()
            return KernelTimes(times, math.fsum(times.values()))
        times = {kernel.name: kernel.time_us for kernel in profile.kernels}
        return KernelTimes(times, profile.total_us)

    def kernel_label(self, name: str) -> str:
        return declared_label(name) or label(self.short_names[name])

    def records(self) -> Iterator[Record]:
        for profile in self.rows:
            for name, calls, time_us in profile.kernels:
                figures = {"calls": calls, "time_us": time_us, "share": time_us / profile.total_us}
                yield profile.shape, {"profile": profile.label, "kernel": name, **figures}
