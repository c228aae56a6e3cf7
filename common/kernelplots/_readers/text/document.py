"""Open a file or standard input, undo gzip, and decode it however it was saved."""

import codecs
import gzip
import io
import json
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, cast

from ..._errors import InputError, bad_file

MAX_BYTES = 2**30
MAX_JSON_DEPTH = 200
_CHUNK = 2**20

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
#: Byte-order marks and other invisibles, unusual spaces, and the full-width forms that CJK keyboards type.
_LOOKALIKE = re.compile(
    r"([\ufeff\u200b\u2060\xad])|[\xa0\u2000-\u200a\u202f\u3000\uff03-\uff0b\uff0d-\uff1a\uff21-\uff3a\uff41-\uff5a]"
)
_NOT_A_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]+', re.DOTALL)


@dataclass(frozen=True)
class Document:
    """A whole text file, with `\\n` line ends and no terminal colours."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self.text.split("\n"), 1))

    def part(self, start: int, end: int | None = None) -> "Document":
        """The text between two offsets, still on the lines that it came from."""
        return Document(self.name, "\n" * self.text.count("\n", 0, start) + self.text[start:end])

    @cached_property
    def json(self) -> dict[str, Any]:
        """The JSON object that the file holds, perhaps amid a program's other output. Empty if there is none."""
        found = re.match(r'\s*\{\s*"', self.text)
        if not found and '"benchmarks"' in self.text:
            found = re.search(r"^\{", self.text, re.MULTILINE)
        if not found or '"op_name"' in self.text[:200]:
            return {}
        start = self.text.index("{", found.start())
        return cast(
            dict[str, Any],
            parse_json(self.text[start:], self.name, self.text.count("\n", 0, start) + 1),
        )


def name_of(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def open_binary(path: str | Path) -> Iterator[IO[bytes]]:
    """The file's bytes as a stream, decompressed if it is gzip."""
    try:
        with (
            io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
            if path == "-"
            else Path(path).open("rb") as raw
        ):
            yield (
                cast(IO[bytes], gzip.GzipFile(fileobj=raw))
                if raw.peek(2)[:2] == b"\x1f\x8b"
                else raw
            )
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise bad_file(
            name_of(path), None, f"the gzip data is damaged ({error})", "Copy the file again."
        ) from None
    except OSError as error:
        raise bad_file(
            name_of(path), None, f"it cannot be read ({error.strerror})", "Check the path."
        ) from None


def load(path: str | Path) -> Document:
    with open_binary(path) as stream:
        return finish_loading(path, stream, b"")


def finish_loading(path: str | Path, stream: IO[bytes], head: bytes) -> Document:
    name = name_of(path)
    too_large = bad_file(
        name, None, "it holds more than the limit of 1 GiB", "Split it, or keep fewer samples."
    )
    if path != "-" and Path(path).is_file():
        # A file can be read twice, so its size is found without holding any of it.
        size = Path(path).stat().st_size
        if isinstance(stream, gzip.GzipFile) and size > MAX_BYTES // 1100:
            size = stream.seek(MAX_BYTES + 1)
            stream.seek(len(head))
        if size > MAX_BYTES:
            raise too_large
    data = bytearray(head)
    while chunk := stream.read(_CHUNK):
        data += chunk
        if len(data) > MAX_BYTES:
            raise too_large
    return Document(name, _decode(data, name))


def wide_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark, or UTF-16's zero bytes, give away."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if head[:200].count(0) * 3 > len(head[:200]):
        return "utf-16-le" if head[1:200:2].count(0) > head[:200:2].count(0) else "utf-16-be"
    return None


def _decode(data: bytearray, name: str) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise bad_file(
            name, None, "it is a workbook or an archive, not text", "Save the table as CSV."
        )
    encoding = wide_encoding(bytes(data[:200])) or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise bad_file(
                name, None, f"it is not valid {encoding} text", "Save it again as UTF-8."
            ) from None
        text = _decode_legacy(data.removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_file(
            name, line, "it holds binary data", "Give the results as text: CSV, JSON or a log."
        )
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\x1a", "")
    if not text.isascii():
        text = _LOOKALIKE.sub(_plain_form, unicodedata.normalize("NFC", text.replace("Âµ", "µ")))
    text = _TERMINAL_CODE.sub("", text) if "\x1b" in text else text
    if not text or text.isspace():
        raise bad_file(name, None, "it is empty", "Run the benchmark again.")
    return text


def _plain_form(found: re.Match[str]) -> str:
    return "" if found[1] else unicodedata.normalize("NFKC", found[0])


def _decode_legacy(data: bytearray) -> str:
    # Chinese Windows writes two high bytes a character; Western text has them singly.
    if all(len(run) % 2 == 0 for run in re.findall(rb"[\x80-\xff]+", data)):
        return data.decode("gb18030", errors="replace")
    return data.decode("cp1252", errors="replace")


def parse_json(text: str, name: str, line: int = 1) -> Any:
    brackets = _NOT_A_BRACKET.sub("", text)
    if any(
        depth > MAX_JSON_DEPTH
        for depth in accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    ):
        raise too_deep(name)
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        cause = f"the JSON is broken or cut short ({error.msg})"
        raise bad_file(name, line + error.lineno - 1, cause, "Write the file again.") from None
    except ValueError:
        raise bad_file(
            name, line, "the JSON holds a number that is too long", "Write the file again."
        ) from None
    if "{" in text[end:]:
        cause = "another JSON value follows the first"
        raise bad_file(
            name, line + text.count("\n", 0, text.index("{", end)), cause, "Keep one to a file."
        )
    return value


def too_deep(name: str) -> InputError:
    cause = f"its JSON is nested more than {MAX_JSON_DEPTH} deep"
    return bad_file(name, None, cause, "No benchmark or profiler writes that; check the file.")


@contextmanager
def expecting(format_name: str, name: str, line: int | None = None) -> Iterator[None]:
    """Report JSON of the wrong structure as bad input."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]
        cause = f"it does not have the structure of {format_name} ({problem})"
        raise bad_file(name, line, cause, "Give the file as the tool wrote it.") from None
