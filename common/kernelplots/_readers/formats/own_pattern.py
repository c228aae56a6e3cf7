"""Any text, by the user's own regular expression."""

import re

from ..._collections import unique
from ..._errors import InputError, bad_file
from ..._model.tally import LeftOut
from ..._wording.text import quote
from ..text.document import Document
from ..text.table import Record, Table, table_of_records
from .logs import holds_a_measurement

#: Lines are set against this many forms of the lines that did match.
_MAX_FORMS = 50
_MIN_SHARED_START = 5


def tables(document: Document, pattern: str) -> list[Table]:
    """Each match is a row, and each named group a column."""
    records = []
    matched: set[int] = set()
    line, offset = 1, 0
    for found in _compile(pattern).finditer(document.text):
        line += document.text.count("\n", offset, found.start())
        offset = found.start()
        if any(found.groupdict().values()):
            records.append(Record(line, {}, found.groupdict()))
            matched.update(range(line, line + found[0].rstrip().count("\n") + 1))
    if not records:
        cause = "nothing in it matches the pattern"
        raise bad_file(document.name, None, cause, "Try the pattern on one of its lines.")

    forms = unique(_form(text) for number, text in document.lines if number in matched)[:_MAX_FORMS]
    broken, others = [], []
    for each in document.lines:
        if each.number in matched:
            continue
        if any(_begins_like(_form(each.text), form) for form in forms):
            broken.append(each.number)
        elif holds_a_measurement(each):
            others.append(each.number)

    table = table_of_records(document.name, records)
    table = table.with_unread_lines(LeftOut.UNREAD_TABLE, broken)
    return [table.with_unread_lines(LeftOut.TEXT, others)]


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        expression = re.compile(pattern, re.MULTILINE)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(
            f"The pattern {quote(pattern)} is not a valid regular expression: {error}."
        ) from None
    if not expression.groupindex:
        example = r"N=(?P<N>\d+) took (?P<time_ms>[\d.]+)"
        raise InputError(f"The pattern has no named groups. Name each column, as in '{example}'.")
    return expression


def _form(text: str) -> str:
    """A line without what changes from one to the next: its numbers, and their padding."""
    return re.sub(r"\s*\d[\d.]*", "0", " ".join(text[:400].split()))


def _begins_like(form: str, matched_form: str) -> bool:
    """As a row does that names its case, and then was cut short or reports a crash."""
    start = matched_form[: max((len(matched_form) + 1) // 2, matched_form.find("0") + 1)]
    return len(start) >= _MIN_SHARED_START and form.startswith(start)
