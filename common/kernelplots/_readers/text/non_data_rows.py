"""Rows that hold no data: blanks, comments, titles, units and totals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._model import vocabulary
from ..._model.measurement_array import Mask
from ..._model.metric import parse_unit
from ..._model.names import name_key
from ..._model.tally import LeftOut
from ..._wording.notes import summary_left_out
from .column import Column
from .headers import parse_header
from .numbers import looks_numeric, stands_for_a_number
from .table import Table


def is_comment(row: Sequence[str]) -> bool:
    """A row of data may also start with a label such as `#1`, or a spreadsheet's `#DIV/0!`."""
    if not row[0].startswith("#"):
        return False
    return row[0][1:2] in " #" or not any(map(looks_numeric, row[1:]))


def drop_non_data_rows(table: Table, preamble: set[str]) -> tuple[Table, list[int]]:
    """Also gives the lines that held text of their own, which the user should be told of.

    `preamble` has the `name_key` of each line down to the header.
    """
    header_keys = [name_key(name) for name in table.names]
    keep = np.ones(table.row_count, dtype=bool)
    text_lines = []
    for row in np.flatnonzero(_suspect_rows(table, header_keys)).tolist():
        cells = [column.at(row) for column in table.columns]
        if _is_another_header(cells, header_keys):
            cause = f"a second header differs from the one on line {table.header_line}"
            raise table.bad_row(row, cause, "Keep one table to a file.")

        key = name_key("".join(cells))
        if not key or key in preamble or is_comment(cells):
            keep[row] = False
        elif not any(cells[1:]) and not looks_numeric(cells[0]):
            keep[row] = False
            text_lines.append(table.line(row))
    return table.only(keep), text_lines


def _suspect_rows(table: Table, header_keys: list[str]) -> Mask:
    """The few rows that are worth a look, found from the distinct texts of three columns."""

    def is_odd(text: str) -> bool:
        if text[:1].isdigit():
            return False
        return text.startswith("#") or name_key(text) in ("", *header_keys)

    suspects = np.zeros(table.row_count, dtype=bool)
    for column in table.columns[:2]:
        suspects |= column.rows_where(map(is_odd, column.texts))

    # A dimension may be blank in most rows, so a row that ends in a number is cleared again.
    if len(table.columns) > 2 and suspects.any():
        first, last = table.columns[0], table.columns[-1]
        ends_in_number = last.rows_where(text[:1].isdigit() for text in last.texts)
        is_commented = first.rows_where(text.startswith("#") for text in first.texts)
        suspects &= ~ends_in_number | is_commented
    return suspects


def _is_another_header(cells: list[str], header_keys: list[str]) -> bool:
    keys = [name_key(cell) for cell in cells]
    if keys == header_keys or any(map(looks_numeric, cells)):
        return False
    shared_names = sum(key in header_keys for key in keys if key)
    return shared_names > len(header_keys) / 2


def merge_unit_row(table: Table) -> Table:
    """A row of units under the header becomes part of it."""
    if not table.row_count:
        return table
    cells = [column.at(0) for column in table.columns]
    units = [cell.strip("()[]") for cell in cells]
    starts_with_label = cells[0] not in ("", "-") and not parse_unit(units[0])
    if not any(map(parse_unit, units)) or any(map(looks_numeric, cells)) or starts_with_label:
        return table

    table = table.only(np.arange(table.row_count) > 0)
    columns = []
    for column, unit in zip(table.columns, units, strict=True):
        if parse_unit(unit) and not parse_header(column.name).unit:
            column = replace(column, name=f"{column.name} ({unit})")
        columns.append(column)
    return replace(table, columns=columns)


def merge_second_header(table: Table) -> Table:
    """A first row that completes the header becomes part of it."""
    if table.row_count < 2:
        return table
    names = joined_header(table.names, [column.at(0) for column in table.columns])
    if not names:
        return table
    table = table.only(np.arange(table.row_count) > 0)
    pairs = zip(table.columns, names, strict=True)
    return replace(table, columns=[replace(column, name=name) for column, name in pairs])


def joined_header(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """The names of a header in two rows, or None if these two are not one.

    The lower row repeats its names, and the upper one tells them apart. A blank in the upper row
    is what is left of a merged cell:

         , torch,         , mine,
        N, time (us), GB/s, time (us), GB/s
    """
    lower_names = list(filter(None, lower))
    if len(set(lower_names)) == len(lower_names) or any(map(looks_numeric, lower)):
        return None
    # A row of data can repeat a word too.
    if any(map(stands_for_a_number, lower_names)):
        return None

    names = []
    group = ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} {below}".strip())
    has_groups = len(set(filter(None, upper))) < len(upper)
    return names if has_groups and len(set(names)) == len(names) else None


def fill_leading_blanks(cells: list[str], row_above: list[str]) -> None:
    """People write a group's name on its first row only."""
    for position, above in enumerate(row_above):
        if cells[position]:
            break
        cells[position] = above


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
