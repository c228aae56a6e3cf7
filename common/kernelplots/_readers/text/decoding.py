"""Bytes to text, however they were saved."""

import codecs
import re
import unicodedata

from ..._errors import bad_file
from ..._git.lfs import is_pointer

#: UTF-32's come first, since the little-endian one starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
#: How zip files (and so .xlsx) and old Office files begin.
_ARCHIVE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
#: Signs beside numbers, which become `Âµ` or `Â±` where UTF-8 was once read as Windows-1252.
_OFTEN_GARBLED = "µμ±×→≈−–—"
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_INVISIBLE = re.compile(r"[\ufeff\u200b\u2060\xad]")
#: Unusual spaces, and the full-width forms that CJK keyboards type.
_LOOKALIKE = re.compile(
    r"[\xa0\u2000-\u200a\u202f\u3000\uff03-\uff0b\uff0d-\uff1a\uff21-\uff3a\uff41-\uff5a]"
)


def evident_encoding(head: bytes) -> str:
    """The one that a byte-order mark, or UTF-16's zero bytes, give away. Otherwise UTF-8."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding

    sample = head[:200]
    if sample.count(0) * 3 <= len(sample):
        return "utf-8"
    zeros_come_second = sample[1::2].count(0) > sample[::2].count(0)
    return "utf-16-le" if zeros_come_second else "utf-16-be"


def decode_text(data: bytearray, name: str) -> str:
    if data.startswith(_ARCHIVE_SIGNATURES):
        cause = "it is an archive or an old workbook, not text"
        raise bad_file(name, None, cause, "Save the table as CSV or .xlsx.")

    if is_pointer(data):
        cause = "it is a Git LFS pointer, and not the data"
        raise bad_file(
            name, None, cause, "Run `git lfs pull`, or set `lfs: true` for the checkout."
        )

    encoding = evident_encoding(bytes(data[:200]))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            cause = f"it is not valid {encoding} text"
            raise bad_file(name, None, cause, "Save it again as UTF-8.") from None
        text = _decode_legacy(data.removeprefix(codecs.BOM_UTF8))

    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        fix = "Give the results as text: CSV, JSON or a log."
        raise bad_file(name, line, "it holds binary data", fix)

    text = _normalise(text)
    if not text or text.isspace():
        raise bad_file(name, None, "it is empty", "Run the benchmark again.")
    return text


def _decode_legacy(data: bytearray) -> str:
    # Chinese Windows writes two high bytes a character; Western text has them singly.
    if all(len(run) % 2 == 0 for run in re.findall(rb"[\x80-\xff]+", data)):
        return data.decode("gb18030", errors="replace")
    return data.decode("cp1252", errors="replace")


def _normalise(text: str) -> str:
    """Each step is skipped where a quick look shows that a large file does not need it."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\x1a", "")  # The end-of-file mark that DOS's `copy` appends.

    if not text.isascii():
        for sign in _OFTEN_GARBLED:
            text = text.replace(sign.encode().decode("cp1252"), sign)
        text = unicodedata.normalize("NFC", text)
        text = _INVISIBLE.sub("", text)
        text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)

    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    return text
