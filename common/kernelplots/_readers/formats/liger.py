"""Liger-Kernel's all_benchmark_data.csv."""

import json
from dataclasses import replace

from ..._core.names import squash
from ..table import Column, Table, column_of, unused

_QUANTILES = {"yvalue50": "value_median", "yvalue20": "value_p20", "yvalue80": "value_p80"}


def adapt(table: Table) -> Table | None:
    x_name, x_value = table.column("xname"), table.column("xvalue")
    if not (x_name and x_value and table.column("yvalue50")):
        return None
    columns = []
    for column in table.columns:
        key = squash(column.name)
        if column is x_value:
            columns += _axes(x_name, x_value, [other.name for other in table.columns])
        elif key == "extrabenchmarkconfigstr":
            columns.append(replace(column, texts=[_in_key_order(text) for text in column.texts]))
        else:
            columns.append(replace(column, name=_QUANTILES.get(key, column.name)))
    ignored = {
        column.name: "bookkeeping" for key in ("xname", "xlabel", "ligerversion") if (column := table.column(key))
    }
    dims = {column.name for column in columns if column not in table.columns and column.name in x_name.texts}
    dims |= {column.name for key in ("kernelname", "extrabenchmarkconfigstr") if (column := table.column(key))}
    return replace(table, columns=columns, ignored=ignored, dims=frozenset(dims))


def _axes(names: Column, values: Column, taken: list[str]) -> list[Column]:
    """Each benchmark sweeps an axis of its own, such as V or T, which becomes a dimension of that name."""
    pairs = list(zip(names.cells(), values.cells(), strict=True))
    return [
        column_of(unused(axis or "x", taken), [value if name == axis else "" for name, value in pairs])
        for axis in list(dict.fromkeys(names.texts))
    ]


def _in_key_order(config: str) -> str:
    try:
        return json.dumps(json.loads(config), sort_keys=True)
    except (ValueError, RecursionError):
        return config
