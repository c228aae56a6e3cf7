"""One step's kernels in order, in place of a profiler screenshot."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ..._collections import group_by, unique
from ..._errors import InputError
from ..._model.breakdown import Breakdown
from ..._model.profile import Profile
from ..._wording.text import duration, listing
from ..canvas.marks import label_bar_end
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale, category_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title
from ..limits import MAX_CELLS
from .breakdown import KernelStyle, kernel_styles

_MAX_STREAMS = 8
_BAR_HEIGHT = 0.66


def timeline(profiles: Breakdown, *, step: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw one step's launches, with a row for each stream of each profile, on one time scale.

    Args:
        profiles: From `read_profiles` or a `ProfileSource`. They must have start times.
        step: The profiler's number of the step. Default: the one of median kernel time.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.timeline(kp.read_profiles("trace.json"), step=1)
    """
    require_type(profiles, Breakdown, "timeline", "read_profiles() or a ProfileSource")
    steps = [_choose_step(profile, step) for profile in profiles.profiles]
    title = Title("Timeline", "one step" if profiles.per_step else "")

    with drawing(ax) as (sheet, ax):
        sheet.record(ax, profiles, title, profiles.varying_dims)
        styles = kernel_styles(sheet, [profiles])
        copy_style = KernelStyle("copy", sheet.theme.ink)

        labels: list[str] = []
        lengths = []
        used_styles = set()
        for profile, number in zip(profiles.profiles, steps, strict=True):
            launches = _launches_in(sheet, profile, number)
            names = [profile.launch_names[index] for index in launches["name"].tolist()]
            launch_styles = [styles.get(name, copy_style) for name in names]
            used_styles.update(launch_styles)
            streams = _draw_streams(sheet, ax, launches, launch_styles, first_row=len(labels))

            lengths.append(_length_us(launches))
            label_bar_end(ax, lengths[-1], len(labels), duration(lengths[-1]))
            labels += _row_labels(profiles.label_of(profile), number, streams)

        for style in (*styles.values(), copy_style):
            if style in used_styles:
                sheet.add_to_legend(style.label, Patch(color=style.colour))
        sheet.explain("Gaps: the stream is idle.")

        sheet.reserve(ax, min_width=5, height=0.42 * len(labels) + 0.15, overhang=0.5)
        category_scale(ax, "y", labels, 44)
        scale = amount_scale("µs", log=False, from_zero=True, headroom=0.002)
        sheet.scale(ax, "x", "Time since the first launch on the device", scale, lengths)
        ax.grid(True, axis="x")
    return ax


def _choose_step(profile: Profile, wanted: int | None) -> int | None:
    """None for a profile without steps, all of which is drawn."""
    if not len(profile.launches):
        raise InputError(
            f"{profile.label}: it has no start times, so no timeline can be drawn. Give a trace."
        )

    # Only the first launches of a long trace are kept.
    kept = set(np.unique(profile.launches["step"]).tolist())
    by_time = sorted(profile.steps, key=lambda step: step.total_us)
    numbers = [step.number for step in by_time if step.number in kept]
    if wanted is None:
        return numbers[len(numbers) // 2] if numbers else None
    if wanted not in numbers:
        choices = f"Choose from: {listing(sorted(numbers))}." if numbers else "It marks no steps."
        raise InputError(f"{profile.label}: there is no step {wanted} to draw. {choices}")
    return wanted


def _launches_in(sheet: Sheet, profile: Profile, step: int | None) -> NDArray[np.void]:
    launches = np.sort(profile.launches, order="start")
    if step is not None:
        launches = launches[launches["step"] == step]
    if len(launches) > MAX_CELLS:
        sheet.explain(f"Only the first {MAX_CELLS:,} launches are drawn.")
    return launches[:MAX_CELLS]


def _length_us(launches: NDArray[np.void]) -> float:
    return float((launches["start"] + launches["time"]).max() - launches["start"].min())


def _draw_streams(
    sheet: Sheet, ax: Axes, launches: NDArray[np.void], styles: list[KernelStyle], first_row: int
) -> int:
    """Returns how many rows were drawn."""
    lanes = launches["lane"].tolist()
    row_of_lane = {lane: min(row, _MAX_STREAMS - 1) for row, lane in enumerate(unique(lanes))}
    if len(row_of_lane) > _MAX_STREAMS:
        sheet.explain(f"Stream {_MAX_STREAMS} holds all later ones.")

    spans = np.column_stack([launches["start"] - launches["start"].min(), launches["time"]])
    by_row = group_by(range(len(lanes)), lambda launch: row_of_lane[lanes[launch]])
    for row, members in by_row.items():
        colours = [styles[launch].colour for launch in members]
        extent = first_row + row - _BAR_HEIGHT / 2, _BAR_HEIGHT
        # The edge keeps a very short kernel visible.
        ax.broken_barh(
            spans[members].tolist(), extent, facecolors=colours, edgecolors=colours, linewidth=0.2
        )
    return len(by_row)


def _row_labels(label: str, step: int | None, streams: int) -> list[str]:
    if step is not None:
        label += f", step {step}"
    if streams == 1:
        return [label]
    return [f"{label}, stream {stream}" for stream in range(1, streams + 1)]
