"""Join the tables of one file that hold the same cases under different names.

A log or a JSON file may give `old_ms` and `new_ms` a line each, which makes a table of each. On its
own, a table's only time is just its time, so the two would be pooled as repeats. In one table they
are two columns, and inference tells whether they are implementations or metrics.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from .._collections import group_by, unique
from .._roles import Roles
from .inference.infer import infer
from .schema import Layout, Role
from .text.column import column_of
from .text.headers import parse_header
from .text.table import Table


def with_alike_joined(layouts: Sequence[Layout], roles: Roles) -> Iterator[Layout]:
    for alike in group_by(layouts, _cases_of).values():
        if len(set(map(_measured_names, alike))) == 1:
            yield from alike
        else:
            table = _stacked([layout.table for layout in alike])
            yield Layout(table, infer(table, roles))


def _cases_of(layout: Layout) -> object:
    """The columns that name a case, and the section of the file that the table stands in."""
    table, schema = layout
    if not schema.having(Role.IMPL):
        # Its headers name its implementations, so nothing of it is pooled by mistake.
        return table
    keys = frozenset(column.name for column in schema.having(Role.DIMENSION, Role.IMPL))
    section = [tuple(column.texts) for column in table.columns if column.name in table.dims]
    return keys, *section


def _measured_names(layout: Layout) -> frozenset[str]:
    return frozenset(parse_header(series.value.name).name for series in layout.schema.series)


def _stacked(tables: Sequence[Table]) -> Table:
    """All their rows. A column is blank in the rows of a table that lacks it."""
    columns = []
    for name in unique(chain.from_iterable(table.names for table in tables)):
        cells = []
        for table in tables:
            own = next((column for column in table.columns if column.name == name), None)
            cells += own.cells() if own else [""] * table.row_count
        columns.append(column_of(name, cells))
    return replace(
        tables[0],
        columns=columns,
        lines=np.concatenate([table.lines for table in tables]),
        notes=tuple(chain.from_iterable(table.notes for table in tables)),
        omissions=tuple(chain.from_iterable(table.omissions for table in tables)),
    )
