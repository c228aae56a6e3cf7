"""Stream the events of a Chrome trace, within the limits on size and nesting."""

import codecs
from collections.abc import Iterator
from typing import IO, Any

import ijson

from ..._errors import bad_file
from ..document import MOST_JSON_DEPTH, too_deep

MOST_TRACE_BYTES = 8 * 2**30
_CHUNK = 2**16
_BRACKETS_ALIKE = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[]{}")


class _Guarded:
    """Hands the parser UTF-8, and refuses what is past the limits before the parser sees it."""

    def __init__(self, stream: IO[bytes], head: bytes, encoding: str, name: str) -> None:
        self.stream, self.pending, self.name = stream, head, name
        self.decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self.is_utf8 = encoding == "utf-8"
        self.size, self.brackets = 0, b""

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        chunk, self.pending = self.pending or self.stream.read(size), b""
        self.size += len(chunk)
        if self.size > MOST_TRACE_BYTES:
            raise bad_file(self.name, None, "the trace is over the limit of 8 GiB", "Profile fewer steps.")
        if not (self.is_utf8 and chunk.isascii()):
            chunk = self.decoder.decode(chunk).encode() or b" " * bool(chunk)
        self.brackets = self.brackets[-MOST_JSON_DEPTH:] + chunk.translate(_BRACKETS_ALIKE, _NOT_BRACKETS)
        if b"[" * (MOST_JSON_DEPTH + 1) in self.brackets:
            raise too_deep(self.name)
        return chunk


def events(stream: IO[bytes], head: bytes, encoding: str, name: str) -> Iterator[Any]:
    bare_list = head.decode(encoding, errors="replace").lstrip().startswith("[")
    source = _Guarded(stream, head, encoding, name)
    try:
        yield from ijson.items(source, "item" if bare_list else "traceEvents.item", use_float=True, buf_size=_CHUNK)
    except (ijson.JSONError, UnicodeError) as error:
        problem = str(error).partition("\n")[0][:80]
        cause = f"the JSON is broken or cut short within its first {source.size:,} bytes ({problem})"
        raise bad_file(name, None, cause, "Export the trace again.") from None
