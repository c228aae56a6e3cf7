"""Notes on measurements, and on what was done to them."""

from dataclasses import dataclass
from typing import ClassVar

from ..._collections import unique
from ..labels import label
from ..text import label_listing, listing, plural, quote, shorten
from . import Note


@dataclass(frozen=True)
class FlaggedMeasurements(Note):
    #: What happened to them, as the end of "2 measurements ...".
    outcome: ClassVar[str]
    #: (implementation, shape, reason) for each.
    measurements: tuple[tuple[str, str, str], ...]

    is_grave = True

    def __str__(self) -> str:
        examples = [
            f"{label(impl)} at {shape or 'its only shape'} ({reason})"
            for impl, shape, reason in self.measurements
        ]
        count = plural(len(examples), "measurement")
        return f"{count} {self.outcome}: {listing(examples, 3, '; ')}."

    @property
    def brief(self) -> str:
        impls = label_listing(unique(impl for impl, _, _ in self.measurements), 2)
        return f"{plural(len(self.measurements), 'measurement')} {self.outcome} ({impls})."


class FailedMeasurements(FlaggedMeasurements):
    outcome = "failed"


class WrongOutputs(FlaggedMeasurements):
    outcome = "gave a wrong output"


class WarnedMeasurements(FlaggedMeasurements):
    outcome = "had a warning"

    @property
    def brief(self) -> str:
        _, _, first = self.measurements[0]
        return f"Warnings such as {quote(shorten(first, 40))}."


@dataclass(frozen=True)
class UncheckedOutputs(Note):
    impls: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"No error is recorded for some or all cases of {label_listing(self.impls)}, "
            "so those are unchecked."
        )

    @property
    def brief(self) -> str:
        return f"Unchecked outputs: {label_listing(self.impls, 2)}."


@dataclass(frozen=True)
class UnjudgedErrors(Note):
    metric: str
    cases: int
    impls: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return (
            f"{self.metric} is NaN or infinite in {plural(self.cases, 'case')} of "
            f"{label_listing(self.impls)}. Give --tolerance to check the outputs."
        )

    @property
    def brief(self) -> str:
        return f"{self.metric} is NaN or infinite in {plural(self.cases, 'case')}."


@dataclass(frozen=True)
class Reduced(Note):
    #: `best` or `worst`.
    keep: str
    dims: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        dims = " and ".join(map(label, self.dims))
        return f"Each case shows its {self.keep} {dims}, picked after measuring."

    @property
    def brief(self) -> str:
        return str(self)


@dataclass(frozen=True)
class LanesPooled(Note):
    dims: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return f"Lanes are pooled over {' and '.join(map(label, self.dims))}."

    @property
    def brief(self) -> str:
        return str(self)
