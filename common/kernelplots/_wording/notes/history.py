"""Notes on cases that are followed over many runs."""

from dataclasses import dataclass

from ..text import label_listing, listing, plural
from . import Note


@dataclass(frozen=True)
class FollowedWithout(Note):
    dims: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"Cases were followed without {label_listing(self.dims)}, which changes between runs."
        )


@dataclass(frozen=True)
class SeveralDevices(Note):
    devices: tuple[str, ...]

    def __str__(self) -> str:
        names = listing(device or "one that was not recorded" for device in self.devices)
        return f"Each device has series of its own: {names}."


@dataclass(frozen=True)
class TooFewRunsForSteps(Note):
    short: int
    total: int
    needed: int

    def __str__(self) -> str:
        which = "no series has" if self.short == self.total else f"{self.short:,} series lack"
        return f"Finding a step takes {self.needed} runs, which {which}."


@dataclass(frozen=True)
class NothingJudged(Note):
    def __str__(self) -> str:
        return "No case of the newest run could be set against a level."


@dataclass(frozen=True)
class SuspectCases(Note):
    shapes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            "Over 10% worse in the newest run, but too noisy to tell: "
            f"{plural(len(self.shapes), 'case')} ({listing(self.shapes, 3, '; ')})."
        )


@dataclass(frozen=True)
class StillFailing(Note):
    shapes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            "Failing in the newest run, as in the runs before it: "
            f"{plural(len(self.shapes), 'case')} ({listing(self.shapes, 3, '; ')})."
        )


@dataclass(frozen=True)
class MissingFromNewest(Note):
    shapes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"The newest run lacks {plural(len(self.shapes), 'case')} that the one before had: "
            f"{listing(self.shapes, 3, '; ')}."
        )


@dataclass(frozen=True)
class ShallowClone(Note):
    def __str__(self) -> str:
        return (
            "The clone is shallow, so older runs may be missing. `git fetch --unshallow` gets them."
        )
