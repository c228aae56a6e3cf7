"""Read one series' cells: its metric, value, spread and outcome in every row."""

import re
from typing import NamedTuple

import numpy as np

from ..._model.enums import MetricKind
from ..._model.measurement import Floats
from ..._model.measurement_array import Mask
from ..._model.metric import ERROR_UNIT
from ..._wording.text import quote, shorten
from ..schema import ColumnSchema, Layout, Outcome, SeriesSchema
from ..text.column import Column
from .row_metrics import RowMetrics, read_row_metrics

#: Beyond these a value is no measurement, and ratios of it would overflow.
_SMALLEST, _LARGEST = 1e-30, 1e30
#: No benchmark takes a year.
_LONGEST_US = 3e13
_SMALLEST_PLACEHOLDER = 9999
#: In a column of errors: the row has none, as the reference itself has none.
_NO_ERROR = ("n/a", "-", "–", "ref")
#: Reports say that it is a warning, so its text need not.
_WARNING_PREFIX = re.compile(r"(?i)^warning: *(?=\S)")


class Remarks:
    """A text for some rows. Row i has `texts[codes[i]]`, where code 0 is for none."""

    def __init__(self, rows: int) -> None:
        self.codes = np.zeros(rows, dtype=np.intp)
        self.texts = [""]

    def add(self, column: Column, remarks: list[str], rows: Mask | bool = True) -> None:
        """`remarks` has an entry for each of the column's texts. A row keeps its first remark."""
        new = column.rows_where(remarks) & rows & (self.codes == 0)
        self.codes[new] = column.codes[new] + len(self.texts)
        self.texts += remarks


class Bounds(NamedTuple):
    #: For each row. NaN where it has none.
    low: Floats
    high: Floats
    #: What the value and its bounds are, in words.
    statistic: str


class Cells(NamedTuple):
    """One entry for each row of the table."""

    metrics: RowMetrics
    #: In the metric's unit.
    values: Floats
    #: Whether the row has anything for this series: a value or a failure.
    present: Mask
    bounds: Bounds | None
    failures: Remarks
    warnings: Remarks
    failed_checks: Remarks
    #: Whether the row says that its output was not checked.
    unchecked: Mask


def read_cells(series: SeriesSchema, layout: Layout) -> Cells:
    column = layout.cells(series.value)
    metrics = read_row_metrics(series, layout)
    values = layout.row_numbers(series.value) * metrics.scales

    present = column.filled()
    if series.unit is ERROR_UNIT:
        present &= ~column.rows_where(text.casefold() in _NO_ERROR for text in column.texts)

    failures, warnings, failed_checks = (Remarks(len(values)) for _ in range(3))
    unchecked = np.zeros(len(values), dtype=bool)
    for status in series.statuses:
        cells = layout.cells(status)
        unchecked |= cells.rows_where(_texts_meaning(status, cells, Outcome.UNCHECKED))

        failed = _texts_meaning(status, cells, Outcome.FAILED)
        if layout.schema.is_wide and status.owner is None:
            # Where a wide row has a time, the implementation ran. The status is then about the
            # output, and must not excuse the candidate by failing the baseline too.
            failed_checks.add(cells, _with_column_name(failed, status), values > 0)
            failures.add(cells, failed, ~(values > 0))
        else:
            are_codes = all(text.lstrip("-").isdigit() for text in filter(None, failed))
            failures.add(cells, _with_column_name(failed, status) if are_codes else failed)

        warned = _texts_meaning(status, cells, Outcome.WARNING, Outcome.UNKNOWN)
        warnings.add(cells, [_WARNING_PREFIX.sub("", text) for text in warned])
        wrong = _texts_meaning(status, cells, Outcome.WRONG)
        failed_checks.add(cells, _with_column_name(wrong, status))
        skipped = cells.rows_where(_texts_meaning(status, cells, Outcome.SKIPPED))
        present &= ~skipped | (values > 0)

    # Zero, negative, NaN, infinite and text values are failures. An error may be any of these.
    is_valid = (values > _SMALLEST) & (values < _LARGEST)
    is_time = metrics.rows_where(lambda metric: metric.kind is MetricKind.TIME)
    is_valid &= ~is_time | (
        (values < _LONGEST_US) & ~_placeholders(layout.row_numbers(series.value))
    )
    invalid = present & ~is_valid & ~metrics.rows_where(lambda metric: metric.is_error)
    if invalid.any():
        failures.add(column, [f"its value is {quote(text)}" for text in column.texts], invalid)

    # A row that failed may have left its cells empty, and has failed in every metric.
    if series.impl or series.unit is not ERROR_UNIT:
        present |= failures.codes > 0
    present &= metrics.known()

    bounds = _read_bounds(series, layout, values, metrics.scales)
    return Cells(metrics, values, present, bounds, failures, warnings, failed_checks, unchecked)


def _texts_meaning(status: ColumnSchema, cells: Column, *outcomes: Outcome) -> list[str]:
    """The status column's texts, with those that mean anything else left empty."""
    return [shorten(text, 80) if status.outcomes[text] in outcomes else "" for text in cells.texts]


def _placeholders(numbers: Floats) -> Mask:
    """Tuners write a huge round number, such as 1e20 or 999999, for a run that failed."""
    if not (numbers >= _SMALLEST_PLACEHOLDER).any():
        return np.zeros(len(numbers), dtype=bool)
    is_round = (np.log10(numbers) % 1 < 1e-12) | (np.log10(numbers + 1) % 1 < 1e-12)
    is_suspect = (is_round | (numbers == 2**31 - 1)) & (numbers >= _SMALLEST_PLACEHOLDER)
    others = numbers[~is_suspect & np.isfinite(numbers)]
    return np.asarray(is_suspect & (numbers > 1000 * others.max(initial=0)) & bool(len(others)))


def _with_column_name(texts: list[str], status: ColumnSchema) -> list[str]:
    return [f"{status.name} is {text}" if text else "" for text in texts]


def _read_bounds(
    series: SeriesSchema, layout: Layout, values: Floats, scales: Floats
) -> Bounds | None:
    central = series.statistic or "value"
    if "low" in series.spread and "high" in series.spread:
        ends = series.spread["low"], series.spread["high"]
        # A rate's bounds are often computed from the times' bounds, and so are swapped.
        low, high = np.sort([_scaled(end, layout, scales) for end in ends], axis=0)
        low_name = ends[0].statistic or "low"
        high_name = ends[1].statistic or "high"
        return Bounds(
            low=np.where(low > 0, np.minimum(low, values), np.nan),
            high=np.maximum(high, values),
            statistic=f"{central} with its {low_name} to {high_name} range",
        )

    deviation = _read_deviation(series, layout, values, scales)
    if deviation is None:
        return None
    # A ratio needs a lower bound above zero, however large the deviation.
    low = np.maximum(values - np.abs(deviation), values / 1000)
    return Bounds(low, values + np.abs(deviation), f"{central} ± its deviation")


def _read_deviation(
    series: SeriesSchema, layout: Layout, values: Floats, scales: Floats
) -> Floats | None:
    if std := series.spread.get("std"):
        return _scaled(std, layout, scales)
    if cv := series.spread.get("cv"):
        # Unless its name says so, it could be a fraction or a percentage.
        return values * layout.row_numbers(cv) if cv.is_percentage else None
    in_cells = layout.numbers(series.value).spreads
    if in_cells is None:
        return None
    return in_cells[layout.cells(series.value).codes] * scales


def _scaled(spread: ColumnSchema, layout: Layout, value_scales: Floats) -> Floats:
    """A spread's unit is its cell's, or else its header's, or else its value's."""
    scales = spread.unit.scale if spread.unit else value_scales
    if units := layout.numbers(spread).units:
        by_text = np.array([unit.scale if unit else np.nan for unit in units])
        by_row = by_text[layout.cells(spread).codes]
        scales = np.where(np.isnan(by_row), scales, by_row)
    return layout.row_numbers(spread) * scales
