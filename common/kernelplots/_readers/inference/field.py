"""A column on its way to having a role."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._model.names import split_words
from ..._model.units import Unit
from ..text.column import Column
from ..text.headers import Header
from ..text.numbers import Numbers, looks_numeric, parse_numbers


@dataclass(eq=False)
class Field:
    """A column with its role. `reason` says why one is ignored."""

    column: Column
    header: Header
    mark: str = "."
    role: str = ""
    reason: str = ""
    explicit: bool = False
    unit: Unit | None = None
    unit_column: Column | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def filled(self) -> list[str]:
        """A sample of the cells that are not empty."""
        return [text for text in self.column.texts[:500] if text]

    @cached_property
    def numbers(self) -> Numbers:
        return parse_numbers(self.column, self.mark)

    @cached_property
    def numeric(self) -> bool:
        count = sum(
            looks_numeric(text) or text.casefold() in ("nan", "inf") for text in self.filled
        )
        return count > 0 and 2 * count >= len(self.filled)

    @cached_property
    def fractional(self) -> bool:
        return self.numeric and bool(
            (self.numbers.values[np.isfinite(self.numbers.values)] % 1 != 0).any()
        )

    @property
    def is_parameter(self) -> bool:
        """A few round values that recur, like a dropout rate, and unlike anything measured."""
        values = self.numbers.values[np.isfinite(self.numbers.values)]
        distinct = set(values[:200].tolist())
        rounded = all(float(f"{value:.2g}") == value or value % 0.125 == 0 for value in distinct)
        return rounded and 2 * len(distinct) <= len(self.column.codes) and len(distinct) < 50

    @property
    def is_share(self) -> bool:
        return bool(
            set(split_words(self.name))
            & {"ratio", "pct", "percent", "util", "utilization", "efficiency"}
        )

    def ignore(self, reason: str) -> None:
        self.role, self.reason = "ignore", reason
