"""Read one series' cells: its metric, value, spread and outcome in every row."""

import re
from typing import NamedTuple

import numpy as np

from ..._model.measurement import Floats
from ..._model.units import ERROR_UNIT
from ..._roles import Roles
from ..._wording.text import quote, shorten
from ..text.column import Column, Mask
from .field import Field
from .layout import Layout
from .outcomes import Outcome, outcome_of
from .row_metrics import RowMetrics, read_row_metrics
from .series import Series

#: Beyond these a value is no measurement, and ratios of it would overflow.
_SMALLEST, _LARGEST = 1e-30, 1e30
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


def read_cells(series: Series, layout: Layout, roles: Roles) -> Cells:
    column = series.value.column
    metrics = read_row_metrics(series, layout, roles)
    values = series.value.row_numbers() * metrics.scales

    present = column.filled()
    if series.unit is ERROR_UNIT:
        present &= ~column.rows_where(text.casefold() in _NO_ERROR for text in column.texts)

    failures, warnings, failed_checks = (Remarks(len(values)) for _ in range(3))
    unchecked = np.zeros(len(values), dtype=bool)
    for status in series.statuses:
        unchecked |= status.column.rows_where(_texts_meaning(Outcome.UNCHECKED, status))
        failed = _texts_meaning(Outcome.FAILED, status)
        if layout.has_several_impls_a_row and layout.owner(status) is None:
            # Where a wide row has a time, the implementation ran. The status is then about the
            # output, and must not excuse the candidate by failing the baseline too.
            failed_checks.add(status.column, _with_column_name(failed, status), values > 0)
            failures.add(status.column, failed, ~(values > 0))
        else:
            failures.add(status.column, failed)
        warned = _texts_meaning(Outcome.WARNING, status)
        warnings.add(status.column, [_WARNING_PREFIX.sub("", text) for text in warned])
        wrong = _texts_meaning(Outcome.WRONG, status)
        failed_checks.add(status.column, _with_column_name(wrong, status))
        skipped = status.column.rows_where(_texts_meaning(Outcome.SKIPPED, status))
        present &= ~skipped | (values > 0)

    # Zero, negative, NaN, infinite and text values are failures. An error may be any of these.
    is_valid = (values > _SMALLEST) & (values < _LARGEST)
    invalid = present & ~is_valid & ~metrics.rows_where(lambda metric: metric.is_error)
    if invalid.any():
        failures.add(column, [f"its value is {quote(text)}" for text in column.texts], invalid)

    # A row that failed may have left its cell empty. That counts once for each implementation.
    if series.impl or series is layout.series[0]:
        present |= failures.codes > 0
    present &= metrics.known()

    bounds = _read_bounds(series, values, metrics.scales)
    return Cells(metrics, values, present, bounds, failures, warnings, failed_checks, unchecked)


def _texts_meaning(outcome: Outcome, status: Field) -> list[str]:
    """The status column's texts, with those that mean anything else left empty."""
    return [
        shorten(text, 80) if outcome_of(text, status) is outcome else ""
        for text in status.column.texts
    ]


def _with_column_name(texts: list[str], status: Field) -> list[str]:
    return [f"{status.name} is {text}" if text else "" for text in texts]


def _read_bounds(series: Series, values: Floats, scales: Floats) -> Bounds | None:
    central = series.statistic or "value"
    if "low" in series.spread and "high" in series.spread:
        ends = series.spread["low"], series.spread["high"]
        # A rate's bounds are often computed from the times' bounds, and so are swapped.
        low, high = np.sort([_scaled(end, scales) for end in ends], axis=0)
        low_name = ends[0].header.statistic or "low"
        high_name = ends[1].header.statistic or "high"
        return Bounds(
            low=np.where(low > 0, np.minimum(low, values), np.nan),
            high=np.maximum(high, values),
            statistic=f"{central} with its {low_name} to {high_name} range",
        )

    deviation = _read_deviation(series, values, scales)
    if deviation is None:
        return None
    # A ratio needs a lower bound above zero, however large the deviation.
    low = np.maximum(values - np.abs(deviation), values / 1000)
    return Bounds(low, values + np.abs(deviation), f"{central} ± its deviation")


def _read_deviation(series: Series, values: Floats, scales: Floats) -> Floats | None:
    if std := series.spread.get("std"):
        return _scaled(std, scales)
    if cv := series.spread.get("cv"):
        # Unless its name says so, it could be a fraction or a percentage.
        is_percentage = re.search("(?i)pct|percent|%", cv.name)
        return values * cv.row_numbers() / 100 if is_percentage else None
    in_cells = series.value.numbers.spreads
    if in_cells is None:
        return None
    return in_cells[series.value.column.codes] * scales


def _scaled(spread: Field, value_scales: Floats) -> Floats:
    """A spread's unit is its cell's, or else its header's, or else its value's."""
    scales = spread.header.unit.scale if spread.header.unit else value_scales
    if spread.numbers.units:
        by_text = np.array([unit.scale if unit else np.nan for unit in spread.numbers.units])
        by_row = by_text[spread.column.codes]
        scales = np.where(np.isnan(by_row), scales, by_row)
    return spread.row_numbers() * scales
