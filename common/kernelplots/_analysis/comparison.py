"""Comparison: the one object that the heatmap, the text and the exit status all read."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Self

from .._collections import group_by, unique
from .._model.dataset import Dataset
from .._model.enums import CHANGED, COMPARED, Verdict
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.row import details_of, dims_of, group_by_dims
from .._model.shape import Shape, Value
from .._model.workload import Calls
from .._style import in_asked_order
from .._wording.notes import GraveNote, Note
from .._wording.text import (
    listing,
    percent,
    plural,
    qualified,
    ratio_at,
    ratio_with_interval,
    shape_label,
)
from .case import Case
from .caveats import find_caveats, other_metric_caveats
from .coverage import (
    Coverage,
    Uncleared,
    count_coverage,
    find_uncleared,
    is_suspect,
    without_repeats,
)
from .gate import Fault, Finding, Gate, Policy, apply_rules
from .paired import MIN_PAIRED_RUNS
from .stats import geomean_of
from .workload import Weighted, weigh

_MOST_RUNS_ADVISED = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(Dataset[Case]):
    """Speedups of one side over another. Its rows are all cases, compared or not."""

    #: The names of the sides.
    baseline: str
    candidate: str
    #: What the speedups are ratios of. A case that lacks it has a `metric` of its own.
    metric: Metric
    #: The same shapes in every other metric. They are in no geomean, but the gate sees them.
    other_cases: tuple[Case, ...] = field(default=(), repr=False)
    policy: Policy = field(default=Policy(), repr=False)
    #: The implementation under test, where the side is called something else, such as `after`.
    candidate_impl: str = field(default="", repr=False)
    #: Those of the input that are on neither side.
    other_impls: tuple[str, ...] = field(default=(), repr=False)
    has_several_baselines: bool = field(default=False, repr=False)
    #: The dimension that names a suite's operators, if one was given.
    group: str | None = field(default=None, repr=False)
    #: The shapes of the workload that neither side has.
    absent_calls: tuple[Calls, ...] = field(default=(), repr=False)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """The cases with a valid measurement on both sides."""
        return tuple(case for case in self.rows if case.is_compared)

    @cached_property
    def unmatched(self) -> tuple[Case, ...]:
        """The rest, whose verdict is `missing`, `failed` or `wrong`."""
        return tuple(case for case in self.rows if not case.is_compared)

    @cached_property
    def regressions(self) -> tuple[Case, ...]:
        """What fails the gate: new failures and wrong outputs, then slowdowns from the worst."""
        broken = [case for case in self.unmatched if case.is_broken]
        slower = [case for case in self.cases if case.verdict is Verdict.SLOWER]
        return (*broken, *worst_first(slower))

    @cached_property
    def geomean(self) -> float | None:
        """Of the speedups. None where no case could be compared."""
        if not self.cases:
            return None
        return geomean_of([case.speedup for case in self.cases])

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The geomeans of the cases' bounds, since drift moves all cases together.

        None unless noise was measured in every case.
        """
        lows = [case.low for case in self.cases if case.low]
        highs = [case.high for case in self.cases if case.high]
        if not lows or len(lows) < len(self.cases):
            return None
        return geomean_of(lows), geomean_of(highs)

    @cached_property
    def groups(self) -> dict[Value, Self]:
        """With a `group`, a comparison for each of its values, from the one that gains most."""
        parts = self.split(self.group) if self.group else {}
        ranked = sorted(parts, key=lambda value: -(parts[value].geomean or 0))
        return {value: replace(parts[value], group=None) for value in ranked}

    @cached_property
    def geomean_of_groups(self) -> float | None:
        """With a `group`, the geomean in which each of its values weighs the same."""
        if not self.group or not self.cases:
            return None
        # Cases that have no value of it are a group too.
        groups = group_by_dims(self.cases, [self.group]).values()
        return geomean_of([geomean_of([case.speedup for case in cases]) for cases in groups])

    @cached_property
    def weighted(self) -> Weighted | None:
        """With call counts, the total time before and after."""
        return weigh(self.rows, self.absent_calls)

    @cached_property
    def by_metric(self) -> dict[str, Self]:
        """This comparison, then one for each metric that does not just repeat it."""
        telling = Counter(case.metric.name for case in self.other_findings if case.is_compared)
        comparisons = {self.metric.name: self}
        for name, cases in group_by(self.other_cases, attrgetter("metric.name")).items():
            # A rate that follows the time in nearly every case would be the same table again.
            metric = cases[0].metric
            is_twin = metric.is_speed and metric.qualifier == self.metric.qualifier
            if telling[name] > (len(cases) // 10 if is_twin else 0):
                comparisons[name] = replace(
                    self,
                    rows=tuple(cases),
                    dims=dims_of(cases),
                    metric=metric,
                    other_cases=(),
                    absent_calls=(),
                    group=self.group if self.group in dims_of(cases) else None,
                )
        return comparisons

    @cached_property
    def best(self) -> Case | None:
        return max(self.cases, key=attrgetter("speedup"), default=None)

    @cached_property
    def worst(self) -> Case | None:
        return min(self.cases, key=attrgetter("speedup"), default=None)

    @property
    def counts(self) -> dict[str, int]:
        """How many cases are `faster`, `slower`, `same` and `inconclusive`."""
        counts = Counter(case.verdict for case in self.cases)
        return {verdict.value: counts[verdict] for verdict in COMPARED}

    @cached_property
    def coverage(self) -> Coverage:
        return count_coverage(self.rows, self.other_cases, self.tally)

    @cached_property
    def other_findings(self) -> list[Case]:
        """The cases of other metrics that do not just repeat the main ones."""
        return without_repeats(self.other_cases, self.rows)

    @cached_property
    def uncleared(self) -> Uncleared:
        return find_uncleared(self.rows, self.other_findings, self.tally)

    @cached_property
    def gate(self) -> Gate:
        uncleared = self.uncleared
        by_fault = {
            Fault.BROKEN: [case for case in self.regressions if case.is_broken],
            Fault.WORSE: [case for case in self.regressions if not case.is_broken],
            Fault.MISSING: uncleared.dropped,
            Fault.WORSE_ELSEWHERE: uncleared.other_losses,
            Fault.SUSPECT: uncleared.suspects,
        }
        findings = [self._finding(fault, case) for fault in by_fault for case in by_fault[fault]]
        failures = []
        if uncleared.unread_rows:
            failures.append(
                f"{plural(uncleared.unread_rows, 'row')} of the input could not be read."
            )
        return apply_rules(findings, self.policy.rules, failures, self.doubts)

    def _finding(self, fault: Fault, case: Case) -> Finding:
        shape = Shape({"impl": self.candidate_impl, **case.shape})
        place = shape_label(case.shape, self.naming_dims) or shape_label(case.shape)
        return Finding(fault, shape, place, case.metric, case.speedup if case.is_compared else None)

    def passes(self, *, strict: bool = True) -> bool:
        """Whether it passes the gate.

        It fails on a loss in any metric, a new failure or a wrong output, a case of the baseline
        that was not compared, an inconclusive case that looks over 10% worse, and a doubt. New
        cases pass, and so do losses that a rule in `kernelplots.toml` accepts.

        Args:
            strict: The command line's other name for the gate. Its value changes nothing.

        Example:
            >>> kp.compare(kp.read("results.csv")).passes()
            True
        """
        return self.gate.passes

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        return (
            *self.input_notes,
            *other_metric_caveats(self.rows, self.other_cases, self.other_findings, self.metric),
            *find_caveats(self.rows, self.baseline, self.candidate),
            *self._advice_on_noise(),
            *self._advice_on_turns(),
            *self._unmeasured_shapes(),
        )

    def _unmeasured_shapes(self) -> list[Note]:
        if not self.weighted or not (unmeasured := self.weighted.unmeasured):
            return []
        lacking = sum(each.calls for each in unmeasured)
        counted = sum(each.calls for each in self.weighted.contributions)
        shapes = tuple(shape_label(each.shape) for each in unmeasured)
        share = lacking / (lacking + counted)
        return [
            GraveNote(
                f"Not measured, and so in neither total: {plural(len(shapes), 'shape')} with "
                f"{percent(share)} of the calls: {listing(shapes, 5, '; ')}.",
                f"{percent(share)} of the calls were not measured.",
            )
        ]

    def _advice_on_noise(self) -> list[Note]:
        """Only where noise stands in the way of an answer. Other causes have their own notes."""
        has_change = any(case.verdict in CHANGED for case in self.cases)
        if not self.uncleared.suspects and (has_change or not self.may_hide_a_change):
            return []
        noisy = [
            case
            for case in self.cases
            if case.verdict is Verdict.INCONCLUSIVE
            and not (case.is_too_coarse or case.has_too_few_samples(len(self.cases)))
        ]
        if not noisy:
            return []
        text = f"Too noisy for a verdict in {plural(len(noisy), 'case')}: {self.advice_on_runs}."
        return [Note(text)]

    def _advice_on_turns(self) -> list[Note]:
        """`bench --base` may run out of time before its runs can be judged as pairs."""
        # It writes all cases to one file, so the first case speaks for them.
        turns = next(iter(details_of(self.rows[:1], "turns")), "")
        is_too_few = turns.isdecimal() and int(turns) < MIN_PAIRED_RUNS
        if not is_too_few or self.policy.threshold is not None:
            return []
        text = (
            f"Each side was measured only {plural(int(turns), 'time')}, and a change of a few "
            f"percent needs {MIN_PAIRED_RUNS} runs. Give more --minutes."
        )
        return [Note(text)]

    @property
    def advice_on_runs(self) -> str:
        """What would settle the typical inconclusive case."""
        needed = sorted(filter(None, (case.further_runs for case in self.cases)))
        typical = needed[(len(needed) - 1) // 2] if needed else 0
        if not any(case.paired_runs for case in self.cases):
            runs = max(min(typical + 1, _MOST_RUNS_ADVISED), MIN_PAIRED_RUNS)
            return f"about {runs} runs with the sides taking turns would tell more"
        if typical > _MOST_RUNS_ADVISED:
            return f"over {_MOST_RUNS_ADVISED} more runs would be needed"
        return f"about {plural(typical, 'more run')} would tell"

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        others = tuple(case for case in self.other_cases if case.shape.get(dim) in values)
        absent = tuple(each for each in self.absent_calls if each.shape.get(dim) in values)
        return replace(super().narrow(dim, values), other_cases=others, absent_calls=absent)

    @property
    def measurements(self) -> list[Measurement]:
        """Both sides of each case."""
        return list(filter(None, chain.from_iterable(case.sides for case in self.rows)))

    @cached_property
    def may_hide_a_change(self) -> bool:
        """Whether "no change" would say too much, even where no case is faster or slower."""
        if self.geomean is None or any(map(is_suspect, self.cases)):
            return True
        widest_threshold = max(case.threshold for case in self.cases)
        if _exceeds(self.geomean, widest_threshold):
            return True
        untestable = [
            case for case in self.cases if case.is_too_coarse or case.has_too_few_samples()
        ]
        if 2 * len(untestable) > len(self.cases):
            return True
        return any(_exceeds(case.speedup, case.threshold) for case in untestable)

    @cached_property
    def counters(self) -> tuple[str, ...]:
        """The names of the hardware counters in its table."""
        return unique(name for row in self.measurements for name, _ in row.counters)

    @cached_property
    def by_impl(self) -> dict[Value, Self]:
        """Where two files hold several implementations, each one's own result. Otherwise empty."""
        if "impl" not in self.varying_dims:
            return {}
        return {
            impl: replace(part, candidate=qualified(impl, self.candidate))
            for impl, part in self.split("impl").items()
        }

    def split(self, dim: str) -> dict[Value, Self]:
        """One comparison for each value of `dim`. Verdicts stay as they were judged together."""
        groups = group_by(self.rows, lambda case: case.shape.get(dim))
        others = group_by(self.other_cases, lambda case: case.shape.get(dim))
        return {
            value: replace(
                self,
                rows=tuple(groups[value]),
                other_cases=tuple(others.get(value, ())),
                absent_calls=tuple(
                    each for each in self.absent_calls if each.shape.get(dim) == value
                ),
            )
            for value in in_asked_order(self.values(dim))
        }

    def describe_geomean(self) -> str:
        return ratio_with_interval(self.geomean, self.interval)

    def describe_case(self, case: Case | None) -> str:
        if case is None:
            return "none"
        return ratio_at(case.speedup, case.shape, self.naming_dims)


def worst_first(cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=attrgetter("speedup"))


def _exceeds(speedup: float, threshold: float) -> bool:
    """In either direction."""
    return abs(math.log(speedup)) > math.log1p(threshold)
