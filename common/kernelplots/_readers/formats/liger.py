"""Liger-Kernel's all_benchmark_data.csv. Columns are known here by their `name_key`."""

import json
from dataclasses import replace

from ..._collections import unique
from ..._model.names import name_key, unique_name
from ..text.column import Column, column_of
from ..text.table import Table

_QUANTILES = {"yvalue50": "value_median", "yvalue20": "value_p20", "yvalue80": "value_p80"}
_CONFIG = "extrabenchmarkconfigstr"
_BOOKKEEPING = ("xname", "xlabel", "ligerversion")


def adapt(table: Table) -> Table | None:
    x_name, x_value = table.column("xname"), table.column("xvalue")
    if not (x_name and x_value and table.column("yvalue50")):
        return None

    columns = []
    dims: set[str] = set()
    bookkeeping = set()
    for column in table.columns:
        key = name_key(column.name)
        if column is x_value:
            axes = _axis_columns(x_name, x_value, table.names)
            columns += axes
            dims.update(axis.name for axis in axes)
        elif key == _CONFIG:
            columns.append(replace(column, texts=[_sort_keys(text) for text in column.texts]))
            dims.add(column.name)
        else:
            columns.append(replace(column, name=_QUANTILES.get(key, column.name)))
            if key in _BOOKKEEPING:
                bookkeeping.add(column.name)
    return replace(table, columns=columns, bookkeeping=frozenset(bookkeeping), dims=frozenset(dims))


def _axis_columns(names: Column, values: Column, taken: list[str]) -> list[Column]:
    """Each benchmark sweeps an axis of its own, such as V or T, which becomes a dimension."""
    rows = list(zip(names.cells(), values.cells(), strict=True))
    columns = []
    for axis in unique(names.texts):
        cells = [value if name == axis else "" for name, value in rows]
        columns.append(column_of(unique_name(axis or "x", taken), cells))
    return columns


def _sort_keys(config: str) -> str:
    try:
        return json.dumps(json.loads(config), sort_keys=True)
    except (ValueError, RecursionError):
        return config
