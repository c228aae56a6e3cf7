"""Split a column header into a name, a unit and a statistic."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..._model.names import is_size, split_words
from ..._model.units import Unit, parse_unit, rate_unit

_TOKEN = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-zµμ]+\d*|\d+|[^\W\d_A-Za-z]+")
_EDGE = " _-:,./"
_TIME_WORDS = {
    "time",
    "times",
    "duration",
    "dur",
    "latency",
    "lat",
    "runtime",
    "elapsed",
    "timing",
    "耗时",
    "时间",
}
_MEMORY_WORDS = {"memory", "mem", "vram", "rss"}
_QUANTITY_WORDS = {
    "bandwidth",
    "bw",
    "throughput",
    "perf",
    "performance",
    "speed",
    "value",
    "score",
    "measurement",
}
_QUANTITY_WORDS |= _TIME_WORDS | _MEMORY_WORDS
_FILLERS = {
    "effective",
    "achieved",
    "exec",
    "execution",
    "in",
    "pct",
    "percent",
    "dev",
    "deviation",
    "usage",
}
_STATISTICS = {
    **dict.fromkeys(("median", "med", "p50", "q50", "q2"), "median"),
    **dict.fromkeys(("mean", "avg", "average"), "mean"),
    **dict.fromkeys(("std", "stddev", "stdev", "sd", "sigma"), "std"),
    **dict.fromkeys(("cv", "rsd", "noise"), "cv"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
    **dict.fromkeys(("low", "lo", "lower"), "low"),
    **dict.fromkeys(("high", "hi", "upper"), "high"),
    **dict.fromkeys(
        ("var", "variance", "sem", "stderr", "iqr", "mad", "ci", "ci95", "err", "error"), "other"
    ),
    "q1": "p25",
    "q3": "p75",
}
_GLUED = re.compile(
    f"({'|'.join(_STATISTICS)})?({'|'.join(sorted(_QUANTITY_WORDS, key=len, reverse=True))})([a-z]{{2,6}})"
)


class Header(NamedTuple):
    """`name` is an implementation in a wide table, and tells metrics of one kind apart in a long one."""

    name: str
    unit: Unit | None
    statistic: str
    #: The name with the statistic's word left in, for a kernel that is called `max_pool`.
    whole_name: str
    names_a_quantity: bool


@lru_cache(maxsize=4096)
def parse_header(text: str) -> Header:
    unit, rest = _take_unit(_unglued(text[:300]))
    quantity = any(token.casefold() in _QUANTITY_WORDS for token in _TOKEN.findall(rest))
    noise = (
        _QUANTITY_WORDS | _FILLERS | ({"peak", "max"} if unit and unit.kind == "memory" else set())
    )
    whole_name, _ = _peel(rest, noise, statistics=False)
    name, statistic = _peel(rest, noise, statistics=True)
    return Header(name, unit, statistic, whole_name, quantity)


def _unglued(text: str) -> str:
    """`AVGTIMEMS` has lost the capitals that told its words apart."""
    found = _GLUED.fullmatch(text.lower()) if text.isupper() or text.islower() else None
    return "_".join(filter(None, found.groups())) if found and parse_unit(found[3]) else text


def unit_in_title(title: str) -> str:
    """The unit in a title such as `Forward (mean time in ms)`, if it states exactly one."""
    spelled = re.findall(r"(?:\bin |[(\[]|, )([^\s()\[\],]+)(?=[)\],:]|$)", title)
    units = {
        text
        for text in spelled
        if (unit := parse_unit(text)) and unit.kind != "memory" and text != "S"
    }
    return units.pop() if len(units) == 1 else ""


def _take_unit(text: str) -> tuple[Unit | None, str]:
    """The last unit in the text, at its longest, and the text without it."""
    tokens = list(_TOKEN.finditer(text))
    for last in reversed(range(len(tokens))):
        for first in range(max(last - 4, 0), last + 1):
            start, end = tokens[first].start(), tokens[last].end()
            before, spelled, after = text[:start], text[start:end], text[end:]
            unit = parse_unit(spelled)
            if unit is None or not _plausible(unit, before, spelled, after):
                continue
            per = re.search(r"([^\W_]+)(?: ?/ ?|[_ ]per[_ ]|Per)$", before)
            if unit.kind == "time" and per and per[1].casefold() not in _TIME_WORDS:
                unit, before = (
                    rate_unit(f"{per[1]}/{spelled.lower()}"),
                    before[: per.start()],
                )
            if before.rstrip().endswith(("(", "[")) and after.lstrip().startswith((")", "]")):
                before, after = before.rstrip()[:-1], after.lstrip()[1:]
            return unit, before + after
    return None, text


def _plausible(unit: Unit, before: str, spelled: str, after: str) -> bool:
    if unit.kind == "memory":
        return (
            bool(_MEMORY_WORDS & set(split_words(before + " " + after)))
            and spelled.casefold() != "b"
        )
    if spelled.casefold() == "s":
        timed = bool(
            _TIME_WORDS & set(split_words(before)) or _peel(before, set(), statistics=True)[1]
        )
        apart = before.endswith(("_", " ", "(", "[", "/"))
        return apart and (timed or before.endswith("/") or (spelled == "s" and not is_size(before)))
    return unit.kind != "time" or not re.fullmatch(r"[nmu][\s_]s", spelled, re.IGNORECASE)


def _peel(text: str, noise: set[str], statistics: bool) -> tuple[str, str]:
    """Take known words off both ends. What is left keeps its own spelling, such as `TE/CK` or `gemm<half>`."""
    statistic = ""
    for end in (-1, 0):
        while tokens := list(_TOKEN.finditer(text := _trim(text))):
            token = tokens[end]
            word, outside = (
                token[0].casefold(),
                text[token.end() :] if end else text[: token.start()],
            )
            rest = text[: token.start()] if end else text[token.end() :]
            found = _STATISTICS.get(word) or (
                f"p{word[1:]}" if re.fullmatch(r"[pq]\d\d", word) else ""
            )
            if outside.strip(_EDGE + ")]%" if end else _EDGE) or (rest.endswith(".") and end):
                break
            if word not in noise:
                if not (statistics and found and statistic in ("", "other")):
                    break
                statistic = statistic or found
            text = rest
    return _trim(text), statistic


def _trim(text: str) -> str:
    return re.sub(r"[(\[]\s*%?\s*[)\]]?$", "", text.strip(_EDGE)).strip(_EDGE)
