"""A shape says what a measurement is of, such as `batch=1, N=128`."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NoReturn

from . import vocabulary

#: One dimension's value.
Value = int | float | str
#: A shape's values for some dimensions, with None where it lacks one.
Key = tuple[Value | None, ...]

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d*)?([eE][-+]?\d{1,2})?", re.ASCII)


_SCIENTIFIC = re.compile(r"-?\d(\.\d*)?[eE][-+]?\d+")


class Shape(dict[str, Value]):
    """A read-only dictionary. A dimension that does not apply is absent."""

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("A shape cannot be changed.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type["Shape"], tuple[dict[str, Value]]]:
        # By default, pickle would fill in an empty one item by item.
        return Shape, (dict(self),)

    def only(self, dims: Iterable[str]) -> "Shape":
        return Shape({dim: self[dim] for dim in dims if dim in self})

    def without(self, dims: Collection[str]) -> "Shape":
        return Shape({dim: value for dim, value in self.items() if dim not in dims})


class SplitSettings(str):
    """Several settings as one value, such as a JSON object, that are each a dimension too.

    It can be selected like any value. It is not shown, since its parts say it better.
    """

    #: Those dimensions.
    parts: tuple[str, ...] = ()


def key_of(shape: Shape, dims: Iterable[str]) -> Key:
    return tuple(map(shape.get, dims))


def as_value(text: str) -> Value:
    """`4096.000` is the size 4096. Text that no number spells back, like `007`, stays text."""
    if not _NUMBER.fullmatch(text):
        return text
    if text.lstrip("-").isdigit():
        return int(text)
    value = float(text)
    return int(value) if value.is_integer() else value


def as_values(dim: str, texts: Sequence[str]) -> list[Value]:
    """All the texts of one dimension, which together show whether `2.10` is a number or a name.

    A text that its number spells back is that number. One that it does not keeps its spelling,
    unless that is plainly how a program formats numbers.
    """
    values = [as_value(text) for text in texts]
    if _are_versions(dim, texts):
        return [
            value if str(value) == text else text for text, value in zip(texts, values, strict=True)
        ]

    is_label = names_a_label(dim) or not all_numbers(values)
    decimals = {len(text.partition(".")[2]) for text in texts}
    has_fixed_decimals = len(decimals) == 1 and not is_label

    for index, (text, value) in enumerate(zip(texts, values, strict=True)):
        if text == str(value):
            continue
        if "e" in text.lower():
            # `1e-05` is a number, but `12e3` may be a commit.
            is_formatted = _SCIENTIFIC.fullmatch(text) and not names_a_label(dim)
        else:
            # `64.0` and `0.50` are numbers, but `2.10` beside `2.9` is a version.
            is_formatted = (
                isinstance(value, int)
                or has_fixed_decimals
                or (text.startswith("0.") and not names_a_label(dim))
            )
        if not is_formatted:
            values[index] = text
    return values


def names_a_label(dim: str) -> bool:
    """Such as a version, whose numbers are no amounts."""
    return bool(vocabulary.LABEL_NAME.search(dim))


def _are_versions(dim: str, texts: Sequence[str]) -> bool:
    """Whether `0.10` comes after `0.9`: by the column's name, or since it does so in the file."""
    if len(texts) < 2 or not all(re.fullmatch(r"\d{1,9}\.\d{1,9}", text) for text in texts):
        return False
    as_versions = sorted(texts, key=lambda text: tuple(map(int, text.split("."))))
    if as_versions == sorted(texts, key=float):
        return False
    counts_on = any(old.endswith(".9") and new == f"{old[:-1]}10" for old, new in pairwise(texts))
    return names_a_label(dim) or counts_on


def find_value(wanted: object, values: Sequence[Value]) -> Value | None:
    """The value that a user means, who may give a number as text, or leave out `torch.`."""
    text = str(wanted).strip()
    if text in values:
        return text
    if as_value(text) in values:
        return as_value(text)
    spellings = (text.casefold(), f"torch.{text.casefold()}")
    for value in values:
        if str(value).casefold() in spellings:
            return value
    return None


def distinct_values(values: Iterable[Value | None]) -> list[Value]:
    """Numbers in ascending order, then text in the order given."""
    distinct = dict.fromkeys(values)
    numbers = [value for value in distinct if isinstance(value, int | float)]
    texts = [value for value in distinct if isinstance(value, str)]
    return [*sorted(numbers), *texts]


def all_numbers(values: Iterable[Value]) -> bool:
    return not any(isinstance(value, str) for value in values)
