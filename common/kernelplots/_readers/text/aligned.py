"""Tables printed in columns of spaces over a rule of dashes."""

import re
from collections.abc import Iterator
from itertools import takewhile

from .document import Document
from .table import Table, table_of_rows


def ruled_tables(document: Document) -> Iterator[Table]:
    """Each run of dashes in the rule marks a column. The last column takes the rest of its line."""
    lines = document.lines
    for at in range(1, len(lines)):
        if re.fullmatch(r" *-+( +-+)+ *", lines[at][1]):
            starts = [run.start() for run in re.finditer("-+", lines[at][1])]
            spans = [
                slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)
            ]
            body = takewhile(lambda numbered: numbered[1].strip(), lines[at + 1 :])
            rows = [(line, [text[span] for span in spans]) for line, text in body]
            yield table_of_rows(document.name, [lines[at - 1][1][span] for span in spans], rows, at)
