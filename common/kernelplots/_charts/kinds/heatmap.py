"""The annotated speedup heatmap."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from ..._analysis.case import Case
from ..._analysis.comparison import Comparison
from ..._errors import InputError
from ..._model.results import Results
from ..._wording.text import ratio
from ..canvas.grid import FAILED, MISSING, WRONG, Cell, Grid, Position, colour_bar
from ..canvas.placing import index_by_position, require_type
from ..canvas.scales import ratio_ticks, spell_ratio
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import GREY, INK
from .value_heatmap import value_grid

# Steep near the middle, so that a small but real change is not taken for grey. Light enough for dark text throughout.
_STOPS = {
    0: "#df6450",
    0.25: "#f4a582",
    0.45: "#fbdfd0",
    0.5: "#f7f7f7",
    0.55: "#d3e7f4",
    0.75: "#92c5de",
    1: "#4896c8",
}
_COLOURS = LinearSegmentedColormap.from_list("speedup", list(_STOPS.items()), 255)
_NOISE = np.array(to_rgb("#eceef0"))
#: The scale reaches at least this far, so that a small change stays pale.
_MIN_REACH = 1.5


def heatmap(
    comparison: Comparison | Results,
    *,
    x: str,
    y: str,
    scale: float | Comparison | Iterable[Comparison] | None = None,
    metric: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Speedup over two dimensions: blue for faster, red for slower, grey within noise.

    `scale` is the ratio at the ends of the colour bar, or other comparisons to share a scale with.
    Given Results of one implementation instead, it shows the values of `metric`.
    """
    if isinstance(comparison, Results):
        return value_grid(comparison, x, y, metric, ax)
    require_type(comparison, Comparison, "heatmap", "compare()")
    if metric is not None:
        raise InputError("A comparison already has its metric. Give metric= to compare() instead.")
    scale = [scale] if isinstance(scale, Comparison) else scale
    x, y = comparison.resolve_dim(x), comparison.resolve_dim(y)
    rows = [case for case in comparison.rows if x in case.shape and y in case.shape]
    if len(rows) < len(comparison.rows) and any(
        case.verdict != "missing" for case in set(comparison.rows) - set(rows)
    ):
        raise InputError(
            f"{comparison.source}: some cases have no {x} or no {y}. Select the others with where()."
        )
    if isinstance(scale, int | float) and not 1 < scale < math.inf:
        raise InputError(
            f"scale={scale} is not a ratio above 1. Give the ratio at the end of the colour bar, such as 2."
        )
    cases = index_by_position(
        rows, lambda case: (case.shape.get(x), case.shape.get(y)), comparison.source
    )
    with drawing(ax) as (sheet, ax):
        grid = Grid(sheet, ax, x, y, comparison.values(x), comparison.values(y))
        sheet.show(ax, comparison, speedup_title(comparison), (x, y))
        explain_marks(sheet, rows)
        others = (
            []
            if scale is None or isinstance(scale, int | float)
            else [one for one in scale if one is not comparison]
        )

        def paint(items: list[tuple[Grid, dict[Position, Case]]]) -> None:
            every = [case for _, own in items for case in own.values()] + [
                case for one in others for case in one.cases
            ]
            reach = math.log(scale) if isinstance(scale, int | float) else usual_reach(every)
            for each, own in items:
                each.fill({position: _cell(case, reach) for position, case in own.items()})
            _bar(
                sheet,
                ax,
                comparison,
                reach,
                clipped=any(abs(math.log(case.speedup)) > reach * 1.001 for case in every),
            )

        sheet.together("heatmap", paint, (grid, cases))
    return ax


def speedup_title(comparison: Comparison) -> str:
    if comparison.metric.kind == "memory":
        return f"Memory saving of {comparison.candidate} over {comparison.baseline}"
    return f"Speedup of {comparison.candidate} over {comparison.baseline}"


def explain_marks(sheet: Sheet, cases: Sequence[Case]) -> None:
    verdicts = {case.verdict for case in cases}
    if verdicts & {"same", "inconclusive"}:
        sheet.explain("Grey: within noise, or too noisy to tell.")
    if "wrong" in verdicts:
        sheet.explain("Wrong: the output is beyond its tolerance, so its speed does not count.")
    if any(case.warning for case in cases):
        sheet.explain("*: measured with a warning.")


def usual_reach(cases: Sequence[Case]) -> float:
    """The logarithm of how far a scale should go: as far as the data, unless a few cases lie far beyond the rest."""
    sizes = [abs(math.log(case.speedup)) for case in cases if math.isfinite(case.speedup)] or [0.0]
    return max(
        min(max(sizes), 2 * float(np.quantile(sizes, 0.85, method="lower"))), math.log(_MIN_REACH)
    )


def _cell(case: Case, reach: float) -> Cell:
    if case.reason:
        return {"missing": MISSING, "failed": FAILED, "wrong": WRONG}[case.verdict]
    label = ratio(case.speedup, "") + "*" * bool(case.warning)
    colour = _COLOURS(min(max(0.5 + math.log(case.speedup) / reach / 2, 0.0), 1.0))[:3]
    if case.verdict in ("faster", "slower"):
        return Cell(label, colour, INK)
    return Cell(label, tuple(0.12 * np.array(colour) + 0.88 * _NOISE), GREY)


def _bar(sheet: Sheet, ax: Axes, comparison: Comparison, reach: float, clipped: bool) -> None:
    options = ratio_ticks(math.exp(-reach) * 0.9999, math.exp(reach) * 1.0001)
    ticks = next((ticks for ticks in options if len(ticks) <= 7), options[-1])
    better = "smaller" if comparison.metric.kind == "memory" else "faster"
    places = {0.5 + math.log(tick) / reach / 2: spell_ratio(tick) for tick in ticks}
    colour_bar(
        sheet,
        ax,
        _COLOURS,
        places,
        (f"{comparison.baseline} {better}", f"{comparison.candidate} {better}"),
    )
    if clipped:
        sheet.explain(f"Colours stop at {ratio(math.exp(reach))} either way.")
