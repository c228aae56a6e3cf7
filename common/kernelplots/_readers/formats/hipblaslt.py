"""The rows that hipblaslt-bench and rocblas-bench print."""

import re
from dataclasses import replace

from ..text.table import Table

#: The solution's place, and the library's name before each rate, which would part it from the time.
_PREFIX = re.compile(r"^\[\d+\]:|^(?i:hipblaslt|rocblas)-")


def adapt(table: Table) -> Table | None:
    if not (table.column("hipblasltgflops", "rocblasgflops") and table.column("us")):
        return None
    columns = [replace(column, name=_PREFIX.sub("", column.name)) for column in table.columns]
    return replace(table, columns=columns)
