"""Detect each profiler's format, and sum its device kernels."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..._errors import InputError, bad_file
from ..._model.breakdown import Breakdown, Profile
from ..._wording.notes import Note
from ..._wording.text import listing
from ..meta import read_origin
from ..text.delimited import plainly_delimited_by, read_delimited
from ..text.document import Document, finish_loading
from ..text.non_data_rows import without_totals
from . import msprof, named_times, ncu, nsys, rocprof, simulator, trace
from .files import labelled_paths, opened, read_side_by_side
from .sums import Recording, sum_launches

_PROFILER_WORDS = re.compile("(?i)duration|timestamp|total.time")


class NotAProfile(InputError):
    """The file may still be a table of results, which can be read without opening it again."""

    def __init__(self, document: Document) -> None:
        cause = (
            "it is not a PyTorch trace or a msprof, nsys, ncu or rocprof table with kernel times"
        )
        fix = (
            "If its columns are parts of one operation, name them with --part (parts() in Python)."
        )
        super().__init__(bad_file(document.name, None, cause, fix))
        self.document = document


def read_profiles(*paths: str | Path, **labelled: str | Path) -> Breakdown:
    """Read PyTorch traces, the tables of profilers, or any table of names and times, side by side.

    Args:
        *paths: Files, which are labelled by their names.
        **labelled: Files, which are labelled by their keywords.

    Example:
        >>> breakdown = kp.read_profiles(before="trace.json", after="trace.json")
        >>> [(profile.label, profile.total_us) for profile in breakdown.profiles]
        [('before', 40.0), ('after', 40.0)]
    """
    return read_labelled(labelled_paths(paths, labelled))


def read_labelled(
    paths: Mapping[str, str | Path], encoding: str | None = None, *, takes_any_table: bool = True
) -> Breakdown:
    """Without `takes_any_table`, only the formats of known profilers are read."""
    profiles, notes = read_side_by_side(
        paths, lambda path: _read_profile(path, encoding, takes_any_table)
    )
    if _calls_differ(profiles) and not all(profile.steps for profile in profiles):
        notes.append(
            Note(
                "Kernels are called a different number of times in each profile, and the ratios "
                "are of sums.",
                "Call counts differ.",
            )
        )
    return Breakdown(rows=tuple(profiles), dims=(), recorded_notes=tuple(notes))


def roles_on_profiles(paths: Iterable[str | Path]) -> InputError:
    cause = "a profile's columns and units are fixed, so options for them would have no effect"
    return bad_file(listing(paths), None, cause, "Leave those out.")


def _calls_differ(profiles: list[Profile]) -> bool:
    """Whether a kernel of the first profile has another count in a later one."""
    first_calls = {kernel.name: kernel.calls for kernel in profiles[0].kernels}
    for profile in profiles[1:]:
        for kernel in profile.kernels:
            if kernel.name in first_calls and kernel.calls != first_calls[kernel.name]:
                return True
    return False


def _read_profile(
    path: str | Path, given_encoding: str | None, takes_any_table: bool
) -> tuple[Profile, list[Note]]:
    origin = read_origin(path)
    with opened(path, given_encoding) as file:
        if file.is_json and simulator.is_simulated(file.head_text):
            cause = "it is a simulator's trace, which has instructions and no kernels"
            raise bad_file(origin.file, None, cause, "Read it with `kernelplots timeline`.")
        if file.is_json:
            with trace.recording(file.stream, file.head, file.encoding, origin.file) as recording:
                return sum_launches(recording, origin)
        document = finish_loading(path, file.stream, file.head, given_encoding)
    try:
        recording = table_recording(document)
    except NotAProfile:
        if not takes_any_table or not (plain := named_times.recording(document)):
            raise
        recording = plain
    return sum_launches(recording, origin)


def table_recording(document: Document) -> Recording:
    if recording := ncu.recording(document) or nsys.recording(document):
        return recording
    try:
        table = without_totals(read_delimited(document))
    except InputError:
        # A broken profile deserves the message about what is broken in it.
        if plainly_delimited_by(document) and _PROFILER_WORDS.search(document.text[:5000]):
            raise
    else:
        if recording := msprof.recording(table) or rocprof.recording(table):
            return recording
    raise NotAProfile(document)
