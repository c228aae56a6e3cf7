"""When two sides have been measured often enough.

A verdict at 95% is wrong more often than that if one stops as soon as it appears. So an early stop
takes far more evidence than a verdict does, and is considered only at a few counts of runs.
"""

import math
from collections.abc import Iterable

from .._analysis.case import Case
from .._model.enums import CHANGED, Verdict

#: The first even number of runs that gives a paired verdict.
FIRST_LOOK = 6
#: A change must be this many times the margin of its interval.
_STRICTNESS = 2.5


def next_look(runs: int) -> int:
    """Even, so that each side has gone first equally often, and a third more than the last."""
    return max(FIRST_LOOK, runs + 2 * max(runs // 6, 1))


def is_clear_of(case: Case, log_speedup: float) -> bool:
    """Whether the case is beyond doubt on one side of this speedup."""
    if not (case.low and case.high):
        return False
    margin = math.log(case.high / case.low) / 2
    return abs(math.log(case.speedup) - log_speedup) > _STRICTNESS * margin


def are_settled(cases: Iterable[Case]) -> bool:
    """Each is bounded within its threshold, clearly changed, or beyond the help of more runs."""
    for case in cases:
        is_clear = case.verdict in CHANGED and is_clear_of(case, 0)
        if case.is_compared and not (
            is_clear or case.verdict is Verdict.SAME or case.is_too_coarse
        ):
            return False
    return True
