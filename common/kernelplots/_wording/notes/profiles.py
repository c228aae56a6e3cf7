"""Notes on what a profile's kernel time does and does not count."""

from dataclasses import dataclass

from ..labels import label
from ..text import duration, listing, percent, plural
from . import Note


@dataclass(frozen=True)
class AboutProfile(Note):
    """A note on one of several profiles."""

    label: str
    note: Note

    def __str__(self) -> str:
        return f"{self.label}: {self.note}"

    @property
    def brief(self) -> str:
        return self.note.brief


@dataclass(frozen=True)
class UntimedRows(Note):
    rows: int

    def __str__(self) -> str:
        return f"Left out for having no duration: {plural(self.rows, 'row')}."

    @property
    def brief(self) -> str:
        return str(self)


@dataclass(frozen=True)
class CommunicationCounted(Note):
    library: str
    calls: int
    share: float

    def __str__(self) -> str:
        return (
            f"Communication ({self.library}) is counted: {plural(self.calls, 'call')}, "
            f"{percent(self.share)} of the total, waiting included."
        )

    @property
    def brief(self) -> str:
        return f"Communication ({self.library}) is counted."


@dataclass(frozen=True)
class TimeOutsideSteps(Note):
    time_us: float

    def __str__(self) -> str:
        return (
            f"{duration(self.time_us)} of kernel time is outside every step: "
            "it is in the sums, but in no step."
        )


@dataclass(frozen=True)
class LaterStepsNotListed(Note):
    listed_steps: int

    def __str__(self) -> str:
        return f"Only the first {plural(self.listed_steps, 'step')} list their kernels."


@dataclass(frozen=True)
class ProfilesFromDifferentDevices(Note):
    devices: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return f"The profiles come from different devices: {', '.join(self.devices)}."

    @property
    def brief(self) -> str:
        return "The profiles come from different devices."


@dataclass(frozen=True)
class SeveralDevices(Note):
    count: int

    is_grave = True

    def __str__(self) -> str:
        return f"The kernels ran on {self.count} devices, and their times are added up."

    @property
    def brief(self) -> str:
        return f"Summed over {self.count} devices."


@dataclass(frozen=True)
class MayBeMarkers(Note):
    is_grave = True

    def __str__(self) -> str:
        return (
            "No name looks like a kernel's. If these are rocprof's marker statistics they are host "
            "time: use the file that ends in kernel_stats.csv."
        )

    @property
    def brief(self) -> str:
        return "These may be host times."


@dataclass(frozen=True)
class UnevenCalls(Note):
    def __str__(self) -> str:
        return (
            "Kernels are called a different number of times in each profile, "
            "and the ratios are of sums."
        )

    @property
    def brief(self) -> str:
        return "Call counts differ."


@dataclass(frozen=True)
class EmptyGroup(Note):
    name: str
    pattern: str

    def __str__(self) -> str:
        return f"Group {self.name} ({self.pattern}) matched no kernel."


@dataclass(frozen=True)
class UngroupedKernels(Note):
    kernels: tuple[str, ...]

    def __str__(self) -> str:
        count = plural(len(self.kernels), "kernel")
        return f"{count} matched no group: {listing(self.kernels, 5)}."


@dataclass(frozen=True)
class IncompleteCases(Note):
    cases: int

    is_grave = True

    def __str__(self) -> str:
        return f"Left out for a failed or missing time: {plural(self.cases, 'case')}."

    @property
    def brief(self) -> str:
        return str(self)


@dataclass(frozen=True)
class PartsExceedTotal(Note):
    cases: int
    total: str

    def __str__(self) -> str:
        return (
            f"In {plural(self.cases, 'case')} the parts add up to more than {label(self.total)}, "
            "which was measured apart."
        )
