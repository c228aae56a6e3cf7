"""Small marks and labels that several charts use."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from ..._analysis.case import Case
from ..._model.enums import Verdict
from ..._model.metric import Metric
from ..._wording.text import duration, number
from .sheet import Sheet
from .theme import TICK_SIZE


def dodge(index: int, count: int, spacing: float) -> float:
    """How far from the centre of its group the mark of this index lies."""
    return (index - (count - 1) / 2) * spacing


def label_row(ax: Axes, y: float, text: str, colour: str, x: float = 1.015, **style: Any) -> None:
    """To the right of the Axes, where the labels of all rows line up."""
    transform = ax.get_yaxis_transform()
    ax.text(x, y, text, transform=transform, va="center", size=TICK_SIZE, color=colour, **style)


def label_bar_end(ax: Axes, x: float, y: float, text: str) -> None:
    ax.annotate(
        text,
        xy=(x, y),
        xytext=(4, 0),
        textcoords="offset points",
        va="center",
        size=TICK_SIZE,
        annotation_clip=False,
    )


def starred(label: str, warning: str) -> str:
    return f"{label}*" if warning else label


def value_text(value: float, metric: Metric) -> str:
    """Times say their unit, which varies. Other values leave it to the axis."""
    return duration(value) if metric.unit == "µs" else number(value)


def mark_failures(sheet: Sheet, ax: Axes, xs: Sequence[float], colour: ColorType) -> None:
    if not xs:
        return
    top_edge = ax.get_xaxis_transform()
    ax.plot(
        xs, np.ones(len(xs)), "x", color=colour, markersize=6, transform=top_edge, clip_on=False
    )
    sheet.explain("× on the top edge: failed, or gave a wrong output.")


def explain_verdict_marks(sheet: Sheet, cases: Sequence[Case]) -> None:
    verdicts = {case.verdict for case in cases}
    if verdicts & {Verdict.SAME, Verdict.INCONCLUSIVE}:
        sheet.explain("Grey: within noise, or too noisy to tell.")
    if Verdict.WRONG in verdicts:
        sheet.explain("Wrong: the output is beyond its tolerance, so its speed does not count.")
    if any(case.warning for case in cases):
        sheet.explain("*: measured with a warning.")


def interval_bounds(cases: Sequence[Case]) -> tuple[list[float], list[float]]:
    """The lows and the highs, with NaN, which is not drawn, where a case has none."""
    lows = [case.low or math.nan for case in cases]
    highs = [case.high or math.nan for case in cases]
    return lows, highs


def speedup_reach(cases: Sequence[Case]) -> float:
    """The logarithm of the ratio that a scale should reach on either side of 1×.

    It goes as far as the data, unless a few cases lie far beyond the rest. It goes to 1.5× at
    least, so that a small change stays small.
    """
    distances = [abs(math.log(case.speedup)) for case in cases if case.is_compared] or [0.0]
    typical = float(np.quantile(distances, 0.85, method="lower"))
    return max(min(max(distances), 2 * typical), math.log(1.5))
