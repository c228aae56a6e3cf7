"""Kernel time as bars: one for each kernel of a profile, or a stacked one for each of several profiles."""

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._model.breakdown import Breakdown
from ..._model.profile import REMAINDER
from ..._wording.text import amount, percent, plural
from ..canvas.placing import require_type
from ..canvas.scales import amounts, categories
from ..canvas.sheet import Sheet, TooLarge, drawing
from ..canvas.theme import COLOURS, FAINT, INK, MUTED, TICK_SIZE, contrasting

MAX_STACKS, _MAX_BARS, OTHER = 120, 20, "other kernels"


def breakdown(profiles: Breakdown, *, percentages: bool = False, ax: Axes | None = None) -> Axes:
    """Where the time goes. With `percentages`, every stack is scaled to its own total."""
    require_type(profiles, Breakdown, "breakdown", "read_profiles(), parts() or a ProfileSource")
    if len(profiles.profiles) > MAX_STACKS:
        raise TooLarge(
            f"{len(profiles.profiles):,} stacks are too many to read. Select at most {MAX_STACKS} with where()."
        )
    with drawing(ax) as (sheet, ax):
        counted = any(kernel.calls for profile in profiles.profiles for kernel in profile.kernels)
        sheet.show(ax, profiles, "Where the kernel time goes", profiles.varying_dims)
        if counted:
            sheet.explain(
                "Mean of each profile's steps."
                if profiles.per_step
                else "Sums over each whole profile."
            )
            sheet.explain("Copies and host time are not counted.")
        sheet.together(
            "stacks", lambda items: _draw(sheet, items, percentages, counted), (ax, profiles)
        )
    return ax


def kernel_colours(sheet: Sheet, breakdowns: list[Breakdown]) -> dict[str, tuple[str, str]]:
    """The legend entry and colour of each kernel. The largest have their own and the rest share one."""
    names = {name: short for one in breakdowns for name, short in one.short_names.items()}
    named = [name for name in names if name != REMAINDER]
    named = named if len(named) <= len(COLOURS) else named[: len(COLOURS) - 1]
    slots = [sheet.slot(name) % len(COLOURS) for name in named]
    slots = slots if len(set(slots)) == len(slots) else list(range(len(named)))
    looks = dict.fromkeys(names, (OTHER, MUTED)) | {
        name: (names[name], COLOURS[slot]) for name, slot in zip(named, slots, strict=True)
    }
    return looks | ({REMAINDER: (REMAINDER, FAINT)} if REMAINDER in names else {})


def _draw(
    sheet: Sheet, items: list[tuple[Axes, Breakdown]], percentages: bool, counted: bool
) -> None:
    if counted and len(items) == 1 == len(items[0][1].profiles):
        _kernels(sheet, *items[0])
        return
    looks = kernel_colours(sheet, [one for _, one in items])
    sheet.legend |= {label: Patch(color=colour) for label, colour in looks.values()}
    stacks = {
        profile: one.comparable_times(profile) for _, one in items for profile in one.profiles
    }
    lengths = {
        profile: max(total, sum(times.values())) / (total / 100 if percentages else 1)
        for profile, (times, total) in stacks.items()
    }
    for ax, one in items:
        reach = max(
            lengths.values() if sheet.share else (lengths[profile] for profile in one.profiles)
        )
        for row, profile in enumerate(one.profiles):
            times, total = stacks[profile]
            left = 0.0
            for look in dict.fromkeys(looks.values()):
                time = sum(time for name, time in times.items() if looks[name] == look)
                length = 100 * time / total if percentages else time
                ax.barh(row, length, 0.74, left, color=look[1], edgecolor="white", linewidth=0.4)
                if length > 0.075 * reach:
                    ax.text(
                        left + length / 2,
                        row,
                        percent(time / total),
                        ha="center",
                        va="center",
                        size=TICK_SIZE - 1,
                        color=contrasting(look[1]),
                    )
                left += length
            if sum(times.values()) > total * (1 + 1e-9):
                ax.vlines(
                    100 if percentages else total, row - 0.45, row + 0.45, color=INK, linewidth=1.2
                )
                sheet.explain("Black line: the measured total, where the parts add up to more.")
            ax.annotate(
                amount(total, "µs"),
                (left, row),
                (4, 0),
                textcoords="offset points",
                va="center",
                size=TICK_SIZE,
                annotation_clip=False,
            )
        _frame(
            sheet,
            ax,
            [one.label_of(profile) for profile in one.profiles],
            reach,
            "%" if percentages else "µs",
            one.per_step,
        )
        sheet.panel(ax).overhang = 0.5


def _kernels(sheet: Sheet, ax: Axes, one: Breakdown) -> None:
    (profile,) = one.profiles
    times, total = one.comparable_times(profile)
    ranked = sorted(times.items(), key=lambda item: -item[1])
    rows = [(one.short_names[name], time) for name, time in ranked[:_MAX_BARS]]
    if rest := ranked[_MAX_BARS:]:
        rows.append((plural(len(rest), "other kernel"), sum(time for _, time in rest)))
    ax.barh(
        range(len(rows)),
        [time for _, time in rows],
        0.74,
        color=[COLOURS[0]] * min(len(rows), _MAX_BARS) + [MUTED],
    )
    for row, (_, time) in enumerate(rows):
        text = f"{amount(time, 'µs')} ({percent(time / total)})"
        ax.annotate(
            text,
            (time, row),
            (4, 0),
            textcoords="offset points",
            va="center",
            size=TICK_SIZE,
            annotation_clip=False,
        )
    sheet.title = f"{sheet.title}: {one.label_of(profile)}, {amount(total, 'µs')}{' a step' if one.per_step else ''}"
    _frame(sheet, ax, [name for name, _ in rows], max(time for _, time in rows), "µs", one.per_step)
    sheet.panel(ax).overhang = 0.95


def _frame(
    sheet: Sheet, ax: Axes, labels: list[str], reach: float, unit: str, per_step: bool
) -> None:
    panel = sheet.panel(ax)
    panel.least_width, panel.height = 5, max(0.24 * len(labels) + 0.1, 0.9)
    categories(ax, "y", labels, 48)
    amounts(unit, log=False, headroom=0.002)(ax, "x", [reach])
    ax.set_xlabel("Share of the total" if unit == "%" else "Kernel time" + " a step" * per_step)
    ax.grid(True, axis="x")
