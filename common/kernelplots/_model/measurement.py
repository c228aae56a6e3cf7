"""One implementation's result for one metric on one shape."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._collections import group_by, unique
from .._wording.labels import label
from .._wording.notes import GraveNote, Note
from .._wording.text import label_listing, listing, plural, quote, shape_label, shorten
from .enums import MetricKind
from .metric import Metric
from .row import Origin, varying_dims
from .shape import Shape

Floats = NDArray[np.float64]

#: The run name for samples that each come from a run of their own.
SEPARATE_RUNS = "*"
#: The share of the samples that a band leaves out at each end.
_BAND_TAIL = 0.1
_IS_ZERO = re.compile(r"its value is '0([.,]0*)?( ?\w?i?B)?'$")
_ONLY_NO_VALUE = re.compile(
    r"(?i)has no value|value is '([-–—+\d.e]*|(n/?a|nan|-?inf|none|null)( \(.*)?)'"
)
_OUT_OF_MEMORY = re.compile(r"(?i)\boom\b|out.?of.?memory")


class Run(NamedTuple):
    """The samples that one process measured."""

    origin: Origin
    #: The value of the file's `run` column. Empty where it has none.
    name: str
    #: The valid samples in trial order, read-only.
    samples: Floats
    #: Where each sample is a run of its own: a number for each that tells which.
    run_numbers: Floats | None = None


class Measurement(NamedTuple):
    """Raw samples, a summary (one value and its `spread`), or a lone number."""

    impl: str
    shape: Shape
    metric: Metric
    #: The median of the samples, in the metric's unit. NaN after a failure.
    value: float
    runs: tuple[Run, ...]
    #: The bounds that the file gives for a summary.
    spread: tuple[float, float] | None = None
    #: What a summary's value and spread are, such as `mean ± its deviation`.
    statistic: str = ""
    #: How many trials a summary stands for. 0 where that is not known.
    trials: int = 0
    #: How far rounding in the file may have moved the value either way. 0 where it is not known.
    rounding: float = 0.0
    #: Why there is no value.
    failure: str = ""
    #: Why the value, though valid, deserves a second look.
    warning: str = ""
    #: For an error: the largest that passes.
    tolerance: float | None = None
    #: What the file's own check said of a wrong output, such as `correct is False`.
    failed_check: str = ""
    #: The error and the tolerance, where the output's error is beyond it.
    beyond_tolerance: str = ""
    #: Its values of the dimensions that `reduce` has removed.
    chosen: Shape = Shape()
    #: After a failure in some trials: the median of the others.
    surviving_value: float = math.nan
    #: The names and numbers of its row in columns that were left out.
    unread: tuple[tuple[str, float], ...] = ()
    #: The name and the mean of each hardware counter in its rows.
    counters: tuple[tuple[str, float], ...] = ()
    #: Why its author left it out.
    excluded: str = ""

    @property
    def wrong(self) -> str:
        """Why the output is wrong, if it is."""
        return "; ".join(filter(None, (self.beyond_tolerance, self.failed_check)))

    @property
    def ok(self) -> bool:
        """Whether the value counts."""
        return not (self.failure or self.beyond_tolerance or self.failed_check or self.excluded)

    @property
    def only_lacks_a_value(self) -> bool:
        """Whether its failure is a blank, a zero or an `N/A`, and no reported crash."""
        return bool(_ONLY_NO_VALUE.search(self.failure))

    @property
    def failure_text(self) -> str:
        return f"failed: {self.failure.removeprefix('failed: ')}"

    @property
    def uses_no_memory(self) -> bool:
        """Such a zero is a true result, though it gives no ratio."""
        return self.metric.kind is MetricKind.MEMORY and bool(_IS_ZERO.search(self.failure))

    @property
    def fate(self) -> str:
        """In a word, why the value does not count."""
        if self.excluded:
            return "excluded"
        if self.wrong:
            return "wrong"
        return "OOM" if _OUT_OF_MEMORY.search(self.failure) else "failed"

    @property
    def origins(self) -> tuple[Origin, ...]:
        if len(self.runs) == 1:
            return (self.runs[0].origin,)
        return tuple(run.origin for run in self.runs)

    @property
    def series(self) -> object:
        return self.impl

    @property
    def samples(self) -> Floats:
        if len(self.runs) == 1:
            return self.runs[0].samples
        return np.concatenate([run.samples for run in self.runs])

    @property
    def has_samples(self) -> bool:
        return self.spread is None and (len(self.runs) > 1 or len(self.runs[0].samples) > 1)

    @property
    def is_from_one_run(self) -> bool:
        return len(self.runs) == 1 and self.runs[0].name != SEPARATE_RUNS

    @property
    def band(self) -> tuple[float, float] | None:
        """The spread to draw: a summary's own, or the samples' 10th to 90th percentile."""
        if not self.has_samples:
            return self.spread
        ranked = np.sort(self.samples)
        tail = round(_BAND_TAIL * (len(ranked) - 1))
        return float(ranked[tail]), float(ranked[-1 - tail])


def median_of(samples: Floats) -> float:
    """On a few dozen samples, `np.median` takes ten times as long."""
    ranked = np.sort(samples)
    return float(ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2


def pool_repeats(repeats: Sequence[Measurement]) -> Measurement:
    """Make one measurement of several. None overwrites another."""
    if len(repeats) == 1:
        return repeats[0]

    # A kernel that fails now and then is broken, so one failure fails the whole.
    valid = [repeat for repeat in repeats if not repeat.failure]
    if len(valid) < len(repeats):
        failed = next(repeat for repeat in repeats if repeat.failure)
        values = np.array([repeat.value for repeat in valid])
        return failed._replace(surviving_value=median_of(values)) if valid else failed

    # An output is only as accurate as its worst repeat.
    if valid[0].metric.is_error:
        return max(valid, key=lambda repeat: math.inf if math.isnan(repeat.value) else repeat.value)

    runs = tuple(chain.from_iterable(repeat.runs for repeat in valid))
    return valid[0]._replace(
        value=median_of(np.concatenate([run.samples for run in runs])),
        runs=runs,
        spread=_pooled_spread(valid),
        trials=sum(repeat.trials for repeat in valid),
        counters=_pooled_counters(valid),
        rounding=max(repeat.rounding for repeat in valid),
        warning=_first(repeat.warning for repeat in repeats),
        failed_check=_first(repeat.failed_check for repeat in repeats),
        beyond_tolerance=_first(repeat.beyond_tolerance for repeat in repeats),
    )


def _pooled_counters(repeats: Sequence[Measurement]) -> tuple[tuple[str, float], ...]:
    values: dict[str, list[float]] = {}
    for repeat in repeats:
        for name, value in repeat.counters:
            values.setdefault(name, []).append(value)
    return tuple((name, sum(own) / len(own)) for name, own in values.items())


def _pooled_spread(repeats: Sequence[Measurement]) -> tuple[float, float] | None:
    """One summary among the repeats makes the whole a summary, whose spread covers them all."""
    if not any(repeat.spread for repeat in repeats):
        return None
    bounds: list[float] = []
    for repeat in repeats:
        bounds += repeat.spread or repeat.samples.tolist()
    return min(bounds), max(bounds)


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")


def describe_statistic(measurements: Sequence[Measurement]) -> str:
    """What the numbers are, for a figure's footer and a report's set-up."""
    valid = [row for row in measurements if not row.failure]
    summaries = [row for row in valid if row.spread]
    sample_counts = [len(row.samples) for row in valid if row.has_samples]
    trial_counts = [row.trials for row in summaries if row.trials]

    phrases = []
    if sample_counts:
        run_counts = [len(row.runs) for row in valid if row.has_samples]
        runs = f" from {_count_range(run_counts)} runs" if max(run_counts) > 1 else ""
        phrases.append(f"median of {_count_range(sample_counts)} samples{runs}")
    trials = f" over {_count_range(trial_counts)} trials" if trial_counts else ""
    phrases += unique(row.statistic + trials for row in summaries)
    if len(sample_counts) + len(summaries) < len(valid):
        phrases.append("one number a case, noise not measured")
    if len(phrases) > 1:
        return "depending on the case, " + "; or ".join(phrases)
    return "".join(phrases)


def _count_range(counts: Sequence[int]) -> str:
    if min(counts) == max(counts):
        return f"{min(counts):,}"
    return f"{min(counts):,} to {max(counts):,}"


def flag_measurements(rows: Sequence[Measurement]) -> list[Note]:
    """Notes that name the measurements that failed, gave a wrong output or carry a warning."""
    flagged = [row for row in rows if (not row.ok or row.warning) and not row.excluded]
    if not flagged:
        return []

    dims = varying_dims(rows)
    notes: list[Note] = []
    for outcome, reason_of in (
        ("failed", attrgetter("failure")),
        ("gave a wrong output", attrgetter("wrong")),
        ("had a warning", attrgetter("warning")),
    ):
        # The metrics of one run share its fate, and are counted once.
        reasons = {}
        for row in filter(reason_of, flagged):
            reasons[row.impl, shape_label(row.shape, dims) or "its only shape"] = reason_of(row)
        if not reasons:
            continue

        finding = f"{plural(len(reasons), 'measurement')} {outcome}"
        examples = [f"{label(impl)} at {shape} ({why})" for (impl, shape), why in reasons.items()]
        brief = f"{finding} ({label_listing(unique(impl for impl, _ in reasons), 2)})."
        if outcome == "had a warning":
            brief = f"Warnings such as: {quote(shorten(next(iter(reasons.values())), 40))}."
        notes.append(GraveNote(f"{finding}: {listing(examples, 3, '; ')}.", brief))
    return notes


def exclusions(rows: Sequence[Measurement]) -> list[Note]:
    """A note for each reason that the author gave."""
    by_reason = group_by((row for row in rows if row.excluded), attrgetter("excluded"))
    dims = varying_dims(rows) if by_reason else []
    notes: list[Note] = []
    for reason, own in by_reason.items():
        places = unique(shape_label(row.shape, dims) or row.impl for row in own)
        why = reason.rstrip(".")
        brief = places[0] if len(places) == 1 else plural(len(places), "case")
        notes.append(
            GraveNote(
                f"Excluded by the author: {listing(places, 5, '; ')}. Reason: {why}.",
                f"Excluded: {brief} ({why}).",
            )
        )
    return notes
