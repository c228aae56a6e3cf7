"""A roofline in words, tables and JSON."""

import statistics
from collections import Counter
from operator import attrgetter

from .._analysis.roofline import Point, Roofline
from .._collections import group_by, unique
from .._model.measurement import describe_statistic
from .._style import in_asked_order
from .._wording.labels import label
from .._wording.text import amount, percent, plural, shape_label, shorten
from .blocks import (
    MAX_OPEN_ROWS,
    Block,
    Cell,
    NumberCell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
    shape_columns_of,
)
from .closing import closing_blocks
from .comparison import measurement_cell

_MAX_CLAUSES = 4


def roofline_headline(roofline: Roofline) -> str:
    clauses = []
    for impl, points in _by_impl(roofline).items():
        best = _best_of(points)
        rates = f"{amount(best.tflops, 'TFLOP/s')}, {amount(best.gbs, 'GB/s')}"
        if best.share_of_roof is not None:
            rates = f"{percent(best.share_of_roof)} of the {best.bound or 'known'} roof ({rates})"
        place = shape_label(best.shape, roofline.varying_dims)
        clauses.append(
            f"{label(impl)} reaches {rates}" + (f" at {shorten(place, 60)}" if place else "")
        )
    if len(clauses) > _MAX_CLAUSES:
        clauses[_MAX_CLAUSES:] = [f"{len(clauses) - _MAX_CLAUSES:,} more are in the table"]
    return "; ".join(clauses) + "."


def _by_impl(roofline: Roofline) -> dict[str, list[Point]]:
    groups = group_by(roofline.rows, attrgetter("impl"))
    return {impl: groups[impl] for impl in in_asked_order(groups)}


def _best_of(points: list[Point]) -> Point:
    return max(points, key=lambda point: (point.share_of_roof or 0, point.tflops, point.gbs))


def roofline_overview(roofline: Roofline) -> TableBlock:
    rows = []
    for impl, points in _by_impl(roofline).items():
        shares = [point.share_of_roof for point in points if point.share_of_roof is not None]
        row: list[Cell] = [label(impl), NumberCell(max(point.tflops for point in points))]
        row.append(NumberCell(max(point.gbs for point in points)))
        row += (
            [ShareCell(max(shares)), ShareCell(statistics.median(shares))] if shares else ["", ""]
        )
        bounds = Counter(point.bound for point in points)
        rows.append([*row, bounds["compute"], bounds["memory"]])
    titles = (
        "Most TFLOP/s",
        "Most GB/s",
        "Best share of the roof",
        "Median",
        "Compute-bound",
        "Memory-bound",
    )
    return TableBlock(left_columns("Implementation") + right_columns(*titles), rows)


def points_table(roofline: Roofline, fold: str = "") -> TableBlock:
    shape_columns, cells_of = shape_columns_of(roofline.varying_dims)
    rows = []
    for point in roofline.rows:
        figures = map(NumberCell, (point.tflops, point.gbs, point.intensity))
        share = "" if point.share_of_roof is None else ShareCell(point.share_of_roof)
        timing = measurement_cell(point.timing)
        rows.append(
            [*cells_of(point.shape), label(point.impl), timing, *figures, share, point.bound or ""]
        )
    figure_columns = right_columns("Time", "TFLOP/s", "GB/s", "FLOPs a byte", "Share of the roof")
    return TableBlock(
        shape_columns + left_columns("Implementation") + figure_columns + left_columns("Bound"),
        rows,
        fold,
    )


def roof_facts(roofline: Roofline) -> list[str]:
    facts = []
    for roof in unique(point.roof for point in roofline.rows):
        peaks = [
            f"{peak:g} {unit}"
            for peak, unit in ((roof.tflops, "TFLOP/s"), (roof.gbs, "GB/s"))
            if peak
        ]
        if peaks:
            facts.append(f"The roof of {roof.name or 'the device'}: {' and '.join(peaks)}.")
    return facts


def roofline_details(roofline: Roofline) -> list[Block]:
    method = [*roof_facts(roofline), f"Times: {describe_statistic(roofline.measurements)}."]
    fold = f"All {plural(len(roofline.rows), 'case')}" if len(roofline.rows) > MAX_OPEN_ROWS else ""
    return [points_table(roofline, fold), *closing_blocks(roofline.rows, method, roofline.remarks)]


def roofline_json(roofline: Roofline) -> dict[str, object]:
    fields = (
        "shape",
        "impl",
        "flops",
        "bytes",
        "tflops",
        "gbs",
        "intensity",
        "share_of_roof",
        "bound",
    )
    cases = [
        {name: getattr(point, name) for name in fields}
        | {"time_us": point.timing.value, "spread_us": point.timing.band}
        for point in roofline.rows
    ]
    return {
        "headline": roofline_headline(roofline),
        "formulas": {"flops": roofline.flops_formula, "bytes": roofline.bytes_formula},
        "roofs": [roof._asdict() for roof in unique(point.roof for point in roofline.rows)],
        "cases": cases,
        "notes": roofline.notes,
    }
