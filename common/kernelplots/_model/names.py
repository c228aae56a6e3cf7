"""What the name of a dimension or an implementation says about it, and how names are matched."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from .._collections import unique
from .._wording import refusals
from . import vocabulary

#: The implementation of a table that names none.
UNNAMED = "kernel"


@lru_cache(maxsize=4096)
def split_words(name: str) -> tuple[str, ...]:
    """The words of `snake_case` or `CamelCase`, in lower case and without digits."""
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def name_key(name: str) -> str:
    """`Total Time (ns)` and `total_time_ns` have the same key."""
    return re.sub(r"[\W_]+", "", name.casefold())


def names_a_limit(name: str) -> bool:
    return bool(vocabulary.LIMIT.fullmatch("".join(split_words(name))))


def names_a_latency(name: str) -> bool:
    return not vocabulary.SERVING_WORDS.isdisjoint(split_words(name))


def names_the_whole(name: str) -> bool:
    return bool(vocabulary.WHOLE.fullmatch(name_key(name)))


def are_parts(names: Sequence[object]) -> bool:
    """Such as `decode` and `total`, over which a geomean would mean nothing."""
    texts = list(map(str, names))
    return len(texts) > 1 and any(names_the_whole(text) or names_a_latency(text) for text in texts)


def is_processor(device: str) -> bool:
    """Whether a device's name is that of a CPU. Google Benchmark names only the host."""
    return bool(vocabulary.PROCESSOR.search(device))


def phase_of(impl: str) -> set[str]:
    """Which part of the work a name such as `torch_bwd` stands for."""
    return set(split_words(impl)) & vocabulary.PHASES


def customary_baselines(impls: Iterable[str]) -> list[str]:
    """The names that look like a baseline's, from the surest. Of equals, the shortest is first."""
    ranked = []
    for impl in impls:
        in_chinese = ["baseline"] if vocabulary.CHINESE_BASELINE.search(impl) else []
        # The capitals of `cuBLAS` start no word.
        for word in (*split_words(impl), *split_words(impl.lower()), *in_chinese):
            if word.startswith("torch"):
                word = "torch"
            if word in vocabulary.BASELINE_WORDS:
                ranked.append((vocabulary.BASELINE_WORDS.index(word), len(impl), impl))
    return list(unique(impl for _, _, impl in sorted(ranked)))


def customary_baseline(impls: Iterable[str]) -> str | None:
    return next(iter(customary_baselines(impls)), None)


def is_surely_the_baseline(baseline: str, candidate: str) -> bool:
    """Whether the two names leave no doubt of which side is which."""
    words = set(split_words(baseline))
    others = " ".join(words - vocabulary.WEAK_BASELINE_WORDS)
    is_weak = bool(words & vocabulary.WEAK_BASELINE_WORDS and others) and not customary_baseline(
        [others]
    )
    if customary_baseline([baseline]) and not is_weak:
        return True
    return words.isdisjoint(
        vocabulary.CANDIDATE_WORDS
    ) and not vocabulary.CANDIDATE_WORDS.isdisjoint(split_words(candidate))


def look_swapped(first: str, second: str) -> bool:
    """Whether the second of two files, by what tells their names apart, is the earlier one."""
    first_parts, second_parts = (re.findall(r"[^\W\d_]+|\d+", name) for name in (first, second))
    old = " ".join(part for part in first_parts if part not in second_parts)
    new = " ".join(part for part in second_parts if part not in first_parts)
    if old.isdigit() and new.isdigit():
        return first < second and int(old) > int(new)
    if customary_baseline([old]):
        return False
    return is_surely_the_baseline(new, old)


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """Case is ignored unless it is all that tells two names apart, as with `b` and `B`."""
    if wanted in names:
        return names[names.index(wanted)]
    for name in names:
        if name.casefold() == wanted.strip().casefold():
            return name
    return None


def require_name(wanted: str, names: Sequence[str], what: str, source: str) -> str:
    name = find_name(wanted, names)
    if name is None:
        raise refusals.unknown_name(source, what, wanted, names)
    return name


def unique_name(name: str, taken: Collection[str]) -> str:
    """`name`, numbered if it is taken."""
    numbered, number = name, 1
    while numbered in taken:
        number += 1
        numbered = f"{name}_{number}"
    return numbered
