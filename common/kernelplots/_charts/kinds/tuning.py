"""A tuning sweep: each shape's winner, what each knob is worth, and how few configurations do."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._analysis.tuning import Tuning
from ..._model.enums import CHANGED
from ..._model.shape import Shape
from ..._wording.labels import declared_value_label, label
from ..._wording.text import percent, plural, ratio, shape_label, shorten
from ..canvas.bar_series import Bar, BarSeries, draw_bars, lay_bars_down
from ..canvas.placing import require_type
from ..canvas.ratios import draw_ratio_bars
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, new_sheet
from ..canvas.titles import Title

_MAX_SHAPES = 24
_COVER_SIZES = 5


def tuning_chart(tuning: Tuning) -> Figure:
    """Draw each shape's gain and winner, each knob's effect, and the worth of a few configurations.

    Args:
        tuning: From `tune`.

    Example:
        >>> results = kp.read("results.csv").where(impl="new")
        >>> figure = kp.tuning_chart(kp.tune(results, knobs="batch"))
    """
    require_type(tuning, Tuning, "tuning_chart", "tune()")
    knobs = ", ".join(map(label, tuning.knob_names))
    titles = [
        f"Gain of each shape's best ({knobs}) over {_spelled(tuning, tuning.default)}",
        "Share of the best with one knob fixed",
        "Share of the best with a few configurations",
    ]
    with new_sheet(titles, is_mixed=True) as (sheet, figure):
        gains, effects, covers = sheet.panel_axes
        sheet.record(
            gains,
            tuning,
            Title("Tuning", ending=f" of {plural(len(tuning.configs), 'configuration')}"),
            tuning.varying_dims,
        )
        _draw_gains(sheet, gains, tuning)
        _draw_knobs(sheet, effects, tuning)
        _draw_covers(sheet, covers, tuning)
    return figure


def _spelled(tuning: Tuning, config: Shape) -> str:
    return ", ".join(_value_text(knob, config.get(knob, "–")) for knob in tuning.knob_names)


def _value_text(knob: str, value: object) -> str:
    return declared_value_label(knob, value) or str(value)


def _draw_gains(sheet: Sheet, ax: Axes, tuning: Tuning) -> None:
    theme = sheet.theme
    cases = list(tuning.winners)
    if len(cases) > _MAX_SHAPES:
        cases = sorted(cases, key=lambda case: -(case.speedup or math.inf))[:_MAX_SHAPES]
        sheet.explain(f"Only the {_MAX_SHAPES} largest gains are drawn.")

    bars = []
    for case in cases:
        gain = ratio(case.speedup) if case.speedup else "no default"
        colour = theme.verdict_colour(case.verdict) if case.verdict else theme.muted
        text = f"{shorten(_spelled(tuning, case.best), 44)}\n{gain}"
        bars.append(Bar(case.speedup or math.nan, None, text, colour, theme.ink))
    if any(case.verdict not in (None, *CHANGED) for case in cases):
        sheet.explain("Grey: the default ties.")

    names = [shape_label(case.shape, tuning.varying_dims) or "Best" for case in cases]
    layout = lay_bars_down(sheet, ax, names, "", 1, [bar.label for bar in bars], pitch=0.1)
    sheet.reserve(ax, min_width=4)
    draw_ratio_bars(sheet, ax, [BarSeries("", theme.faster, bars)], layout, [])
    ax.set_xlabel(tuning.metric.words.name)


def _draw_knobs(sheet: Sheet, ax: Axes, tuning: Tuning) -> None:
    def bar(knob: str, value: object, share: float, colour: str) -> Bar:
        text = f"at {shorten(_value_text(knob, value), 14)}\n{share:.0%}"
        return Bar(100 * share, None, text, colour, sheet.theme.ink)

    best, worst = sheet.theme.faster, sheet.theme.quiet_series[0]
    at_best = [bar(knob.name, knob.best_value, knob.share_at_best, best) for knob in tuning.knobs]
    at_worst = [
        bar(knob.name, knob.worst_value, knob.share_at_worst, worst) for knob in tuning.knobs
    ]

    names = [label(knob.name) for knob in tuning.knobs]
    layout = lay_bars_down(sheet, ax, names, "", 2, [each.label for each in at_best + at_worst])
    sheet.reserve(ax, min_width=1.7)
    draw_bars(sheet, ax, [BarSeries("", best, at_best), BarSeries("", worst, at_worst)], layout)
    amount_scale("%", log=False, from_zero=True, headroom=0)(ax, "x", [100])
    ax.set_xlabel("At its best value, and at its worst")


def _draw_covers(sheet: Sheet, ax: Axes, tuning: Tuning) -> None:
    shares = []
    for count in range(1, _COVER_SIZES + 1):
        shares.append(tuning.cover_of(count).share_of_best)
        if shares[-1] > 1 - 1e-9:
            break
    bars = [
        Bar(100 * share, None, percent(share), sheet.theme.faster, sheet.theme.ink)
        for share in shares
    ]

    names = [f"best {count}" for count in range(1, len(bars) + 1)]
    layout = lay_bars_down(sheet, ax, names, "", 1, [bar.label for bar in bars])
    sheet.reserve(ax, min_width=1.7)
    draw_bars(sheet, ax, [BarSeries("", sheet.theme.faster, bars)], layout)
    amount_scale("%", log=False, from_zero=True, headroom=0)(ax, "x", [100])
    ax.set_xlabel("Each shape uses the fastest of them")
