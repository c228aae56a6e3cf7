"""Stream the events of a Chrome trace, within the limits on size and nesting."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import ijson

from ..._errors import bad_file
from ..text.json_text import MAX_JSON_DEPTH, too_deep

MAX_TRACE_BYTES = 8 * 2**30
_CHUNK = 2**16
_BRACKETS_ALIKE = bytes.maketrans(b"{}", b"[]")
_UNREADABLE = re.compile(
    rb'(":\s*|[,\[]\s*(?=\d))(?:-?(?:inf|nan|Infinity|NaN)|\d{20,}|9[2-9]\d{17})(?=\s*(?:[,}\]]|$))'
)
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[]{}")


class _Guarded:
    """Hands the parser UTF-8 that it can read, and refuses what is past the limits before the parser sees it."""

    def __init__(
        self, stream: IO[bytes], head: bytes, encoding: str, name: str, mend: bool
    ) -> None:
        self.stream, self.head, self.name, self.mend = stream, head, name, mend
        self.decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self.is_utf8 = encoding == "utf-8"
        self.size, self.brackets, self.held = 0, b"", b""

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        chunk, self.head = self.head or self.stream.read(size), b""
        self.size += len(chunk)
        refuse_if_too_large(self.name, self.size)
        if not chunk:
            chunk, self.held = self.held, b""
            return _mended(chunk)
        if not (self.is_utf8 and chunk.isascii()):
            chunk = self.decoder.decode(chunk).encode()
        self.brackets = self.brackets[-MAX_JSON_DEPTH:] + chunk.translate(
            _BRACKETS_ALIKE, _NOT_BRACKETS
        )
        if b"[" * (MAX_JSON_DEPTH + 1) in self.brackets:
            raise too_deep(self.name)
        if not self.mend:
            return chunk or self.read(size)
        # What follows the last comma waits for the next chunk, so that no value is split.
        chunk = self.held + chunk
        cut = chunk.rfind(b",") if b"," in chunk[1:] else len(chunk)
        self.held = chunk[cut:]
        return _mended(chunk[:cut]) or self.read(size)


def _mended(chunk: bytes) -> bytes:
    """Profilers write `inf`, `nan` and unsigned 64-bit numbers into their arguments, where the parser stops."""
    return _UNREADABLE.sub(rb"\1null", chunk)


def refuse_if_too_large(name: str, size: int) -> None:
    if size > MAX_TRACE_BYTES:
        raise bad_file(name, None, "the trace is over the limit of 8 GiB", "Profile fewer steps.")


def events(stream: IO[bytes], head: bytes, encoding: str, name: str) -> Iterator[Any]:
    prefix = (
        "item"
        if head.decode(encoding, errors="replace").lstrip().startswith("[")
        else "traceEvents.item"
    )
    given = 0
    # Mending is slow and seldom needed, so a file that can be read again is tried without it first.
    for mend in (False, True) if getattr(stream, "fileobj", stream).seekable() else (True,):
        source = _Guarded(stream, head, encoding, name, mend)
        try:
            for event in islice(
                ijson.items(source, prefix, use_float=True, buf_size=_CHUNK), given, None
            ):
                given += 1
                yield event
            return
        except (ijson.JSONError, UnicodeError) as error:
            if mend:
                problem = str(error).partition("\n")[0][:80]
                cause = f"the JSON is broken or cut short within its first {source.size:,} bytes ({problem})"
                raise bad_file(name, None, cause, "Export the trace again.") from None
            stream.seek(len(head))
