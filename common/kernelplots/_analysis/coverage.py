"""How much of the input a comparison's figures stand for, and what the gate cannot clear.

The headline, the JSON and the gate all count from here, so they cannot disagree.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .._model.enums import Verdict
from .._model.measurement import Measurement
from .._model.tally import Tally
from .case import Case, baselines_of, candidates_of
from .verdicts import THRESHOLD_HOST

#: An inconclusive case whose medians are further apart than this may be a loss in disguise.
SUSPECT_FACTOR = 1.10
#: A ratio this near to its case's main one says the same thing again, as bandwidth does of time.
_REPEAT_FACTOR = 1.02
#: So does one that differs by this share of a large change, as 11.7× does from 11.0×.
_REPEAT_SHARE = 0.1


class Coverage(NamedTuple):
    #: Every case that either side has, in any metric.
    cases: int
    compared: int
    #: The rest, by what kept them out.
    only_in_baseline: int
    only_in_candidate: int
    failed: int
    wrong: int
    excluded: int
    only_in_other_metrics: int
    #: Rows of the input with measurements that could not be read, and so are in no case.
    unread_rows: int

    @property
    def is_complete(self) -> bool:
        return self.compared == self.cases and not self.unread_rows


class Uncleared(NamedTuple):
    """What fails the gate besides the regressions."""

    #: The baseline has a valid measurement, and it was not compared.
    dropped: list[Case]
    #: Worse, or broken, in another metric.
    other_losses: list[Case]
    #: Inconclusive, and by their medians more than 10% worse.
    suspects: list[Case]
    unread_rows: int

    @property
    def total(self) -> int:
        return len(self.dropped) + len(self.other_losses) + len(self.suspects) + self.unread_rows


def count_coverage(cases: Sequence[Case], other_cases: Sequence[Case], tally: Tally) -> Coverage:
    unmatched = [case for case in cases if not case.is_compared]
    missing = [case for case in unmatched if case.is_one_sided]
    verdicts = Counter(case.verdict for case in unmatched)

    other_shapes = set(map(shape_of, other_cases))
    if other_shapes:
        other_shapes -= shapes_covered_by(cases)
    return Coverage(
        cases=len(cases) + len(other_shapes),
        compared=len(cases) - len(unmatched),
        only_in_baseline=len(baselines_of(missing)),
        only_in_candidate=len(candidates_of(missing)),
        failed=verdicts[Verdict.FAILED],
        wrong=verdicts[Verdict.WRONG],
        excluded=sum(bool(case.excluded) for case in unmatched),
        only_in_other_metrics=len(other_shapes),
        unread_rows=tally.unread_rows,
    )


def without_repeats(other_cases: Sequence[Case], cases: Sequence[Case]) -> list[Case]:
    """The cases of other metrics that say something which the main ones do not."""
    if not other_cases:
        return []
    main_case = {shape_of(case): case for case in cases}
    return [
        case for case in other_cases if not _repeats_main_case(case, main_case.get(shape_of(case)))
    ]


def _repeats_main_case(other: Case, main: Case | None) -> bool:
    if main is None:
        return False
    if not main.is_compared:
        return other.verdict is main.verdict
    # Twice the memory is news, even where the time has doubled too.
    if not (other.metric.is_speed and main.metric.is_speed and other.is_compared):
        return False
    difference = abs(math.log(other.speedup / main.speedup))
    if difference < math.log(_REPEAT_FACTOR):
        return True
    # A loss that the main metric lacks must reach the gate.
    if other.verdict is Verdict.SLOWER and main.verdict is not Verdict.SLOWER:
        return False

    rounding = sum(side.rounding / side.value for side in (*other.sides, *main.sides) if side)
    is_rounding = difference < math.log(_REPEAT_FACTOR) + rounding
    return is_rounding or difference < _REPEAT_SHARE * abs(math.log(main.speedup))


def find_uncleared(
    cases: Sequence[Case], other_findings: Sequence[Case], tally: Tally
) -> Uncleared:
    """`other_findings` are the cases of other metrics, without those that repeat a main case."""
    everything = [*cases, *other_findings]
    missing = [case for case in everything if case.verdict is Verdict.MISSING]
    return Uncleared(
        dropped=[case for case in missing if case.baseline],
        other_losses=[case for case in other_findings if is_loss(case)],
        suspects=[case for case in everything if is_suspect(case)],
        unread_rows=tally.unread_rows,
    )


def is_loss(case: Case) -> bool:
    return case.verdict is Verdict.SLOWER or case.is_broken


def is_suspect(case: Case) -> bool:
    speedup = case.speedup
    if case.is_compared:
        if case.verdict is not Verdict.INCONCLUSIVE or speedup >= 1:
            return False
    elif case.only_baseline_broke and case.baseline and case.candidate:
        if case.baseline.uses_no_memory:
            return True
        # A baseline that failed in some trials must not excuse a loss.
        ratio = case.baseline.surviving_value / case.candidate.value
        speedup = 1 / ratio if case.metric.higher_is_better else ratio
    factor = SUSPECT_FACTOR
    if case.metric.is_host_time:
        factor = 1 + max(2 * THRESHOLD_HOST, case.threshold)
    return speedup < 1 / factor


def shape_of(row: Case | Measurement) -> object:
    """What the cases of one shape in several metrics have in common."""
    return frozenset(row.shape.items())


def shapes_covered_by(cases: Sequence[Case]) -> set[object]:
    """With each side's own shape, which lacks the settings that only the other side has."""
    sides = [*baselines_of(cases), *candidates_of(cases)]
    return {*map(shape_of, cases), *map(shape_of, sides)}
