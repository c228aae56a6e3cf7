"""The Ascend CSVs of pto-kernels: wide tables with a few habits of their own."""

import re
from dataclasses import replace

from ..._model.names import name_key
from ..text.table import Column, Table

BLOCK_DIM = re.compile(r"(?<=_bd)\d+(?!\w)")


def adapt(table: Table) -> Table | None:
    adapted = _recognised(table)
    block_dim = BLOCK_DIM.search(table.short_name)
    if adapted and block_dim and not table.column("blockdim"):
        return adapted.with_dim("block_dim", block_dim[0])
    return adapted


def _recognised(table: Table) -> Table | None:
    if table.column("customswizzle") and table.column("customtimeus"):
        # The matmul script divides by 2**30 and calls the result gbs.
        return replace(table, columns=[_renamed(column, "gbs", "gibs") for column in table.columns])
    keys = [name_key(column.name) for column in table.columns]
    if "trials" in keys and any(key.endswith("cvpct") for key in keys):
        return table
    return table if {"durationus", "torchmmdurationus"} <= set(keys) else None


def _renamed(column: Column, old: str, new: str) -> Column:
    return (
        replace(column, name=column.name[: -len(old)] + new)
        if column.name.lower().endswith(old)
        else column
    )
