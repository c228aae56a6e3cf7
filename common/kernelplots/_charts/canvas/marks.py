"""Small marks and labels that several charts use."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from ..._analysis.case import Case
from ..._model.enums import Verdict
from ..._model.metric import Metric
from ..._wording.labels import label
from ..._wording.text import shorten
from .names import plain_name
from .sheet import Sheet
from .theme import TICK_SIZE

#: Stands for a case in which the baseline failed, and the candidate did not.
BASELINE_BROKE = "†"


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


def starred(text: str, warning: object) -> str:
    return f"{text}*" if warning else text


def mark_failures(sheet: Sheet, ax: Axes, xs: Sequence[float], colour: ColorType) -> list[Line2D]:
    if not xs:
        return []
    sheet.explain("× on the top edge: failed or wrong.")
    top_edge = ax.get_xaxis_transform()
    return ax.plot(
        xs, np.ones(len(xs)), "x", color=colour, markersize=6, transform=top_edge, clip_on=False
    )


def explain_baseline_failure(sheet: Sheet, case: Case) -> None:
    baseline = shorten(plain_name(label(case.against)), 30)
    outcome = "is wrong" if case.verdict is Verdict.WRONG else "failed"
    sheet.explain(f"{BASELINE_BROKE}: only the baseline, {baseline}, {outcome}.")


def uncompared_label(sheet: Sheet, case: Case) -> tuple[str, str]:
    """The text and its colour. Only the candidate's own fault is in red."""
    if case.only_baseline_broke:
        explain_baseline_failure(sheet, case)
        return BASELINE_BROKE, sheet.theme.ink
    return case.verdict, sheet.theme.slower


def explain_verdict_colours(sheet: Sheet, metric: Metric) -> None:
    sheet.explain(f"Blue: {metric.words.gain}. Red: {metric.words.loss}.")


def explain_verdict_marks(sheet: Sheet, cases: Sequence[Case]) -> None:
    if any(case.verdict in (Verdict.SAME, Verdict.INCONCLUSIVE) for case in cases):
        sheet.explain("Grey: within noise, or too noisy to tell.")
    if any(case.warning for case in cases):
        sheet.explain("*: has a warning.")


def interval_bounds(cases: Sequence[Case]) -> tuple[list[float], list[float]]:
    """The lows and the highs, with NaN, which is not drawn, where a case has none."""
    lows = [case.low or math.nan for case in cases]
    highs = [case.high or math.nan for case in cases]
    return lows, highs
