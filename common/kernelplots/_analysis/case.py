"""One shape of a comparison, and how the two sides' measurements become such cases."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

from .._collections import group_by, unique
from .._model.enums import COMPARED, Verdict
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.names import names_a_limit
from .._model.row import Origin, Row
from .._model.shape import Shape
from .._wording.labels import label
from .._wording.notes import Note
from .matching import Match, match_cases
from .stats import can_decide
from .verdicts import Judgement, judge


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
        if self.candidate is None or self.excluded or self.candidate.uses_no_memory:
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
        return bool(self.low and self.high and self.low <= 1 <= self.high)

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


def owners_of(dim: str, rows: Iterable[Row]) -> tuple[str, ...]:
    """The implementations that have this dimension. Empty if all of them do."""
    sides = [(row.baseline, row.candidate) if isinstance(row, Case) else (row,) for row in rows]
    measured = [row for row in chain.from_iterable(sides) if isinstance(row, Measurement)]
    owners = unique(row.impl for row in measured if dim in row.shape)
    return () if len(owners) == len({row.impl for row in measured}) else owners


def is_share(cases: Sequence[Case]) -> bool:
    """Nobody expects to beat a copy, so falling short of it is no loss."""
    sides = [(case.baseline, case.candidate) for case in cases if case.baseline and case.candidate]
    return bool(sides) and all(
        baseline.metric.is_speed
        and names_a_limit(baseline.impl)
        and not names_a_limit(candidate.impl)
        for baseline, candidate in sides
    )


class Pairing(NamedTuple):
    """How sides are to be paired and judged."""

    #: With several baselines, what to call the best of them.
    baseline_name: str
    candidate_name: str
    #: The files, for a message.
    source: str
    separate_files: bool
    #: As a fraction. None for the default.
    threshold: float | None
    #: The host's time beside the device's is far noisier, so it has a threshold of its own.
    is_host_time: bool = False


def judge_cases(
    baselines: Sequence[Sequence[Measurement]], candidate: Sequence[Measurement], pairing: Pairing
) -> tuple[list[Case], list[Note]]:
    matches: list[Match] = []
    notes: list[Note] = []
    for baseline in filter(None, baselines):
        own_matches, own_notes = match_cases(
            baseline, candidate, pairing.source, separate_files=pairing.separate_files
        )
        matches += own_matches
        notes += own_notes
    if len(baselines) > 1:
        matches = _with_best_baseline(matches)
    return _judge_matches(matches, pairing), notes


def unpaired_cases(baseline: Sequence[Measurement], pairing: Pairing) -> list[Case]:
    return [_unmatched_case(Match(row.shape, row, None), pairing) for row in baseline]


def _with_best_baseline(matches: list[Match]) -> list[Match]:
    """Of the matches that are of one case, keep the one whose baseline is hardest to beat."""

    def case_of(match: Match) -> object:
        return id(match.candidate) if match.candidate else frozenset(match.shape.items())

    def weakness(match: Match) -> tuple[int, float]:
        if match.baseline is None:
            return 2, 0
        if not match.baseline.ok:
            return 1, 0
        sign = -1 if match.baseline.metric.higher_is_better else 1
        return 0, sign * match.baseline.value

    return [min(rivals, key=weakness) for rivals in group_by(matches, case_of).values()]


def _judge_matches(matches: list[Match], pairing: Pairing) -> list[Case]:
    valid_pairs = {}
    for index, (_, baseline, candidate) in enumerate(matches):
        if baseline and candidate and baseline.ok and candidate.ok:
            valid_pairs[index] = baseline, candidate
    pairs = list(valid_pairs.values())
    judged = judge(
        pairs,
        pairing.threshold,
        separate_runs=pairing.separate_files,
        is_host_time=pairing.is_host_time,
    )
    judgements = dict(zip(valid_pairs, judged, strict=True))

    cases = []
    for index, match in enumerate(matches):
        if index in judgements:
            cases.append(_compared_case(match, judgements[index]))
        else:
            cases.append(_unmatched_case(match, pairing))
    return cases


def _compared_case(match: Match, judgement: Judgement) -> Case:
    return Case(
        shape=match.shape,
        baseline=match.baseline,
        candidate=match.candidate,
        speedup=judgement.speedup,
        low=judgement.low,
        high=judgement.high,
        verdict=judgement.verdict,
        threshold=judgement.threshold,
        is_too_coarse=judgement.is_too_coarse,
        paired_runs=judgement.paired_runs,
    )


def _unmatched_case(match: Match, pairing: Pairing) -> Case:
    case = partial(Case, shape=match.shape, baseline=match.baseline, candidate=match.candidate)

    for side in filter(None, (match.candidate, match.baseline)):
        if side.excluded:
            return case(verdict=Verdict.MISSING, reason=f"excluded: {side.excluded}")

    # What happened to the candidate matters most, so it is looked at first.
    for side in filter(None, (match.candidate, match.baseline)):
        if side.wrong:
            return case(verdict=Verdict.WRONG, reason=f"{label(side.impl)} is wrong: {side.wrong}")
        if side.failure:
            what = "uses none" if side.uses_no_memory else side.failure_text
            return case(verdict=Verdict.FAILED, reason=f"{label(side.impl)} {what}")

    present = match.baseline.impl if match.baseline else pairing.candidate_name
    return case(verdict=Verdict.MISSING, reason=f"only {label(present)} has it")
