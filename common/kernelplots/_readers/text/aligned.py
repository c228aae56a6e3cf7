"""Tables printed in columns of spaces over a rule of dashes."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .document import Document
from .table import Table, table_of_rows

_RULE = re.compile(r" *-+( +-+)+ *")


def ruled_tables(document: Document) -> Iterator[Table]:
    """Each run of dashes in the rule marks a column. The last column takes the rest of its line."""
    for header, rule in pairwise(document.lines):
        if not _RULE.fullmatch(rule.text):
            continue
        starts = [dashes.start() for dashes in re.finditer("-+", rule.text)]
        spans = [slice(start, end) for start, end in pairwise([*starts, None])]

        rows = []
        for line in document.lines[rule.number :]:
            if not line.text.strip():
                break
            rows.append((line.number, [line.text[span] for span in spans]))
        names = re.split(r"\s{2,}", header.text.strip())
        if len(names) != len(spans):
            names = [header.text[span] for span in spans]
        yield table_of_rows(document.name, names, rows, header.number)
