"""One step's kernels in order, in place of a profiler screenshot."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ..._errors import InputError
from ..._model.breakdown import Breakdown
from ..._model.profile import Profile
from ..._wording.text import amount, listing
from ..canvas.placing import require_type
from ..canvas.scales import amounts, categories
from ..canvas.sheet import Sheet, drawing
from ..canvas.theme import INK, TICK_SIZE
from ..plotted import MAX_CELLS
from .breakdown import kernel_colours

_COPY, _MAX_LANES = ("copy", INK), 8


def timeline(profiles: Breakdown, *, step: int | None = None, ax: Axes | None = None) -> Axes:
    """A row for each stream of each profile, on one time scale. `step` defaults to the step of median kernel time."""
    require_type(profiles, Breakdown, "timeline", "read_profiles() or a ProfileSource")
    chosen = [_launches(profile, step) for profile in profiles.profiles]
    with drawing(ax) as (sheet, ax):
        sheet.show(
            ax,
            profiles,
            "Timeline of one step" if profiles.per_step else "Timeline",
            profiles.varying_dims,
        )
        looks = kernel_colours(sheet, [profiles])
        labels: list[str] = []
        ends = []
        for profile, (number, launches) in zip(profiles.profiles, chosen, strict=True):
            if len(launches) > MAX_CELLS:
                launches = launches[:MAX_CELLS]
                sheet.explain(f"Only the first {MAX_CELLS:,} launches are drawn.")
            label = profiles.label_of(profile) + (f", step {number}" if number is not None else "")
            kinds = [
                looks.get(profile.launch_names[name], _COPY) for name in launches["name"].tolist()
            ]
            lanes = _draw(sheet, ax, launches, kinds, len(labels))
            ends.append(
                float((launches["start"] + launches["time"]).max() - launches["start"].min())
            )
            ax.annotate(
                amount(ends[-1], "µs"),
                (ends[-1], len(labels)),
                (4, 0),
                textcoords="offset points",
                va="center",
                size=TICK_SIZE,
                annotation_clip=False,
            )
            labels += (
                [label] if lanes == 1 else [f"{label}, stream {lane + 1}" for lane in range(lanes)]
            )
        order = [label for label, _ in (*looks.values(), _COPY)]
        sheet.legend = {
            label: sheet.legend[label] for label in order if label in sheet.legend
        } | sheet.legend
        panel = sheet.panel(ax)
        panel.least_width, panel.height, panel.overhang = 5, 0.42 * len(labels) + 0.15, 0.5
        categories(ax, "y", labels, 44)
        sheet.scale(
            ax,
            "x",
            "Time since the first launch on the device",
            amounts("µs", log=False, headroom=0.002),
            ends,
        )
        sheet.explain("Gaps: the stream is idle.")
        ax.grid(True, axis="x")
    return ax


def _launches(profile: Profile, step: int | None) -> tuple[int | None, NDArray[np.void]]:
    launches = np.sort(profile.launches, order="start")
    if not len(launches):
        raise InputError(
            f"{profile.label}: it has no start times, so no timeline can be drawn. Give a trace."
        )
    present = set(np.unique(launches["step"]).tolist())
    steps = sorted(
        (one for one in profile.steps if one.number in present), key=lambda one: one.total_us
    )
    if step is None and not steps:
        return None, launches
    number = steps[len(steps) // 2].number if step is None else step
    if number not in (one.number for one in steps):
        choices = (
            f"Choose from: {listing(sorted(one.number for one in steps))}."
            if steps
            else "It marks no steps."
        )
        raise InputError(f"{profile.label}: there is no step {step} to draw. {choices}")
    return number, launches[launches["step"] == number]


def _draw(
    sheet: Sheet, ax: Axes, launches: NDArray[np.void], kinds: list[tuple[str, str]], first_row: int
) -> int:
    lanes = list(dict.fromkeys(launches["lane"].tolist()))
    if len(lanes) > _MAX_LANES:
        sheet.explain(f"Stream {_MAX_LANES} holds all later ones.")
    rows = np.array([min(lanes.index(lane), _MAX_LANES - 1) for lane in launches["lane"].tolist()])
    spans = np.column_stack([launches["start"] - launches["start"].min(), launches["time"]])
    for row in np.unique(rows).tolist():
        own = np.flatnonzero(rows == row).tolist()
        colours = [kinds[index][1] for index in own]
        ax.broken_barh(
            spans[own].tolist(),
            (first_row + row - 0.33, 0.66),
            facecolors=colours,
            edgecolors=colours,
            linewidth=0.2,
        )
    sheet.legend |= {label: Patch(color=colour) for label, colour in dict.fromkeys(kinds)}
    return min(len(lanes), _MAX_LANES)
