"""One run of a history, with what is known of its commit and its date."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ..._model.measurement import Measurement
from ..._model.row import details_of
from ..._model.shape import Value

_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d(?:[ T]\d\d:\d\d[\d:.+Z-]*)?")
_LONG_HASH = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{13,}\b")


class HistoryRun(NamedTuple):
    #: Its label, its value of the column that tells runs apart, or its file's name.
    name: Value
    #: Empty where it is not known.
    commit: str = ""
    date: datetime | None = None
    #: The first line of its commit's message, where git has that.
    subject: str = ""

    def __str__(self) -> str:
        return short_hashes(str(self.name))

    @property
    def is_named_by_date(self) -> bool:
        return parse_date(str(self.name)) is not None


def described_run(name: Value, rows: Sequence[Measurement]) -> HistoryRun:
    """A date in its name is believed before that of its `.meta.json`."""
    commit = next(iter(details_of(rows, "commit")), "")
    dates = map(parse_date, [str(name), *details_of(rows, "date")])
    return HistoryRun(name, commit, next(filter(None, dates), None))


def short_hashes(text: str) -> str:
    return _LONG_HASH.sub(r"\1", text)


def commit_range(last_old: HistoryRun, first_new: HistoryRun) -> str:
    """As git writes the commits that lie between two runs."""
    if last_old.commit and first_new.commit and last_old.commit != first_new.commit:
        return short_hashes(f"{last_old.commit}..{first_new.commit}")
    return f"{last_old}..{first_new}"


def parse_date(text: str) -> datetime | None:
    """The first in the text. One without a time zone is taken to be in UTC."""
    found = _DATE.search(text)
    if not found:
        return None
    try:
        date = datetime.fromisoformat(found[0].replace("/", "-"))
    except ValueError:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
