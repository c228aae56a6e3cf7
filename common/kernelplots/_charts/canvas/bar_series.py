"""Groups of labelled bars, upright or lying, for every chart that has them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..limits import MAX_NAMED_BARS
from .hints import Subject
from .lettering import literal_lines, text_width
from .marks import dodge
from .names import plain_name
from .page_size import TICK_SIZE, points
from .scales import category_scale, wrap_name
from .sheet import Sheet
from .ticks import NAME_GAP, AxisName, set_axis_label

_MAX_TALL_PANELS = 4
#: The share of a group's room that its bars fill.
_GROUP_FILL = 0.84
_LABEL_SIZE = TICK_SIZE - 0.5
#: In inches: the least room for an upright bar with a turned label, and the room for a lying one.
_MIN_PITCH = 0.125
_ROW_PITCH = 0.16
_MAX_UPRIGHT = 52


class Bar(NamedTuple):
    #: NaN for none, as after a failure, where the label stands alone.
    value: float
    spread: tuple[float, float] | None
    label: str
    colour: str
    label_colour: str
    #: What it stands for, where that says more than its label.
    subject: Subject | None = None


class BarSeries(NamedTuple):
    #: For the legend. Empty for no entry.
    name: str
    colour: str
    #: One for each group, or None for a gap that needs no mark.
    bars: Sequence[Bar | None]


class BarLayout(NamedTuple):
    groups: Sequence[str]
    is_lying: bool
    #: For labels that stand on end, as the bars are narrower than they.
    is_turned: bool
    #: Whether there is room for the values at all.
    is_labelled: bool
    #: The share of the value axis to keep free for the labels.
    headroom: float
    #: Whether a ± must go under its value.
    is_narrow: bool = False

    @property
    def value_axis(self) -> AxisName:
        return "x" if self.is_lying else "y"


def lay_out_bars(
    sheet: Sheet, ax: Axes, groups: Sequence[str], title: str, series: int, labels: Sequence[str]
) -> BarLayout:
    """Upright, unless the groups' names need the room that lying bars leave them."""
    count = len(groups) * series
    sheet.count_cells(count)
    label_width = _widest(labels)
    pitch = sheet.likely_width / len(groups)
    name_width = max(
        text_width(wrap_name(plain_name(name), pitch - NAME_GAP), TICK_SIZE) for name in groups
    )
    are_words = name_width > 0.7 or (series == 1 and name_width > 0.45)
    names_fit = name_width + NAME_GAP <= pitch or not are_words

    is_narrow = label_width > pitch / series
    if is_narrow and series == 1:
        label_width = _widest(_stacked(text) for text in labels)

    # Two lines of label cannot stand on end.
    lines = max((_stacked(text) if is_narrow else text).count("\n") for text in ["", *labels]) + 1
    is_crowded = (lines > 1 and label_width > pitch) or (
        count > _MAX_UPRIGHT and len(sheet.panel_axes) == 1
    )
    if count <= MAX_NAMED_BARS and (is_crowded or not names_fit):
        return lay_bars_down(sheet, ax, groups, title, series, labels)

    category_scale(ax, "x", groups, 36, sheet.likely_width)
    set_axis_label(ax, "x", title, 60)
    ax.grid(True, axis="y")
    level_width = count * label_width / (_GROUP_FILL if series > 1 else 1)
    is_turned = level_width > sheet.likely_width
    needed = count * _MIN_PITCH / _GROUP_FILL if is_turned else level_width
    sheet.reserve(
        ax,
        min_width=max(needed, 1.2, min(len(groups) * (name_width + NAME_GAP), sheet.likely_width)),
    )
    # Among many panels each is lower, and a line of text takes more of it.
    per_line = 0.07 if len(sheet.panel_axes) <= _MAX_TALL_PANELS else 0.15
    headroom = 0.08 + 0.45 * label_width if is_turned else 0.05 + per_line * lines
    return BarLayout(
        groups,
        False,
        is_turned,
        is_labelled=count <= _MAX_UPRIGHT,
        headroom=headroom,
        is_narrow=is_narrow,
    )


def lay_bars_down(
    sheet: Sheet,
    ax: Axes,
    groups: Sequence[str],
    title: str,
    series: int,
    labels: Sequence[str],
    pitch: float = _ROW_PITCH,
) -> BarLayout:
    category_scale(ax, "y", groups, 64 if len(sheet.panel_axes) == 1 or sheet.is_mixed else 48)
    # Names speak for themselves, and numbers do not.
    set_axis_label(ax, "y", title if groups[0][:1].isdigit() else "", 40)
    height = len(groups) * (series * pitch + 0.09) + 0.1
    sheet.reserve(
        ax, min_width=2.2, height=max(height, 0.9), overhang=_widest(map(_on_one_line, labels))
    )
    ax.grid(True, axis="x")
    return BarLayout(groups, is_lying=True, is_turned=False, is_labelled=True, headroom=0.03)


def _widest(labels: Iterable[str]) -> float:
    return max(text_width(text, _LABEL_SIZE) for text in ["–", *labels]) + 0.05


def _stacked(text: str) -> str:
    return text.replace(" ± ", "\n± ")


def _on_one_line(text: str) -> str:
    """What stands above a bar's value comes after it, in brackets."""
    remark, _, value = text.rpartition("\n")
    return f"{value} ({remark})" if remark else value


def draw_bars(
    sheet: Sheet,
    ax: Axes,
    all_series: Sequence[BarSeries],
    layout: BarLayout,
    *,
    as_dots: bool = False,
) -> None:
    """Bars grow out of zero. Dots serve an axis that is cut, where a bar's length would lie."""
    spacing = _GROUP_FILL / len(all_series)
    # A few bars need not be as wide as the page.
    thickness = spacing * 0.92 if len(all_series) > 1 or layout.is_lying else 0.66
    for index, series in enumerate(all_series):
        offset = dodge(index, len(all_series), spacing)
        bars = {group + offset: bar for group, bar in enumerate(series.bars) if bar}
        valid = {place: bar for place, bar in bars.items() if not math.isnan(bar.value)}

        handle: Artist = Patch(color=series.colour)
        if valid and as_dots:
            handle = _draw_dots(ax, series, valid, layout)
        elif valid:
            hatch = sheet.palette.hatch_of(series.colour) if series.name else ""
            handle = _draw_rectangles(ax, series, valid, layout, thickness, hatch)
        if series.name:
            sheet.add_to_legend(series.name, handle)

        _draw_spreads(sheet, ax, valid, layout)
        for place, bar in bars.items():
            if place in valid:
                x, y = (bar.value, place) if layout.is_lying else (place, bar.value)
                name = ", ".join(filter(None, [layout.groups[round(place)], series.name]))
                sheet.hint(ax, x, y, bar.subject or f"{name}: {_on_one_line(bar.label)}")
            # A gap is always explained, however many bars there are.
            if layout.is_labelled or place not in valid:
                _label_bar(sheet, ax, place, bar, layout, lift=5 if as_dots else 2)


def _draw_rectangles(
    ax: Axes,
    series: BarSeries,
    bars: dict[float, Bar],
    layout: BarLayout,
    thickness: float,
    hatch: str,
) -> Artist:
    draw = ax.barh if layout.is_lying else ax.bar
    lengths = [bar.value for bar in bars.values()]
    colours = [bar.colour for bar in bars.values()]
    patches = draw(
        list(bars),
        lengths,
        thickness,
        color=colours,
        hatch=hatch or None,
        label=series.name or None,
    )
    # The legend follows a bar that has the series' own colour.
    if series.colour in colours:
        return cast(Artist, patches[colours.index(series.colour)])
    return Patch(color=series.colour)


def _draw_dots(ax: Axes, series: BarSeries, bars: dict[float, Bar], layout: BarLayout) -> Artist:
    places, values = list(bars), [bar.value for bar in bars.values()]
    xs, ys = (values, places) if layout.is_lying else (places, values)
    ax.scatter(
        xs, ys, 42, [bar.colour for bar in bars.values()], zorder=3, label=series.name or None
    )
    ax.grid(True)
    return Line2D([], [], color=series.colour, marker="o", markersize=6.5, linestyle="")


def _draw_spreads(sheet: Sheet, ax: Axes, bars: dict[float, Bar], layout: BarLayout) -> None:
    spreads = {place: bar.spread for place, bar in bars.items() if bar.spread}
    if spreads:
        lows, highs = zip(*spreads.values(), strict=True)
        draw = ax.hlines if layout.is_lying else ax.vlines
        draw(list(spreads), lows, highs, color=sheet.theme.ink, linewidth=0.9, zorder=4)


def _label_bar(
    sheet: Sheet, ax: Axes, place: float, bar: Bar, layout: BarLayout, lift: int
) -> None:
    """Beyond the bar's end and its spread. Without a bar, at the foot of the axis."""
    is_absent = math.isnan(bar.value)
    end = 0 if is_absent else max(bar.value, *(bar.spread or ()), 0)
    value_coordinates = "axes fraction" if is_absent else "data"

    text = _stacked(bar.label) if layout.is_narrow else bar.label
    style: dict[str, Any]
    if layout.is_lying:
        text = _on_one_line(text)
        style = {
            "xy": (end, place),
            "xycoords": (value_coordinates, "data"),
            "xytext": (lift + 1, 0),
            "va": "center",
        }
    else:
        style = {"xy": (place, end), "xycoords": ("data", value_coordinates), "ha": "center"}
        style |= {"xytext": (0, lift), "va": "bottom"}
    ax.annotate(
        literal_lines(text),
        textcoords="offset points",
        size=points(_LABEL_SIZE),
        rotation=90 if layout.is_turned else 0,
        color=bar.label_colour,
        annotation_clip=False,
        # The line at 1× would run through it.
        bbox={"facecolor": sheet.theme.background, "linewidth": 0, "pad": 0.4},
        **style,
    )
