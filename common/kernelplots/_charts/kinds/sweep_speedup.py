"""Both sides' runtime, with their speedup in a panel beside it."""

from matplotlib.axes import Axes

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.enums import Verdict
from ..canvas.lines import draw_lines, set_up_x_axis
from ..canvas.marks import explain_verdict_marks, interval_bounds, mark_failures
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import ratio_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import speedup_title


def sweep_speedup(comparison: Comparison, *, x: str, ax: Axes | None = None) -> Axes:
    """Draw both sides along one dimension, and their speedup beside them.

    Args:
        comparison: From `compare`.
        x: The dimension to sweep along.
        ax: Axes to draw on, which are split in two. Default: a new figure.

    Returns:
        The left Axes. The speedup is the next in `ax.figure.axes`.

    Example:
        >>> ax = kp.sweep_speedup(kp.compare(kp.read("results.csv")).where(batch=1), x="N")
    """
    require_type(comparison, Comparison, "sweep_speedup", "compare()")
    x = comparison.resolve_dim(x)
    cases = index_by_position(comparison.rows, lambda case: case.shape.get(x), comparison.source)

    if any(case.metric.name != comparison.metric.name for case in comparison.rows):
        raise InputError(
            f"{comparison.source}: its cases are in several metrics, which cannot share an axis. "
            "Give metric= to compare(), or use speedups()."
        )

    # Each side takes its case's shape, since a baseline may lack the setting that is swept. The
    # best of several baselines is one line.
    baselines = [
        case.baseline._replace(shape=case.shape, impl=comparison.baseline)
        for case in cases.values()
        if case.baseline
    ]
    candidates = [
        case.candidate._replace(shape=case.shape) for case in cases.values() if case.candidate
    ]
    with drawing(ax) as (sheet, ax):
        sheet.record(ax, comparison, speedup_title(comparison), [x])
        draw_lines(sheet, ax, baselines + candidates, x, comparison.source)

        speedup_ax = sheet.add_axes_beside(ax)
        positions = set_up_x_axis(sheet, speedup_ax, comparison.dimension(x))
        in_order = [cases[value] for value in positions]
        _draw_speedups(sheet, speedup_ax, list(positions.values()), in_order)
    return ax


def _draw_speedups(sheet: Sheet, ax: Axes, xs: list[float], cases: list[Case]) -> None:
    theme = sheet.theme
    noise = 1 + max(case.threshold for case in cases)
    ax.axhspan(1 / noise, noise, color=theme.faint, linewidth=0)
    ax.axhline(1, color=theme.grey, linewidth=0.8)

    ratios = [case.speedup for case in cases]
    lows, highs = interval_bounds(cases)
    colours = [theme.verdict_colour(case.verdict) for case in cases]
    ax.plot(xs, ratios, color=theme.grey, linewidth=0.9)
    ax.vlines(xs, lows, highs, colors=colours, linewidth=1.2)
    ax.scatter(xs, ratios, 20, colours, zorder=3)

    invalid = (Verdict.FAILED, Verdict.WRONG)
    failed = [x for x, case in zip(xs, cases, strict=True) if case.verdict in invalid]
    mark_failures(sheet, ax, failed, theme.ink)

    if any(case.low for case in cases):
        sheet.explain("Speedup: blue is faster, red is slower, bars are intervals.")
    else:
        sheet.explain("Speedup: blue is faster, red is slower.")
    # The cross on the top edge explains a wrong output already.
    explain_verdict_marks(sheet, [case for case in cases if case.verdict is not Verdict.WRONG])
    sheet.scale(ax, "y", "Speedup", ratio_scale, ratios + lows + highs)
    ax.grid(True)
