"""Speedups in sorted order, for shapes that are sparse, named or too many for a grid."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._model.dimension import independent_dims
from ..._model.row import Row
from ..._wording.text import ratio, value_label
from ..canvas.placing import require_type
from ..canvas.scales import amounts, categories, ratios
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import FASTER, GREY, INK, MUTED, SLOWER, TICK_SIZE
from .heatmap import explain_marks, speedup_title, usual_reach

MAX_NAMED = 60


def speedups(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """A labelled bar for each case, worst first. Past 60 cases, one curve through them all."""
    require_type(comparison, Comparison, "speedups", "compare()")
    ranked = sorted(comparison.cases, key=lambda case: case.speedup)
    with drawing(ax) as (sheet, ax):
        sheet.show(ax, comparison, speedup_title(comparison), comparison.varying_dims)
        sheet.panel(ax).least_width = 5
        broken = [case for case in comparison.unmatched if case.verdict != "missing"]
        if len(broken) + len(ranked) > MAX_NAMED:
            _curve(sheet, ax, ranked)
        else:
            _bars(
                sheet, ax, broken + ranked, case_labels([*broken, *ranked], comparison.varying_dims)
            )
        sheet.explain("Blue: faster. Red: slower.")
        explain_marks(sheet, comparison.rows)
    return ax


def verdict_colour(case: Case) -> str:
    return {"faster": FASTER, "slower": SLOWER}.get(case.verdict, MUTED)


def case_labels(rows: Sequence[Row], dims: Sequence[str]) -> list[str]:
    """Long labels keep only what tells them apart."""

    def spell(dims: Sequence[str]) -> list[str]:
        return [
            ", ".join(
                value_label(dim, row.shape[dim]) for dim in dims or row.shape if dim in row.shape
            )
            for row in rows
        ]

    labels = spell(dims)
    return labels if max(map(len, labels), default=0) <= 56 else spell(independent_dims(rows))


def _bars(sheet: Sheet, ax: Axes, cases: list[Case], labels: list[str]) -> None:
    panel, rows = sheet.panel(ax), range(len(cases))
    panel.height, panel.overhang = 0.2 * len(cases) + 0.2, 0.45
    lows, highs = ([getattr(case, end) or math.nan for case in cases] for end in ("low", "high"))
    ax.barh(
        rows,
        [case.speedup - 1 if case.speedup > 0 else 0 for case in cases],
        0.7,
        1,
        color=list(map(verdict_colour, cases)),
    )
    ax.hlines(rows, lows, highs, color=INK, linewidth=0.8)
    ax.axvline(1, color=GREY, linewidth=0.8)
    for row, case in enumerate(cases):
        text = ratio(case.speedup) + "*" * bool(case.warning) if case.speedup > 0 else case.verdict
        colour = (
            INK if case.verdict in ("faster", "slower") else GREY if case.speedup > 0 else SLOWER
        )
        ax.text(
            1.015,
            row,
            text,
            transform=ax.get_yaxis_transform(),
            va="center",
            size=TICK_SIZE,
            color=colour,
        )
    categories(ax, "y", labels, 56)
    end = math.exp(2 * usual_reach(cases))
    values = [value for value in (*(case.speedup for case in cases), *lows, *highs) if value > 0]
    sheet.scale(ax, "x", "Speedup", ratios, [min(max(value, 1 / end), end) for value in values])
    if any(not 1 / end <= case.speedup <= end for case in cases if case.speedup > 0):
        sheet.explain("Bars that reach the edge are cut there.")
    ax.grid(True, axis="x")


def _curve(sheet: Sheet, ax: Axes, cases: list[Case]) -> None:
    shares = [100 * (index + 0.5) / len(cases) for index in range(len(cases))]
    for colour in (MUTED, FASTER, SLOWER):
        if points := [
            (share, case.speedup)
            for share, case in zip(shares, cases, strict=True)
            if verdict_colour(case) == colour
        ]:
            ax.plot(*zip(*points, strict=True), "o", color=colour, markersize=2.5)
    ax.axhline(1, color=GREY, linewidth=0.8)
    sheet.scale(
        ax,
        "x",
        f"Share of the {len(cases):,} cases, from worst to best",
        amounts("%", log=False, headroom=0.01),
        [100],
    )
    sheet.scale(ax, "y", "Speedup", ratios, [case.speedup for case in cases[:1] + cases[-1:]])
    ax.grid(True)
