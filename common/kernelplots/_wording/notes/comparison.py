"""Notes on how two sides were matched, and on how far their comparison can be trusted."""

from dataclasses import dataclass

from ..labels import label
from ..measurements import best_of
from ..text import duration, listing, plural
from . import Note


@dataclass(frozen=True)
class OneSidedDimension(Note):
    dim: str

    def __str__(self) -> str:
        return (
            f"Only one side has {label(self.dim)}, "
            "so each of its values is set against the same measurement."
        )


@dataclass(frozen=True)
class MatchedWithout(Note):
    dim: str
    baseline_values: tuple[object, ...]
    candidate_values: tuple[object, ...]

    def __str__(self) -> str:
        return (
            f"Cases were matched without {label(self.dim)}, which differs between the sides: "
            f"{listing(self.baseline_values, 3)} against {listing(self.candidate_values, 3)}."
        )

    @property
    def brief(self) -> str:
        return f"Matched without {label(self.dim)}."


@dataclass(frozen=True)
class UnmatchedCases(Note):
    #: (shape, reason) for each.
    cases: tuple[tuple[str, str], ...]

    is_grave = True

    def __str__(self) -> str:
        examples = [f"{shape} ({reason})" for shape, reason in self.cases]
        return (
            f"Left out as unmatched: {plural(len(examples), 'case')} that only one side has: "
            f"{listing(examples, 3, '; ')}."
        )

    @property
    def brief(self) -> str:
        return f"{plural(len(self.cases), 'case')} unmatched."


@dataclass(frozen=True)
class DifferentSetups(Note):
    #: What differs, in the plural, such as `devices`.
    what: str
    baseline: str
    baseline_setups: tuple[str, ...]
    candidate: str
    candidate_setups: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return (
            f"The sides come from different {self.what}: "
            f"{listing(self.baseline_setups)} ({label(self.baseline)}) and "
            f"{listing(self.candidate_setups)} ({label(self.candidate)})."
        )

    @property
    def brief(self) -> str:
        return f"The sides come from different {self.what}."


@dataclass(frozen=True)
class NoiseNotMeasured(Note):
    cases: int
    all_cases: int
    #: As a fraction.
    threshold: float

    def __str__(self) -> str:
        extent = "" if self.cases == self.all_cases else f" in {plural(self.cases, 'case')}"
        return (
            f"Noise was not measured{extent}, "
            f"so verdicts rest on the {self.threshold * 100:g}% threshold alone."
        )


@dataclass(frozen=True)
class SingleRun(Note):
    cases: int
    all_cases: int

    def __str__(self) -> str:
        extent = "" if self.cases == self.all_cases else f" in {plural(self.cases, 'case')}"
        return f"From a single run{extent}, so a rerun may differ by more than the intervals show."

    @property
    def brief(self) -> str:
        return "Measured in one run only; a rerun may differ."


@dataclass(frozen=True)
class FlatRuntime(Note):
    dims: tuple[str, ...]
    cases: int
    all_cases: int
    fastest_us: float

    def __str__(self) -> str:
        return (
            f"Runtime is flat across {' and '.join(map(label, self.dims))} in {self.cases:,} of "
            f"{plural(self.all_cases, 'case')} (from {duration(self.fastest_us)}), "
            "so launch overhead is probably what was measured there."
        )

    @property
    def brief(self) -> str:
        return "The time hardly grows with the size, so it may be launch overhead."


@dataclass(frozen=True)
class BestBaselinePicked(Note):
    baselines: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return f"Each case is set against {label(best_of(self.baselines))}, picked after measuring."

    @property
    def brief(self) -> str:
        return "The baseline was picked after measuring."


@dataclass(frozen=True)
class ComparedInOtherMetrics(Note):
    cases: int
    #: The one that they lack.
    metric: str
    others: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return (
            f"Compared in {listing(self.others)}, for want of {self.metric}: "
            f"{plural(self.cases, 'case')}."
        )

    @property
    def brief(self) -> str:
        return f"{plural(self.cases, 'case')} compared in another metric."


@dataclass(frozen=True)
class OtherMetricChanged(Note):
    metric: str
    #: `better` or `worse`.
    direction: str
    cases: int
    #: The largest change, with its shape.
    extreme: str

    def __str__(self) -> str:
        return (
            f"The candidate's {self.metric} is {self.direction} in {plural(self.cases, 'case')}, "
            f"as far as {self.extreme}."
        )

    @property
    def brief(self) -> str:
        return f"In {self.metric}: {self.direction} in {plural(self.cases, 'case')}."


@dataclass(frozen=True)
class OtherMetricLost(Note):
    metric: str
    cases: int

    def __str__(self) -> str:
        return f"The candidate has no valid {self.metric} in {plural(self.cases, 'case')}."

    @property
    def brief(self) -> str:
        return str(self)
