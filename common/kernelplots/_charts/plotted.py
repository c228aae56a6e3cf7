"""What a chart drew, so that the text beside it is computed from the same data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from .._analysis.comparison import Comparison
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._analysis.roofline import Roofline
from .._analysis.tuning import Tuning
from .._collections import group_by, unique
from .._errors import InputError
from .._model.breakdown import Breakdown
from .._model.counters import Counters
from .._model.masks import MaskUsage
from .._model.measurement import Measurement
from .._model.results import Results
from .._model.timeline import Timelines

Data = (
    Results
    | Comparison
    | Ranking
    | Tuning
    | Roofline
    | History
    | Breakdown
    | Timelines
    | Counters
    | MaskUsage
)


class Plotted(NamedTuple):
    #: Results are narrowed to the metric that was drawn.
    data: Data
    #: The implementation that the chart set the others against, if it did.
    baseline: str | None = None
    #: The panel's title, in small multiples.
    panel: str = ""


def merge_panels(plotted: Sequence[Plotted]) -> list[Plotted]:
    """Put the panels of small multiples back together."""
    merged = []
    for panels in group_by(plotted, _subject).values():
        first = panels[0]
        if len(panels) == 1:
            merged.append(Plotted(first.data, first.baseline))
            continue
        rows = {_identity(row): row for row in rows_in(panel.data for panel in panels)}
        try:
            whole = first.data.with_rows(rows.values())
        except InputError:
            # Two panels have different measurements of one case, so they are not parts of a whole.
            merged += panels
            continue
        if isinstance(whole, Comparison):
            parts = [panel.data for panel in panels if isinstance(panel.data, Comparison)]
            other_cases = unique(chain.from_iterable(part.other_cases for part in parts))
            whole = replace(whole, other_cases=other_cases)
        merged.append(Plotted(whole, first.baseline))
    return merged


def rows_in(datasets: Iterable[Data]) -> list[Any]:
    return list(chain.from_iterable(data.rows for data in datasets))


def _subject(plotted: Plotted) -> object:
    """What the panels of one chart have in common."""
    data = plotted.data
    common = type(data), data.dims, plotted.baseline
    if isinstance(data, Results):
        return common, data.metrics
    if isinstance(data, Comparison):
        return common, data.baseline, data.candidate, data.metric
    if isinstance(data, Roofline):
        return common, data.formulas
    if isinstance(data, History):
        return common, data.metric, data.runs, data.control
    if isinstance(data, Ranking | Tuning):
        return common, data.metric
    return common


def _identity(row: object) -> object:
    """A row that belongs to every panel, such as a reference line's, counts once."""
    if isinstance(row, Measurement):
        return id(row.runs), row.metric.name, row.impl, tuple(row.shape.items())
    return id(row)
