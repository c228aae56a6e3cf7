"""How a table is read. `inference` proposes a Schema, and `results` follows it without guessing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .._errors import InputError
from .._model.dim_kinds import DimKind
from .._model.measurement import Floats
from .._model.metric import Unit
from .._model.tally import LeftOut
from .._wording.notes import Doubt
from .text.column import Column
from .text.numbers import Numbers, parse_numbers
from .text.table import Table


class Role(Enum):
    """What a column is for. Those that a user can assign have their keyword as their value."""

    IMPL = "impl"
    DIMENSION = "dims"
    MEASUREMENT = "values"
    #: Numbers the samples of a case.
    TRIAL = "trial"
    #: Tells apart the processes that measured.
    RUN = "run"
    #: Says whether the row succeeded, or whether its output was right.
    STATUS = "status"
    LOW = "low"
    HIGH = "high"
    STD = "std"
    #: The distance from a reference output.
    ERROR = "error"
    #: A hardware counter, which is shown beside a speedup and never compared.
    COUNTER = "counters"
    IGNORED = "ignore"

    #: A bound or a deviation that was found by its header.
    SPREAD = "spread"
    #: How many trials a summary stands for.
    TRIAL_COUNT = "trials"
    TOLERANCE = "tolerance"
    #: Text that is there only when the row failed.
    FAILURE_REASON = "reason"
    #: In a table with one column of values: each row's metric, unit and direction.
    METRIC_NAME = "metric"
    UNIT = "unit"
    DIRECTION = "better"
    #: Numbers the rows. It ends as a dimension or is ignored.
    INDEX = "index"


class Outcome(Enum):
    FINE = auto()
    #: The measurement is valid, but is marked.
    WARNING = auto()
    #: The text is not known to be good or bad. It counts as a warning, and is a doubt.
    UNKNOWN = auto()
    #: The case was not run, which is no failure.
    SKIPPED = auto()
    #: The measurement is valid, and nobody has looked at the output.
    UNCHECKED = auto()
    FAILED = auto()
    WRONG = auto()


class NoMeasurements(InputError):
    """This table cannot be read as results, though others in its file may be."""

    def __init__(self, error: InputError, *, is_notable: bool = True) -> None:
        super().__init__(error)
        #: Whether it holds numbers that look measured, so that leaving it out must be said.
        self.is_notable = is_notable


@dataclass(frozen=True, eq=False, kw_only=True)
class ColumnSchema:
    #: Among the table's columns.
    position: int
    name: str
    role: Role
    #: Why it has that role, in words.
    reason: str
    #: Whether the user gave the role.
    is_declared: bool
    #: Set where it is ignored.
    left_out: LeftOut | None
    #: The unit in its own header.
    unit: Unit | None
    #: What its header says that the numbers are, such as `median` or `p20`.
    statistic: str
    #: Whether its numbers are percentages, by its header or by its cells.
    is_percentage: bool
    #: For a dimension: what it describes.
    kind: DimKind
    #: In a wide table: the one implementation that it is about, as `mine_status` is.
    owner: str | None
    #: For a status: what each of its texts means.
    outcomes: Mapping[str, Outcome] = field(repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class SeriesSchema:
    """A column of values and the columns that describe it."""

    value: ColumnSchema
    #: None where a column names the implementation.
    impl: str | None
    #: What tells it from other metrics of its kind, as `fwd` does.
    qualifier: str
    #: None where the cells or `unit_column` hold it.
    unit: Unit | None
    unit_column: ColumnSchema | None
    #: What the value is, such as `median`. Empty where the header does not say.
    statistic: str
    #: The columns of its spread: `low` and `high`, or `std`, or `cv`.
    spread: Mapping[str, ColumnSchema]
    #: The columns that say whether a row of it succeeded.
    statuses: tuple[ColumnSchema, ...]
    #: The last place that its values are printed to. 0 where they are taken as exact.
    printed_step: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Schema:
    decimal_mark: str
    columns: tuple[ColumnSchema, ...]
    series: tuple[SeriesSchema, ...]
    #: The implementation that the format, or the order of the columns, suggests.
    baseline: str | None
    #: What the user gave for units that the table does not state or that are not known.
    unit: str
    better: str | None
    #: The guesses that could change a verdict.
    doubts: tuple[Doubt, ...]

    def having(self, *roles: Role) -> list[ColumnSchema]:
        return [column for column in self.columns if column.role in roles]

    def first(self, role: Role) -> ColumnSchema | None:
        return self._first_by_role.get(role)

    @cached_property
    def _first_by_role(self) -> dict[Role, ColumnSchema]:
        # Every series asks, and a table may have thousands of them.
        return {column.role: column for column in reversed(self.columns)}

    @cached_property
    def is_wide(self) -> bool:
        """Whether a row holds several implementations."""
        return len({series.impl for series in self.series}) > 1


class Layout(NamedTuple):
    table: Table
    schema: Schema

    def cells(self, column: ColumnSchema) -> Column:
        return self.table.columns[column.position]

    def numbers(self, column: ColumnSchema) -> Numbers:
        """For each distinct text. A percentage becomes a fraction."""
        cells = self.cells(column)
        if not column.is_percentage:
            return parse_numbers(cells, self.schema.decimal_mark)
        bare = replace(cells, texts=[text.rstrip("% ") for text in cells.texts])
        return Numbers(parse_numbers(bare, self.schema.decimal_mark).values / 100)

    def row_numbers(self, column: ColumnSchema) -> Floats:
        """Each row's number, or NaN."""
        return self.cells(column).by_row(self.numbers(column).values)
