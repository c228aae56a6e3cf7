"""Bytes to text."""

import chardet

from ..._errors import bad_file

#: A few bytes fit dozens of encodings, so the choice is limited to those that results come in.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030"),
)


def encoding_of(data: bytes | bytearray) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"


def decode(data: bytes | bytearray, name: str, encoding: str | None) -> str:
    try:
        return data.decode(encoding or encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        fix = "Name its encoding with --encoding (encoding= in Python), or save it as UTF-8."
        raise bad_file(name, line, f"it is not {error.encoding} text", fix) from None
