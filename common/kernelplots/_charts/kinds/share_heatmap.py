"""The heatmap of one implementation as a share of a reference, such as a copy's bandwidth."""

import math
from collections.abc import Mapping
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.compare import compare
from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.enums import MetricKind
from ..._model.measurement import Measurement
from ..._model.metric import Metric
from ..._model.names import UNNAMED
from ..._model.results import Results
from ..._wording.labels import label
from ..._wording.text import amount, listing
from ..canvas.grid import (
    Grid,
    GridCell,
    GridPosition,
    add_colour_bar,
    cases_by_position,
    invalid_cell,
    uncompared_cell,
)
from ..canvas.marks import starred
from ..canvas.names import plain_name
from ..canvas.placing import index_by_position, select_metric
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title, side_labels

#: The colours span this much at least, so that a few percent stay a small step.
_MIN_SPAN = 0.3


class _Panel(NamedTuple):
    grid: Grid
    #: Each cell's share, or the cell itself where it has none.
    shares: dict[GridPosition, float | GridCell]
    subjects: Mapping[GridPosition, Case | Measurement]


def share_heatmap(
    results: Results, x: str, y: str, metric: str | None, reference: str | float, ax: Axes | None
) -> Axes:
    results, chosen = select_metric(results, metric, "heatmap")
    x, y = results.resolve_dim(x), results.resolve_dim(y)
    if isinstance(reference, str):
        return shares_of_comparison(_against(results, reference, chosen), x, y, ax)

    with drawing(ax) as (sheet, ax):
        shares, subjects = _shares_of_level(sheet, results, x, y, reference)
        panel = _Panel(Grid.of(sheet, ax, results, x, y, cell_width=0.33), shares, subjects)
        subject = plain_name(label(results.impls[0]))
        _add_panel(sheet, ax, results, panel, subject, amount(reference, chosen.unit))
    return ax


def shares_of_comparison(comparison: Comparison, x: str, y: str, ax: Axes | None) -> Axes:
    metric = comparison.metric
    quantity = "speed" if metric.kind is MetricKind.TIME else metric.label
    subject, limit = side_labels(comparison)
    with drawing(ax) as (sheet, ax):
        shares, subjects = _shares_of_cases(sheet, comparison, x, y)
        panel = _Panel(Grid.of(sheet, ax, comparison, x, y, cell_width=0.33), shares, subjects)
        _add_panel(sheet, ax, comparison, panel, subject, f"{limit}'s {quantity}")
    return ax


def _add_panel(
    sheet: Sheet, ax: Axes, data: Results | Comparison, panel: _Panel, subject: str, whole: str
) -> None:
    title = Title(f"Share of {whole}")
    if not sheet.is_mixed and subject != UNNAMED:
        title = Title("", ending=f"{subject} as a share of {whole}")
    sheet.record(ax, data, title, panel.grid.dims)
    sheet.defer("shares", partial(_paint, sheet, ax, f"share of {whole}"), panel)


def _against(results: Results, reference: str, metric: Metric) -> Comparison:
    baseline = results.where(impl=reference).impls[0]
    others = [impl for impl in results.impls if impl != baseline]
    if len(others) != 1:
        raise InputError(
            f"{results.source}: a heatmap shows one implementation beside {baseline}, and there "
            f"are {len(others)}. Select it with where(impl=[{baseline!r}, ...]) "
            f"from: {listing(others)}."
        )
    return compare(results, baseline=baseline, candidate=others[0], by="impl", metric=metric.name)


_Shares = tuple[dict[GridPosition, float | GridCell], Mapping[GridPosition, Case | Measurement]]


def _shares_of_cases(sheet: Sheet, comparison: Comparison, x: str, y: str) -> _Shares:
    cases = cases_by_position(comparison, x, y)
    shares = {
        at: case.speedup if case.is_compared else uncompared_cell(sheet, case)
        for at, case in cases.items()
    }
    return shares, cases


def _shares_of_level(sheet: Sheet, results: Results, x: str, y: str, level: object) -> _Shares:
    if not isinstance(level, Real) or not 0 < float(level) < math.inf:
        raise InputError(
            f"reference={level!r} is not understood. "
            "Give an implementation's name, or a level above zero in the metric's unit."
        )
    rows = index_by_position(
        results.rows,
        lambda row: (results.value_of(row, x), results.value_of(row, y)),
        results.source,
    )
    shares: dict[GridPosition, float | GridCell] = {}
    for at, row in rows.items():
        if not row.ok or not row.value > 0:
            shares[at] = invalid_cell(row.fate, sheet.theme)
        elif row.metric.higher_is_better:
            shares[at] = row.value / float(level)
        else:
            shares[at] = float(level) / row.value
    return shares, rows


def _paint(sheet: Sheet, ax: Axes, meaning: str, panels: list[_Panel]) -> None:
    """From a round share below the lowest to 100%. Whatever lies above has that colour too."""
    theme = sheet.theme
    shares = [
        share for panel in panels for share in panel.shares.values() if isinstance(share, float)
    ]
    low = min(math.floor(10 * min(shares, default=0)) / 10, 1 - _MIN_SPAN)

    for grid, own, subjects in panels:
        cells = {}
        for at, share in own.items():
            if isinstance(share, GridCell):
                cells[at] = share._replace(subject=subjects[at])
                continue
            fill = theme.share_colours(min((share - low) / (1 - low), 1.0))
            text = f"{share:.0%}" if share >= 0.095 else f"{100 * share:.2g}%"
            text = starred(sheet, text, subjects[at].warning)
            cells[at] = GridCell(text, fill, theme.text_on(fill), subjects[at])
        grid.fill(cells)

    step = 10 if low >= 0.4 else 20
    percentages = range(100, round(100 * low) - 1, -step)
    ticks = {(each / 100 - low) / (1 - low): f"{each}%" for each in percentages}
    add_colour_bar(sheet, ax, theme.share_colours(np.linspace(0, 1, 128)), ticks, "", meaning)
