"""Read one series' cells: its metric, value, spread and outcome in every row."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.metric import Metric, metric_for
from ..._model.names import split_words
from ..._model.units import ERROR_UNIT, Unit, named_unit
from ..._roles import Roles
from ..._wording.text import listing, quote, shorten
from ..text.column import Index, factorize
from ..text.headers import parse_header
from .field import Field
from .layout import Layout, NoMeasurements, Series

_FINE = re.compile(
    r"(?i)|ok(ay)?|success(ful)?|succeeded|pass(ed)?|true|yes|done|valid|correct|measured|[✓✔✅]|none"
)
_NOT_RUN = re.compile(r"(?i)skip.*|disabled|not[ _]run")
_FAILED = re.compile(
    r"(?i)fail|(?<![a-z])(err(or)?|oom|nan)(?![a-z])|error$|out[ _]of|time(d[ _])?out|crash|invalid"
    r"|unsupported|not[ _]supported|exception|abort|killed|^(false|no|[✗✘❌])$"
)
_WRONG = re.compile(r"(?i)incorrect|wrong|mismatch")
#: Beyond these a value is no measurement, and ratios of it would overflow.
_SMALLEST, _LARGEST = 1e-30, 1e30


class Remarks(NamedTuple):
    """A text for some rows: `texts[codes[row]]`, where code 0 means none."""

    codes: Index
    texts: list[str]

    def add(self, column: Field, remarks: list[str], rows: NDArray[np.bool_] | bool = True) -> None:
        new = np.flatnonzero(column.column.rows_where(remarks) & rows & (self.codes == 0))
        self.codes[new] = column.column.codes[new] + len(self.texts)
        self.texts.extend(remarks)


class Cells(NamedTuple):
    """One entry for each row of the table. Values are in their metric's unit."""

    metrics: list[Metric | None]
    metric_codes: Index
    values: Floats
    present: NDArray[np.bool_]
    low: Floats | None
    high: Floats | None
    statistic: str
    failures: Remarks
    warnings: Remarks
    wrongs: Remarks


def read_cells(series: Series, layout: Layout, roles: Roles, notes: list[str]) -> Cells:
    column, rows = series.value.column, len(layout.table.lines)
    metrics, metric_codes, scale = _metrics(series, layout, roles, notes)
    values = series.value.numbers.values[column.codes] * scale
    present = column.filled()
    failures, warnings, wrongs = (Remarks(np.zeros(rows, dtype=np.intp), [""]) for _ in range(3))
    for status in series.statuses:
        outcomes = [(_outcome(text, status), shorten(text, 80)) for text in status.column.texts]
        failures.add(status, [text if outcome == "failed" else "" for outcome, text in outcomes])
        wrongs.add(
            status,
            [
                f"{status.name} is {text}" if outcome == "wrong" else ""
                for outcome, text in outcomes
            ],
        )
        warnings.add(status, [text if outcome == "warning" else "" for outcome, text in outcomes])
        skipped = status.column.rows_where(outcome == "skipped" for outcome, _ in outcomes)
        present &= ~skipped | (values > 0)
    is_error = np.array([bool(metric and metric.kind == "error") for metric in metrics])[
        metric_codes
    ]
    if series.unit is ERROR_UNIT:
        present &= ~column.rows_where(
            text.casefold() in ("n/a", "-", "–", "ref") for text in column.texts
        )
    invalid = present & ~is_error & ~((values > _SMALLEST) & (values < _LARGEST))
    if invalid.any():
        failures.add(
            series.value, [f"its value is {quote(text)}" for text in column.texts], invalid
        )
    if series is layout.series[0] or series.impl:
        present |= failures.codes > 0
    present &= np.array([metric is not None for metric in metrics])[metric_codes]
    low, high, statistic = _spread(series, values, scale)
    return Cells(
        metrics, metric_codes, values, present, low, high, statistic, failures, warnings, wrongs
    )


def _outcome(text: str, status: Field) -> str:
    # A column such as `correct` or `passed` is about the output, and one such as `status` about the run.
    checks_output = status.role == "status" and not {"status", "ok", "success"} & set(
        split_words(status.name)
    )
    failed = "wrong" if checks_output else "failed"
    if text in ("0", "1") and status.role == "status":
        # A status of 0 is an exit code, whereas `valid` of 0 is a no. A status of 1 could be either.
        exit_code = "status" in split_words(status.name)
        return (
            ("fine" if text == "0" else "warning")
            if exit_code
            else ("fine" if text == "1" else failed)
        )
    if _FINE.fullmatch(text) or text.casefold() in ("-", "n/a", "ref", "reference"):
        return "fine"
    if _NOT_RUN.fullmatch(text):
        return "skipped"
    if "warn" in text.lower() and status.role == "status":
        return "warning"
    return (
        "wrong"
        if _WRONG.search(text)
        else failed
        if status.role == "reason" or _FAILED.search(text)
        else "warning"
    )


def _metrics(
    series: Series, layout: Layout, roles: Roles, notes: list[str]
) -> tuple[list[Metric | None], Index, Floats]:
    """Each row's metric and scale. The unit may stand in the cell, in a column of its own or in the header."""
    value = series.value
    rows, cell_units = (
        len(layout.table.lines),
        None if series.unit is ERROR_UNIT else value.numbers.units,
    )
    named, better = layout.first("metric"), layout.first("better")
    deciding = (
        [value.unit_column, *(field.column for field in (named, better) if field)]
        if value.unit_column
        else []
    )
    codes = [column.codes for column in deciding if column]
    if cell_units:
        distinct = {unit: code for code, unit in enumerate(dict.fromkeys(cell_units))}
        codes.append(np.array([distinct[unit] for unit in cell_units])[value.column.codes])
    kinds, first_rows = factorize(codes, rows)
    found: list[tuple[Unit | None, str, str]] = []
    for row in first_rows.tolist():
        unit, qualifier, alias = _stated_in_row(series, layout, roles, row)
        found.append(
            ((cell_units and cell_units[int(value.column.codes[row])]) or unit, qualifier, alias)
        )
    known = [unit for unit, _, _ in found if unit]
    unknown = np.flatnonzero(
        np.array([not unit for unit, _, _ in found])[kinds]
        & ~np.isnan(value.numbers.values)[value.column.codes]
    )
    if len(unknown):
        _report_unknown_units(series, layout, unknown, any_known=bool(known), notes=notes)
    if not value.unit_column:
        found = (
            [(unit or known[0], qualifier, alias) for unit, qualifier, alias in found]
            if known
            else found
        )
    metrics = [
        metric_for(unit, qualifier, alias) if unit else None for unit, qualifier, alias in found
    ]
    same = {metric: index for index, metric in enumerate(metrics)}
    scales = np.array([unit.scale if unit else 1.0 for unit, _, _ in found])
    return metrics, np.array([same[metric] for metric in metrics])[kinds], scales[kinds]


def _stated_in_row(
    series: Series, layout: Layout, roles: Roles, row: int
) -> tuple[Unit | None, str, str]:
    """The unit, qualifier and alias of a row's metric, from the unit and metric columns where there are any."""
    units, named, better = series.value.unit_column, layout.first("metric"), layout.first("better")
    if not units:
        return series.unit, series.qualifier, series.value.name
    alias = named.column.at(row) if named else series.value.name
    header, direction = (
        parse_header(alias),
        better.column.at(row) if better else roles.get("better"),
    )
    if named and units is named.column:
        unit = header.unit or named_unit(roles.get("unit", ""), direction)
    else:
        unit = named_unit(units.at(row), direction)
    if units.at(row) == "error" or (not unit and "error" in split_words(alias)):
        return ERROR_UNIT, alias, alias
    return unit, header.name if named else series.qualifier, alias


def _report_unknown_units(
    series: Series, layout: Layout, rows: Index, any_known: bool, notes: list[str]
) -> None:
    table, value, row = layout.table, series.value, int(rows[0])
    if not value.unit_column:
        cause = f"{quote(value.column.at(row))} has no unit, though other cells of {quote(value.name)} have one"
        raise bad_file(
            table.file, table.line(row), cause, "Add it, or give --unit (unit= in a Source)."
        )
    spelled = listing(
        quote(value.unit_column.texts[code]) for code in np.unique(value.unit_column.codes[rows])
    )
    fix = "Give --better higher or --better lower, or --unit where there is none (better= or unit= in a Source)."
    if not any_known or "''" in spelled:
        raise NoMeasurements(
            bad_file(table.file, table.line(row), f"{spelled} is not a known unit", fix)
        )
    notes.append(
        f"{table.short_name}: rows in {spelled} were left out, as that is not a known unit. {fix}"
    )


def _spread(
    series: Series, values: Floats, scale: Floats
) -> tuple[Floats | None, Floats | None, str]:
    def read(column: Field) -> Floats:
        own = column.header.unit.scale if column.header.unit else scale
        scales = np.array(
            [
                unit.scale if unit else np.nan
                for unit in column.numbers.units or [None] * len(column.column.texts)
            ]
        )
        in_cell = scales[column.column.codes]
        return np.asarray(
            column.numbers.values[column.column.codes] * np.where(np.isnan(in_cell), own, in_cell)
        )

    spread, name = series.spread, series.statistic or "value"
    if spread.keys() >= {"low", "high"}:
        # A rate's bounds are often computed from the times' bounds, and so are swapped.
        bounds = np.sort([read(spread["low"]), read(spread["high"])], axis=0)
        ends = " to ".join(spread[end].header.statistic or end for end in ("low", "high"))
        low = np.where(bounds[0] > 0, np.minimum(bounds[0], values), np.nan)
        return low, np.maximum(bounds[1], values), f"{name} with its {ends} range"
    if "std" in spread:
        deviation = read(spread["std"])
    elif "cv" in spread:
        cv = spread["cv"]
        if not re.search("(?i)pct|percent|%", cv.name):
            return None, None, ""  # It could be a fraction or a percentage.
        deviation = values * cv.numbers.values[cv.column.codes] / 100
    elif series.value.numbers.spreads is not None:
        deviation = series.value.numbers.spreads[series.value.column.codes] * scale
    else:
        return None, None, ""
    deviation = np.abs(deviation)
    return (
        np.maximum(values - deviation, values / 1000),
        values + deviation,
        f"{name} ± its deviation",
    )
