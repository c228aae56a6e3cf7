"""Stream the events of a Chrome trace, within the limits on size and nesting."""

import codecs
import math
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..._errors import bad_file, brief_reason
from ..text.json_text import MAX_JSON_DEPTH, too_deep


class Arguments(msgspec.Struct, gc=False):
    correlation: Any = math.nan
    device: Any = None
    name: Any = None
    task_type: Any = msgspec.field(default=None, name="Task Type")


class Event(msgspec.Struct, gc=False):
    ph: Any = None
    cat: Any = None
    name: Any = ""
    ts: Any = None
    dur: Any = math.nan
    pid: Any = None
    tid: Any = None
    id: Any = None
    args: Arguments | None = None


MAX_TRACE_BYTES = 8 * 2**30
_CHUNK = 2**16
_PIECE = 2**20
#: Most places that look like the end of an event are one. If none is, the piece grows.
_MAX_CUTS_TRIED = 8
_OPENING = re.compile(rb'\A\s*\[|"traceEvents"\s*:\s*\[')
_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*\{")
#: Profilers write `inf` and `nan` into arguments, which is no JSON. Strings are passed over.
_NOT_FINITE = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")|-?(?:inf|nan|Infinity|NaN)')
#: As signed bytes: 1 for an opening bracket, and -1 for a closing one.
_BRACKETS_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ALL_BUT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"')


class _Trace(msgspec.Struct):
    events: list[Event] = msgspec.field(name="traceEvents")


def stream_events(
    stream: IO[bytes], head: bytes, encoding: str, name: str
) -> Iterator[list[Event]]:
    """Cut the list of events into pieces, and decode each as a list of its own.

    `head` is what has been read of the stream already.
    """
    pending = b""
    is_bare_list = None
    bytes_read = 0
    try:
        for chunk in _utf8_chunks(stream, head, encoding):
            bytes_read += len(chunk)
            refuse_if_too_large(name, bytes_read)
            pending += chunk
            if is_bare_list is None:
                opening = _OPENING.search(pending)
                if not opening:
                    continue
                is_bare_list = b"traceEvents" not in opening[0]
                before, pending = pending[: opening.end()], pending[opening.end() :]
                _depths(before, name)
                _decode(before + (b"]" if is_bare_list else b"]}"), msgspec.Raw)

            if cut := _last_cut(pending, name):
                yield _decode(b"[" + pending[: cut.start() + 1] + b"]", list[Event])
                pending = pending[cut.end() - 1 :]

        _depths(pending, name)
        if is_bare_list:
            yield _decode(b"[" + pending, list[Event])
        else:
            start = b"" if is_bare_list is None else b'{"traceEvents":['
            yield _decode(start + pending, _Trace).events
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeError) as error:
        cause = (
            f"the JSON is broken or cut short within its first {bytes_read:,} bytes "
            f"({brief_reason(error)})"
        )
        raise bad_file(name, None, cause, "Export the trace again.") from None


def _utf8_chunks(stream: IO[bytes], head: bytes, encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    for raw in chain([head], iter(lambda: stream.read(_PIECE), b"")):
        yield raw if encoding == "utf-8" and raw.isascii() else decoder.decode(raw).encode()


def _decode(piece: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(piece, type=kind)
    except msgspec.DecodeError:
        finite = _NOT_FINITE.sub(lambda found: found[1] or b"null", piece)
        return msgspec.json.decode(finite, type=kind)


def _last_cut(events: bytes, name: str) -> re.Match[bytes] | None:
    """The last place between two events. `events` starts with one."""
    start = max(len(events) - _CHUNK, 0)
    for cut in reversed(list(_BETWEEN_OBJECTS.finditer(events, start))[-_MAX_CUTS_TRIED:]):
        depths, is_in_string = _depths(events[: cut.start() + 1], name)
        # Below zero, the list of events has ended.
        if depths.min(initial=0) < 0:
            return None
        if not is_in_string and len(depths) and depths[-1] == 0:
            return cut
    return None


def _depths(text: bytes, name: str) -> tuple[NDArray[np.int64], bool]:
    """The nesting after each bracket, and whether the text ends within a string."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Most strings hold no bracket, and dropping those first is much faster than splitting.
    pieces = text.translate(_BRACKETS_AS_STEPS, _ALL_BUT_STRUCTURE).replace(b'""', b"").split(b'"')
    depths = np.frombuffer(b"".join(pieces[::2]), dtype=np.int8).cumsum()
    if depths.max(initial=0) > MAX_JSON_DEPTH:
        raise too_deep(name)
    return depths, len(pieces) % 2 == 0


def refuse_if_too_large(name: str, size: int) -> None:
    if size > MAX_TRACE_BYTES:
        raise bad_file(name, None, "the trace is over the limit of 8 GiB", "Profile fewer steps.")
