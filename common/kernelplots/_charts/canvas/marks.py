"""Small marks and labels that several charts use."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from ..._analysis.case import Case, is_share
from ..._analysis.comparison import Comparison
from ..._collections import unique
from ..._model.enums import CHANGED, Verdict
from ..._wording.labels import label
from ..._wording.text import shorten
from .names import plain_name
from .page_size import TICK_SIZE, points
from .sheet import Sheet

#: Stands for a case in which the baseline failed, and the candidate did not.
BASELINE_BROKE = "†"
_FATES = {"OOM": "out of memory", "wrong": "a wrong output"}
_FAILURES = "failures"


def dodge(index: int, count: int, spacing: float) -> float:
    """How far from the centre of its group the mark of this index lies."""
    return (index - (count - 1) / 2) * spacing


def label_row(ax: Axes, y: float, text: str, colour: str, x: float = 1.015, **style: Any) -> None:
    """To the right of the Axes, where the labels of all rows line up."""
    transform = ax.get_yaxis_transform()
    ax.text(
        x, y, text, transform=transform, va="center", size=points(TICK_SIZE), color=colour, **style
    )


def label_bar_end(ax: Axes, x: float, y: float, text: str) -> None:
    ax.annotate(
        text,
        xy=(x, y),
        xytext=(4, 0),
        textcoords="offset points",
        va="center",
        size=points(TICK_SIZE),
        annotation_clip=False,
    )


def starred(sheet: Sheet, text: str, warning: object) -> str:
    if not (warning and sheet.marks_warnings):
        return text
    sheet.explain("*: has a warning.")
    return f"{text}*"


def mark_failures(
    sheet: Sheet, ax: Axes, fates: Mapping[float, str], colour: ColorType
) -> list[Line2D]:
    """`fates` are by their place on the x axis."""
    if not fates:
        return []
    for fate in unique(fates.values()):
        sheet.explain(f"× at the top: {_FATES.get(fate, fate)}.")

    # Each line's crosses lie a little under those of the line before.
    earlier = sum(line.get_gid() == _FAILURES for line in ax.lines)
    ys = np.full(len(fates), 1 - 0.04 * earlier)
    top_edge = ax.get_xaxis_transform()
    return ax.plot(
        list(fates),
        ys,
        "x",
        color=colour,
        markersize=6,
        transform=top_edge,
        clip_on=False,
        gid=_FAILURES,
    )


def explain_baseline_failure(sheet: Sheet, case: Case) -> None:
    baseline = shorten(plain_name(label(case.against)), 30)
    outcome = {"OOM": "ran out of memory", "wrong": "is wrong"}.get(case.fate, "failed")
    sheet.explain(f"{BASELINE_BROKE}: only the baseline, {baseline}, {outcome}.")


def uncompared_label(sheet: Sheet, case: Case) -> tuple[str, str]:
    """The text and its colour. Only the candidate's own fault is in red."""
    if case.only_baseline_broke:
        explain_baseline_failure(sheet, case)
        return BASELINE_BROKE, sheet.theme.ink
    return case.fate, sheet.theme.grey if case.excluded else sheet.theme.slower


def explain_verdict_colours(sheet: Sheet, comparison: Comparison) -> None:
    verdicts = set() if is_share(comparison.rows) else {case.verdict for case in comparison.rows}
    if Verdict.FASTER in verdicts:
        sheet.explain(f"Blue: {comparison.metric.words.gain}.")
    if Verdict.SLOWER in verdicts:
        sheet.explain(f"Red: {comparison.metric.words.loss}.")


def explain_verdict_marks(sheet: Sheet, cases: Sequence[Case]) -> None:
    unclear = [case for case in cases if case.is_compared and case.verdict not in CHANGED]
    if is_share(cases):
        unclear = []
    if any(case.low for case in unclear):
        sheet.explain("Grey: under the threshold, or too noisy to tell.")
    elif any(case.is_too_coarse for case in unclear):
        sheet.explain("Grey: too small a change to count, or too few digits to tell.")
    elif unclear:
        sheet.explain("Grey: too small a change to count.")


def interval_bounds(cases: Sequence[Case]) -> tuple[list[float], list[float]]:
    """The lows and the highs, with NaN, which is not drawn, where a case has none."""
    lows = [case.low or math.nan for case in cases]
    highs = [case.high or math.nan for case in cases]
    return lows, highs
