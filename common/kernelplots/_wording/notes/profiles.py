"""Notes on what a profile's kernel time does and does not count."""

from dataclasses import dataclass

from ..labels import label
from ..text import listing, plural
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
class SeveralDevices(Note):
    count: int

    is_grave = True

    def __str__(self) -> str:
        return f"The kernels ran on {self.count} devices, and their times are added up."

    @property
    def brief(self) -> str:
        return f"Summed over {self.count} devices."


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
