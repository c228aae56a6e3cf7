"""Rows that sum up a table, which are no part of its data."""

import numpy as np

from ..._model import vocabulary
from ..._model.tally import LeftOut
from ..._wording.notes import summary_left_out
from .column import Column
from .numbers import looks_numeric
from .table import Table


def without_totals(table: Table) -> Table:
    """`Average` under a column of sizes is no case, whereas `mean` among other operators is one."""
    column = _label_column(table)
    labels = [text for text in column.texts if vocabulary.SUMMARY_LABEL.fullmatch(text)]
    if not labels:
        return table
    others = [text for text in column.texts if text and text not in labels]
    if not others:
        return table

    keep = np.ones(table.row_count, dtype=bool)
    among_numbers = all(map(looks_numeric, others))
    for label in labels:
        row = column.first_row(label)
        closes_table = row >= table.row_count - len(labels)
        if among_numbers or (closes_table and _stands_out(table, row, label, others)):
            keep &= column.codes != column.codes[row]
    if keep.all():
        return table
    lines = tuple(table.lines[~keep].tolist())
    note = summary_left_out(table.short_name, lines)
    return table.only(keep).with_omission(LeftOut.SUMMARY, len(lines), note)


def opens_a_summary(cell: str) -> bool:
    return bool(vocabulary.SUMMARY_LABEL.match(cell.replace("_", " ")))


def _label_column(table: Table) -> Column:
    """The first of the file's own, after any that a reader put in front of it."""
    for column in table.columns:
        if column.name not in table.dims or len(column.texts) > 1:
            return column
    return table.columns[0]


def _stands_out(table: Table, row: int, label: str, other_labels: list[str]) -> bool:
    if label.lower().startswith(vocabulary.NEVER_AN_OPERATOR) or label.endswith(("合计", "总计")):
        return True
    if label[0].isupper() and not all(other[0].isupper() for other in other_labels):
        return True
    # A summary leaves blank the columns that cannot be summed.
    for column in table.columns[1:]:
        if not column.at(row) and all(map(column.at, range(min(row, 50)))):
            return True
    return False
