"""Open a file or standard input, and undo gzip."""

import gzip
import io
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from ..._errors import bad_file
from ..._files import as_unicode
from ..._git.lfs import is_pointer
from .decoding import decode
from .json_text import json_values
from .sheets import sheets_of

MAX_BYTES = 2**30
#: The readers of logs and printed tables take no longer line apart.
MAX_LINE = 4000
_CHUNK = 2**20
#: Deflate cannot make data smaller by more than about this factor.
_MAX_COMPRESSION = 1100
#: How zip files and old Office files begin.
_ARCHIVE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
#: Terminal colours, DOS's end-of-file mark, and characters without a width.
_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x1a\ufeff\u200b\u2060\xad]")
#: Unusual spaces, and the full-width forms that CJK keyboards type.
_LOOKALIKE = re.compile(
    r"[\xa0\u2000-\u200a\u202f\u3000\uff03-\uff0b\uff0d-\uff1a\uff21-\uff3a\uff41-\uff5a]"
)


class Line(NamedTuple):
    #: From 1.
    number: int
    text: str


@dataclass(frozen=True)
class Document:
    """A whole text file, with `\\n` line ends and no terminal colours."""

    name: str
    text: str
    #: Of a workbook, by title. `text` is then the first one's.
    sheets: Mapping[str, "Document"] = field(default_factory=dict)

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(number, text) for number, text in enumerate(self.text.split("\n"), 1)]

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def part(self, start: int, end: int | None = None) -> "Document":
        """The text between two offsets, still on the lines that it came from."""
        blank_lines = "\n" * (self.line_at(start) - 1)
        return Document(self.name, blank_lines + self.text[start:end])

    @cached_property
    def json(self) -> dict[str, Any]:
        """The one JSON object that the file holds, perhaps amid other output. Empty without one."""
        objects = [found for _, value in self.json_values if (found := _tool_output(value))]
        if len(objects) > 1:
            cause = "another JSON value follows the first"
            raise bad_file(self.name, self.json_values[1][0], cause, "Keep one to a file.")
        return objects[0] if objects else {}

    @cached_property
    def json_values(self) -> list[tuple[int, Any]]:
        """Each object or list that starts a line, with that line's number."""
        return json_values(self.text, self.name)


def _tool_output(value: Any) -> dict[str, Any]:
    """The object that lists `benchmarks`, which a harness may have wrapped in one of its own."""
    if not isinstance(value, dict):
        return {}
    if "benchmarks" in value:
        return value
    inner = [found for found in map(_tool_output, value.values()) if "context" in found]
    return inner[0] if len(inner) == 1 else {}


def name_of(path: str | Path) -> str:
    """As text that can be shown, though a file's name may be any bytes."""
    if str(path) == "-":
        return "standard input"
    return as_unicode(str(path))


@contextmanager
def open_binary(path: str | Path, content: bytes | None = None) -> Iterator[IO[bytes]]:
    """The file's bytes as a stream, decompressed if it is gzip. `content` stands in for them."""
    try:
        with _open(path, content) as stream:
            if stream.peek(2).startswith(b"\x1f\x8b"):
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream))
            else:
                yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        cause = f"the gzip data is damaged ({error})"
        raise bad_file(name_of(path), None, cause, "Copy the file again.") from None
    except IsADirectoryError:
        raise bad_file(name_of(path), None, "it is a folder", "Give the files in it.") from None
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})"
        raise bad_file(name_of(path), None, cause, "Check the path.") from None


def _open(path: str | Path, content: bytes | None) -> io.BufferedReader:
    if content is not None:
        return io.BufferedReader(cast(io.RawIOBase, io.BytesIO(content)))
    if path == "-":
        return io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
    return Path(path).open("rb")


def load(path: str | Path, content: bytes | None = None, encoding: str | None = None) -> Document:
    with open_binary(path, content) as stream:
        return finish_loading(path, stream, b"", encoding)


def finish_loading(
    path: str | Path, stream: IO[bytes], head: bytes, encoding: str | None
) -> Document:
    """`head` is what has been read of the stream already."""
    name = name_of(path)

    # A file can be read twice, so its size is found without holding any of it.
    if path != "-" and Path(path).is_file():
        size = Path(path).stat().st_size
        if isinstance(stream, gzip.GzipFile) and size > MAX_BYTES // _MAX_COMPRESSION:
            size = stream.seek(MAX_BYTES + 1)
            stream.seek(len(head))
        _check_size(name, size)

    data = bytearray(head)
    while chunk := stream.read(_CHUNK):
        data += chunk
        _check_size(name, len(data))
    if texts := sheets_of(data, name, MAX_BYTES):
        sheets = {title: _document(name, text) for title, text in texts.items()}
        return Document(name, next(iter(sheets.values())).text, sheets)
    if data.startswith(_ARCHIVE_SIGNATURES):
        cause = "it is an archive or an old workbook, not text"
        raise bad_file(name, None, cause, "Save the table as CSV or .xlsx.")
    if is_pointer(data):
        fix = "Run `git lfs pull`, or set `lfs: true` for the checkout."
        raise bad_file(name, None, "it is a Git LFS pointer, and not the data", fix)
    return _document(name, decode(data, name, encoding))


def _document(name: str, text: str) -> Document:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        fix = "Give the results as text: CSV, JSON or a log."
        raise bad_file(name, line, "it holds binary data", fix)

    # A quick look spares a large file the steps that it does not need.
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() or "\x1b" in text or "\x1a" in text:
        text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
        text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)

    if not text or text.isspace():
        raise bad_file(name, None, "it is empty", "Run the benchmark again.")
    return Document(name, text)


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        cause = "it holds more than the limit of 1 GiB"
        raise bad_file(name, None, cause, "Split it, or keep fewer samples.")
