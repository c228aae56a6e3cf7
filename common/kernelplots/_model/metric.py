"""Measured quantities and their units, and finding the one that a user means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .._errors import bad_file
from .._wording.labels import declared_label
from .._wording.text import listing, quote
from .enums import MetricKind
from .names import UNNAMED, names_the_whole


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


_KIND_SYNONYMS = {
    "latency": MetricKind.TIME,
    "duration": MetricKind.TIME,
    "runtime": MetricKind.TIME,
    "speed": MetricKind.TIME,
    "bw": MetricKind.BANDWIDTH,
}
_TITLE_NOUNS = {MetricKind.TIME: "runtime", MetricKind.COMPUTE: "throughput"}


class RatioWords(NamedTuple):
    #: What a ratio of two values is called.
    name: str
    gain: str
    loss: str


NEUTRAL_WORDS = RatioWords("Gain", "better", "worse")
_SPEED_WORDS = RatioWords("Speedup", "faster", "slower")
_RATIO_WORDS = {
    MetricKind.MEMORY: RatioWords("Memory saving", "smaller", "larger"),
    MetricKind.ACCURACY: NEUTRAL_WORDS,
    MetricKind.PERPLEXITY: NEUTRAL_WORDS,
    MetricKind.ERROR: NEUTRAL_WORDS,
}


@dataclass(frozen=True)
class Metric:
    """A measured quantity."""

    #: Unique among a file's metrics: `time`, or `fwd time` where there are several.
    name: str
    #: What values were converted to on reading. Empty for an error.
    unit: str
    higher_is_better: bool
    kind: MetricKind
    #: The names that select it, in lower case, such as the header of its column.
    aliases: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    #: The header of its column, where the table has another column that it could be taken for.
    column: str = field(default="", compare=False, repr=False)

    @property
    def is_error(self) -> bool:
        return self.kind is MetricKind.ERROR

    @property
    def is_host_time(self) -> bool:
        return self.name == "host time"

    @property
    def qualifier(self) -> str:
        return self.name.rpartition(" ")[0]

    @property
    def plain(self) -> "Metric":
        """`decode time` becomes `time`."""
        name = self.name.rpartition(" ")[2]
        return replace(self, name=name, aliases=frozenset([name.casefold()]))

    def of_part(self, part: str) -> "Metric":
        """`time` becomes `decode time`."""
        if part == UNNAMED or self.is_error:
            return self
        name = f"{part} {self.name}"
        own = {alias for alias in self.aliases if alias != self.name.casefold()}
        return replace(self, name=name, aliases=frozenset({*own, part.casefold(), name.casefold()}))

    @property
    def better(self) -> Literal["higher", "lower"]:
        return "higher" if self.higher_is_better else "lower"

    @property
    def is_speed(self) -> bool:
        return self.kind not in _RATIO_WORDS

    @property
    def words(self) -> RatioWords:
        return _RATIO_WORDS.get(self.kind, _SPEED_WORDS)

    @property
    def label(self) -> str:
        """Its name in a sentence."""
        if self.kind is MetricKind.COMPUTE and not self._declared_label:
            return self.name.removesuffix(self.kind) + _TITLE_NOUNS[self.kind]
        return self._declared_label or self.name

    @property
    def _declared_label(self) -> str | None:
        return declared_label(self.name, *sorted(self.aliases), self._plain_title)

    @property
    def title(self) -> str:
        """Its name on an axis or over a column."""
        return self._declared_label or self._plain_title

    @property
    def _plain_title(self) -> str:
        if self.kind is MetricKind.RATE and self.name == self.unit:
            return "Throughput"
        title = self.name
        if self.kind in _TITLE_NOUNS:
            title = title.removesuffix(self.kind) + _TITLE_NOUNS[self.kind]
        return title[:1].upper() + title[1:]


def metric_for(unit: Unit, qualifier: str = "", *aliases: str) -> Metric:
    """`qualifier` tells apart metrics of one kind, such as `fwd time` and `bwd time`."""
    is_named_already = unit.kind in (
        MetricKind.ACCURACY,
        MetricKind.PERPLEXITY,
    ) and qualifier.endswith(unit.kind)
    if is_named_already or (unit.kind is MetricKind.ERROR and qualifier):
        name = qualifier
    elif unit.kind in (MetricKind.RATE, MetricKind.OTHER):
        name = f"{qualifier} {unit.symbol}".strip()
    else:
        name = f"{qualifier} {unit.kind}".strip()

    return Metric(
        name=name,
        unit=unit.symbol,
        higher_is_better=unit.higher_is_better,
        kind=unit.kind,
        aliases=frozenset(alias.casefold() for alias in (name, qualifier, *aliases) if alias),
    )


def choose_metric(metrics: Sequence[Metric], name: str | None, source: str) -> Metric:
    """The metric called `name`; without a name, time where there is one."""
    candidates = _of_default_kind(metrics) if name is None else metrics_called(name, metrics)

    # Plain `time` wins over `fwd time` and `bwd time`.
    plain = [metric for metric in candidates if metric.name == metric.kind]
    candidates = plain or candidates
    if name is None:
        candidates = _most_quoted(candidates)
    if len(candidates) == 1:
        return candidates[0]

    cause = "it is not clear which metric to use"
    if name and not candidates:
        cause = f"there is no metric {quote(name)}"
    choices = listing(metric.name for metric in candidates or metrics)
    raise bad_file(
        source, None, cause, f"Choose with --metric (metric= in Python) from: {choices}."
    )


def _most_quoted(metrics: list[Metric]) -> list[Metric]:
    """A served model's usual latency, or the whole of which the others are parts."""
    for quoted in ("e2el time", "e2e time", "ttft time"):
        if own := [metric for metric in metrics if metric.name.lower() == quoted]:
            return own
    return [metric for metric in metrics if names_the_whole(metric.qualifier)] or metrics


def _of_default_kind(metrics: Sequence[Metric]) -> list[Metric]:
    for kind in MetricKind:
        of_kind = [metric for metric in metrics if metric.kind is kind and not metric.is_error]
        if of_kind:
            return of_kind
    return []


def metrics_called(name: str, metrics: Sequence[Metric]) -> list[Metric]:
    """By one of its own names, or else by its kind or unit."""
    wanted = name.strip().casefold()
    by_alias = [metric for metric in metrics if wanted in metric.aliases]
    if by_alias:
        return by_alias

    kind = _KIND_SYNONYMS.get(wanted, wanted)
    unit = parse_unit(name)
    symbol = unit.symbol if unit else None
    return [metric for metric in metrics if metric.kind == kind or metric.unit == symbol]
