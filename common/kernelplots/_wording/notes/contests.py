"""Notes on a ranking of implementations, and on a tuning sweep."""

from dataclasses import dataclass

from ..labels import label
from ..text import label_listing, listing, plural
from . import Note


@dataclass(frozen=True)
class PartialImplementations(Note):
    #: (implementation, the cases in which it is valid) for each.
    impls: tuple[tuple[str, int], ...]
    cases: int

    is_grave = True

    def __str__(self) -> str:
        counts = listing((f"{label(impl)} has {count:,}" for impl, count in self.impls), 5)
        return (
            f"Of the {plural(self.cases, 'case')}, {counts}. A missing or failed size counts "
            "as the lowest share that anyone has."
        )

    @property
    def brief(self) -> str:
        return "A missing case counts as the lowest share."


@dataclass(frozen=True)
class UncontestedCases(Note):
    cases: int

    def __str__(self) -> str:
        return f"No win is counted where only one implementation ran: {plural(self.cases, 'case')}."


@dataclass(frozen=True)
class TiesWithoutNoise(Note):
    def __str__(self) -> str:
        return "Noise was not measured, so ties rest on the threshold alone."


@dataclass(frozen=True)
class ContendersFromDifferentDevices(Note):
    devices: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return f"The measurements of one case come from different devices: {listing(self.devices)}."

    @property
    def brief(self) -> str:
        return "Measured on different devices."


@dataclass(frozen=True)
class WinnersPicked(Note):
    tied_cases: int
    cases: int

    is_grave = True

    def __str__(self) -> str:
        return (
            "The winners were picked after measuring, which flatters them. "
            f"Others tie with them in {self.tied_cases:,} of {plural(self.cases, 'case')}."
        )

    @property
    def brief(self) -> str:
        return "Winners were picked after measuring."


@dataclass(frozen=True)
class FailedConfigurations(Note):
    failed: int
    tried: int
    reasons: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return f"{self.brief.removesuffix('.')}: {listing(self.reasons, 3, '; ')}."

    @property
    def brief(self) -> str:
        return f"{self.failed:,} of {self.tried:,} runs of a configuration failed."


@dataclass(frozen=True)
class NoValidConfiguration(Note):
    shapes: tuple[str, ...]

    def __str__(self) -> str:
        return f"No configuration works at {listing(self.shapes, 3, '; ')}."


@dataclass(frozen=True)
class KnobsAssumed(Note):
    knobs: tuple[str, ...]

    def __str__(self) -> str:
        return f"The knobs were taken to be {label_listing(self.knobs)}. --knob chooses others."


@dataclass(frozen=True)
class DefaultAssumed(Note):
    config: str

    def __str__(self) -> str:
        return (
            f"No default was named, so the best single configuration stands in: {self.config}. "
            "--default chooses another."
        )


@dataclass(frozen=True)
class DefaultMissing(Note):
    cases: int

    def __str__(self) -> str:
        cases = plural(self.cases, "case")
        return f"The default has no valid measurement in {cases}, which the geomean leaves out."
