"""Detect each profiler's format, and sum its device kernels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..._errors import InputError, bad_file
from ..._files import data_stem
from ..._model.breakdown import Breakdown
from ..._model.names import unique_name
from ..._model.profile import Profile
from ..._model.row import devices_of
from ..._wording.notes import GraveRemark, Note, Remark
from ..._wording.notes.profiles import AboutProfile
from ..._wording.text import listing
from ..meta import read_origin
from ..text.decoding import encoding_of
from ..text.delimited import plainly_delimited_by, read_delimited
from ..text.document import Document, finish_loading, name_of, open_binary
from ..text.totals import without_totals
from . import msprof, named_times, ncu, nsys, rocprof, trace
from .json_stream import refuse_if_too_large
from .recording import Recording
from .sums import sum_launches

_HEAD_BYTES = 2**16
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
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
    by_name = dict(zip(default_labels(paths), paths, strict=True))
    return read_labelled(by_name | labelled)


def read_labelled(
    paths: Mapping[str, str | Path], encoding: str | None = None, *, takes_any_table: bool = True
) -> Breakdown:
    """Without `takes_any_table`, only the formats of known profilers are read."""
    if not paths:
        raise InputError("No profile was given. Name at least one file.")

    profiles = []
    notes: list[Note] = []
    for label, path in paths.items():
        profile, own_notes = _read_profile(path, encoding, takes_any_table)
        profiles.append(replace(profile, label=label))
        if len(paths) > 1:
            own_notes = [AboutProfile(label, note) for note in own_notes]
        notes += own_notes

    devices = devices_of(profiles)
    if len(devices) > 1:
        notes.append(
            GraveRemark(
                f"The profiles come from different devices: {', '.join(devices)}.",
                "The profiles come from different devices.",
            )
        )
    if _calls_differ(profiles) and not all(profile.steps for profile in profiles):
        notes.append(
            Remark(
                "Kernels are called a different number of times in each profile, and the ratios "
                "are of sums.",
                "Call counts differ.",
            )
        )
    return Breakdown(rows=tuple(profiles), dims=(), recorded_notes=tuple(notes))


def roles_on_profiles(paths: Iterable[str | Path]) -> InputError:
    cause = "a profile's columns and units are fixed, so options for them would have no effect"
    return bad_file(listing(paths), None, cause, "Leave those out.")


def default_labels(paths: Sequence[str | Path]) -> list[str]:
    """File names, with their folders' where some files are called the same."""
    stems = [data_stem(Path(name_of(path))) for path in paths]
    are_distinct = len(set(stems)) == len(stems)

    labels: list[str] = []
    for path, stem in zip(paths, stems, strict=True):
        label = stem if are_distinct else f"{Path(path).parent.name}/{stem}".lstrip("/")
        labels.append(unique_name(label, labels))
    return labels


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
    with open_binary(path) as stream:
        head = stream.read(_HEAD_BYTES)
        encoding = given_encoding or encoding_of(head)

        # A trace is streamed, since it may be larger than memory.
        if _JSON_START.match(head.decode(encoding, errors="replace")):
            if path != "-":
                refuse_if_too_large(origin.file, Path(path).stat().st_size)
            with trace.recording(stream, head, encoding, origin.file) as recording:
                return sum_launches(recording, origin)
        document = finish_loading(path, stream, head, given_encoding)
    try:
        recording = _table_recording(document)
    except NotAProfile:
        if not takes_any_table or not (plain := named_times.recording(document)):
            raise
        recording = plain
    return sum_launches(recording, origin)


def _table_recording(document: Document) -> Recording:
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
