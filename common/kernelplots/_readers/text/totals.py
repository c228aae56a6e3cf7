"""Rows that sum up a table, which are no part of its data."""

import re
from dataclasses import replace

import numpy as np

from ..._wording.text import listing
from .numbers import looks_numeric
from .table import Table

_LABEL = re.compile(
    r"(?i)(grand |overall )?(total|sum|mean|average|avg|geo(metric)?[ _.]?mean|overall|median)\b.{0,20}"
)


def without_totals(table: Table) -> Table:
    """`Average` under a column of sizes is no case, whereas `mean` among other operators is one."""
    first = next(
        (one for one in table.columns if one.name not in table.dims or len(one.texts) > 1),
        table.columns[0],
    )
    keep = np.ones(len(table.lines), dtype=bool)
    labels = [text for text in first.texts if _LABEL.fullmatch(text)]
    others = [text for text in first.texts if text and text not in labels] if labels else []
    for text in labels if others else ():
        row = first.first_row(text)
        closes_table = row >= len(keep) - len(labels)
        has_gaps = any(
            not column.at(row) and all(map(column.at, range(min(row, 50))))
            for column in table.columns[1:]
        )
        stands_out = text[0].isupper() and not all(other[0].isupper() for other in others)
        never_an_operator = text.lower().startswith(("geo", "total", "grand", "overall", "average"))
        if all(map(looks_numeric, others)) or (
            closes_table and (has_gaps or stands_out or never_an_operator)
        ):
            keep &= first.codes != first.codes[row]
    if keep.all():
        return table
    note = f"{table.short_name}: the summary on line {listing(table.lines[~keep].tolist(), 5)} was left out."
    return replace(table.only(keep), notes=(*table.notes, note))
