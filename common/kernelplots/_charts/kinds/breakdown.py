"""Kernel time as bars: one for each kernel of a profile, or a stack for each profile."""

from collections.abc import Callable
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._analysis.parts import ROUNDING_FACTOR
from ..._model.breakdown import REMAINDER, Breakdown, KernelTimes
from ..._wording.text import duration, percent, plural
from ..canvas.marks import label_bar_end
from ..canvas.page_size import TICK_SIZE, points
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale, category_scale, time_speller
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title
from ..limits import MAX_STACKS, TooLarge

_TITLE = "Where the kernel time goes"
_MAX_KERNEL_BARS = 20
_BAR_HEIGHT = 0.74
#: A part of a stack is labelled if it takes more than this share of the axis.
_MIN_LABELLED_SHARE = 0.075


class KernelStyle(NamedTuple):
    #: Its entry in the legend.
    label: str
    colour: str


class _Panel(NamedTuple):
    ax: Axes
    breakdown: Breakdown


def breakdown(profiles: Breakdown, *, percentages: bool = False, ax: Axes | None = None) -> Axes:
    """Draw where the time goes: a bar for each kernel, or for several profiles a stack for each.

    Args:
        profiles: From `read_profiles`, `parts` or a `ProfileSource`.
        percentages: Whether to scale every stack to its own total.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.breakdown(kp.read_profiles("trace.json"))
    """
    require_type(profiles, Breakdown, "breakdown", "read_profiles(), parts() or a ProfileSource")
    if len(profiles.profiles) > MAX_STACKS:
        raise TooLarge(
            f"{len(profiles.profiles):,} stacks are too many to read. "
            f"Select at most {MAX_STACKS} with where()."
        )

    # Parts that came from columns of times have no calls.
    is_from_profiler = any(profile.kernels[0].calls for profile in profiles.profiles)
    with drawing(ax) as (sheet, ax):
        sheet.record(ax, profiles, Title(_TITLE), profiles.varying_dims)
        if is_from_profiler:
            if profiles.per_step:
                sheet.explain("Mean of each profile's steps.")
            else:
                sheet.explain("Sums over each whole profile.")
            sheet.explain("Copies and host time are not counted.")

        def finish(panels: list[_Panel]) -> None:
            if is_from_profiler and len(panels) == len(profiles.profiles) == 1:
                _draw_kernels(sheet, ax, profiles)
            else:
                _draw_stacks(sheet, panels, percentages)

        sheet.defer("breakdown", finish, _Panel(ax, profiles))
    return ax


def kernel_styles(sheet: Sheet, breakdowns: list[Breakdown]) -> dict[str, KernelStyle]:
    """By full name, from the largest. The largest have their own colour, and the rest share one."""
    theme = sheet.theme
    short_names: dict[str, str] = {}
    for each in breakdowns:
        short_names |= {name: each.kernel_label(name) for name in each.short_names}

    coloured = [name for name in short_names if name != REMAINDER]
    if len(coloured) > len(theme.series):
        coloured = coloured[: len(theme.series) - 1]

    # A kernel keeps its colour across figures, unless two would then have the same.
    colours = [sheet.palette.look(name).colour for name in coloured]
    if len(set(colours)) < len(colours):
        colours = list(theme.series)

    styles = dict.fromkeys(short_names, KernelStyle("other kernels", theme.muted))
    for name, colour in zip(coloured, colours, strict=False):
        styles[name] = KernelStyle(short_names[name], colour)
    if REMAINDER in styles:
        styles[REMAINDER] = KernelStyle(REMAINDER, theme.faint)
    return styles


def _draw_stacks(sheet: Sheet, panels: list[_Panel], percentages: bool) -> None:
    styles = kernel_styles(sheet, [panel.breakdown for panel in panels])
    for text, colour in styles.values():
        sheet.add_to_legend(text, Patch(color=colour))

    totals = [
        each.comparable_times(profile).total for _, each in panels for profile in each.profiles
    ]
    spell = time_speller(totals)
    longest = [_longest_stack(panel.breakdown, percentages) for panel in panels]
    for (ax, profiles), own_longest in zip(panels, longest, strict=True):
        reach = max(longest) if sheet.shares_scales else own_longest
        for y, profile in enumerate(profiles.profiles):
            times = profiles.comparable_times(profile)
            _draw_stack(sheet, ax, y, times, styles, reach, percentages, spell)

        labels = [profiles.label_of(profile) for profile in profiles.profiles]
        _set_up_axes(sheet, ax, labels, reach, percentages, profiles.per_step)
        sheet.reserve(ax, overhang=0.5)


def _longest_stack(profiles: Breakdown, percentages: bool) -> float:
    lengths = []
    for profile in profiles.profiles:
        by_kernel, total = profiles.comparable_times(profile)
        length = max(total, sum(by_kernel.values()))
        lengths.append(length / (total / 100) if percentages else length)
    return max(lengths)


def _draw_stack(
    sheet: Sheet,
    ax: Axes,
    y: int,
    times: KernelTimes,
    styles: dict[str, KernelStyle],
    reach: float,
    percentages: bool,
    spell: Callable[[float], str],
) -> None:
    theme = sheet.theme
    time_by_style = dict.fromkeys(styles.values(), 0.0)
    for name, time in times.by_kernel.items():
        time_by_style[styles[name]] += time

    left = 0.0
    for (name, colour), time in time_by_style.items():
        length = 100 * time / times.total if percentages else time
        if time:
            sheet.hint(ax, left + length / 2, y, f"{name}: {spell(time)}")
        ax.barh(
            y, length, _BAR_HEIGHT, left, color=colour, edgecolor=theme.background, linewidth=0.4
        )
        if length > _MIN_LABELLED_SHARE * reach * (2.6 if sheet.page.is_narrow else 1):
            ax.text(
                left + length / 2,
                y,
                percent(time / times.total),
                ha="center",
                va="center",
                size=points(TICK_SIZE - 1),
                color=theme.text_on(colour),
            )
        left += length

    if sum(times.by_kernel.values()) > times.total * ROUNDING_FACTOR:
        total_at = 100 if percentages else times.total
        ax.vlines(total_at, y - 0.45, y + 0.45, color=theme.ink, linewidth=1.2)
        sheet.explain("Line: the measured total, where the parts add up to more.")
    label_bar_end(ax, left, y, spell(times.total))


def _draw_kernels(sheet: Sheet, ax: Axes, profiles: Breakdown) -> None:
    (profile,) = profiles.profiles
    by_kernel, total = profiles.comparable_times(profile)
    ranked = sorted(by_kernel, key=lambda name: -by_kernel[name])
    longest, rest = ranked[:_MAX_KERNEL_BARS], ranked[_MAX_KERNEL_BARS:]

    labels = [profiles.kernel_label(name) for name in longest]
    times = [by_kernel[name] for name in longest]
    colours = [sheet.theme.series[0] for _ in longest]
    if rest:
        labels.append(plural(len(rest), "other kernel"))
        times.append(sum(by_kernel[name] for name in rest))
        colours.append(sheet.theme.muted)

    spell = time_speller(times)
    ax.barh(range(len(times)), times, _BAR_HEIGHT, color=colours)
    for y, time in enumerate(times):
        text = f"{spell(time)} ({percent(time / total)})"
        label_bar_end(ax, time, y, text)
        sheet.hint(ax, time, y, f"{labels[y]}: {text}")

    ending = f" ({duration(total)}{' a step' if profiles.per_step else ''})"
    sheet.retitle(ax, Title(_TITLE, ending=ending))
    _set_up_axes(sheet, ax, labels, max(times), percentages=False, per_step=profiles.per_step)
    sheet.reserve(ax, overhang=0.95)


def _set_up_axes(
    sheet: Sheet, ax: Axes, labels: list[str], reach: float, percentages: bool, per_step: bool
) -> None:
    sheet.reserve(ax, min_width=5, height=max(0.24 * len(labels) + 0.1, 0.9))
    category_scale(ax, "y", labels, 48)

    scale = amount_scale("%" if percentages else "µs", log=False, from_zero=True, headroom=0.002)
    scale(ax, "x", [reach])
    if percentages:
        ax.set_xlabel("Share of the total")
    else:
        ax.set_xlabel("Kernel time a step" if per_step else "Kernel time")
    ax.grid(True, axis="x")
