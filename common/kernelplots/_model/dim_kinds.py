"""What a dimension describes. The Schema settles it, and the dimension's name carries it along."""

import re
from enum import Flag, auto
from functools import lru_cache

from .._wording.text import PLACEHOLDER
from . import vocabulary
from .names import name_key, split_words


class DimKind(Flag):
    """Several may hold at once. None does for a name that says nothing."""

    #: What the kernel ran on: a size, a dtype, or the name of the case.
    PROBLEM = auto()
    SIZE = auto()
    #: `N` and `batch` are, whereas `shared_bytes` and `vector_width` may describe a kernel.
    PLAIN_SIZE = auto()
    #: How the kernel was run, which may differ between the sides.
    SETTING = auto()
    #: What the kernel uses, such as registers.
    RESOURCE = auto()
    BYTES = auto()
    KERNEL = auto()
    DEVICE = auto()
    COMMIT = auto()
    DATE = auto()
    #: A name that a reader made up, or that would fit any column of names.
    PLACEHOLDER = auto()
    #: The user said that it is a dimension, so cases that differ in it are never matched.
    DECLARED = auto()
    #: It follows from other dimensions by the user's formula.
    COMPUTED = auto()
    #: Its table has only one value of it, so nobody selected that.
    CONSTANT = auto()


class Dim(str):
    """The name of a dimension that was read from a table."""

    kind = DimKind(0)

    @classmethod
    def of(cls, name: str, kind: DimKind) -> "Dim":
        dim = cls(name)
        dim.kind = kind
        return dim


def kind_of(dim: str) -> DimKind:
    """A dimension from outside a table, such as one in a file's name, goes by its name."""
    return dim.kind if isinstance(dim, Dim) else kind_by_name(dim)


@lru_cache(maxsize=4096)
def kind_by_name(name: str) -> DimKind:
    words, key = set(split_words(name)), name_key(name)

    def has_word(pattern: re.Pattern[str], besides: str = "") -> bool:
        return any(pattern.fullmatch(word) for word in words - {besides})

    # `kernel_name` is a setting, whereas `kernel_shape` and a convolution's `kernel_size` are not.
    is_filter_size = (
        key.startswith("kernel")
        and has_word(vocabulary.SIZE)
        and not has_word(vocabulary.SETTING, "kernel")
    )
    setting = (
        has_word(vocabulary.SETTING)
        and not has_word(vocabulary.IDENTITY, "name")
        and not is_filter_size
    )
    is_footprint = bool(words & vocabulary.FOOTPRINT and words & vocabulary.AMOUNT_OF_MEMORY)
    is_reading = bool(words & vocabulary.SENSED and words & vocabulary.SENSOR_UNITS)
    resource = is_footprint or is_reading or bool(vocabulary.RESOURCE.fullmatch(key))
    size = has_word(vocabulary.SIZE) and not setting and not resource

    holds = {
        DimKind.PROBLEM: size or (has_word(vocabulary.IDENTITY) and not setting),
        DimKind.SIZE: size,
        DimKind.PLAIN_SIZE: has_word(vocabulary.PLAIN_SIZE) and not setting,
        DimKind.SETTING: setting,
        DimKind.RESOURCE: resource,
        DimKind.BYTES: bool(words & vocabulary.AMOUNT_OF_MEMORY - {"size"}),
        DimKind.KERNEL: key in vocabulary.KERNEL_NAMES,
        DimKind.DEVICE: key in vocabulary.DEVICE_NAMES,
        DimKind.COMMIT: has_word(vocabulary.COMMIT),
        DimKind.DATE: key in vocabulary.DATE_COLUMNS,
        DimKind.PLACEHOLDER: bool(PLACEHOLDER.fullmatch(name)),
    }
    return DimKind(sum(kind.value for kind, is_true in holds.items() if is_true))


def describes_problem(dim: str) -> bool:
    return DimKind.PROBLEM in kind_of(dim)


def is_size(dim: str) -> bool:
    return DimKind.SIZE in kind_of(dim)


def is_plainly_a_size(dim: str) -> bool:
    return DimKind.PLAIN_SIZE in kind_of(dim)


def is_setting(dim: str) -> bool:
    return DimKind.SETTING in kind_of(dim)


def is_resource(dim: str) -> bool:
    return DimKind.RESOURCE in kind_of(dim)


def counts_bytes(dim: str) -> bool:
    return DimKind.BYTES in kind_of(dim)


def names_kernel(dim: str) -> bool:
    return DimKind.KERNEL in kind_of(dim)


def is_device(dim: str) -> bool:
    return DimKind.DEVICE in kind_of(dim)


def names_commit(dim: str) -> bool:
    return DimKind.COMMIT in kind_of(dim)


def names_date(dim: str) -> bool:
    return DimKind.DATE in kind_of(dim)


def is_placeholder(dim: str) -> bool:
    return DimKind.PLACEHOLDER in kind_of(dim)


def is_declared(dim: str) -> bool:
    return DimKind.DECLARED in kind_of(dim)


def names_history_run(dim: str) -> bool:
    """Whether its values are likely to be runs of the same benchmark, made over time."""
    return names_date(dim) or names_commit(dim) or name_key(dim) in ("night", "nightly", "day")


def is_computed(dim: str) -> bool:
    return DimKind.COMPUTED in kind_of(dim)


def is_unknown(dim: str) -> bool:
    """Whether neither its name nor the user says what it describes."""
    return not kind_of(dim) & ~DimKind.CONSTANT
