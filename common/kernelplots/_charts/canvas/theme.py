"""The look of every figure: its measures, and one value that holds all its colours."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib import font_manager, rcsetup
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, to_rgb
from matplotlib.typing import ColorType

from ..._model.enums import Verdict
from .page_size import DEFAULT_FONT, TEXT_SIZE, TICK_SIZE, PageSize

WIDTH_INCHES = 8.0
DPI = 200
_CJK_FONTS = (
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("PingFang SC", "Microsoft YaHei"),
)
#: The prefixes of matplotlib's settings that are no part of a figure's look.
_NOT_STYLE = (
    *("backend", "interactive", "toolbar", "timezone", "date.epoch"),
    *("webagg.", "figure.max_open_warning"),
)


class Ramp(NamedTuple):
    """A stretch of one of matplotlib's colour maps."""

    name: str
    start: float
    #: Negative to run backwards.
    length: float

    def colours(self, count: int) -> list[ColorType]:
        colour_map = mpl.colormaps[self.name]
        steps = max(count - 1, 1)
        return [colour_map(self.start + self.length * step / steps) for step in range(count)]


@dataclass(frozen=True, kw_only=True)
class Theme:
    background: str
    #: Text and marks, from the strongest to the weakest.
    ink: str
    grey: str
    muted: str
    faint: str

    faster: str
    slower: str
    #: The text of a heatmap cell whose output is wrong, on a ground of ink.
    alert: str
    #: The ground of a heatmap cell that is within noise.
    noise: str
    #: (position, colour) from the slowest to the fastest.
    speedup_stops: tuple[tuple[float, str], ...]

    #: For implementations and kernels, in the order that they are handed out.
    series: tuple[str, ...]
    #: The same for baselines.
    quiet_series: tuple[str, ...]
    #: For the ordered values of a dimension.
    ordered_ramp: Ramp
    #: For a heatmap of measured values.
    value_ramp: Ramp

    #: From far short of a reference up to it.
    share_ramp: Ramp
    lanes_used: str
    lanes_wasted: str
    lanes_always_true: str
    lanes_ramp: Ramp

    #: The author's own choice for every heatmap.
    colormap: str | None = None

    def series_colour(self, slot: int) -> str:
        return self.series[slot % len(self.series)]

    def verdict_colour(self, verdict: Verdict) -> str:
        return {Verdict.FASTER: self.faster, Verdict.SLOWER: self.slower}.get(verdict, self.muted)

    def text_on(self, fill: ColorType) -> str:
        """The colour of text that can be read on this one."""
        is_light_theme = _luminance(self.background) > 0.5
        is_light_fill = _luminance(fill) > 0.22
        return self.ink if is_light_fill == is_light_theme else self.background

    @cached_property
    def speedup_colours(self) -> Colormap:
        if self.colormap:
            return mpl.colormaps[self.colormap]
        # An odd number of steps gives 1× a colour of its own.
        return LinearSegmentedColormap.from_list("speedup", list(self.speedup_stops), 255)

    @cached_property
    def value_colours(self) -> Colormap:
        return self._colours_of(self.value_ramp)

    @cached_property
    def share_colours(self) -> Colormap:
        return self._colours_of(self.share_ramp)

    @cached_property
    def lane_colours(self) -> Colormap:
        return self._colours_of(self.lanes_ramp)

    def _colours_of(self, ramp: Ramp) -> Colormap:
        return mpl.colormaps[self.colormap] if self.colormap else ListedColormap(ramp.colours(128))

    @cached_property
    def rc_params(self) -> dict[Any, Any]:
        """All of matplotlib's style, so that nothing is left to the user's matplotlibrc."""
        defaults = mpl.rcParamsDefault
        params: dict[Any, Any] = {
            key: defaults[key] for key in defaults if not key.startswith(_NOT_STYLE)
        }
        params |= {
            "text.color": self.ink,
            "figure.dpi": DPI,
            "figure.figsize": (WIDTH_INCHES, 4.5),
            "figure.facecolor": self.background,
            "axes.facecolor": self.background,
            "axes.edgecolor": self.muted,
            "axes.labelcolor": self.ink,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "axes.prop_cycle": rcsetup.cycler(color=self.series),
            # Grid lines mark the ticks.
            "xtick.bottom": False,
            "ytick.left": False,
            "grid.color": self.faint,
            "grid.linewidth": 0.6,
            "legend.frameon": False,
        }
        for ticks in ("xtick", "ytick"):
            params |= {
                f"{ticks}.color": self.muted,
                f"{ticks}.labelcolor": self.ink,
                f"{ticks}.major.size": 1.5,
            }
        return params


def page_params(page: PageSize) -> dict[Any, Any]:
    """What a page's size and font change in matplotlib's style."""
    sizes = dict.fromkeys(("font.size", "axes.labelsize", "axes.titlesize"), TEXT_SIZE)
    sizes |= {"legend.fontsize": TEXT_SIZE, "lines.linewidth": 1.5, "lines.markersize": 4}
    for ticks in ("xtick", "ytick"):
        sizes |= {f"{ticks}.labelsize": TICK_SIZE, f"{ticks}.major.pad": 2.5}
    zoomed = {name: size * page.zoom for name, size in sizes.items()}
    families = list(dict.fromkeys([page.font, *_font_families()]))
    return {**zoomed, "font.family": families, "hatch.linewidth": 0.5}


def _luminance(colour: ColorType) -> float:
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def _font_families() -> list[str]:
    """The font that matplotlib ships, then one for Chinese, Japanese and Korean if there is any."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fallbacks = [name for name in _CJK_FONTS if name in installed]
    return [DEFAULT_FONT, *fallbacks[:1]]


LIGHT = Theme(
    background="#ffffff",
    ink="#1f2328",
    grey="#59636e",
    muted="#aab1b9",
    faint="#e4e7eb",
    faster="#2166ac",
    slower="#b2182b",
    alert="#ffd24d",
    noise="#eceef0",
    # Steep near the middle, so that a small but real change is not taken for grey.
    speedup_stops=(
        (0, "#dc5f4b"),
        (0.15, "#ee9476"),
        (0.3, "#f7bda1"),
        (0.45, "#fbdfd0"),
        (0.5, "#f7f7f7"),
        (0.55, "#d9eaf5"),
        (0.7, "#b0d5e8"),
        (0.85, "#7ab7db"),
        (1, "#3f8fc6"),
    ),
    # Of these only two are greys, and those are far apart.
    quiet_series=("#a3abb4", "#3d444d", "#c0ae8c", "#8d7396"),
    # Okabe and Ito's colours, less their yellow, with an indigo and a brown from Paul Tol's.
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#997700"),
    ordered_ramp=Ramp("viridis", 0.82, -0.82),
    value_ramp=Ramp("GnBu", 0.03, 0.72),
    share_ramp=Ramp("RdYlBu", 0.2, 0.62),
    lanes_used="#56b4e9",
    lanes_wasted="#e69f00",
    lanes_always_true="#0072b2",
    lanes_ramp=Ramp("Oranges", 0.85, -0.83),
)


#: On the ground of GitHub's dark pages.
DARK = Theme(
    background="#0d1117",
    ink="#e6edf3",
    grey="#9ba4ae",
    muted="#59636e",
    faint="#242b33",
    faster="#58a6ff",
    slower="#ff7b72",
    alert="#9a3c00",
    noise="#1c222a",
    speedup_stops=(
        (0, "#ff8f7d"),
        (0.2, "#b5473c"),
        (0.45, "#4a2527"),
        (0.5, "#21262d"),
        (0.55, "#1b3550"),
        (0.8, "#2a6fb8"),
        (1, "#7dbdff"),
    ),
    series=("#56b4e9", "#e69f00", "#2fc495", "#e08fc0", "#f0e442", "#ff7f3f", "#9d91f0", "#c2a83e"),
    quiet_series=("#6e7781", "#d5dae0", "#a8987a", "#9a83a3"),
    ordered_ramp=Ramp("viridis", 0.95, -0.7),
    value_ramp=Ramp("viridis", 0.12, 0.78),
    share_ramp=Ramp("RdYlBu", 0.15, 0.72),
    lanes_used="#2f81b7",
    lanes_wasted="#e69f00",
    lanes_always_true="#7dbdff",
    lanes_ramp=Ramp("copper", 0.95, -0.85),
)
