"""What a chart drew, so that the text beside it is computed from the same data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .._analysis.comparison import Comparison
from .._collections import group_by
from .._model.breakdown import Breakdown
from .._model.masks import MaskUsage
from .._model.results import Results

#: What one figure may hold.
MAX_CELLS, MAX_PANELS = 10_000, 64

Data = Results | Comparison | Breakdown | MaskUsage


class Plotted(NamedTuple):
    """Results are narrowed to the metric that was drawn."""

    data: Data
    baseline: str | None = None
    panel: str = ""


def merged(shown: Sequence[Plotted]) -> list[Plotted]:
    """Put the panels of small multiples back together."""

    def subject(one: Plotted) -> object:
        data = one.data
        sides = (
            (data.baseline, data.candidate, data.metric) if isinstance(data, Comparison) else None
        )
        return (
            type(data),
            data.dims,
            one.baseline,
            data.metrics if isinstance(data, Results) else sides,
        )

    whole = []
    for first, *others in group_by(shown, subject).values():
        # A row that belongs to every panel, such as a reference line's, is the same object in each.
        rows: Any = tuple(
            {id(row): row for one in (first, *others) for row in one.data.rows}.values()
        )
        whole.append(
            Plotted(replace(first.data, rows=rows), first.baseline)
            if others
            else first._replace(panel="")
        )
    return whole
