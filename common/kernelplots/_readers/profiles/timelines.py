"""Read traces for their timelines."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..._errors import InputError, bad_file
from ..._model.breakdown import Breakdown, Profile
from ..._model.timeline import Timeline, Timelines, stream_timeline
from ..._wording.notes import Note
from ..meta import read_origin
from ..text.document import finish_loading
from . import NotAProfile, simulator, table_recording, trace
from .files import labelled_paths, opened, read_side_by_side
from .sums import sum_launches


def read_timelines(
    *paths: str | Path, core: str | None = None, step: int | None = None, **labelled: str | Path
) -> Timelines:
    """Read traces of the Ascend simulator or of PyTorch, to see when each pipe or stream worked.

    Args:
        *paths: Files, which are labelled by their names.
        core: The core of a simulator's trace. Default: the one that ends last.
        step: The profiler's number of a PyTorch trace's step. Default: the one of median kernel
            time.
        **labelled: Files, which are labelled by their keywords.

    Example:
        >>> kp.read_timelines(before="trace.json", step=1).timelines[0].busiest
        'stream 7'
    """
    return read_labelled_timelines(labelled_paths(paths, labelled), core, step)


def read_labelled_timelines(
    paths: Mapping[str, str | Path], core: str | None, step: int | None, encoding: str | None = None
) -> Timelines:
    profiles: list[Profile] = []

    def read_one(path: str | Path) -> tuple[Timeline, list[Note]]:
        found, notes = _read(path, core, encoding)
        if isinstance(found, Timeline):
            return found, notes
        profiles.append(replace(found, launches=found.launches[:0].copy()))
        return stream_timeline(replace(found, label=found.origins[0].file), step), notes

    timelines, notes = read_side_by_side(paths, read_one)
    if core is not None and len(profiles) == len(timelines):
        raise InputError("Only a simulator's trace has cores. Leave the core out.")
    if step is not None and not profiles:
        raise InputError("A simulator's trace has no steps. Leave the step out.")

    kernels = Breakdown(rows=tuple(profiles), dims=()) if profiles else None
    return Timelines(rows=tuple(timelines), dims=(), recorded_notes=tuple(notes), profiles=kernels)


def is_simulator_trace(path: Path) -> bool:
    with opened(path, None) as file:
        return file.is_json and simulator.is_simulated(file.head_text)


def _read(
    path: str | Path, core: str | None, given_encoding: str | None
) -> tuple[Timeline | Profile, list[Note]]:
    origin = read_origin(path)
    with opened(path, given_encoding) as file:
        if file.is_json and simulator.is_simulated(file.head_text):
            return simulator.read_timeline(file.stream, file.head, file.encoding, origin, core)
        if file.is_json:
            with trace.recording(file.stream, file.head, file.encoding, origin.file) as recording:
                return sum_launches(recording, origin, keeps_every_launch=True)
        document = finish_loading(path, file.stream, file.head, given_encoding)

    try:
        return sum_launches(table_recording(document), origin, keeps_every_launch=True)
    except NotAProfile:
        fix = "Give the trace.json of the Ascend simulator or of PyTorch's profiler."
        raise bad_file(origin.file, None, "it is not a trace", fix) from None
