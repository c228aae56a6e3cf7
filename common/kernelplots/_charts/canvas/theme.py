"""The one look, which holds only while a chart is drawn or saved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager, rcsetup

WIDTH_INCHES, DPI = 8.0, 200
TITLE_SIZE, TEXT_SIZE, TICK_SIZE, FOOTER_SIZE = 12.5, 9.0, 8.5, 7.5

INK, GREY, FAINT = "#1f2328", "#59636e", "#e4e7eb"
FASTER, SLOWER, MUTED = "#2166ac", "#b2182b", "#aab1b9"
#: Okabe and Ito's colours, less their yellow, with an indigo and a brown from Paul Tol's.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#997700")
MARKERS = ("o", "s", "^", "D", "v", "P", "<")

#: Set by the builder, so that an implementation looks the same in all of an experiment's figures.
experiment_slots: ContextVar[Mapping[str, int] | None] = ContextVar(
    "experiment_slots", default=None
)
_themed = ContextVar("themed", default=False)

_NOT_STYLE = (
    "backend",
    "interactive",
    "toolbar",
    "timezone",
    "date.epoch",
    "webagg.",
    "figure.max_open_warning",
)
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "PingFang SC",
    "Microsoft YaHei",
)


@cache
def _settings() -> dict[Any, Any]:
    defaults = {
        key: mpl.rcParamsDefault[key]
        for key in mpl.rcParamsDefault
        if not key.startswith(_NOT_STYLE)
    }
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return defaults | {
        "font.family": ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]],
        "font.size": TEXT_SIZE,
        "text.color": INK,
        "figure.dpi": DPI,
        "figure.figsize": (WIDTH_INCHES, 4.5),
        "axes.edgecolor": MUTED,
        "axes.labelcolor": INK,
        "axes.labelsize": TEXT_SIZE,
        "axes.titlesize": TEXT_SIZE,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
        "grid.color": FAINT,
        "grid.linewidth": 0.6,
        "lines.linewidth": 1.5,
        "lines.markersize": 4,
        "legend.frameon": False,
        "legend.fontsize": TEXT_SIZE,
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in _TICKS.items()},
    }


_TICKS = {
    "color": MUTED,
    "labelcolor": INK,
    "labelsize": TICK_SIZE,
    "major.size": 2.5,
    "major.pad": 2.5,
}


@contextmanager
def theme() -> Iterator[None]:
    """Nested use changes nothing, so a plot script's own `rc_context` holds inside a build."""
    if _themed.get():
        yield
        return
    token = _themed.set(True)
    try:
        with mpl.rc_context(_settings()):
            yield
    finally:
        _themed.reset(token)


def style(slot: int, **extra: Any) -> dict[str, Any]:
    return {"color": COLOURS[slot % len(COLOURS)], "marker": MARKERS[slot % len(MARKERS)], **extra}


def ordered_colours(count: int) -> list[Any]:
    return [
        mpl.colormaps["viridis"](0.82 - 0.82 * index / max(count - 1, 1)) for index in range(count)
    ]


def contrasting(colour: Any) -> str:
    red, green, blue = (channel**2.2 for channel in mpl.colors.to_rgb(colour))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 else "white"
