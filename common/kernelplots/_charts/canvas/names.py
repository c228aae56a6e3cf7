"""Names and sizes as short labels that stay distinct."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from ..._collections import group_by
from ..._model.shape import Value
from ..._wording.labels import declared_value_label
from ..._wording.text import printable, shorten, speaks_for_itself

_MARKDOWN = re.compile(r"\*\*(.+?)\*\*|`([^`]+)`|\[([^\]]+)\]\(\S+?\)")
_FOOTNOTE = re.compile(r"<sup>[\d*†]*</sup>")
_HTML_STYLE = re.compile(r"<(b|i|em|strong|code|sub|sup)>(.*?)</\1>")
_TORCH_SIZE = re.compile(r"torch\.Size\((\[[^\]]*\])\)")
_TORCH_DTYPE = re.compile(r"\btorch\.(?=b?float|u?int\d|bool|complex)")
#: Not one within brackets.
_SETTINGS_COMMA = re.compile(r", (?![^()\[\]]*[)\]])")
_KEYED_WORD = re.compile(r"\b\w+=([^\W\d]\w*)")
_REMARK = re.compile(r" \((?=[^()]*[^\W\dx])[^(),]{12,}\)")
_WORD = re.compile(r"[^\W_]+|[\W_]")
#: Sizes up to this are short enough as they are.
_PLAIN_SIZES = 9999


def plain_name(name: object) -> str:
    """Without the syntax of the JSON, Markdown or Python that it was written in."""
    text = str(name)
    if text.startswith("{"):
        text = _settings_text(text)
    text = _MARKDOWN.sub(lambda found: found[found.lastindex or 0], text)
    text = _TORCH_DTYPE.sub("", _TORCH_SIZE.sub(r"\1", text))
    text = _HTML_STYLE.sub(r"\2", _FOOTNOTE.sub("", text))
    return printable(re.sub(r"\s*<br\s*/?>\s*", " ", text))


def _settings_text(text: str) -> str:
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            settings = parse(text)
            if isinstance(settings, dict) and settings:
                return ", ".join(f"{name}={value}" for name, value in settings.items())
    return text


def distinct_labels(names: Iterable[object], limit: int) -> list[str]:
    """Of about `limit` characters at most. What all the names share is the first to go."""
    texts = [plain_name(name) for name in names]
    for trim in _TRIMS:
        if len(texts) > 1 and max(map(len, texts)) > limit:
            texts = trim(texts)

    labels = [_shortened_by_words(text, limit) for text in texts]
    for alike in group_by(range(len(labels)), labels.__getitem__).values():
        if len({texts[index] for index in alike}) > 1:
            differences = _without_shared_ends([texts[index] for index in alike])
            for index, difference in zip(alike, differences, strict=True):
                opening = texts[index][: limit // 3] if difference.startswith("…") else ""
                labels[index] = opening + shorten(difference, limit - len(opening))
    return _numbered_if_alike(labels)


def _shortened_by_words(text: str, limit: int) -> str:
    """Words with digits, such as `H20` and `8K`, tend to tell cases apart, so the others go."""
    words = text.split(" ")
    droppable = [at for at in range(2, len(words)) if not re.search(r"\d", words[at])]
    label = text
    while len(label) > limit and droppable:
        words[droppable.pop()] = "…"
        label = re.sub("…(?: …)+", "…", " ".join(words))
    return label if len(label) <= limit else shorten(text, limit)


def _without_shared_settings(texts: list[str]) -> list[str]:
    settings = [_SETTINGS_COMMA.split(text) for text in texts]
    shared = set(settings[0]).intersection(*settings)
    shared = {setting for setting in shared if not setting.isdigit()}
    own = [", ".join(setting for setting in each if setting not in shared) for each in settings]
    return own if all(own) else texts


def _without_needless_keys(texts: list[str]) -> list[str]:
    """`mode=bilinear` is clear as `bilinear`, whereas a number or a flag needs its name."""
    return [
        _KEYED_WORD.sub(lambda found: found[1] if speaks_for_itself(found[1]) else found[0], text)
        for text in texts
    ]


def _without_shared_ends(texts: list[str]) -> list[str]:
    """Whole words only, so that `128` and `1024` do not become `28` and `024`."""
    words = [_WORD.findall(text) for text in texts]
    shortest = min(map(len, words))
    head = min(_shared_length(words), shortest - 1)
    tail = min(_shared_length([each[::-1] for each in words]), shortest - 1 - head)
    # A few characters are worth keeping, as the `N=` of `N=128` is.
    kept = 0 if words[0][head - 1 : head] == [" "] else 2
    head = head - kept if head > 4 else 0
    tail = tail if tail > 2 else 0

    opening, closing = "…" if head else "", "…" if tail else ""
    return [opening + "".join(each[head : len(each) - tail]) + closing for each in words]


def _without_shared_words(texts: list[str]) -> list[str]:
    """Only those in the middle, since `_without_shared_ends` marks what it takes from the ends."""
    words = [text.split() for text in texts]
    shared = set.intersection(*(set(filter(str.isalpha, each[1:-1])) for each in words))
    return [" ".join(word for word in each if word not in shared) for each in words]


def _without_remarks(texts: list[str]) -> list[str]:
    """Long text in brackets, unless it lists settings or is what tells the names apart."""
    own = [_REMARK.sub("", text) for text in texts]
    return own if len(set(own)) == len(set(texts)) else texts


_TRIMS = (
    *(_without_shared_settings, _without_needless_keys, _without_remarks),
    *(_without_shared_ends, _without_shared_words),
)


def _shared_length(sequences: list[list[str]]) -> int:
    """How many words they all begin with."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*sequences, strict=False))))


def _numbered_if_alike(labels: list[str]) -> list[str]:
    for text, alike in group_by(range(len(labels)), labels.__getitem__).items():
        if text and len(alike) > 1:
            for number, index in enumerate(alike, 1):
                labels[index] = f"{text} #{number}"
    return labels


def size_speller(sizes: Iterable[float]) -> Callable[[float], str]:
    """Writes 131072 as `128k`, and on another axis 128000 too. Never both on one."""
    large = [size for size in sizes if abs(size) >= 1000]
    base = 0
    if max(map(abs, large), default=0) > _PLAIN_SIZES:
        binary = sum(size % 512 == 0 for size in large)
        decimal = sum(size % 500 == 0 for size in large)
        if 2 * max(binary, decimal) > len(large):
            base = 1024 if binary > decimal else 1000

    def spell(size: float) -> str:
        for power, prefix in ((4, "T"), (3, "G"), (2, "M"), (1, "k")):
            unit = base**power
            if base and abs(size) >= unit and 2 * size % unit == 0:
                return f"{size / unit:.12g}{prefix}"
        return f"{size:.12g}" if abs(size) < 1e12 or size % 1 else str(int(size))

    return spell


def value_labels(dim: str, values: Sequence[Value]) -> list[str]:
    """For an axis that names the dimension."""
    spell = size_speller(value for value in values if not isinstance(value, str))
    return [
        declared_value_label(dim, value)
        or (plain_name(value) if isinstance(value, str) else spell(value))
        for value in values
    ]
