"""Sum launches into a Profile, a block at a time, so that memory does not grow with the file."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.profile import LAUNCH, NO_STEP, Kernel, Profile, Step, longest_first
from ..._model.row import Origin
from ..._wording.text import amount, percent, plural

Kind = Literal["kernel", "copy", "host"]

_MAX_LAUNCHES_KEPT, _MAX_STEP_CELLS = 200_000, 100_000


class Recording(NamedTuple):
    """Blocks of launches, whose `name` indexes `names` and whose `step` indexes `steps`."""

    names: Sequence[tuple[str, Kind]]
    blocks: Iterable[NDArray[np.void]]
    steps: Sequence[int] = ()
    device: str = ""
    timer: str = ""
    notes: Sequence[str] = ()


def tally(recording: Recording, origin: Origin) -> tuple[Profile, list[str]]:
    names = list(dict.fromkeys(recording.names))
    number = {name: index for index, name in enumerate(names)}
    renumber = np.array([number[name] for name in recording.names], dtype=np.intp)
    is_kernel, on_device = (
        np.array([kind in kinds for _, kind in names], dtype=bool)
        for kinds in (("kernel",), ("kernel", "copy"))
    )
    detailed = min(len(recording.steps), _MAX_STEP_CELLS // max(len(names), 1))
    sums, in_steps = np.zeros((2, 2, len(names)))
    step_sums, cells = np.zeros((2, len(recording.steps))), np.zeros((2, detailed * len(names)))
    kept = np.zeros(0, LAUNCH)
    for block in recording.blocks:
        block["name"] = renumber[block["name"]]
        block = block[on_device[block["name"]]]
        stepped = block[(block["step"] != NO_STEP) & is_kernel[block["name"]]]
        early = stepped[stepped["step"] < detailed]
        _add(sums, block["name"], block)
        _add(in_steps, stepped["name"], stepped)
        _add(step_sums, stepped["step"], stepped)
        _add(cells, early["step"] * len(names) + early["name"], early)
        if len(kept) < _MAX_LAUNCHES_KEPT:
            kept = np.concatenate([kept, block[np.isfinite(block["start"])]])

    def listed(calls_and_times: Floats, kind: Kind = "kernel") -> tuple[Kernel, ...]:
        calls, times = calls_and_times
        used = [index for index in np.flatnonzero(calls).tolist() if names[index][1] == kind]
        return longest_first(
            Kernel(names[index][0], int(calls[index]), float(times[index])) for index in used
        )

    kernels = listed(sums)
    total = math.fsum(kernel.time_us for kernel in kernels)
    if not total > 0:
        fix = "Profile with device activity on, and give the table of kernels rather than of API calls or copies."
        raise bad_file(origin.file, None, "it holds no device kernel time", fix)
    by_step = cells.reshape(2, detailed, len(names))
    steps = tuple(
        Step(
            step, float(step_sums[1, index]), listed(by_step[:, index]) if index < detailed else ()
        )
        for index, step in enumerate(recording.steps)
        if step_sums[1, index]
    )
    kept["step"] = np.array([*recording.steps, NO_STEP])[kept["step"]]
    origins = (
        origin._replace(
            device=origin.device or recording.device, timer=origin.timer or recording.timer
        ),
    )
    profile = Profile(
        label="",
        kernels=kernels,
        total_us=total,
        copies=listed(sums, "copy"),
        steps=steps,
        origins=origins,
        kernels_in_steps=listed(in_steps),
        launches=kept,
        launch_names=tuple(name for name, _ in names),
    )
    notes = [*recording.notes, *_notes(profile)]
    notes += [f"Only the first {plural(detailed, 'step')} list their kernels."] * (
        detailed < len(recording.steps)
    )
    return profile, notes


def _add(sums: Floats, index: NDArray[np.intp], launches: NDArray[np.void]) -> None:
    for row, weight in enumerate(("calls", "time")):
        sums[row] += np.bincount(index, launches[weight], minlength=sums.shape[1])


def _notes(profile: Profile) -> Iterable[str]:
    if messages := [
        kernel
        for kernel in profile.kernels
        if kernel.name.lower().startswith(("hcom_", "hccl", "nccl"))
    ]:
        share = percent(sum(kernel.time_us for kernel in messages) / profile.total_us)
        calls = plural(sum(kernel.calls or 0 for kernel in messages), "call")
        yield f"Communication ({messages[0].name[:4]}) is counted: {calls}, {share} of the total, waiting included."
    outside = profile.total_us - math.fsum(step.total_us for step in profile.steps)
    if profile.steps and outside > 1e-6 * profile.total_us:
        yield f"{amount(outside, 'µs')} of kernel time is outside every step: it is in the sums, but in no step."
