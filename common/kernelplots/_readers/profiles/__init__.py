"""`read_profiles`: detect each profiler's format and sum its device kernels."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..._errors import InputError, bad_file
from ..._model.breakdown import Breakdown
from ..._model.names import unique_name
from ..._model.profile import Profile
from ..meta import read_origin
from ..text.decoding import evident_encoding
from ..text.delimited import read_delimited
from ..text.document import Document, finish_loading, name_of, open_binary
from ..text.totals import without_totals
from . import msprof, ncu, nsys, rocprof, trace
from .json_stream import refuse_if_too_large
from .tally import Recording, tally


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
    """Read profiles side by side, each labelled by its keyword or else by its file name."""
    return read_labelled({**labels_for(list(paths)), **labelled})


def read_labelled(paths: Mapping[str, str | Path]) -> Breakdown:
    if not paths:
        raise InputError("No profile was given. Name at least one file.")
    profiles, notes = [], []
    for label, path in paths.items():
        profile, own = _read(path)
        profiles.append(replace(profile, label=label))
        notes += [f"{label}: {note}" if len(paths) > 1 else note for note in own]
    devices = dict.fromkeys(
        origin.device for profile in profiles for origin in profile.origins if origin.device
    )
    notes += [f"The profiles come from different devices: {', '.join(devices)}."] * (
        len(devices) > 1
    )
    calls = [{kernel.name: kernel.calls for kernel in profile.kernels} for profile in profiles]
    uneven = any(calls[0].get(name, count) != count for own in calls for name, count in own.items())
    if uneven and not all(profile.steps for profile in profiles):
        notes.append(
            "Kernels are called a different number of times in each profile, and the ratios are of sums."
        )
    return Breakdown(rows=tuple(profiles), dims=(), recorded_notes=tuple(notes))


def labels_for(paths: list[str | Path]) -> dict[str, str | Path]:
    """File names, or the folders' names where the files are all called the same."""
    stems = [Path(Path(name_of(path)).name.removesuffix(".gz")).stem for path in paths]
    if len(set(stems)) < len(stems):
        stems = [
            f"{Path(path).parent.name}/{stem}".lstrip("/")
            for path, stem in zip(paths, stems, strict=True)
        ]
    labelled: dict[str, str | Path] = {}
    for stem, path in zip(stems, paths, strict=True):
        labelled[unique_name(stem, list(labelled))] = path
    return labelled


def _read(path: str | Path) -> tuple[Profile, list[str]]:
    origin = read_origin(path)
    with open_binary(path) as stream:
        head = stream.read(2**16)
        encoding = evident_encoding(head)
        if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', head.decode(encoding, errors="replace")):
            refuse_if_too_large(origin.file, 0 if path == "-" else Path(path).stat().st_size)
            with trace.recording(stream, head, encoding, origin.file) as recording:
                return tally(recording, origin)
        document = finish_loading(path, stream, head)
    return tally(_from_table(document), origin)


def _from_table(document: Document) -> Recording:
    if recording := ncu.recording(document) or nsys.recording(document):
        return recording
    try:
        table = without_totals(read_delimited(document))
    except InputError:
        if re.search("(?i)duration|timestamp|total.time", document.text[:5000]):
            raise
        raise NotAProfile(document) from None
    if recording := msprof.recording(table) or rocprof.recording(table):
        return recording
    raise NotAProfile(document)
