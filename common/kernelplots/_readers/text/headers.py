"""Split a column header such as `fused_duration_min_us` into a name, a statistic and a unit."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..._model import vocabulary
from ..._model.dim_kinds import is_size
from ..._model.enums import MetricKind
from ..._model.metric import Unit, parse_unit, rate_unit
from ..._model.names import split_words

#: A word of snake_case or CamelCase with any digits after it, a number, or a run of other letters.
_TOKEN = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-zµμ]+\d*|\d+|[^\W\d_A-Za-z]+")
_PUNCTUATION = " _-:,./*†"
_MAX_TOKENS_IN_UNIT = 5

#: Chinese has no spaces, so the word for the quantity runs on from the name.
_CHINESE_WORDS = "|".join(sorted(word for word in vocabulary.QUANTITY_WORDS if not word.isascii()))
_CHINESE_QUANTITY = re.compile(rf"(?:执行|运行|计算)?({_CHINESE_WORDS})(?![^\W\d_A-Za-z])")

#: The unit says as much.
_DIRECTION = re.compile(
    r"(?i) ?\((?:lower|higher|smaller|larger)(?: is)? better\)"
    r"|[,;]? ?(?:lower|higher|smaller|larger)(?: is)? better| ?\(?[↑↓]\)?$"
)
#: In `mean ± std` the cells hold both.
_WITH_SPREAD = re.compile(r"(?i)(?<=\w) ?(?:±|\+/-) ?(?:std\w*|sd|σ)\b")
#: Triton puts the plot's y label, in brackets, after the name of each line.
_TRITON_LABEL = re.compile(r"(?P<line>.*\S) \((?P<label>(?:[^()]|\([^()]*\))*)\)")

_RUN_TOGETHER = re.compile(
    f"({'|'.join(vocabulary.STATISTICS)})?"
    f"({'|'.join(sorted(vocabulary.QUANTITY_WORDS, key=len, reverse=True))})"
    "(?P<unit>[a-z]{2,6})"
)


class Header(NamedTuple):
    #: An implementation in a wide table. In a long one it tells metrics of one kind apart.
    name: str
    unit: Unit | None
    #: A value of `vocabulary.STATISTICS`, a percentile such as `p20`, or empty.
    statistic: str
    #: The name with the statistic's word left in, for a kernel that is called `max_pool`.
    name_with_statistic: str
    #: Whether it has a word such as `time` or `score`.
    names_a_quantity: bool


@lru_cache(maxsize=4096)
def parse_header(text: str) -> Header:
    text = _WITH_SPREAD.sub("", _DIRECTION.sub("", text[:300])).strip().replace("s.)", "s)")
    unit, rest = _take_unit(_without_shared_label(_separate_words(text)))

    generic_words = vocabulary.QUANTITY_WORDS | vocabulary.FILLER_WORDS
    if unit and unit.kind is MetricKind.MEMORY:
        generic_words |= {"peak", "max"}
    name, statistic = _strip_words(rest, generic_words, take_statistic=True)
    name_with_statistic, _ = _strip_words(rest, generic_words, take_statistic=False)

    return Header(
        name=name,
        unit=unit,
        statistic=statistic,
        name_with_statistic=name_with_statistic,
        names_a_quantity=any(
            token.casefold() in vocabulary.QUANTITY_WORDS for token in _TOKEN.findall(rest)
        ),
    )


def unit_in_title(title: str) -> str:
    """The unit in a title such as `Forward (mean time in ms)`, if it states exactly one."""
    units = set()
    for text in re.findall(r"(?:\bin |[(\[]|, )([^\s()\[\],]+)(?=[)\],:]|$)", title):
        # In a title, `B` and `S` are a batch and a sequence length, and `MB` is a size.
        unit = parse_unit(text)
        if unit and unit.kind is not MetricKind.MEMORY and text != "S":
            units.add(text)
    # A rate is never anything else, so it needs no brackets.
    if not units:
        for text in re.findall(r"(?<![\w/=])(?<!\d )[\w/]+", title):
            unit = parse_unit(text)
            if unit and unit.higher_is_better and text.casefold() != "flops":
                units.add(text)
    return units.pop() if len(units) == 1 else ""


def names_a_time(header: str) -> bool:
    return not vocabulary.TIME_WORDS.isdisjoint(split_words(header))


def names_only_memory(title: str) -> bool:
    """`rope-memory-fwd` does. `Memory bandwidth` and `shared memory kernel` do not."""
    if re.search(
        r"(?i)(shared|global|local|pinned|unified)\W?mem|mem\w*\W?(eff|bound|c[o]?py)", title
    ):
        return False
    words = set(split_words(title))
    return bool(words & vocabulary.MEMORY_WORDS) and words.isdisjoint(
        vocabulary.QUANTITY_WORDS - vocabulary.MEMORY_WORDS
    )


def contradicts(header: str, unit: Unit) -> bool:
    """Whether a column cannot be in this unit, as `throughput` is in no `ms`."""
    words = set(split_words(header))
    is_time = not words.isdisjoint(vocabulary.TIME_WORDS)
    is_rate = not words.isdisjoint(vocabulary.RATE_WORDS - {"bw"})
    if unit.kind is MetricKind.MEMORY:
        return is_time or is_rate
    if is_time == is_rate:
        return not is_time and names_only_memory(header) and unit.kind is not MetricKind.OTHER
    if unit.kind is MetricKind.OTHER:
        return is_rate != unit.higher_is_better
    return is_time if unit.higher_is_better else is_rate


def _separate_words(text: str) -> str:
    """`AVGTIMEMS` has lost the capitals that told its words apart."""
    if percentile := re.fullmatch(r"(?i)[pq]_?(lo|low|hi|high)", text):
        return percentile[1]
    text = re.sub(r"^t_(?=\w+_[num]?s$)", "time_", text)
    text = _CHINESE_QUANTITY.sub(r" \1", text).replace("平均", " mean ")
    if text.isupper() or text.islower():
        found = _RUN_TOGETHER.fullmatch(text.lower())
        if found and parse_unit(found["unit"]):
            return "_".join(filter(None, found.groups()))
    return text


def _without_shared_label(text: str) -> str:
    """In `Time (ms) (ms / TFLOPS)` the last brackets are about all lines, and not this one."""
    parts = _TRITON_LABEL.fullmatch(text)
    if not parts:
        return text

    label_kinds = set()
    unit, rest = _take_unit(parts["label"])
    while unit:
        label_kinds.add(unit.kind)
        unit, rest = _take_unit(rest)

    # The `ms` of `ms_deform (TFLOPS)` is no unit, so the line's own must stand apart.
    line = parts["line"]
    own_unit, name = _take_unit(line)
    states_its_own = own_unit is not None and (line.endswith((")", "]")) or not _trim(name))
    return line if len(label_kinds) > 1 or (label_kinds and states_its_own) else text


def _take_unit(text: str) -> tuple[Unit | None, str]:
    """The last unit in the text, at its longest, and the text without it."""
    for start, end in _token_spans(text):
        before, spelled, after = text[:start], text[start:end], text[end:]
        unit = parse_unit("cycles" if spelled.casefold() == "cycle" and "/" in before else spelled)
        if unit is None:
            continue

        if not unit.higher_is_better and (item := _item_before(before, unit)):
            per_item = f"{item['item']}/{spelled.lower()}"
            unit = parse_unit(per_item) or rate_unit(per_item)
            before = before[: item.start()]
        elif not _is_meant_as_unit(unit, before, spelled, after):
            continue

        if before.rstrip().endswith(("(", "[")) and after.lstrip().startswith((")", "]")):
            before, after = before.rstrip()[:-1], after.lstrip()[1:]
        return unit, before + after
    return None, text


def _item_before(before: str, cost: Unit) -> re.Match[str] | None:
    """What is counted, where a unit of cost is the denominator of a rate, as in `frames/s`."""
    if cost.kind is MetricKind.MEMORY:
        return None
    item = re.search(r"(?P<item>[^\W_]+)(?: ?/ ?|[_ ]per[_ ]|Per)$", before)
    if item:
        # `time/s` is a time in seconds.
        return None if item["item"].casefold() in vocabulary.TIME_WORDS else item

    item = re.search(r"(?P<item>[^\W_]+)[_ -]$", before)
    words = set(split_words(before))
    if (
        not item
        or words & vocabulary.TIME_WORDS
        or item["item"].casefold() in vocabulary.RATE_WORDS
    ):
        return None
    # `gbyte_s` and `gflop_s` spell a known rate, whereas `op_s` and `b_s` may be times.
    spells_a_rate = len(item["item"]) > 4 and parse_unit(f"{item['item']}/s")
    is_counted = (
        words & vocabulary.RATE_WORDS
        or vocabulary.COUNTED_ITEM.fullmatch(item["item"])
        or spells_a_rate
    )
    is_per_second = cost == parse_unit("s")
    return item if is_counted and is_per_second else None


def _token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each run of tokens that could be a unit, from the last to end and the longest."""
    tokens = list(_TOKEN.finditer(text))
    for last in reversed(range(len(tokens))):
        for first in range(max(last + 1 - _MAX_TOKENS_IN_UNIT, 0), last + 1):
            yield tokens[first].start(), tokens[last].end()


def _is_meant_as_unit(unit: Unit, before: str, spelled: str, after: str) -> bool:
    # `size_mb` is a dimension, and `peak_mem_mb` a measurement.
    if unit.kind is MetricKind.MEMORY:
        words = set(split_words(f"{before} {after}"))
        says_memory = bool(words & {*vocabulary.MEMORY_WORDS, "peak"})
        return says_memory and spelled.casefold() != "b"

    # `throughput_ms` contradicts itself, whereas `rate_limiter_ms` names a kernel.
    last_words = split_words(before)[-1:]
    if unit.kind is MetricKind.TIME and not vocabulary.RATE_WORDS.isdisjoint(last_words):
        return last_words == ("bw",)  # It is short for "backward" too.

    # `SMs`, `GPUs` and `NaNs` are plurals.
    if re.fullmatch("[A-Z]s", spelled) and (before[-1:].isupper() or before.endswith("Na")):
        return False
    # In `us_pa_ps` it is part of a name.
    if spelled.casefold() == "ps":
        return before.rstrip().endswith(("(", "[")) or names_a_time(before)
    if spelled.casefold() == "s":
        return _s_means_seconds(before, spelled)

    # `M_S` names two sizes.
    return unit.kind is not MetricKind.TIME or not re.fullmatch(r"(?i)[nmu][\s_]s", spelled)


def _s_means_seconds(before: str, spelled: str) -> bool:
    """It could also be a sequence length."""
    if not before.endswith(("_", " ", "(", "[", "/")):
        return False
    _, statistic = _strip_words(before, set(), take_statistic=True)
    if (
        statistic
        or before.endswith("/")
        or not vocabulary.TIME_WORDS.isdisjoint(split_words(before))
    ):
        return True
    return spelled == "s" and (before in ("T ", "t ", "T (", "t (") or not is_size(before))


def _strip_words(text: str, words: set[str], take_statistic: bool) -> tuple[str, str]:
    """Take `words`, and perhaps a statistic, off both ends. Gives what is left and the statistic.

    What is left keeps its own spelling, such as `TE/CK` or `gemm<half>`.
    """
    statistic = ""
    for split_off in (_split_last_word, _split_first_word):
        while split := split_off(_trim(text)):
            word, rest = split
            if word not in words:
                # One statistic is taken, though `ci` or `err` may have another beside it.
                may_take = take_statistic and statistic in ("", "other")
                if not (may_take and _statistic_of(word)):
                    break
                statistic = statistic or _statistic_of(word)
            text = rest
        text = _trim(text)
    return _trim(text), statistic


def _split_last_word(text: str) -> tuple[str, str] | None:
    """None unless the word stands free. In `torch.max` and `gemm<max>` it belongs to the name."""
    tokens = list(_TOKEN.finditer(text))
    if not tokens:
        return None
    before, after = text[: tokens[-1].start()], text[tokens[-1].end() :]
    if after.strip(_PUNCTUATION + ")]%") or before.endswith("."):
        return None
    return tokens[-1][0].casefold(), before


def _split_first_word(text: str) -> tuple[str, str] | None:
    token = _TOKEN.search(text)
    if not token or text[: token.start()].strip(_PUNCTUATION):
        return None
    # In `dev/new-sched` it belongs to the name.
    is_attached = re.match(r"[/-][^\W\d]", text[token.end() :])
    if is_attached and token[0].casefold() in vocabulary.FILLER_WORDS:
        return None
    return token[0].casefold(), text[token.end() :]


def _statistic_of(word: str) -> str:
    if word in vocabulary.STATISTICS:
        return vocabulary.STATISTICS[word]
    return f"p{word[1:]}" if re.fullmatch(r"[pq]\d\d", word) else ""


def _trim(text: str) -> str:
    """Remove punctuation at the ends, and the brackets that a unit has been taken out of."""
    text = text.strip(_PUNCTUATION)
    return re.sub(r"[(\[]\s*%?\s*[)\]]?$", "", text).strip(_PUNCTUATION)
