"""One profile: each kernel's calls and time, overall and by step."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._collections import group_by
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
