"""Table cells that keep their number, for a renderer that sorts, and know their own wording."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .._wording.labels import declared_value_label
from .._wording.text import (
    amount,
    duration,
    exact_number,
    number,
    percent,
    ratio_at,
    ratio_range,
    ratio_with_interval,
)


@dataclass(frozen=True)
class NumberCell:
    value: float

    def __str__(self) -> str:
        return number(self.value)


#: Names, verdicts and the values of dimensions are cells as they are.
Cell = NumberCell | str | int | float


class CountCell(NumberCell):
    def __str__(self) -> str:
        return f"{self.value:,}"


class ShareCell(NumberCell):
    def __str__(self) -> str:
        return percent(self.value)


class ExactCell(NumberCell):
    """A number that the user chose, which is not rounded."""

    def __str__(self) -> str:
        return exact_number(self.value)


@dataclass(frozen=True)
class AmountCell(NumberCell):
    unit: str
    #: It follows in brackets, and a web page still sorts by the value.
    remark: str = ""

    def __str__(self) -> str:
        text = amount(self.value, self.unit)
        return f"{text} ({self.remark})" if self.remark else text


@dataclass(frozen=True)
class TimeAndShareCell(NumberCell):
    """A time in microseconds."""

    total_us: float

    def __str__(self) -> str:
        return f"{duration(self.value)} ({percent(self.value / self.total_us)})"


@dataclass(frozen=True)
class RatioCell(NumberCell):
    interval: tuple[float, float] | None = None

    def __str__(self) -> str:
        return ratio_with_interval(self.value, self.interval)


@dataclass(frozen=True)
class RatioAtCell(NumberCell):
    #: The dimensions that tell its case from the others.
    shape: Mapping[str, object]

    def __str__(self) -> str:
        return ratio_at(self.value, self.shape, self.shape)


@dataclass(frozen=True)
class IntervalCell(NumberCell):
    """Its value is the lower bound."""

    high: float

    def __str__(self) -> str:
        return ratio_range(self.value, self.high)


def value_cell(dim: str, value: Cell) -> Cell:
    return declared_value_label(dim, value) or value


def shape_cells(shape: Mapping[str, Cell], dims: Iterable[str]) -> list[Cell]:
    return [value_cell(dim, shape.get(dim, "")) for dim in dims]
