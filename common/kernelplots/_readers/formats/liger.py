"""Liger-Kernel's all_benchmark_data.csv."""

import json
from dataclasses import replace

from ..._model.names import name_key, unique_name
from ..text.table import Column, Table, column_of

_QUANTILES = {"yvalue50": "value_median", "yvalue20": "value_p20", "yvalue80": "value_p80"}
_CONFIG, _NOT_THE_KEY = "extrabenchmarkconfigstr", ("xname", "xlabel", "ligerversion")


def adapt(table: Table) -> Table | None:
    x_name, x_value = table.column("xname"), table.column("xvalue")
    if not (x_name and x_value and table.column("yvalue50")):
        return None
    axes = _axes(x_name, x_value, [column.name for column in table.columns])
    columns = [
        new
        for column in table.columns
        for new in (axes if column is x_value else [_tidied(column)])
    ]
    ignored = {
        column.name: "bookkeeping" for column in columns if name_key(column.name) in _NOT_THE_KEY
    }
    dims = {column.name for column in columns if column in axes or name_key(column.name) == _CONFIG}
    return replace(table, columns=columns, ignored=ignored, dims=frozenset(dims))


def _tidied(column: Column) -> Column:
    if name_key(column.name) == _CONFIG:
        return replace(column, texts=[_in_key_order(text) for text in column.texts])
    return replace(column, name=_QUANTILES.get(name_key(column.name), column.name))


def _axes(names: Column, values: Column, taken: list[str]) -> list[Column]:
    """Each benchmark sweeps an axis of its own, such as V or T, which becomes a dimension of that name."""
    pairs = list(zip(names.cells(), values.cells(), strict=True))
    return [
        column_of(
            unique_name(axis or "x", taken),
            [value if name == axis else "" for name, value in pairs],
        )
        for axis in list(dict.fromkeys(names.texts))
    ]


def _in_key_order(config: str) -> str:
    try:
        return json.dumps(json.loads(config), sort_keys=True)
    except (ValueError, RecursionError):
        return config
