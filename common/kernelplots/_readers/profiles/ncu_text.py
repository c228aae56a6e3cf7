"""What Nsight Compute prints, as the table that its --csv would have."""

import re

from ..._errors import bad_file
from ..text.document import Document
from ..text.table import Table, table_of_rows

_HEADER = ("ID", "Kernel Name", "Invocations", "Metric Name", "Metric Unit", "Metric Value")
#: After a kernel's name come its grid and block, or in old versions a date, and then its place.
_AFTER_NAME = re.compile(
    r"(?: ?\(\d+, ?\d+, ?\d+\)x\(\d+, ?\d+, ?\d+\)|, \d{4}-\w+-\d+ [\d:]+)?"
    r", (?:Context \d+, Stream \d+|(?:Device \d+, CC [\d.]+, )?Invocations (?P<calls>\d+))"
)
_RULE = re.compile(r"-{3,}( +-{3,})+")
_NUMBER = re.compile(r"\d[\d.,]*")
#: The words of a label start with a capital, and units in which a metric is read do not.
_UNIT = re.compile(r"%|[a-z][a-z/]*")


def table(document: Document) -> Table | None:
    rows: list[tuple[int, list[str]]] = []
    launch: list[str] = []
    is_in_table = False
    for number, line in enumerate(document.text.split("\n"), 1):
        text = line.strip()
        if _RULE.fullmatch(text):
            is_in_table = not is_in_table
        elif text.startswith("Metric Name"):
            # The header stands between two rules, and the second opens the table.
            is_in_table = False
        elif found := _AFTER_NAME.search(text):
            launch = [str(number), text[: found.start()], found["calls"] or "1"]
            is_in_table = False
        elif is_in_table and launch and (metric := _metric(text)):
            rows.append((number, [*launch, *metric]))

    if not rows:
        return None
    if is_in_table:
        cause = "the report ends in the middle of a table"
        raise bad_file(document.name, rows[-1][0], cause, "Copy all of ncu's output.")
    return table_of_rows(document.name, _HEADER, rows)


def _metric(text: str) -> list[str] | None:
    """Its name, unit and value. A summary has a minimum and a maximum before its average."""
    words = text.split()
    numbers = []
    while words and _NUMBER.fullmatch(words[-1]):
        numbers.append(words.pop())
    if not numbers or not words:
        return None
    unit = words.pop() if len(words) > 1 and _UNIT.fullmatch(words[-1]) else ""
    return [" ".join(words), unit, numbers[0]]
