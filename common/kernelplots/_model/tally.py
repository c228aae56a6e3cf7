"""The account of an input: each of its rows and columns was read, or left out for a reason."""

from collections.abc import Sequence
from enum import Enum
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from .._collections import group_by, unique
from .._wording.notes import Note
from .._wording.text import listing, quote


class LeftOut(Enum):
    """Why, in words. JSON has the name, in lower case."""

    # Rows
    SUMMARY = "a summary of other rows"
    TEXT = "text that is not a row"
    NOT_RUN = "skipped, or with no value"
    UNKNOWN_UNIT = "not in a known unit"
    UNREAD_TABLE = "in a table that could not be read"

    # Columns
    AS_ASKED = "as asked"
    BOOKKEEPING = "bookkeeping"
    METHOD = "it says how the benchmark was run"
    EMPTY = "empty"
    ROW_INDEX = "a row index"
    STORED_RATIO = "a stored ratio or difference; speedups are recomputed"
    STORED_SHARE = "a stored ratio or share"
    RANK = "a rank, which follows from the measurements"
    DERIVED = "it describes the result, or follows from the other columns"
    REFERENCE = "it copies the value of another row"
    WORK_COUNT = "a count of work, and no rate"
    QUANTITY_WITHOUT_UNIT = "its unit is not known; give it with --unit"
    NUMBERS_WITHOUT_UNIT = "numbers without a unit; give --dim if it is a dimension"
    NOT_CHOSEN = "not among the chosen values"
    CHOSEN_ELSEWHERE = "the chosen values are in another table"
    OTHER_ERROR_CHOSEN = "another error was chosen"
    LONE_SPREAD = "a spread with no value beside it"
    SPARE_STATISTIC = "a statistic that is not needed"
    NO_IMPLEMENTATION = "its header names no implementation"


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
        unread = [each for each in self.omissions if each.column and each.reason in _UNREAD_COLUMNS]
        for (file, reason), own in group_by(unread, attrgetter("file", "reason")).items():
            first, *others = unique(quote(each.column) for each in own)
            rest = f" The same goes for {listing(others, 5)}." if others else ""
            # A report's reader cannot give flags, so the advice is left to `inspect`.
            why = reason.value.partition(";")[0]
            notes.append(Note(f"{file}: the column {first} was not compared, since {why}.{rest}"))
        return unique(notes)


def sum_tallies(tallies: Sequence[Tally]) -> Tally:
    return Tally(
        rows_read=sum(tally.rows_read for tally in tallies),
        omissions=tuple(chain.from_iterable(tally.omissions for tally in tallies)),
    )
