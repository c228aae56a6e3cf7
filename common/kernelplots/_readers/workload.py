"""Read call counts: a column for each dimension, and one of counts."""

import math
from pathlib import Path

from .._errors import bad_file
from .._model import vocabulary
from .._model.names import name_key
from .._model.shape import Shape, Value
from .._model.workload import Calls, Workload
from .._wording.text import listing
from .formats.detect import detect
from .text.document import load
from .text.non_data_rows import without_totals
from .text.numbers import decimal_mark, dimension_values, parse_numbers
from .text.table import Table


def read_workload(path: str | Path) -> Workload:
    _, tables = detect(load(path))
    if len(tables) > 1:
        raise bad_file(
            tables[0].file, None, "it has several tables", "Keep only that of the call counts."
        )
    return workload_of(without_totals(tables[0]))


def workload_of(table: Table) -> Workload:
    counts = [
        column for column in table.columns if vocabulary.CALL_COUNT.fullmatch(name_key(column.name))
    ]
    # Beside `calls`, a `count` is the size of the input.
    counts = [column for column in counts if "call" in column.name.casefold()] or counts
    if len(counts) != 1:
        cause = f"it is not clear which of {listing(table.names)} counts the calls"
        raise table.bad_header(cause, "Name that column, and no other, 'calls'.")
    (count,) = counts

    mark = decimal_mark(table, counts)
    numbers = parse_numbers(count, mark).values
    for text, value in zip(count.texts, numbers.tolist(), strict=True):
        if not 0 <= value < math.inf:
            raise table.bad_cell(count, text, "a number of calls", "Give zero or more.")

    shapes: list[dict[str, Value]] = [{} for _ in range(table.row_count)]
    for column in table.columns:
        if column is count:
            continue
        values = dimension_values(column, mark)
        for shape, code in zip(shapes, column.codes.tolist(), strict=True):
            if (own := values[code]) is not None:
                shape[column.name] = own
    return Workload(
        table.file, tuple(map(Calls, map(Shape, shapes), count.by_row(numbers).tolist()))
    )
