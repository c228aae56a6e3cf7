"""Open the files of profilers, and label them so that they can stand side by side."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..._errors import InputError
from ..._files import data_stem
from ..._model.dataset import LabelledT
from ..._model.names import unique_name
from ..._model.row import devices_of
from ..._wording.notes import GraveNote, Note
from ..text.decoding import encoding_of
from ..text.document import name_of, open_binary
from .json_stream import refuse_if_too_large

_HEAD_BYTES = 2**16
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')


class OpenFile(NamedTuple):
    stream: IO[bytes]
    #: What has been read of the stream already.
    head: bytes
    encoding: str

    @property
    def head_text(self) -> str:
        return self.head.decode(self.encoding, errors="replace")

    @property
    def is_json(self) -> bool:
        return bool(_JSON_START.match(self.head_text))


@contextmanager
def opened(path: str | Path, encoding: str | None) -> Iterator[OpenFile]:
    """Only the head is read, since a trace may be larger than memory."""
    with open_binary(path) as stream:
        head = stream.read(_HEAD_BYTES)
        file = OpenFile(stream, head, encoding or encoding_of(head))
        if file.is_json and path != "-":
            refuse_if_too_large(name_of(path), Path(path).stat().st_size)
        yield file


def labelled_paths(
    paths: Sequence[str | Path], labelled: Mapping[str, str | Path]
) -> dict[str, str | Path]:
    return {**dict(zip(default_labels(paths), paths, strict=True)), **labelled}


def default_labels(paths: Sequence[str | Path]) -> list[str]:
    """File names, with their folders' where some files are called the same."""
    stems = [data_stem(Path(name_of(path))) for path in paths]
    are_distinct = len(set(stems)) == len(stems)

    labels: list[str] = []
    for path, stem in zip(paths, stems, strict=True):
        label = stem if are_distinct else f"{Path(path).parent.name}/{stem}".lstrip("/")
        labels.append(unique_name(label, labels))
    return labels


def read_side_by_side(
    paths: Mapping[str, str | Path],
    read_one: Callable[[str | Path], tuple[LabelledT, Sequence[Note]]],
) -> tuple[list[LabelledT], list[Note]]:
    if not paths:
        raise InputError("No profile was given. Name at least one file.")

    rows = []
    notes: list[Note] = []
    for label, path in paths.items():
        row: Any
        row, own_notes = read_one(path)
        rows.append(replace(row, label=label))
        for note in own_notes:
            notes.append(Note(f"{label}: {note}", note.short) if len(paths) > 1 else note)

    devices = devices_of(rows)
    if len(devices) > 1:
        notes.append(
            GraveNote(
                f"The profiles come from different devices: {', '.join(devices)}.",
                "The profiles come from different devices.",
            )
        )
    return rows, notes
