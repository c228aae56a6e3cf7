"""Notes on how a file was read. `file` is a bare name, so that they do not depend on the folder."""

from dataclasses import dataclass

from ..omissions import REASONS
from ..text import listing, plural, quote
from . import Note

UNKNOWN_UNIT_FIX = (
    "Give --better higher or --better lower, or --unit where there is none "
    "(better= or unit= in a Source)."
)


@dataclass(frozen=True)
class SkippedText(Note):
    file: str
    lines: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.file}: text that is not a row was skipped on line {listing(self.lines, 5)}."


@dataclass(frozen=True)
class SummaryRowsLeftOut(Note):
    file: str
    lines: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.file}: the summary on line {listing(self.lines, 5)} was left out."


@dataclass(frozen=True)
class RowsBecameSamples(Note):
    file: str
    #: The lines that repeat an earlier one's case.
    lines: tuple[int, ...]
    #: The columns besides the measurements in which such rows differ.
    differing_columns: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        text = (
            f"{self.file}: {plural(len(self.lines), 'row')} repeating a case "
            f"(line {listing(self.lines, 3)}) became samples of it."
        )
        if self.differing_columns:
            names = listing(map(quote, self.differing_columns), 4)
            text += f" They differ only in {names}; give --dim if that is a dimension."
        return text

    @property
    def brief(self) -> str:
        return "Repeated rows became samples."


@dataclass(frozen=True)
class UnknownUnitsLeftOut(Note):
    file: str
    units: tuple[str, ...]

    is_grave = True

    def __str__(self) -> str:
        return (
            f"{self.file}: rows in {listing(map(quote, self.units))} were left out, "
            f"as that is not a known unit. {UNKNOWN_UNIT_FIX}"
        )

    @property
    def brief(self) -> str:
        return "Rows in an unknown unit were left out."


@dataclass(frozen=True)
class ColumnNotRead(Note):
    file: str
    column: str
    #: A key of `REASONS`.
    reason: str

    def __str__(self) -> str:
        return f"{self.file}: the column {quote(self.column)} was left out: {REASONS[self.reason]}."


@dataclass(frozen=True)
class CasesSkipped(Note):
    file: str
    cases: int

    def __str__(self) -> str:
        return f"{self.file}: the benchmark skipped {plural(self.cases, 'case')}."

    @property
    def brief(self) -> str:
        return f"{plural(self.cases, 'case')} skipped."


@dataclass(frozen=True)
class CarriedByFrame(Note):
    """A note of the Results that a DataFrame was made from."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def brief(self) -> str:
        return self.text.partition(". ")[0].removesuffix(".") + "."
