"""Which shapes a workload's gain or loss comes from."""

from matplotlib.axes import Axes

from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._wording.text import plural, shape_label
from ..canvas.bar_series import Bar, BarSeries, draw_bars, lay_bars_down
from ..canvas.marks import explain_verdict_marks
from ..canvas.placing import require_type
from ..canvas.scales import signed_time_scale, time_speller
from ..canvas.sheet import drawing
from ..canvas.titles import Title, side_labels

_MAX_BARS = 20


def workload_chart(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw the time that each shape's calls save or lose, from the largest change.

    Args:
        comparison: From `compare`, with `weight` or `workload`.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> calls = [{"batch": 1, "N": 128, "calls": 900}, {"batch": 64, "N": 8192, "calls": 2}]
        >>> ax = kp.workload_chart(kp.compare(kp.read("results.csv"), workload=calls))
    """
    require_type(comparison, Comparison, "workload_chart", "compare()")
    weighted = comparison.weighted
    if weighted is None:
        raise InputError(
            "workload_chart() needs call counts. Give weight= or workload= to compare()."
        )
    shown, rest = weighted.contributions[:_MAX_BARS], weighted.contributions[_MAX_BARS:]

    with drawing(ax) as (sheet, ax):
        theme = sheet.theme
        sides = " over ".join(side_labels(comparison))
        sheet.record(
            ax,
            comparison,
            Title("Time saved", ending=f" by {sides}, in all calls"),
            comparison.varying_dims,
        )

        names = [shape_label(each.shape, comparison.varying_dims) or "All calls" for each in shown]
        changes = [
            (
                each.saved_us,
                f"{each.calls:,.12g} {'call' if each.calls == 1 else 'calls'}",
                theme.verdict_colour(each.verdict),
            )
            for each in shown
        ]
        if rest:
            names.append(plural(len(rest), "other shape"))
            changes.append((sum(each.saved_us for each in rest), "", theme.muted))

        spell = time_speller(abs(saved) for saved, _, _ in changes)
        bars = []
        for saved, calls, colour in changes:
            text = f"{spell(abs(saved))} {'lost' if saved < 0 else 'saved'}"
            bars.append(Bar(saved, None, f"{calls}\n{text}" if calls else text, colour, theme.ink))

        layout = lay_bars_down(sheet, ax, names, "", 1, [bar.label for bar in bars])
        draw_bars(sheet, ax, [BarSeries("", theme.faster, bars)], layout)
        ax.axvline(0, color=theme.grey, linewidth=0.9)
        sheet.scale(ax, "x", "Time saved", signed_time_scale, [bar.value for bar in bars])
        explain_verdict_marks(sheet, [case for case in comparison.cases if case.calls])
    return ax
