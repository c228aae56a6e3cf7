"""The CSV that the CUTLASS profiler writes with --output."""

from dataclasses import replace

from ..text.table import Table

#: Its number for the problem, and counts of the work that follow from the shape.
_BOOKKEEPING = frozenset({"Problem", "Bytes", "Flops", "Flops/Byte"})
_FAULTS = {"incorrect", "failed"}


def adapt(table: Table) -> Table | None:
    if not all(map(table.column, ("provider", "operationkind", "disposition", "runtime"))):
        return None

    columns = []
    for column in table.columns:
        if column.name == "Runtime":
            column = replace(column, name="Runtime (ms)")
        elif column.name == "Disposition":
            # Most other dispositions only say that the output was not verified.
            texts = [f"failed: {text}" if text in _FAULTS else "ok" for text in column.texts]
            column = replace(column, name="Verification status", texts=texts)
        columns.append(column)
    return replace(table, columns=columns, bookkeeping=_BOOKKEEPING)
