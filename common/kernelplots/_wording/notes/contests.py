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
class KnobsAssumed(Note):
    knobs: tuple[str, ...]

    def __str__(self) -> str:
        return f"The knobs were taken to be {label_listing(self.knobs)}. --knob chooses others."


@dataclass(frozen=True)
class DefaultMissing(Note):
    cases: int

    def __str__(self) -> str:
        cases = plural(self.cases, "case")
        return f"The default has no valid measurement in {cases}, which the geomean leaves out."
