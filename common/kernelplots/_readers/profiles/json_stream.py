"""Stream the events of a Chrome trace, within the limits on size and nesting."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import ijson
import numpy as np

from ..._errors import InputError, bad_file
from ..text.json_text import MAX_JSON_DEPTH, too_deep

MAX_TRACE_BYTES = 8 * 2**30
_CHUNK = 2**16
#: As signed bytes: 1 for an opening bracket, and -1 for a closing one.
_BRACKETS_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ALL_BUT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"')
#: Profilers write `inf`, `nan` and unsigned 64-bit numbers into arguments, where the parser stops.
_UNREADABLE_VALUE = re.compile(
    rb'(?P<before>":\s*|[,\[]\s*(?=\d))'
    rb"(?:-?(?:inf|nan|Infinity|NaN)|\d{20,}|9[2-9]\d{17})"
    rb"(?=\s*(?:[,}\]]|$))"
)


def stream_events(stream: IO[bytes], head: bytes, encoding: str, name: str) -> Iterator[Any]:
    """`head` is what has been read of the stream already."""
    is_bare_list = head.decode(encoding, errors="replace").lstrip().startswith("[")
    prefix = "item" if is_bare_list else "traceEvents.item"

    # Mending is slow and seldom needed, so a file that can be read again is first tried without.
    can_rewind = getattr(stream, "fileobj", stream).seekable()
    attempts = (False, True) if can_rewind else (True,)
    delivered = 0
    for mend in attempts:
        source = _GuardedStream(stream, head, encoding, name, mend)
        events = ijson.items(source, prefix, use_float=True, buf_size=_CHUNK)
        try:
            for event in islice(events, delivered, None):
                delivered += 1
                yield event
            return
        except (ijson.JSONError, UnicodeError) as error:
            if mend:
                raise _broken_trace(name, source.bytes_read, error) from None
            stream.seek(len(head))


def refuse_if_too_large(name: str, size: int) -> None:
    if size > MAX_TRACE_BYTES:
        raise bad_file(name, None, "the trace is over the limit of 8 GiB", "Profile fewer steps.")


def _broken_trace(name: str, bytes_read: int, error: Exception) -> InputError:
    problem = str(error).partition("\n")[0][:80]
    cause = f"the JSON is broken or cut short within its first {bytes_read:,} bytes ({problem})"
    return bad_file(name, None, cause, "Export the trace again.")


class _GuardedStream:
    """Hands the parser UTF-8 that it can read, and first refuses what is past the limits."""

    def __init__(
        self, stream: IO[bytes], head: bytes, encoding: str, name: str, mend: bool
    ) -> None:
        self.bytes_read = 0
        self._stream = stream
        self._head = head
        self._name = name
        self._mend = mend
        self._is_utf8 = encoding == "utf-8"
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._depth = _DepthGauge()
        #: What followed the last comma, which waits for the next chunk so that no value is split.
        self._held = b""

    def read(self, size: int) -> bytes:
        if not size:
            return b""

        # To the parser, no bytes mean the end, so read on until there are some.
        while raw := self._next_raw(size):
            chunk = self._as_utf8(raw)
            if self._depth.deepest_in(chunk) > MAX_JSON_DEPTH:
                raise too_deep(self._name)
            if self._mend:
                chunk = _mend_values(self._up_to_last_comma(chunk))
            if chunk:
                return chunk
        rest, self._held = self._held, b""
        return _mend_values(rest)

    def _next_raw(self, size: int) -> bytes:
        raw = self._head or self._stream.read(size)
        self._head = b""
        self.bytes_read += len(raw)
        refuse_if_too_large(self._name, self.bytes_read)
        return raw

    def _as_utf8(self, raw: bytes) -> bytes:
        if self._is_utf8 and raw.isascii():
            return raw
        return self._decoder.decode(raw).encode()

    def _up_to_last_comma(self, chunk: bytes) -> bytes:
        chunk = self._held + chunk
        last_comma = chunk.rfind(b",")
        cut = last_comma if last_comma > 0 else len(chunk)
        self._held = chunk[cut:]
        return chunk[:cut]


class _DepthGauge:
    """Follows the nesting from chunk to chunk. Brackets within strings do not count."""

    def __init__(self) -> None:
        self._depth = 0
        #: A quote, if the last chunk ended within a string, and a backslash, if in an escape.
        self._unfinished = b""

    def deepest_in(self, chunk: bytes) -> int:
        chunk = self._unfinished + chunk
        if b"\\" in chunk:
            chunk = chunk.replace(b"\\\\", b"").replace(b'\\"', b"")

        # Most strings hold no bracket, and dropping those first is much faster than splitting.
        structure = chunk.translate(_BRACKETS_AS_STEPS, _ALL_BUT_STRUCTURE).replace(b'""', b"")
        pieces = structure.split(b'"')
        self._unfinished = b'"' if len(pieces) % 2 == 0 else b""
        if chunk.endswith(b"\\"):
            self._unfinished += b"\\"

        steps = np.frombuffer(b"".join(pieces[::2]), dtype=np.int8)
        deepest = self._depth + int(steps.cumsum().max(initial=0))
        self._depth += int(steps.sum())
        return deepest


def _mend_values(chunk: bytes) -> bytes:
    return _UNREADABLE_VALUE.sub(rb"\g<before>null", chunk)
