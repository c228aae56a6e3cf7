"""Grouped bars with their values."""

import math

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from .._core.results import Results
from .._text import amount, number
from .lettering import plain
from .placing import axis_label, direction, measuring, one_each
from .scales import amounts, categories
from .sheet import drawing
from .theme import INK, SLOWER, TICK_SIZE, style

_MOST_LEVEL_LABELS, _MOST_LABELS = 16, 60


def bars(results: Results, *, x: str | None = None, metric: str | None = None, ax: Axes | None = None) -> Axes:
    """A bar for each implementation, grouped by the dimension `x`."""
    results, chosen = measuring(results, metric, "bars")
    dim = results._dim(x) if x else ""
    found = one_each(results._rows, lambda row: (row.impl, row.shape.get(dim)), results._place)
    groups, impls = results.values(dim) if dim else [""], results.impls
    count, breadth = len(groups) * len(impls), 0.84 / len(impls)
    with drawing(ax) as (sheet, ax):
        sheet.count(count)
        sheet.show(ax, results, f"{chosen.title}{f' by {dim}' if dim else ''} ({direction(chosen)})", (dim,))
        upright = count > _MOST_LEVEL_LABELS * (0.7 if chosen.unit == "µs" else 1)
        sheet.panel(ax).least_width = max(count * (0.15 if upright else 0.55 if chosen.unit == "µs" else 0.4), 1.6)
        tops = []
        for index, impl in enumerate(impls):
            colour = style(sheet.slot(impl))["color"]
            sheet.legend.setdefault(impl, Patch(color=colour))
            rows = [found.get((impl, group)) or found.get((impl, None)) for group in groups]
            xs = [at + (index - (len(impls) - 1) / 2) * breadth for at in range(len(groups))]
            ax.bar(xs, [row.value if row and row.ok else math.nan for row in rows], breadth * 0.92, color=colour)
            for at, row in zip(xs, rows, strict=True):
                band = row.band if row and row.ok else None
                tops.append(band[1] if band else row.value if row and row.ok else 0)
                if band:
                    ax.plot([at, at], band, color=INK, linewidth=0.8)
                    sheet.explain(
                        "Lines: 10th to 90th percentile." if row and row.has_samples else "Lines: the recorded spread."
                    )
                if not row or not row.ok:
                    text = "–" if not row else "wrong" if row.wrong else "failed"
                else:
                    text = (amount(row.value, "µs") if chosen.unit == "µs" else number(row.value)) + "*" * bool(
                        row.warning
                    )
                if count <= _MOST_LABELS or not row or not row.ok:
                    look = {
                        "size": TICK_SIZE - 1,
                        "rotation": 90 * upright,
                        "color": SLOWER if row and not row.ok else INK,
                    }
                    ax.annotate(
                        text, (at, tops[-1]), (0, 2), textcoords="offset points", ha="center", va="bottom", **look
                    )
        categories(ax, "x", groups, 22)
        ax.set_xlabel(plain(dim, 60))
        sheet.scale(
            ax, "y", axis_label(chosen), amounts(chosen.unit, log=False, headroom=0.24 if upright else 0.12), tops
        )
        ax.grid(True, axis="y")
    return ax
