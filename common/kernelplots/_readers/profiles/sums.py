"""Sum launches into a Profile, a block at a time, so that memory does not grow with the file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._collections import unique
from ..._errors import bad_file
from ..._model.breakdown import LAUNCH, NO_STEP, Kernel, Profile, Step, longest_first
from ..._model.measurement_array import Index
from ..._model.row import Origin
from ..._wording.notes import Note
from ..._wording.text import duration, percent, plural


class Activity(StrEnum):
    KERNEL = auto()
    #: Reported apart from the kernels.
    COPY = auto()
    #: Never counted.
    HOST = auto()


class Recording(NamedTuple):
    #: What the `name` of a launch indexes. A name may be listed twice.
    names: Sequence[tuple[str, Activity]]
    #: Arrays of `LAUNCH`. They may be produced one at a time, and only once.
    blocks: Iterable[NDArray[np.void]]
    #: What the `step` of a launch indexes: the profiler's own numbers.
    steps: Sequence[int] = ()
    device: str = ""
    timer: str = ""
    notes: Sequence[Note] = ()
    #: What the `lane` of a launch indexes.
    lanes: Sequence[str] = ()


_MAX_LAUNCHES_KEPT = 200_000
#: Of (step, kernel) pairs. Later steps get a total, but no list of their kernels.
_MAX_STEP_CELLS = 100_000
_COMMUNICATION_PREFIXES = ("hcom_", "hccl", "nccl")


class _Sums:
    """Calls and time, in numbered bins."""

    def __init__(self, bins: int) -> None:
        self.calls = np.zeros(bins)
        self.times = np.zeros(bins)

    def add(self, bins: Index, launches: NDArray[np.void]) -> None:
        self.calls += np.bincount(bins, launches["calls"], minlength=len(self.calls))
        self.times += np.bincount(bins, launches["time"], minlength=len(self.times))


class _ProfileBuilder:
    def __init__(self, recording: Recording, launches_to_keep: float) -> None:
        self.lane_names = tuple(recording.lanes)
        self.launches_to_keep = launches_to_keep
        self.step_numbers = recording.steps
        self.names = unique(recording.names)
        index_of = {name: index for index, name in enumerate(self.names)}
        self.distinct_index = np.array([index_of[name] for name in recording.names], dtype=np.intp)
        self.is_kernel = np.array([kind is Activity.KERNEL for _, kind in self.names], dtype=bool)
        self.is_host = np.array([kind is Activity.HOST for _, kind in self.names], dtype=bool)
        self.listed_steps = min(len(recording.steps), _MAX_STEP_CELLS // max(len(self.names), 1))

        self.by_name = _Sums(len(self.names))
        self.by_name_in_steps = _Sums(len(self.names))
        self.by_step = _Sums(len(recording.steps))
        self.by_step_and_name = _Sums(self.listed_steps * len(self.names))
        self.first_launches = [np.zeros(0, LAUNCH)]

    def add(self, launches: NDArray[np.void]) -> None:
        launches["name"] = self.distinct_index[launches["name"]]
        launches = launches[~self.is_host[launches["name"]]]
        self.by_name.add(launches["name"], launches)

        in_steps = launches[(launches["step"] != NO_STEP) & self.is_kernel[launches["name"]]]
        self.by_name_in_steps.add(in_steps["name"], in_steps)
        self.by_step.add(in_steps["step"], in_steps)
        listed = in_steps[in_steps["step"] < self.listed_steps]
        self.by_step_and_name.add(listed["step"] * len(self.names) + listed["name"], listed)

        if self.launches_to_keep > 0:
            self.first_launches.append(launches[np.isfinite(launches["start"])])
            self.launches_to_keep -= len(launches)

    def build(self, origin: Origin) -> Profile:
        # NO_STEP is -1, and so picks the last entry.
        launches = np.concatenate(self.first_launches)
        self.first_launches.clear()
        launches["step"] = np.array([*self.step_numbers, NO_STEP])[launches["step"]]
        launches.flags.writeable = False

        kernels = self._kernels(self.by_name)
        return Profile(
            label="",
            kernels=kernels,
            total_us=math.fsum(kernel.time_us for kernel in kernels),
            copies=self._kernels(self.by_name, activity=Activity.COPY),
            steps=tuple(self._steps()),
            origins=(origin,),
            kernels_in_steps=self._kernels(self.by_name_in_steps),
            launches=launches,
            launch_names=tuple(name for name, _ in self.names),
            lane_names=self.lane_names,
        )

    def _steps(self) -> Iterator[Step]:
        for index, number in enumerate(self.step_numbers):
            kernels: tuple[Kernel, ...] = ()
            if index < self.listed_steps:
                kernels = self._kernels(self.by_step_and_name, first_bin=index * len(self.names))
            if total_us := float(self.by_step.times[index]):
                yield Step(number, total_us, kernels)

    def _kernels(
        self, sums: _Sums, first_bin: int = 0, activity: Activity = Activity.KERNEL
    ) -> tuple[Kernel, ...]:
        bins = slice(first_bin, first_bin + len(self.names))
        calls, times = sums.calls[bins], sums.times[bins]
        kernels = []
        for index in np.flatnonzero(calls).tolist():
            name, kind = self.names[index]
            if kind is activity:
                kernels.append(Kernel(name, int(calls[index]), float(times[index])))
        return longest_first(kernels)


def sum_launches(
    recording: Recording, origin: Origin, *, keeps_every_launch: bool = False
) -> tuple[Profile, list[Note]]:
    builder = _ProfileBuilder(recording, math.inf if keeps_every_launch else _MAX_LAUNCHES_KEPT)
    for launches in recording.blocks:
        builder.add(launches)

    # A `.meta.json` wins over what the file says of itself.
    device, timer = origin.device or recording.device, origin.timer or recording.timer
    profile = builder.build(origin._replace(device=device, timer=timer))
    if not profile.total_us > 0:
        fix = (
            "Profile with device activity on, "
            "and give the table of kernels rather than of API calls or copies."
        )
        raise bad_file(origin.file, None, "it holds no device kernel time", fix)

    notes = [*recording.notes, *_notes_on(profile)]
    if builder.listed_steps < len(recording.steps):
        notes.append(
            Note(f"Only the first {plural(builder.listed_steps, 'step')} list their kernels.")
        )
    return profile, notes


def _notes_on(profile: Profile) -> Iterator[Note]:
    communication = [
        kernel
        for kernel in profile.kernels
        if kernel.name.lower().startswith(_COMMUNICATION_PREFIXES)
    ]
    if communication:
        library = communication[0].name[:4]
        calls = sum(kernel.calls or 0 for kernel in communication)
        share = sum(kernel.time_us for kernel in communication) / profile.total_us
        yield Note(
            f"Communication ({library}) is counted: {plural(calls, 'call')}, {percent(share)} of "
            "the total, waiting included.",
            f"Communication ({library}) is counted.",
        )

    outside_us = profile.total_us - math.fsum(step.total_us for step in profile.steps)
    if profile.steps and outside_us > 1e-6 * profile.total_us:
        yield Note(
            f"{duration(outside_us)} of kernel time is outside every step: it is in the sums, but "
            "in no step."
        )
