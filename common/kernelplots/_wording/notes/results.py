"""Notes on measurements, and on what was done to them."""

from dataclasses import dataclass
from typing import ClassVar

from ..text import listing, plural
from . import Note


@dataclass(frozen=True)
class FlaggedMeasurements(Note):
    #: What happened to them, as the end of "2 measurements ...".
    outcome: ClassVar[str]
    #: (implementation, shape, reason) for each.
    measurements: tuple[tuple[str, str, str], ...]

    def __str__(self) -> str:
        examples = [
            f"{impl} at {shape or 'its only shape'} ({reason})"
            for impl, shape, reason in self.measurements
        ]
        count = plural(len(examples), "measurement")
        return f"{count} {self.outcome}: {listing(examples, 3, '; ')}."


class FailedMeasurements(FlaggedMeasurements):
    outcome = "failed"


class WrongOutputs(FlaggedMeasurements):
    outcome = "gave a wrong output"


class WarnedMeasurements(FlaggedMeasurements):
    outcome = "had a warning"


@dataclass(frozen=True)
class UncheckedOutputs(Note):
    impls: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"No error is recorded for some or all cases of {listing(self.impls)}, "
            "so those are unchecked."
        )


@dataclass(frozen=True)
class UnjudgedErrors(Note):
    metric: str
    cases: int
    impls: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"{self.metric} is NaN or infinite in {plural(self.cases, 'case')} of "
            f"{listing(self.impls)}. Give --tolerance to check the outputs."
        )


@dataclass(frozen=True)
class Reduced(Note):
    #: `best` or `worst`.
    keep: str
    dims: tuple[str, ...]

    def __str__(self) -> str:
        return f"Each case shows its {self.keep} {' and '.join(self.dims)}, picked after measuring."


@dataclass(frozen=True)
class PooledAcrossFiles(Note):
    def __str__(self) -> str:
        return "Cases that occur in several files or tables are pooled as repeats."


@dataclass(frozen=True)
class LanesPooled(Note):
    dims: tuple[str, ...]

    def __str__(self) -> str:
        return f"Lanes are pooled over {' and '.join(self.dims)}."
