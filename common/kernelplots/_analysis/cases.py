"""From the two sides' measurements of one metric to judged cases."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from .._collections import group_by
from .._model.enums import Verdict
from .._model.measurement import Measurement
from .._wording.labels import label
from .._wording.notes import Note
from .case import Case
from .matching import Match, match_cases
from .verdicts import Judgement, judge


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
    judged = judge(pairs, pairing.threshold, separate_runs=pairing.separate_files)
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
            return case(verdict=Verdict.FAILED, reason=f"{label(side.impl)} failed: {side.failure}")

    present = match.baseline.impl if match.baseline else pairing.candidate_name
    return case(verdict=Verdict.MISSING, reason=f"only {label(present)} has it")
