"""Metrics, and the units that convert to them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple


class Unit(NamedTuple):
    kind: str
    symbol: str
    scale: float
    higher_is_better: bool


@dataclass(frozen=True)
class Metric:
    """A measured quantity. Values are converted to `unit` on reading."""

    name: str
    unit: str
    higher_is_better: bool
    kind: str
    aliases: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    @property
    def direction(self) -> str:
        return f"{'higher' if self.higher_is_better else 'lower'} is better"

    @property
    def title(self) -> str:
        noun = {"time": "runtime", "compute": "throughput"}.get(self.kind)
        text = self.name.removesuffix(self.kind) + noun if noun else self.name
        return (
            "Throughput"
            if self.name == self.unit and self.kind == "rate"
            else text[:1].upper() + text[1:]
        )


ERROR = Unit("error", "", 1.0, False)

_MICROSECONDS = {"n": 1e-3, "nano": 1e-3, "u": 1.0, "micro": 1.0, "m": 1e3, "milli": 1e3, "": 1e6}
_PREFIXES = {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "p": 1e15}
_PREFIXES |= {"ki": 2.0**10, "mi": 2.0**20, "gi": 2.0**30, "ti": 2.0**40}
_PER_SECOND = r"(?:/|per)(?:s|sec|second)"
_TIME = re.compile(
    r"(?:(n|u|m|)s|(n|nano|u|micro|m|milli|)sec(?:ond)?s?|(nano|micro|milli)s)(?:(?:/|per)(?:op|iter|it|call|step))?"
)
_BANDWIDTH = re.compile(rf"([kmgt]i?)b(?:s|ps)|([kmgt]i?|)b(?:ytes?)?{_PER_SECOND}")
_COMPUTE = re.compile(rf"([kmgtp]|)flop(?:s|s?{_PER_SECOND})")
_MEMORY = re.compile(r"([kmgt]i?|)b(?:ytes?)?")
_RATE = re.compile(
    rf"([kmg]?(?:tok(?:en)?|item|elem(?:ent)?|sample|image|img|op|it|iter|req|row))s?{_PER_SECOND}"
)


def parse_unit(text: str) -> Unit | None:
    """The unit that `text` spells, or None. Case, spaces and underscores do not matter."""
    text = re.sub(r"[\s_]", "", text.casefold()).replace("μ", "u")
    if found := _TIME.fullmatch(text):
        return Unit("time", "µs", _MICROSECONDS[found[found.lastindex or 1]], False)
    if found := _BANDWIDTH.fullmatch(text):
        return Unit("bandwidth", "GB/s", _PREFIXES[found[found.lastindex or 1]] / 1e9, True)
    if found := _COMPUTE.fullmatch(text):
        return Unit("compute", "TFLOP/s", _PREFIXES[found[1]] / 1e12, True)
    if found := _MEMORY.fullmatch(text):
        return Unit("memory", "MB", _PREFIXES[found[1]] / 1e6, False)
    if found := _RATE.fullmatch(text):
        return Unit("rate", f"{'token' if found[1] == 'tok' else found[1]}s/s", 1.0, True)
    if text in ("tops", "gops", "fps", "qps"):
        return Unit("rate", text.upper(), 1.0, True)
    return Unit("cycles", "cycles", 1.0, False) if text == "cycles" else None


def metric_for(unit: Unit, qualifier: str = "", *aliases: str) -> Metric:
    """`qualifier` tells apart metrics of one kind, such as `fwd time` and `bwd time`."""
    noun = unit.symbol if unit.kind in ("rate", "other") else unit.kind
    name = qualifier if unit.kind == "error" and qualifier else f"{qualifier} {noun}".strip()
    known_as = frozenset(alias.casefold() for alias in (name, qualifier, *aliases) if alias)
    return Metric(name, unit.symbol, unit.higher_is_better, unit.kind, known_as)
