"""Notes: what a reader of the numbers should know about them.

Each kind is a small value that holds its own wording. Code asks what type a note is, and
never what it says.
"""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Note:
    #: Whether a figure's footer makes room for it before it explains its own marks.
    is_grave: ClassVar[bool] = False

    def __str__(self) -> str:
        raise NotImplementedError

    @property
    def brief(self) -> str:
        """For a figure's footer: without examples or advice. Empty where the report will do."""
        return ""


@dataclass(frozen=True)
class Remark(Note):
    """A note that no code looks into."""

    text: str
    short: str = ""

    def __str__(self) -> str:
        return self.text

    @property
    def brief(self) -> str:
        return self.short


class GraveRemark(Remark):
    is_grave = True


@dataclass(frozen=True)
class Doubt(Note):
    """A guess that could change a verdict. A report says it first, and it never passes a gate."""

    guess: str
    #: What the user can say to settle it.
    fix: str
    #: The column that it is about, if any.
    column: str = ""

    is_grave = True

    def __str__(self) -> str:
        return f"{self.guess}. {self.fix}."

    @property
    def brief(self) -> str:
        return f"Unsure how to read {self.column or 'the data'}."
