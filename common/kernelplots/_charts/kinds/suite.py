"""A suite's operators, from the one that gains most."""

import math

from matplotlib.axes import Axes

from ..._analysis.comparison import Comparison
from ..._analysis.groups import overall_verdict
from ..._wording.labels import label
from ..._wording.text import plural, ratio
from ..canvas.bar_series import Bar, BarSeries, draw_bars, lay_bars_down
from ..canvas.names import value_labels
from ..canvas.scales import ratio_scale
from ..canvas.sheet import drawing
from ..canvas.titles import speedup_title
from ..limits import MAX_NAMED_CASES, TooLarge


def group_speedups(comparison: Comparison, group: str, ax: Axes | None) -> Axes:
    parts = {value: part for value, part in comparison.split(group).items() if part.cases}
    ranked = sorted(parts, key=lambda value: -(parts[value].geomean or 0))
    if not ranked or len(ranked) > 2 * MAX_NAMED_CASES:
        raise TooLarge(
            f"{len(ranked):,} values of {group} have a speedup, which is too many or too few to "
            "draw. Select some with where()."
        )

    with drawing(ax) as (sheet, ax):
        title = speedup_title(comparison)._replace(ending=f", by {label(group)}")
        sheet.record(ax, comparison, title, comparison.varying_dims)

        bars = []
        for value in ranked:
            part = parts[value]
            assert part.geomean and part.best and part.worst, "It has cases."
            colour = sheet.theme.verdict_colour(overall_verdict(part))
            text = f"{plural(len(part.cases), 'case')}\n{ratio(part.geomean)}"
            bars.append(
                Bar(
                    part.geomean,
                    (part.worst.speedup, part.best.speedup),
                    text,
                    colour,
                    sheet.theme.ink,
                )
            )

        layout = lay_bars_down(
            sheet, ax, value_labels(group, ranked), "", 1, [bar.label for bar in bars]
        )
        draw_bars(sheet, ax, [BarSeries("", sheet.theme.faster, bars)], layout, base=1)
        ax.axvline(1, color=sheet.theme.grey, linewidth=0.9)
        extremes = [end for bar in bars for end in bar.spread or ()]
        sheet.scale(ax, "x", title.quantity, ratio_scale(), list(filter(math.isfinite, extremes)))
        sheet.explain("Bars: geomeans. Lines: from the worst case to the best.")
    return ax
