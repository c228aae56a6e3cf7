"""The account of an input: each of its rows and columns was read, or left out for a reason."""

from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import chain
from typing import NamedTuple

from .._collections import unique
from .._wording.notes import Note
from .._wording.omissions import REASONS
from .._wording.text import quote


class LeftOut(StrEnum):
    """Why. `_wording/omissions.py` has the words for each."""

    # Rows
    SUMMARY = auto()
    TEXT = auto()
    NOT_RUN = auto()
    UNKNOWN_UNIT = auto()
    UNREAD_TABLE = auto()

    # Columns
    AS_ASKED = auto()
    BOOKKEEPING = auto()
    METHOD = auto()
    EMPTY = auto()
    ROW_INDEX = auto()
    STORED_RATIO = auto()
    STORED_SHARE = auto()
    RANK = auto()
    DERIVED = auto()
    REFERENCE = auto()
    WORK_COUNT = auto()
    QUANTITY_WITHOUT_UNIT = auto()
    NUMBERS_WITHOUT_UNIT = auto()
    NOT_CHOSEN = auto()
    CHOSEN_ELSEWHERE = auto()
    OTHER_ERROR_CHOSEN = auto()
    LONE_SPREAD = auto()
    SPARE_STATISTIC = auto()
    NO_IMPLEMENTATION = auto()


#: Rows that hold measurements which nobody has looked at.
_UNREAD_ROWS = (LeftOut.UNKNOWN_UNIT, LeftOut.UNREAD_TABLE)
#: Columns that look measured, though they could not be read as such.
_UNREAD_COLUMNS = (LeftOut.QUANTITY_WITHOUT_UNIT, LeftOut.NO_IMPLEMENTATION)
#: Columns that are not compared, though a change in their numbers may matter.
WATCHED = (*_UNREAD_COLUMNS, LeftOut.NUMBERS_WITHOUT_UNIT, LeftOut.METHOD, LeftOut.WORK_COUNT)


class Omission(NamedTuple):
    """Some rows, or one column."""

    reason: LeftOut
    #: Without its folder.
    file: str
    rows: int = 0
    column: str | None = None
    #: What to tell the reader of a report, where the reason alone does not say enough.
    note: Note | None = None


class Tally(NamedTuple):
    #: The rows that gave at least one measurement or failure.
    rows_read: int = 0
    omissions: tuple[Omission, ...] = ()

    @property
    def unread_rows(self) -> int:
        return sum(omission.rows for omission in self.omissions if omission.reason in _UNREAD_ROWS)

    @property
    def caveats(self) -> tuple[Note, ...]:
        notes = [omission.note for omission in self.omissions if omission.note]
        for reason, file, _, column, _ in self.omissions:
            if column and reason in _UNREAD_COLUMNS:
                text = f"{file}: the column {quote(column)} was left out: {REASONS[reason]}."
                notes.append(Note(text))
        return unique(notes)


def sum_tallies(tallies: Sequence[Tally]) -> Tally:
    return Tally(
        rows_read=sum(tally.rows_read for tally in tallies),
        omissions=tuple(chain.from_iterable(tally.omissions for tally in tallies)),
    )
