"""Notes: what a reader of the numbers should know about them.

Most are worded where they are made, and the few here have several makers. A `file` is a bare name,
so that a note does not depend on the folder.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from .labels import Compound, label
from .text import listing, name_listing, plural


@dataclass(frozen=True)
class Note:
    #: As a `Compound`, its names get the labels that are in force when it is shown.
    text: str
    #: For a figure's footer: without examples or advice. Empty where the report will do.
    short: str = ""
    #: The column that it is about, if any.
    column: str = ""

    #: Whether a figure's footer makes room for it before it explains its own marks.
    is_grave: ClassVar[bool] = False

    def __str__(self) -> str:
        return label(self.text)

    @property
    def brief(self) -> str:
        return label(self.short)

    @property
    def kind(self) -> str:
        """What notes share that differ only in their file, their counts and their examples."""
        return re.sub(r"^\S+: |[\d,]+|s\b|[(:].*", "", self.short or self.text)[:60]


class GraveNote(Note):
    is_grave = True


class GoodNews(Note):
    """A report whose tables show it does not list it among the caveats."""


class Doubt(GraveNote):
    """A guess that could change a verdict. A report says it first, and it never passes a gate."""

    def __init__(self, guess: str, fix: str, column: str = "") -> None:
        """`fix` is what the user can say to settle it."""
        super().__init__(f"{guess}. {fix}.", f"Unsure how to read {column or 'the data'}.", column)


SHALLOW_CLONE = Note(
    "The clone is shallow, so older runs may be missing. `git fetch --unshallow` gets them."
)


def skipped_text(file: str, lines: Sequence[int]) -> Note:
    return Note(f"{file}: text that is not a row was skipped on line {listing(lines, 5)}.")


def summary_left_out(file: str, lines: Sequence[int]) -> Note:
    return Note(f"{file}: the summary on line {listing(lines, 5)} was left out.")


def unchecked_outputs(impls: Sequence[str]) -> Note:
    names = sorted(set(impls))
    text = "No error is recorded for some or all cases of {}, so those are unchecked."
    return Note(
        Compound(text, name_listing(names)),
        Compound("Unchecked outputs: {}.", name_listing(names, 2)),
    )


def picked_after_measuring(keep: str, dims: Sequence[str]) -> Note:
    """`keep` is `best` or `worst`."""
    template = f"Each case shows its {keep} {{}}, picked after measuring."
    text = Compound(template, name_listing(dims, separator=" and "))
    return GraveNote(text, text)


def single_run(extent: str = "") -> Note:
    return Note(
        f"From a single run{extent}, so a rerun may differ by more than the intervals show.",
        "Measured in one run only; a rerun may differ.",
    )


def several_devices(count: int) -> Note:
    return GraveNote(
        f"The kernels ran on {plural(count, 'device')}, and their times are added up.",
        f"Summed over {count} devices.",
    )
