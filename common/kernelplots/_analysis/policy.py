"""Policy: what counts as a change, and which losses a team has accepted."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .._collections import unique
from .._errors import InputError
from .._model.metric import Metric, metrics_called
from .._model.names import find_name
from .._model.row import Origin
from .._model.shape import Shape, find_value
from .._settings import SETTINGS_FILE, SettingsTable, settings_tables


@dataclass(frozen=True, eq=False)
class Rule:
    """One `[[gate]]` table."""

    #: For each dimension, the values that it is about.
    where: Mapping[str, list[object]]
    metric: str | None
    #: How many percent worse a case may get, or that it may vanish.
    allow: float | Literal["missing"]
    reason: str
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{SETTINGS_FILE}, line {self.line}"

    def is_about(self, shape: Shape, metric: Metric) -> bool:
        if self.metric and not metrics_called(self.metric, [metric]):
            return False
        for name, wanted in self.where.items():
            dim = find_name(name, list(shape))
            if dim is None or all(find_value(each, [shape[dim]]) is None for each in wanted):
                return False
        return True


@dataclass(frozen=True)
class Policy:
    #: The smallest change that counts, as a fraction. None for the default.
    threshold: float | None = None
    #: The largest error that passes. None for the file's own.
    tolerance: float | None = None
    rules: tuple[Rule, ...] = ()

    @classmethod
    def of(
        cls, threshold: float | None, tolerance: float | None, origins: Iterable[Origin] = ()
    ) -> "Policy":
        """`threshold` is in percent. The rules are those over the files of `origins`."""
        if threshold is not None and not 0 <= threshold < math.inf:
            raise InputError(
                f"The threshold is {threshold}. Give a percentage that is zero or more, such as 5."
            )

        paths = [Path(origin.file) for origin in origins]
        folders = unique(path.parent if path.is_file() else Path() for path in paths)
        tables = {
            (each.file, each.line, repr(each.entries)): each
            for folder in folders
            for each in settings_tables(folder, "gate")
        }
        fraction = None if threshold is None else threshold / 100
        return cls(fraction, tolerance, tuple(map(_rule_of, tables.values())))


def _rule_of(table: SettingsTable) -> Rule:
    table.require_known_keys(["where", "metric", "allow", "reason"])
    where, metric = table.entries.get("where", {}), table.entries.get("metric")
    allow, reason = table.entries.get("allow"), table.entries.get("reason")

    if not isinstance(reason, str) or not reason.strip():
        raise table.fault(
            "reason", "the rule gives no reason", 'Add reason = "Why it is accepted".'
        )
    is_percentage = isinstance(allow, int | float) and not isinstance(allow, bool) and allow >= 0
    if not is_percentage and allow != "missing":
        fix = 'Give the percent worse that passes, as in allow = 20, or allow = "missing".'
        raise table.fault("allow", "allow is not a percentage", fix)
    if not isinstance(where, dict):
        raise table.fault("where", "where is no table", "Write it as where = { N = 128 }.")
    if not isinstance(metric, str | None):
        raise table.fault("metric", "metric is not text", 'Write it as metric = "memory".')

    lists = {dim: value if isinstance(value, list) else [value] for dim, value in where.items()}
    return Rule(lists, metric, table.entries["allow"], reason, table.file, table.line)
