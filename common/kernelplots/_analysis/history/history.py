"""Series over runs, with their steps gathered by run and ranked."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from ..._collections import group_by
from ..._model.dataset import Dataset, Record
from ..._model.dim_kinds import is_device, names_kernel
from ..._model.measurement import Floats, Measurement
from ..._model.measurement_array import Index, MeasurementArray
from ..._model.metric import Metric
from ..._model.row import Origin, Row, independent_dims, varying_dims
from ..._model.shape import Shape, Value
from ..._wording.labels import label
from ..._wording.notes import Note
from ..._wording.text import listing, plural, value_label
from ..gate import Fault, Finding, Gate, Policy, apply_rules
from .changes import Drift, Step
from .levels import MIN_LEVEL_RUNS
from .newest import Outcome, Regression
from .runs import HistoryRun

#: Up to this many dimensions are all named.
_FEW_DIMS = 4


class CaseNames:
    """In a suite, a case is called by its kernel and by what tells that kernel's cases apart."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._dims = varying_dims(rows)
        self._kernel = next(filter(names_kernel, self._dims), "")
        self._dims_by_kernel: dict[object, list[str]] = {}
        self._usual_device: dict[str, object] = {}
        if len(self._dims) <= _FEW_DIMS:
            return

        for kernel, own in group_by(rows, lambda row: row.shape.get(self._kernel)).items():
            needed = {"impl", self._kernel, *independent_dims(own)}
            self._dims_by_kernel[kernel] = [dim for dim in self._dims if dim in needed]
        for dim in filter(is_device, self._dims):
            self._usual_device[dim] = Counter(row.shape.get(dim) for row in rows).most_common()[0][
                0
            ]

    def of(self, shape: Shape) -> str:
        """Empty where there is only one case."""
        parts = []
        dims = self._dims_by_kernel.get(shape.get(self._kernel), self._dims)
        for dim, value in shape.only(dims).items():
            if dim == "impl":
                parts.append(label(value))
            elif value != self._usual_device.get(dim):
                parts.append(value_label(dim, value))
        return ", ".join(parts)


_NOTHING_JUDGED = "No case of the newest run has earlier runs to be compared with."


@dataclass(frozen=True, eq=False, kw_only=True)
class Series:
    """One implementation on one shape and device."""

    impl: str
    shape: Shape
    device: str = ""
    #: The positions of its runs, ascending, and its measurement in each.
    positions: Index = field(repr=False)
    rows: MeasurementArray = field(repr=False)
    #: The level at each valid measurement.
    fitted: Floats = field(default_factory=lambda: np.zeros(0), repr=False)
    #: One run's standard deviation about its level, as a fraction.
    noise: float = math.nan
    #: In the order of the runs, with those that the control shares.
    steps: tuple[Step, ...] = ()
    drifts: tuple[Drift, ...] = ()
    outcome: Outcome = Outcome.EXEMPT
    regression: Regression | None = None
    is_copied: bool = False

    @cached_property
    def measurements(self) -> dict[int, Measurement]:
        """By the position of their run."""
        return dict(zip(self.positions.tolist(), self.rows, strict=True))

    @cached_property
    def levels(self) -> dict[int, float]:
        """By the position of their run. Only valid measurements have one."""
        return dict(zip(self.positions[self.rows.ok].tolist(), self.fitted.tolist(), strict=True))

    @cached_property
    def newest(self) -> Measurement:
        return self.rows.at(-1)

    @property
    def origins(self) -> tuple[Origin, ...]:
        """Those of its newest run, which speak for hundreds that are much the same."""
        return self.newest.origins

    @property
    def series(self) -> object:
        return self.impl

    @property
    def urgency(self) -> tuple[bool, float, float]:
        """A regression now, then its own largest change, then the machine's."""
        changes = [*self.steps, *self.drifts]
        sizes = [change.size for change in changes if not change.is_machine]
        if self.regression:
            sizes.append(_loss(self.regression))
        largest = max((change.size for change in changes), default=0.0)
        return self.regression is not None, max(sizes, default=0.0), largest


class Event(NamedTuple):
    """The steps that one run brought, the weightiest first."""

    run: HistoryRun
    steps: list[Step]

    @property
    def range(self) -> str:
        """That of the step which is placed most surely."""
        return min(self.steps, key=attrgetter("doubt")).range

    @property
    def weight(self) -> float:
        """One large step outweighs many slight ones, as a new driver brings."""
        return math.hypot(*map(_weight, self.steps))


@dataclass(frozen=True, eq=False, kw_only=True)
class History(Dataset[Series]):
    metric: Metric
    #: Oldest first.
    runs: tuple[HistoryRun, ...] = field(repr=False)
    #: The dimension that tells the runs apart, if one does.
    over: str | None = None
    control: str | None = None
    policy: Policy = field(default=Policy(), repr=False)
    #: The same runs in each other metric, without the series that only repeat this one's.
    others: tuple["History", ...] = field(default=(), repr=False)
    #: Of the newest input.
    unread_rows: int = field(default=0, repr=False)

    @cached_property
    def by_shape(self) -> dict[object, Series]:
        return {frozenset(row.shape.items()): row for row in self.rows}

    @property
    def other_findings(self) -> list["History"]:
        """Those of the other metrics in which something happened."""
        return [each for each in self.others if each.steps or each.drifts or each.regressions]

    @cached_property
    def gate(self) -> Gate:
        findings = [finding for each in (self, *self.others) for finding in each._findings()]
        failures = [] if self.judged else [_NOTHING_JUDGED]
        if self.unread_rows:
            failures.append(f"{plural(self.unread_rows, 'row')} of the input could not be read.")
        return apply_rules(findings, self.policy.rules, failures, self.doubts)

    def passes(self) -> bool:
        """Whether the newest run passes the gate, in every metric.

        Example:
            >>> kp.history(kp.read("nightly.csv"), over="night").passes()
            True
        """
        return self.gate.passes

    def _findings(self) -> Iterator[Finding]:
        missing = set(self._missing_from_newest())
        for row in self.rows:
            speedup = None
            if row.regression:
                speedup = row.regression.speedup
                fault = Fault.WORSE if speedup else Fault.BROKEN
            elif row.outcome is Outcome.SUSPECT:
                level = float(row.fitted[-2])
                speedup = min(level / row.newest.value, row.newest.value / level)
                fault = Fault.SUSPECT
            elif row.outcome is Outcome.STILL_FAILING:
                fault = Fault.STILL_FAILING
            elif row in missing:
                fault = Fault.MISSING
            else:
                continue
            shape = Shape({"impl": row.impl, **row.shape})
            yield Finding(fault, shape, self.case_names.of(row.shape), self.metric, speedup)

    def narrow(self, dim: str, values: Collection[Value | None]) -> Self:
        others = [other.narrow(dim, values) for other in self.others]
        return replace(
            super().narrow(dim, values), others=tuple(each for each in others if each.rows)
        )

    @cached_property
    def events(self) -> list[Event]:
        return self._gathered(step for step in self._all_steps() if not step.is_machine)

    @cached_property
    def machine_events(self) -> list[Event]:
        return self._gathered(step for step in self._all_steps() if step.is_machine)

    @property
    def steps(self) -> tuple[Step, ...]:
        """By run, from the run that matters most. Those that the control shares are left out."""
        return tuple(chain.from_iterable(event.steps for event in self.events))

    @property
    def machine_steps(self) -> tuple[Step, ...]:
        """The control's own steps, and those that it shares."""
        return tuple(chain.from_iterable(event.steps for event in self.machine_events))

    @cached_property
    def drifts(self) -> tuple[Drift, ...]:
        """Steady changes over many runs that the control does not share, the largest first."""
        drifts = [drift for row in self.rows for drift in row.drifts if not drift.is_machine]
        return tuple(sorted(drifts, key=attrgetter("size"), reverse=True))

    @cached_property
    def regressions(self) -> tuple[Regression, ...]:
        """The cases that are worse or broken in the newest run, the worst first."""
        found = [row.regression for row in self.rows if row.regression]
        return tuple(sorted(found, key=_loss, reverse=True))

    @property
    def measurements(self) -> list[Measurement]:
        """The newest of each series."""
        return [series.newest for series in self.rows]

    @cached_property
    def case_names(self) -> CaseNames:
        return CaseNames(self.rows)

    def count(self, *outcomes: Outcome) -> int:
        return sum(row.outcome in outcomes for row in self.rows)

    @property
    def judged(self) -> int:
        """How many cases of the newest run were set against a level."""
        return self.count(Outcome.CLEAR, Outcome.REGRESSED, Outcome.SUSPECT)

    @cached_property
    def uncleared(self) -> tuple[Note, ...]:
        """What the gate fails on, besides the regressions. New cases pass."""
        notes = [] if self.judged else [Note(_NOTHING_JUDGED)]
        by_outcome = group_by(self.rows, attrgetter("outcome"))
        for template, rows in (
            (
                "Over 10% worse in the newest run, but too noisy to tell: {} ({}).",
                by_outcome.get(Outcome.SUSPECT),
            ),
            (
                "Failing in the newest run, as in the runs before it: {} ({}).",
                by_outcome.get(Outcome.STILL_FAILING),
            ),
            ("The newest run lacks {} that the one before had: {}.", self._missing_from_newest()),
        ):
            if rows:
                examples = listing(self._labels(rows), 3, "; ")
                notes.append(Note(template.format(plural(len(rows), "case"), examples)))
        return tuple(notes)

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        notes = [*self.uncleared, *self.input_notes]
        needed = 2 * MIN_LEVEL_RUNS
        if short := sum(len(row.fitted) < needed for row in self.rows):
            which = "no series has" if short == len(self.rows) else f"{short:,} series lack"
            notes.append(Note(f"Finding a step takes {needed} runs, which {which}."))
        if new := self.count(Outcome.TOO_NEW):
            notes.append(
                Note(
                    f"Not judged in the newest run: {plural(new, 'case')} with fewer than "
                    f"{MIN_LEVEL_RUNS} earlier runs on its device."
                )
            )
        if broken := [row for row in self.rows if len(row.fitted) < len(row.rows)]:
            shapes = self._labels(broken)
            notes.append(
                Note(
                    f"Runs that failed or gave a wrong output are left out of {len(shapes):,} "
                    f"series: {listing(shapes, 3, '; ')}."
                )
            )
        if copied := sum(row.is_copied for row in self.rows):
            notes.append(
                Note(
                    f"In {copied:,} series, most values repeat the one before, so they are copied "
                    "or coarse. Noise is then not known, and steps rest on the threshold alone."
                )
            )
        return tuple(notes)

    def _missing_from_newest(self) -> list[Series]:
        """Those that the run before it on the same device had."""
        newest = len(self.runs) - 1
        missing = []
        for rows in group_by(self.rows, attrgetter("device")).values():
            latest = sorted({at for row in rows for at in row.positions[-2:].tolist()})[-2:]
            if len(latest) == 2 and latest[1] == newest:
                missing += [row for row in rows if row.positions[-1] == latest[0]]
        return missing

    def _labels(self, rows: Sequence[Series]) -> tuple[str, ...]:
        return tuple(self.case_names.of(row.shape) or row.impl for row in rows)

    def _all_steps(self) -> Iterator[Step]:
        return chain.from_iterable(row.steps for row in self.rows)

    def _gathered(self, steps: Iterable[Step]) -> list[Event]:
        ranked = sorted(steps, key=lambda step: (_weight(step), step.size), reverse=True)
        by_run = group_by(ranked, attrgetter("position"))
        events = [Event(self.runs[position], own) for position, own in by_run.items()]
        return sorted(events, key=attrgetter("weight"), reverse=True)

    def records(self) -> Iterator[Record]:
        for series in self.rows:
            for position, row in series.measurements.items():
                names = {"impl": series.impl, "run": self.runs[position].name}
                figures = {"value": row.value, "level": series.levels.get(position)}
                yield series.shape, {**names, **figures}


def _weight(step: Step) -> float:
    """A loss that still stands asks for work. Any other step only asks to be noticed."""
    if step.speedup < 1 and not step.is_undone:
        return step.size
    return min(step.size, 1.0) / 10


def _loss(regression: Regression) -> float:
    return -math.log(regression.speedup) if regression.speedup else math.inf
