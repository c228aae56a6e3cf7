"""Hardware counters as pairs of bars: of one kernel in several profiles, or beside each speedup."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.counters import COUNTERS, Counters, Lineup
from ..._model.names import require_name
from ..._wording.labels import label
from ..._wording.text import duration, number, percent, ratio, shorten
from ..canvas.lettering import literal_text
from ..canvas.marks import dodge, label_bar_end, label_row, uncompared_label
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale, category_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title, case_labels, side_labels
from ..limits import TooLarge

MAX_CASES = 30
_GROUP_HEIGHT = 0.8


def counter_chart(
    data: Counters | Comparison,
    *,
    kernel: str | None = None,
    counter: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw hardware counters in pairs, from the one that moved most.

    For a comparison, one counter column of its table is drawn beside each case's speedup.

    Args:
        data: From `read_counters` or a `CounterSource`, or a comparison whose table has counters.
        kernel: For profiles, the kernel's short name. Default: the longest that they share.
        counter: For a comparison, the column. Default: the first.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.counter_chart(kp.read_counters("ncu.txt"))
    """
    if not isinstance(data, Comparison):
        require_type(data, Counters, "counter_chart", "read_counters() or a CounterSource")
    with drawing(ax) as (sheet, ax):
        if isinstance(data, Comparison):
            _draw_cases(sheet, ax, data, counter)
        else:
            _draw_kernel(sheet, ax, data, _lineup_called(data, kernel))
    return ax


def _lineup_called(data: Counters, kernel: str | None) -> Lineup:
    by_name = {lineup.name: lineup for lineup in data.lineups}
    if kernel is None:
        return data.lineups[0]
    return by_name[require_name(kernel, list(by_name), "kernel", data.source)]


def _draw_kernel(sheet: Sheet, ax: Axes, data: Counters, lineup: Lineup) -> None:
    names = lineup.percentages
    if not names:
        raise TooLarge(f"{data.source}: {lineup.name} has no percentage to draw.")
    title = Title("Hardware counters", shorten(lineup.name, 40))
    sheet.record(ax, data, title, data.varying_dims)

    sides, legend = {}, {}
    for side, kernel in lineup.sides.items():
        sides[side] = [kernel.counters.get(name) for name in names]
        legend[side] = f"{side}: {duration(kernel.time_us)}" if kernel.time_us else side
    titles = [COUNTERS[name].title for name in names]
    _draw_pairs(sheet, ax, [text[0].upper() + text[1:] for text in titles], sides, legend, "%")

    is_of_peak = any(COUNTERS[name].ending == " of peak" for name in names)
    ax.set_xlabel("Share (throughputs are of the peak)" if is_of_peak else "Share of the time")
    sheet.explain("Times were taken under the profiler, and may differ from a benchmark's.")


def _draw_cases(sheet: Sheet, ax: Axes, comparison: Comparison, wanted: str | None) -> None:
    counters = comparison.counters
    if not counters:
        raise InputError(f"{comparison.source}: no column is a counter. Name one with counters=.")
    counter = require_name(wanted or counters[0], counters, "counter", comparison.source)
    cases = comparison.rows
    if len(cases) > MAX_CASES:
        raise TooLarge(f"{len(cases):,} cases are too many. Select at most {MAX_CASES}.")
    title = Title(f"{label(counter)} beside the {comparison.metric.words.name.lower()}")
    sheet.record(ax, comparison, title, comparison.varying_dims)

    names = comparison.baseline, comparison.candidate
    sides: dict[str, list[float | None]] = {name: [] for name in names}
    for row, case in enumerate(cases):
        for name, side in zip(names, case.sides, strict=True):
            sides[name].append(dict(side.counters).get(counter) if side else None)
        text, colour = ratio(case.speedup), sheet.theme.verdict_colour(case.verdict)
        if not case.is_compared:
            text, colour = uncompared_label(sheet, case)
        label_row(ax, row, text, colour, x=1.09)

    legend = dict(zip(names, reversed(side_labels(comparison)), strict=True))
    _draw_pairs(sheet, ax, case_labels(cases, comparison.varying_dims), sides, legend, "")
    ax.set_xlabel(literal_text(label(counter)))
    sheet.reserve(ax, overhang=1.1)
    sheet.explain(f"Right: the {comparison.metric.words.name.lower()}.")


def _draw_pairs(
    sheet: Sheet,
    ax: Axes,
    rows: Sequence[str],
    sides: Mapping[str, Sequence[float | None]],
    legend: Mapping[str, str],
    unit: str,
) -> None:
    """The first of several sides is the baseline, in grey."""
    sheet.palette.introduce(list(sides), next(iter(sides)) if len(sides) > 1 else None)
    height = _GROUP_HEIGHT / len(sides)
    reach = [100.0] if unit == "%" else []
    for index, (side, values) in enumerate(sides.items()):
        colour = sheet.palette.look(side).colour
        sheet.add_to_legend(legend[side], Patch(color=colour))
        for row, value in enumerate(values):
            y = row + dodge(index, len(sides), height)
            if value is not None:
                ax.barh(y, value, 0.92 * height, color=colour)
                text = percent(value / 100) if unit == "%" else number(value)
                label_bar_end(ax, value, y, text)
                sheet.hint(ax, value, y, f"{rows[row]}, {side}: {text}")
                reach.append(value)

    sheet.reserve(
        ax, min_width=4, height=(0.17 * len(sides) + 0.08) * len(rows) + 0.2, overhang=0.4
    )
    category_scale(ax, "y", rows, 44)
    amount_scale(unit, log=False, from_zero=True, headroom=0.002)(ax, "x", [max(reach) or 1.0])
    ax.grid(True, axis="x")
