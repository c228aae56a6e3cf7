"""What a dimension's or implementation's name says about it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .._errors import InputError
from .._wording.text import listing, quote

#: The implementation of a table that names none.
UNNAMED = "kernel"

_SETTING = re.compile(
    r"config|cfg|block|tile|warps?|stages?|swizzle|group|split|splitk|threads?|depth|algo|algorithm|kernel|path"
    r"|solution|best|extra|notes?|comments?|remarks?|options|version|commit|bound|bottleneck"
)
_SIZE = re.compile(
    r"[a-z]|bs|[nq]?dim|hdim|size|[a-z]*len|lens|length|batch|seq|rows|cols|columns|ctx|context|tokens|hidden|n?heads?"
    r"|elements|numel|bytes|count|width|height|vocab|channels|arg"
)
_IDENTITY = re.compile(
    r"shape|case|name|benchmark|test|table|op|operator|dtype|impl|model|mode|pass|phase"
)
_DEVICE = {"device", "devicename", "gpu", "gpuname", "npu", "hardware"}
_BASELINES = [
    *(
        "baseline",
        "base",
        "before",
        "old",
        "original",
        "orig",
        "reference",
        "ref",
        "master",
        "legacy",
    ),
    *("torch", "pytorch", "eager", "huggingface", "vendor", "cublas", "rocblas", "cudnn"),
    *("naive", "separate", "unfused", "single", "math", "copy", "main"),
]


@lru_cache(maxsize=4096)
def split_words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def name_key(name: str) -> str:
    """`Total Time (ns)` and `total_time_ns` become the same key."""
    return re.sub(r"[\W_]+", "", name.casefold())


def is_setting(dim: str) -> bool:
    """How a kernel was run, which may differ between the sides, rather than what it was run on."""
    return any(map(_SETTING.fullmatch, split_words(dim))) and not any(
        map(_IDENTITY.fullmatch, split_words(dim))
    )


def is_size(dim: str) -> bool:
    return any(map(_SIZE.fullmatch, split_words(dim))) and not is_setting(dim)


def describes_problem(dim: str) -> bool:
    return is_size(dim) or any(map(_IDENTITY.fullmatch, split_words(dim)))


def is_device(dim: str) -> bool:
    return name_key(dim) in _DEVICE


def customary_baseline(names: Iterable[str]) -> str | None:
    said = (
        (name, "torch" if word.startswith("torch") else word)
        for name in names
        for word in split_words(name)
    )
    ranked = [
        (_BASELINES.index(word), len(name), name) for name, word in said if word in _BASELINES
    ]
    return min(ranked)[2] if ranked else None


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """Case is ignored unless it is all that tells two names apart, as with `b` and `B`."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.casefold() == wanted.strip().casefold()), None)


def require_name(wanted: str, names: Sequence[str], what: str, place: str) -> str:
    found = find_name(wanted, names)
    if found is None:
        fix = f"Choose from: {listing(names, 30)}." if names else "It has none."
        raise InputError(f"{place}: there is no {what} {quote(wanted)}. {fix}")
    return found


def unique_name(name: str, taken: Sequence[str]) -> str:
    """`name`, numbered if it is taken."""
    return next(
        new
        for new in (name, *(f"{name}_{i}" for i in range(2, len(taken) + 3)))
        if new not in taken
    )


def phase_of(name: str) -> set[str]:
    """Which part of the work a name such as `torch_bwd` stands for."""
    return set(split_words(name)) & {"fwd", "bwd", "forward", "backward", "prefill", "decode"}
