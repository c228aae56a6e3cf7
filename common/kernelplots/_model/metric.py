"""Measured quantities, and finding the one that a user means."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .._errors import bad_file
from .._wording.labels import declared_label
from .._wording.text import listing, quote
from .enums import MetricKind
from .names import UNNAMED, names_the_whole
from .units import Unit, parse_unit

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
