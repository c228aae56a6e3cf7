"""A column on its way to having a role."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._model import vocabulary
from ..._model.measurement import Floats
from ..._model.metric import Unit
from ..._model.names import split_words
from ..._model.tally import LeftOut
from ..schema import Role
from ..text.column import Column
from ..text.headers import Header
from ..text.numbers import Numbers, digits_in, looks_numeric, parse_numbers, stands_for_a_number


@dataclass(eq=False)
class Field:
    column: Column
    header: Header
    #: The table's decimal mark. It must be set before `numbers` is first used.
    decimal_mark: str = "."
    #: None until a step of the inference settles it.
    role: Role | None = None
    #: Why it has that role, in words.
    reason: str = ""
    ignore_reason: LeftOut | None = None
    #: Whether the user gave the role.
    is_explicit: bool = False
    #: The unit in the header, or else the first in the cells.
    unit: Unit | None = None
    #: The column that holds each row's unit, where there is one.
    unit_column: "Field | None" = None

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def examples(self) -> list[str]:
        """Some of the distinct cells that are not empty."""
        return [text for text in self.column.texts[:500] if text]

    @cached_property
    def numbers(self) -> Numbers:
        return parse_numbers(self.column, self.decimal_mark)

    def row_numbers(self) -> Floats:
        """Each row's number, or NaN."""
        return self.column.by_row(self.numbers.values)

    def scaled_numbers(self) -> Floats:
        """As `row_numbers`, but in one unit where the cells state several."""
        if not self.numbers.units:
            return self.row_numbers()
        scales = np.array([unit.scale if unit else 1.0 for unit in self.numbers.units])
        return np.asarray(self.row_numbers() * self.column.by_row(scales))

    @cached_property
    def is_numeric(self) -> bool:
        """Half is enough, not counting cells such as `OOM`, as the rest may be failures too."""
        if self.header.statistic == "cv" and self.holds_percentages:
            return True
        numbers = sum(map(looks_numeric, self.examples))
        stand_ins = sum(map(stands_for_a_number, self.examples))
        if not numbers:
            return any(text.casefold() in ("nan", "inf") for text in self.examples)
        return 2 * numbers >= len(self.examples) - stand_ins

    @cached_property
    def is_fractional(self) -> bool:
        return self.is_numeric and bool((self._finite_numbers() % 1 != 0).any())

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and not self.is_fractional

    @property
    def is_round(self) -> bool:
        """Whether its numbers have three digits at most, or are halvings, as chosen ones are."""
        values = self._finite_numbers()[:200].tolist()
        return all(float(f"{value:.3g}") == value or value % 2**-6 == 0 for value in values)

    @property
    def is_count(self) -> bool:
        """Whether it counts up in ones, though a few numbers may be missing."""
        values = set(self._finite_numbers().tolist())
        if not self.is_whole or not values:
            return False
        return bool(len(values) >= 0.8 * (max(values) - min(values) + 1))

    @property
    def is_size_like(self) -> bool:
        """Whether it has several values, each a power of two or a multiple of 8 or of 100."""
        values = [int(value) for value in np.unique(self._finite_numbers()).tolist()]
        if not self.is_whole or len(values) < 2 or self.is_count:
            return False
        return all(value in (1, 2, 4) or value % 8 == 0 or value % 100 == 0 for value in values)

    @cached_property
    def printed_step(self) -> float:
        """The unit in the last place that its cells print. 0 where they have exponents."""
        decimals = 0
        for text in self.examples:
            digits = digits_in(text.rstrip("x×% ")) or ""
            if "e" in digits.lower():
                return 0.0
            decimals = max(decimals, len(digits.partition(self.decimal_mark)[2]))
        return 10.0**-decimals

    @property
    def is_parameter(self) -> bool:
        """A few round values that recur, like a dropout rate, and unlike anything measured."""
        values = set(self._finite_numbers()[:200].tolist())
        if len(values) >= 50 or 2 * len(values) > len(self.column.codes):
            return False
        # Nobody sweeps 149, 150 and 151, whereas a count that was measured scatters so.
        if len(values) > 1 and 0 < max(values) < 1.1 * min(values):
            return False
        return all(float(f"{value:.2g}") == value or value % 0.125 == 0 for value in values)

    @property
    def is_named_as_share(self) -> bool:
        return not vocabulary.SHARE_WORDS.isdisjoint(split_words(self.name))

    @property
    def is_central(self) -> bool:
        """Whether its header speaks of the value itself, and not of its spread."""
        return self.header.statistic in ("", "median", "mean")

    @property
    def holds_percentages(self) -> bool:
        return any(
            text.endswith("%") and looks_numeric(text.rstrip("% ")) for text in self.examples
        )

    def settle(self, role: Role | None, reason: str) -> None:
        self.role = role
        self.reason = reason
        self.ignore_reason = None

    def ignore(self, reason: LeftOut) -> None:
        self.settle(Role.IGNORED, reason.value)
        self.ignore_reason = reason

    def _finite_numbers(self) -> Floats:
        return self.numbers.values[np.isfinite(self.numbers.values)]


def with_role(fields: Iterable[Field], *roles: Role | None) -> list[Field]:
    return [field for field in fields if field.role in roles]
