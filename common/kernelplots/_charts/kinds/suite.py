"""A suite's operators, from the one that gains most."""

from matplotlib.axes import Axes

from ..._analysis.comparison import Comparison
from ..._analysis.groups import overall_verdict
from ..._wording.labels import label
from ..._wording.text import plural, ratio
from ..canvas.bar_series import Bar, BarSeries, lay_bars_down
from ..canvas.names import value_labels
from ..canvas.ratios import draw_ratio_bars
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
        series = BarSeries("", sheet.theme.faster, bars)
        draw_ratio_bars(sheet, ax, [series], layout, comparison.cases)
        sheet.explain("Each row has its geomean, and a line from its worst case to its best.")
    return ax
