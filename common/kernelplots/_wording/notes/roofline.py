"""Notes on counts of work, and on the peaks that they are held against."""

import re
from dataclasses import dataclass

from ..labels import label
from ..text import plural
from . import Note


@dataclass(frozen=True)
class WorkFormulas(Note):
    flops: str
    bytes: str

    def __str__(self) -> str:
        return f"FLOPs = {_as_one_word(self.flops)}; bytes = {_as_one_word(self.bytes)}."

    @property
    def brief(self) -> str:
        return str(self)


@dataclass(frozen=True)
class PeakUnknown(Note):
    device: str
    #: `tflops`, `gbs` or both.
    peaks: tuple[str, ...]

    def __str__(self) -> str:
        flags = " and ".join(f"--peak-{peak}" for peak in self.peaks)
        extent = "no share of the roof is" if len(self.peaks) > 1 else "only half of the roof is"
        return f"For {self.device or 'this device'} {extent} known. Give {flags}."


@dataclass(frozen=True)
class AboveTheRoof(Note):
    cases: int
    #: The highest: its implementation, shape and share.
    impl: str
    shape: str
    share: float

    is_grave = True

    def __str__(self) -> str:
        place = f"{label(self.impl)} at {self.shape}" if self.shape else label(self.impl)
        return (
            f"Above the roof in {plural(self.cases, 'case')}, as far as {self.share:.0%} "
            f"({place}): a count or a peak is wrong, or the data was in cache."
        )

    @property
    def brief(self) -> str:
        return "Above the roof: a wrong count, or data in cache."


def _as_one_word(formula: str) -> str:
    """Markdown then sets it as one piece of code, and no line breaks within it."""
    return re.sub(r"\s*([-+*/%,])\s*", r"\1", formula)
