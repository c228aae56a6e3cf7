"""Grouped bars with their values."""

import math

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._model.measurement import Measurement
from ..._model.results import Results
from ..._wording.text import amount, number
from ..canvas.lettering import plain
from ..canvas.placing import axis_label, grouping, index_by_position, measuring, subject
from ..canvas.scales import amounts, categories
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import INK, SLOWER, TICK_SIZE, style

_ROOM, _MAX_LABELS = 6.5, 60


def bars(
    results: Results, *, x: str | None = None, metric: str | None = None, ax: Axes | None = None
) -> Axes:
    """A bar for each implementation, grouped by the dimension `x`."""
    results, chosen = measuring(results, metric, "bars")
    dim = grouping(results, x)
    found = index_by_position(
        results.rows, lambda row: (row.impl, row.shape.get(dim)), results.source
    )
    groups, impls = results.values(dim) if dim else [""], results.impls
    count, breadth = len(groups) * len(impls), 0.84 / len(impls)
    label_width = 0.55 if chosen.unit == "µs" else 0.4
    upright = count * label_width > _ROOM
    with drawing(ax) as (sheet, ax):
        sheet.count(count)
        sheet.show(ax, results, subject(results) + (f" by {dim}" if dim else ""), (dim,))
        sheet.panel(ax).least_width = max(count * (0.15 if upright else label_width), 1.6)
        tops = []
        for index, impl in enumerate(impls):
            colour = style(sheet.slot(impl))["color"]
            sheet.legend.setdefault(impl, Patch(color=colour))
            rows = [found.get((impl, group)) or found.get((impl, None)) for group in groups]
            xs = [at + (index - (len(impls) - 1) / 2) * breadth for at in range(len(groups))]
            ax.bar(
                xs,
                [row.value if row and row.ok else math.nan for row in rows],
                breadth * 0.92,
                color=colour,
            )
            for at, row in zip(xs, rows, strict=True):
                tops.append(_spread(sheet, ax, at, row) if row and row.ok else 0.0)
                if count <= _MAX_LABELS or not (row and row.ok):
                    note = ax.annotate(
                        _label(row), (at, tops[-1]), (0, 2), textcoords="offset points"
                    )
                    note.set(
                        ha="center",
                        va="bottom",
                        size=TICK_SIZE - 1,
                        rotation=90 * upright,
                        color=SLOWER if row and not row.ok else INK,
                    )
        categories(ax, "x", groups, 22)
        ax.set_xlabel(plain(dim, 60))
        sheet.scale(
            ax,
            "y",
            axis_label(chosen),
            amounts(chosen.unit, log=False, headroom=0.24 if upright else 0.12),
            tops,
        )
        ax.grid(True, axis="y")
    return ax


def _spread(sheet: Sheet, ax: Axes, at: float, row: Measurement) -> float:
    """Draw the bar's spread, and give the height that its label must clear."""
    if not (band := row.band):
        return row.value
    ax.plot([at, at], band, color=INK, linewidth=0.8)
    sheet.explain(
        "Lines: 10th to 90th percentile." if row.has_samples else "Lines: the recorded spread."
    )
    return band[1]


def _label(row: Measurement | None) -> str:
    if not row or not row.ok:
        return "–" if not row else "wrong" if row.wrong else "failed"
    return (amount(row.value, "µs") if row.metric.unit == "µs" else number(row.value)) + "*" * bool(
        row.warning
    )
