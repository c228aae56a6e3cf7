"""The pieces of a report. All text in them is plain, and is escaped by whatever shows it.

A cell keeps its number, for a renderer that sorts, and knows its own wording.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._model.dataset import Dataset
from .._model.names import find_name
from .._model.shape import Shape
from .._wording.labels import declared_value_label, label
from .._wording.text import (
    amount,
    duration,
    exact_number,
    number,
    percent,
    ratio_at,
    ratio_range,
    ratio_with_interval,
    shape_label,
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


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    is_strong: bool = False


class Caption(NamedTuple):
    """A docstring from a plot script, whose own code spans stay code spans."""

    text: str


class Download(NamedTuple):
    text: str
    file: str
    url: str


class Picture(NamedTuple):
    #: Its URL in each theme.
    light: str
    dark: str
    #: In pixels.
    width: int
    height: int
    spots: Sequence[object]


class WebImage(NamedTuple):
    """What a web page needs of a figure."""

    name: str
    wide: Picture
    phone: Picture
    downloads: Sequence[Download]
    #: The Markdown that is copied along with it.
    text: str = ""


class Image(NamedTuple):
    description: str
    target: str
    web: WebImage | None = None


class Links(NamedTuple):
    label: str
    #: (text, target) for each.
    links: Sequence[tuple[str, str]]


class Bullets(NamedTuple):
    rows: Sequence[str]


class TableColumn(NamedTuple):
    title: str
    is_right_aligned: bool


class TableBlock(NamedTuple):
    columns: Sequence[TableColumn]
    rows: Sequence[Sequence[Cell]]
    #: With one, the table starts closed under this title.
    fold: str = ""


class StoredMarkdown(NamedTuple):
    """Text that has been rendered already, and is safe as it stands."""

    text: str
    #: The same for a web page, where one is to be made.
    html: str = ""


Block = Heading | Paragraph | Caption | Image | Links | Bullets | TableBlock | StoredMarkdown


#: A longer table starts folded.
MAX_OPEN_ROWS = 12
#: With more dimensions than this, a shape is one column.
_MAX_SHAPE_COLUMNS = 6
#: Headings for the dimensions that a reader makes up.
_READERS_NAMES = {"table": "Case", "label": "Variant", "section": "Section"}


def column_title(dim: str, dims: Sequence[str]) -> str:
    """A name that a reader made up gives way to a plainer one, unless the file has that too."""
    title = _READERS_NAMES.get(label(dim), label(dim))
    return label(dim).capitalize() if title != dim and find_name(title, dims) else title


def shape_columns_of(
    dims: Sequence[str],
) -> tuple[list[TableColumn], Callable[[Shape], list[Cell]]]:
    """The columns that tell shapes apart, and what gives a shape's cells under them."""
    if len(dims) > _MAX_SHAPE_COLUMNS:
        return left_columns("Shape"), lambda shape: [shape_label(shape, dims)]
    titles = [column_title(dim, dims) for dim in dims]
    return left_columns(*titles), lambda shape: shape_cells(shape, dims)


def left_columns(*titles: str) -> list[TableColumn]:
    return [TableColumn(title, is_right_aligned=False) for title in titles]


def right_columns(*titles: str) -> list[TableColumn]:
    return [TableColumn(title, is_right_aligned=True) for title in titles]


def caveat_blocks(notes: Sequence[str]) -> list[Block]:
    return [Heading("Caveats"), Bullets(notes)] if notes else []


def doubt_blocks(data: Dataset[Any]) -> list[Block]:
    """They go straight after the headline."""
    return [Bullets([f"Doubt: {doubt}" for doubt in data.doubts])] if data.doubts else []
