"""The Ascend CSVs of pto-kernels: wide tables with a few habits of their own."""

import re
from dataclasses import replace

from ..._model.names import name_key
from ..text.column import Column
from ..text.table import Table

#: The number in a file name such as `fht_pto_bd20.csv`.
BLOCK_DIM = re.compile(r"(?<=_bd)\d+(?!\w)")


def adapt(table: Table) -> Table | None:
    keys = {name_key(name) for name in table.names}
    is_matmul = {"customswizzle", "customtimeus"} <= keys
    is_rotation = {"durationus", "torchmmdurationus"} <= keys
    has_trial_statistics = "trials" in keys and any(key.endswith("cvpct") for key in keys)
    if not (is_matmul or is_rotation or has_trial_statistics):
        return None

    if is_matmul:
        table = replace(table, columns=[_in_gibibytes(column) for column in table.columns])
    block_dim = BLOCK_DIM.search(table.short_name)
    if block_dim and "blockdim" not in keys:
        table = table.with_dim("block_dim", block_dim[0])
    return table


def _in_gibibytes(column: Column) -> Column:
    """The matmul script divides by 2**30 and calls the result gbs."""
    return replace(column, name=re.sub("(?i)gbs$", "gibs", column.name))
