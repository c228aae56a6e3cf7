"""Each row's metric. The unit may stand in the cell, in a column of its own or in the header."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..._collections import unique
from ..._model.measurement import Floats
from ..._model.measurement_array import Index, Mask
from ..._model.metric import ERROR_UNIT, SCORE_UNITS, Metric, Unit, metric_for, named_unit
from ..._model.names import split_words
from ..._model.tally import LeftOut
from ..._wording.notes import GraveNote, Note
from ..._wording.text import listing, quote
from ..schema import Layout, NoMeasurements, Role, SeriesSchema
from ..text.column import Column, factorize
from ..text.headers import Header, parse_header

_UNKNOWN_UNIT_FIX = (
    "Give --better higher or --better lower, or --unit where there is none "
    "(better= or unit= in a Source)."
)


class RowMetrics(NamedTuple):
    """Row i measures `metrics[codes[i]]`."""

    #: None for rows whose unit is not known.
    metrics: list[Metric | None]
    codes: Index
    #: For each row, what brings its number into the metric's unit.
    scales: Floats
    #: The rows that have a number in a unit that is not known, and the note that says so.
    unreadable: Index
    note: Note | None

    def rows_where(self, test: Callable[[Metric], bool]) -> Mask:
        return np.array([metric is not None and test(metric) for metric in self.metrics])[
            self.codes
        ]

    def known(self) -> Mask:
        return self.rows_where(lambda _: True)


class _Spelling(NamedTuple):
    """What a row says of its metric, as `metric_for` takes it."""

    unit: Unit | None
    qualifier: str
    alias: str


def read_row_metrics(series: SeriesSchema, layout: Layout) -> RowMetrics:
    # Rows that spell their metric alike are worked out once.
    groups = factorize(_deciding_codes(series, layout), layout.table.row_count)
    spellings = [_spelling_in(row, series, layout) for row in groups.first_row.tolist()]
    units = [spelling.unit for spelling in spellings if spelling.unit]

    note = None
    lacks_unit = np.array([spelling.unit is None for spelling in spellings])[groups.group_of_row]
    unreadable = np.flatnonzero(lacks_unit & ~np.isnan(layout.row_numbers(series.value)))
    if len(unreadable):
        note = _leave_out_or_refuse(unreadable, series, layout, bool(units))

    # A cell such as `OOM` has no unit. It is a failure in the metric of the other cells.
    fallback = units[0] if units and not series.unit_column else None
    spare = [each for each in layout.schema.columns if each.left_out is LeftOut.SPARE_STATISTIC]
    header = series.value.name if spare and not series.statistic else ""
    metrics: list[Metric | None] = []
    scales = []
    for unit, qualifier, alias in spellings:
        unit = unit or fallback
        metrics.append(replace(metric_for(unit, qualifier, alias), column=header) if unit else None)
        scales.append(unit.scale if unit else 1.0)

    # `ms` and `us` are two spellings of one metric, and get one code.
    code_of = {metric: code for code, metric in enumerate(metrics)}
    codes = np.array([code_of[metric] for metric in metrics])
    return RowMetrics(
        metrics, codes[groups.group_of_row], np.array(scales)[groups.group_of_row], unreadable, note
    )


def _cell_units(series: SeriesSchema, layout: Layout) -> list[Unit | None] | None:
    return None if series.unit is ERROR_UNIT else layout.numbers(series.value).units


def _deciding_codes(series: SeriesSchema, layout: Layout) -> list[Index]:
    """The codes of everything that a row's metric depends on."""
    codes = []
    if series.unit_column:
        codes.append(layout.cells(series.unit_column).codes)
        codes += [
            layout.cells(each).codes
            for each in layout.schema.having(Role.METRIC_NAME, Role.DIRECTION)
        ]
    if cell_units := _cell_units(series, layout):
        code_of = {unit: code for code, unit in enumerate(unique(cell_units))}
        codes.append(
            np.array([code_of[unit] for unit in cell_units])[layout.cells(series.value).codes]
        )
    return codes


def _spelling_in(row: int, series: SeriesSchema, layout: Layout) -> _Spelling:
    spelling = _Spelling(series.unit, series.qualifier, series.value.name)
    if series.unit_column:
        spelling = _spelling_in_columns(row, layout.cells(series.unit_column), spelling, layout)

    # A unit in the cell itself wins.
    cell_units = _cell_units(series, layout)
    if cell_units and (unit := cell_units[int(layout.cells(series.value).codes[row])]):
        return spelling._replace(unit=unit)
    return spelling


def _spelling_in_columns(
    row: int, units: Column, of_header: _Spelling, layout: Layout
) -> _Spelling:
    names = layout.schema.first(Role.METRIC_NAME)
    directions = layout.schema.first(Role.DIRECTION)
    better = layout.cells(directions).at(row) if directions else layout.schema.better

    _, qualifier, alias = of_header
    if names:
        alias = layout.cells(names).at(row)
        qualifier = _qualifier_of(alias, tuple(layout.cells(names).texts[:1000]))

    if names and units is layout.cells(names):
        unit = parse_header(alias).unit or named_unit(layout.schema.unit, better)
    else:
        unit = named_unit(units.at(row), better)

    if score := SCORE_UNITS.get(units.at(row)):
        return _Spelling(score, qualifier, alias)
    if units.at(row) == "error" or (unit is None and "error" in split_words(alias)):
        return _Spelling(ERROR_UNIT, alias, alias)
    return _Spelling(unit, qualifier, alias)


def _qualifier_of(name: str, all_names: tuple[str, ...]) -> str:
    """`Mean TTFT` and `P99 TTFT` are two metrics. The first central one gets the plain name."""
    header = parse_header(name)
    siblings = [
        other
        for other in map(parse_header, all_names)
        if other.name == header.name and _kind_of(other) == _kind_of(header)
    ]
    central = [other for other in siblings if other.statistic in ("", "mean", "median")]
    is_plain = len(siblings) < 2 or (central and central[0].statistic == header.statistic)
    return header.name if is_plain else header.name_with_statistic


def _kind_of(header: Header) -> str | None:
    return header.unit.symbol if header.unit else None


def _leave_out_or_refuse(
    rows: Index, series: SeriesSchema, layout: Layout, others_are_known: bool
) -> Note:
    """For rows that have a number but no known unit."""
    table, value = layout.table, layout.cells(series.value)
    first = int(rows[0])
    if not series.unit_column:
        cause = (
            f"{quote(value.at(first))} has no unit, "
            f"though other cells of {quote(value.name)} have one"
        )
        raise table.bad_row(first, cause, "Add it, or give --unit (unit= in a Source).")

    unit_cells = layout.cells(series.unit_column)
    codes = np.unique(unit_cells.codes[rows]).tolist()
    units = tuple(unit_cells.texts[code] for code in codes)
    if not others_are_known or "" in units:
        cause = f"{listing(map(quote, units))} is not a known unit"
        raise NoMeasurements(table.bad_row(first, cause, _UNKNOWN_UNIT_FIX))
    return GraveNote(
        f"{table.short_name}: rows in {listing(map(quote, units))} were left out, "
        f"as that is not a known unit. {_UNKNOWN_UNIT_FIX}",
        "Rows in an unknown unit were left out.",
    )
