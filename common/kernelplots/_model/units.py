"""Units as people spell them, and how each converts to the one that Results hold."""

import re
from typing import NamedTuple

from .enums import MetricKind


class Unit(NamedTuple):
    kind: MetricKind
    #: The unit that values are converted to, such as `µs`.
    symbol: str
    #: What a value is multiplied by to be in `symbol`.
    scale: float
    higher_is_better: bool


ERROR_UNIT = Unit(MetricKind.ERROR, "", 1.0, higher_is_better=False)
#: These have no symbol either, so a column of units holds their name.
SCORE_UNITS = {
    "accuracy": Unit(MetricKind.ACCURACY, "", 1.0, higher_is_better=True),
    "perplexity": Unit(MetricKind.PERPLEXITY, "", 1.0, higher_is_better=False),
}

_MICROSECONDS = {"n": 1e-3, "nano": 1e-3, "u": 1.0, "micro": 1.0, "m": 1e3, "milli": 1e3, "": 1e6}
_MICROSECONDS |= {"p": 1e-6}
_PREFIXES = {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "p": 1e15}
_PREFIXES |= {"ki": 2.0**10, "mi": 2.0**20, "gi": 2.0**30, "ti": 2.0**40}

# Each pattern captures the unit's prefix, in whichever of its groups matched.
_PER_SECOND = r"(?:/|per)(?:s|sec|second)"
_TIME = re.compile(
    r"(?:(p|n|u|m|)s|(n|nano|u|micro|m|milli|)sec(?:ond)?s?|(nano|micro|milli)s)"
    # It may be for one of anything, such as `ns/op`, but not for one of another unit.
    r"(?:per(?:op|iter|it|call|step|run|loop|launch|fwd|forward)|/(?P<item>[a-z]{2,12}))?"
)
_BANDWIDTH = re.compile(rf"([kmgt]i?)b(?:s|ps)|([kmgt]i?|)b(?:ytes?)?{_PER_SECOND}")
_COMPUTE = re.compile(rf"([kmgtp]|)(?:ega|iga|era|eta)?flop(?:s|s?{_PER_SECOND})")
_MEMORY = re.compile(r"([kmgt]i?|)b(?:ytes?)?")
_RATE = re.compile(
    r"([kmg]?(?:tok(?:en)?|item|elem(?:ent)?|sample|image|img|op|it|iter|req|row))s?"
    rf"(?:{_PER_SECOND}|/([num])s)"
)


#: The one place where letter case matters. All in lower case, `gb/s` and `gbps` are meant as bytes.
_BIT_RATE = re.compile(rf"([KMGT]i?)b(?:ps|{_PER_SECOND})|(?i:([kmgt]i?|)bits?{_PER_SECOND})")


def parse_unit(text: str) -> Unit | None:
    """The unit that `text` spells, or None. Spaces and underscores do not matter."""
    text = re.sub(r"[\s_]|(?i:(?<=[oi])-(?=sec))", "", text)
    if found := _BIT_RATE.fullmatch(text):
        scale = _PREFIXES[_prefix(found).lower()] / 8e9
        return Unit(MetricKind.BANDWIDTH, "GB/s", scale, higher_is_better=True)

    text = text.casefold().replace("μ", "u")
    if (found := _TIME.fullmatch(text)) and not parse_unit(found["item"] or ""):
        scale = _MICROSECONDS[found[1] or found[2] or found[3] or ""]
        return Unit(MetricKind.TIME, "µs", scale, higher_is_better=False)
    if found := _BANDWIDTH.fullmatch(text):
        scale = _PREFIXES[_prefix(found)] / 1e9
        return Unit(MetricKind.BANDWIDTH, "GB/s", scale, higher_is_better=True)
    if found := _COMPUTE.fullmatch(text):
        scale = _PREFIXES[_prefix(found)] / 1e12
        return Unit(MetricKind.COMPUTE, "TFLOP/s", scale, higher_is_better=True)
    if found := _MEMORY.fullmatch(text):
        scale = _PREFIXES[_prefix(found)] / 1e6
        return Unit(MetricKind.MEMORY, "MB", scale, higher_is_better=False)
    if found := _RATE.fullmatch(text):
        item = "token" if found[1] == "tok" else found[1]
        return rate_unit(f"{item}s/s")._replace(scale=1e6 / _MICROSECONDS[found[2] or ""])
    if text in ("tops", "gops", "mops", "fps", "qps"):
        return rate_unit(text.upper())
    if text == "cycles":
        return Unit(MetricKind.CYCLES, "cycles", 1.0, higher_is_better=False)
    return None


def rate_unit(symbol: str) -> Unit:
    return Unit(MetricKind.RATE, symbol, 1.0, higher_is_better=True)


def named_unit(text: str, better: str | None) -> Unit | None:
    """Any text is a unit once its direction is stated, as `higher` or `lower`."""
    if unit := parse_unit(text):
        return unit
    if text and better:
        return Unit(MetricKind.OTHER, text, 1.0, higher_is_better=better == "higher")
    return None


def _prefix(found: re.Match[str]) -> str:
    return found[found.lastindex or 1]
