"""Both sides' runtime, with their speedup in a panel beside it."""

import math

from matplotlib.axes import Axes

from ..._analysis.comparison import Comparison
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import ratios
from ..canvas.sheet import drawing
from ..canvas.theme import FAINT, GREY, INK
from .heatmap import explain_marks, speedup_title
from .speedups import verdict_colour
from .sweep import draw_lines, mark_failures, x_axis


def sweep_speedup(comparison: Comparison, *, x: str, ax: Axes | None = None) -> Axes:
    """Returns the left Axes; the speedup is the next in `ax.figure.axes`. A given `ax` is split in two."""
    require_type(comparison, Comparison, "sweep_speedup", "compare()")
    x = comparison.resolve_dim(x)
    cases = index_by_position(comparison.rows, lambda case: case.shape.get(x), comparison.source)
    with drawing(ax) as (sheet, ax):
        sheet.show(ax, comparison, speedup_title(comparison), (x,))
        sides = [
            side._replace(shape=case.shape)
            for index in (0, 1)
            for case in cases.values()
            if (side := case.sides[index])
        ]
        draw_lines(sheet, ax, sides, x, None, None, comparison.source)
        gain = sheet.beside(ax)
        places = x_axis(sheet, gain, x, comparison.values(x))
        xs, line = list(places.values()), [cases[value] for value in places]
        speedups = [case.speedup for case in line]
        lows, highs = ([getattr(case, end) or math.nan for case in line] for end in ("low", "high"))
        noise = 1 + max(case.threshold for case in line)
        gain.axhspan(1 / noise, noise, color=FAINT, linewidth=0)
        gain.axhline(1, color=GREY, linewidth=0.8)
        gain.plot(xs, speedups, color=GREY, linewidth=0.9)
        gain.vlines(xs, lows, highs, colors=[verdict_colour(case) for case in line], linewidth=1.2)
        gain.scatter(xs, speedups, 20, [verdict_colour(case) for case in line], zorder=3)
        if failed := [
            at for at, case in zip(xs, line, strict=True) if case.verdict in ("failed", "wrong")
        ]:
            mark_failures(sheet, gain, failed, INK)
        sheet.explain(
            "Speedup: blue is faster, red is slower"
            + (", bars are intervals." if any(case.low for case in line) else ".")
        )
        explain_marks(sheet, [case for case in line if case.verdict != "wrong"])
        sheet.scale(gain, "y", "Speedup", ratios, [*speedups, *lows, *highs])
        gain.grid(True)
    return ax
