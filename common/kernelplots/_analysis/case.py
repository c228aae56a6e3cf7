"""One shape of a comparison."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .._model.enums import COMPARED, Verdict
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.names import names_a_limit
from .._model.row import Origin
from .._model.shape import Shape
from .stats import can_decide


@dataclass(frozen=True, eq=False, slots=True, kw_only=True)
class Case:
    shape: Shape
    #: The two measurements. None where a side lacks the case.
    baseline: Measurement | None = field(repr=False)
    candidate: Measurement | None = field(repr=False)
    #: Above 1 where the candidate is better. NaN where the case could not be compared.
    speedup: float = math.nan
    #: The speedup's interval. None where noise was not measured.
    low: float | None = None
    high: float | None = None
    verdict: Verdict
    #: The smallest change that counted, as a fraction.
    threshold: float = field(default=0.0, repr=False)
    #: Whether it is inconclusive only because its values are printed with too few digits.
    is_too_coarse: bool = field(default=False, repr=False)
    #: How many runs its ratios within runs came from. 0 where it was not judged by those.
    paired_runs: int = field(default=0, repr=False)
    #: Where the case could not be compared: what happened to which side.
    reason: str = ""
    #: How often the workload calls it. None without a workload.
    calls: float | None = field(default=None, repr=False)

    @property
    def sides(self) -> tuple[Measurement | None, Measurement | None]:
        return self.baseline, self.candidate

    @property
    def metric(self) -> Metric:
        side = self.baseline or self.candidate
        assert side, "A case has at least one side."
        return side.metric

    @property
    def against(self) -> str | None:
        """The baseline's name. With several baselines, that of the best here."""
        return self.baseline.impl if self.baseline else None

    @property
    def origins(self) -> tuple[Origin, ...]:
        baseline_origins = self.baseline.origins if self.baseline else ()
        candidate_origins = self.candidate.origins if self.candidate else ()
        return baseline_origins + candidate_origins

    @property
    def series(self) -> object:
        # A case that lacks a side also lacks that side's settings.
        return self.shape.get("impl"), self.baseline is None, self.candidate and self.candidate.impl

    @property
    def is_compared(self) -> bool:
        return self.verdict in COMPARED

    @property
    def is_one_sided(self) -> bool:
        return self.verdict is Verdict.MISSING and not self.excluded

    @property
    def excluded(self) -> str:
        """Why its author left it out, if so."""
        return next((side.excluded for side in self.sides if side and side.excluded), "")

    @property
    def is_broken(self) -> bool:
        """Whether the candidate's output is wrong, or it fails where the baseline works."""
        if self.candidate is None or self.excluded:
            return False
        if self.candidate.wrong:
            return True
        return bool(self.candidate.failure and self.baseline and self.baseline.ok)

    @property
    def only_baseline_broke(self) -> bool:
        """As when it ran out of memory where the candidate does not."""
        if not (self.baseline and self.candidate) or self.excluded:
            return False
        return self.candidate.ok and not self.baseline.ok

    @property
    def fate(self) -> str:
        """In a word, why it was not compared. What happened to the candidate matters most."""
        broken = (side for side in (self.candidate, self.baseline) if side and not side.ok)
        return next((side.fate for side in broken), self.verdict)

    @property
    def warning(self) -> str:
        for side in self.sides:
            if side and side.warning:
                return side.warning
        return ""

    @property
    def is_within_noise(self) -> bool:
        """Whether it is the same, and noise was measured and can account for all its change."""
        if self.verdict is not Verdict.SAME:
            return False
        return self.speedup == 1 or bool(self.low and self.high and self.low <= 1 <= self.high)

    @property
    def further_runs(self) -> int | None:
        """For an inconclusive case: how many more runs would narrow its interval enough."""
        if self.verdict is not Verdict.INCONCLUSIVE or not (
            self.low and self.high and self.candidate
        ):
            return None
        margin = math.log(self.high / self.low) / 2
        change, threshold = abs(math.log(self.speedup)), math.log1p(self.threshold)
        room = change if self.paired_runs and change > threshold else abs(change - threshold)
        runs = self.paired_runs or len(self.candidate.runs)
        return max(math.ceil(runs * ((margin / max(room, 1e-4)) ** 2 - 1)), 1)

    def has_too_few_samples(self, cases: int = 1) -> bool:
        """Whether it is inconclusive, with too few samples to stand out among this many cases."""
        if self.verdict is not Verdict.INCONCLUSIVE or not (self.baseline and self.candidate):
            return False
        if self.paired_runs or can_decide(
            len(self.baseline.samples), len(self.candidate.samples), cases
        ):
            return False
        return self.baseline.has_samples and self.candidate.has_samples


def baselines_of(cases: Iterable[Case]) -> list[Measurement]:
    return [case.baseline for case in cases if case.baseline]


def candidates_of(cases: Iterable[Case]) -> list[Measurement]:
    return [case.candidate for case in cases if case.candidate]


def is_share(cases: Sequence[Case]) -> bool:
    """Nobody expects to beat a copy, so falling short of it is no loss."""
    sides = [(case.baseline, case.candidate) for case in cases if case.baseline and case.candidate]
    return bool(sides) and all(
        baseline.metric.is_speed
        and names_a_limit(baseline.impl)
        and not names_a_limit(candidate.impl)
        for baseline, candidate in sides
    )
