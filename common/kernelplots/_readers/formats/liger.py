"""Liger-Kernel's all_benchmark_data.csv. Columns are known here by their `name_key`."""

import json
from dataclasses import replace
from itertools import chain

from ..._collections import unique
from ..._model.names import name_key, unique_name
from ..._model.shape import SplitSettings
from ..._style import key_for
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
        elif key == "metricunit":
            # Its scripts divide bytes by 2**20, and call that MB.
            texts = ["MiB" if text == "MB" else text for text in column.texts]
            columns.append(replace(column, texts=texts))
        elif key == _CONFIG:
            settings = _setting_columns(column, [*table.names, *x_name.texts])
            columns += settings
            dims.update(setting.name for setting in settings)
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


def _setting_columns(config: Column, taken: list[str]) -> list[Column]:
    """One for each key of the JSON, and then the whole."""
    parsed = [_parse(text) for text in config.texts]
    objects = [each for each in parsed if each is not None]
    texts = [
        text if each is None else json.dumps(each, sort_keys=True)
        for text, each in zip(config.texts, parsed, strict=True)
    ]
    if len(objects) < len(parsed):
        return [replace(config, texts=texts)]

    columns: list[Column] = []
    for key in unique(chain.from_iterable(objects)):
        # `T` as a setting is not the `T` that another benchmark sweeps.
        is_taken = key_for(key, taken) is not None
        name = unique_name(
            f"config_{key}" if is_taken else key, [column.name for column in columns]
        )
        cells = ["" if each.get(key) is None else str(each[key]) for each in objects]
        columns.append(column_of(name, [cells[code] for code in config.codes.tolist()]))

    wholes = list(map(SplitSettings, texts))
    for whole in wholes:
        whole.parts = tuple(column.name for column in columns)
    return [*columns, replace(config, texts=list(wholes))]


def _parse(config: str) -> dict[str, object] | None:
    try:
        settings = json.loads(config)
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) else None
