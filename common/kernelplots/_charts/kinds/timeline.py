"""Pipes or streams over time, in place of a profiler's screenshot."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..._errors import InputError
from ..._model.breakdown import Breakdown
from ..._model.measurement import Floats
from ..._model.timeline import Lane, Timeline, Timelines, covered_shares, timelines_of, union
from ..._wording.text import duration, percent, plural, shorten
from ..canvas.lettering import literal_text
from ..canvas.marks import label_row
from ..canvas.page_size import TEXT_SIZE, points
from ..canvas.placing import require_type
from ..canvas.scales import amount_scale
from ..canvas.sheet import Sheet, drawing
from ..canvas.titles import Title
from ..limits import TooLarge
from .breakdown import KernelStyle, kernel_styles

MAX_TIMELINES = 8
_MAX_LANES = 12
_BAR_HEIGHT = 0.72
#: A lane with more spans than this is drawn as its busy share in each of `_BINS` stretches.
_MAX_SPANS = 600
_BINS = 350


def timeline(
    profiles: Timelines | Breakdown, *, step: int | None = None, ax: Axes | None = None
) -> Axes:
    """Draw when each pipe or stream worked, for one trace or several on one time scale.

    Args:
        profiles: From `read_timelines` or a `TimelineSource`, or a Breakdown with start times.
        step: For a Breakdown, the profiler's number of the step. Default: the one of median kernel
            time.
        ax: Axes to draw on. Default: a new figure.

    Example:
        >>> ax = kp.timeline(kp.read_timelines("trace.json", step=1))
    """
    if isinstance(profiles, Timelines) and step is not None:
        raise InputError("These timelines have their step already. Give it to read_timelines().")
    traces = timelines_of(profiles, step) if isinstance(profiles, Breakdown) else profiles
    require_type(traces, Timelines, "timeline", "read_timelines() or a TimelineSource")
    if len(traces.rows) > MAX_TIMELINES:
        raise TooLarge(
            f"{len(traces.rows):,} timelines are too many to read. Select at most {MAX_TIMELINES}."
        )

    are_pipes = all(each.is_simulated for each in traces.rows)
    title = Title("When each pipe works" if are_pipes else "When each stream works")
    with drawing(ax) as (sheet, ax):
        sheet.record(ax, traces, title, traces.varying_dims)
        painter = _Painter(sheet, ax, traces)
        for each in traces.rows:
            painter.draw(each, traces.label_of(each))
        painter.finish()
    return ax


class _Painter:
    """Draws rows from the top down: a heading for each timeline, and then its lanes."""

    def __init__(self, sheet: Sheet, ax: Axes, traces: Timelines) -> None:
        self._sheet = sheet
        self._ax = ax
        self._longest = max(each.span_us for each in traces.rows)
        self._kernels = kernel_styles(sheet, [traces.profiles]) if traces.profiles else {}
        self._copy = KernelStyle("copy", sheet.theme.ink)
        self._work = KernelStyle("working", sheet.theme.series[0])
        self._wait = KernelStyle("waiting", sheet.theme.faint)
        self._used: set[KernelStyle] = set()
        self._lane_names: dict[int, str] = {}
        self._row = 0

    def draw(self, timeline: Timeline, label: str) -> None:
        theme = self._sheet.theme
        top = self._row
        self._draw_heading(timeline, label)
        for name in self._lanes_to_draw(timeline):
            self._row += 1
            self._lane_names[self._row] = literal_text(shorten(name, 28))
            self._draw_lane(timeline, timeline.lanes[name])
            weight = "bold" if name == timeline.busiest else "normal"
            share = f"{percent(timeline.busy_share(name))} busy"
            lane = timeline.lanes[name]
            times = f"{duration(lane.busy_us)} busy, {duration(lane.waiting_us)} waiting"
            self._sheet.hint(self._ax, timeline.span_us / 2, self._row, f"{name}: {times}")
            label_row(self._ax, self._row, share, theme.ink, weight=weight)

        end = [timeline.span_us] * 2
        self._ax.plot(end, [top + 0.5, self._row + 0.5], color=theme.ink, linewidth=0.9)
        self._row += 1

    def finish(self) -> None:
        sheet, ax = self._sheet, self._ax
        for style in (*self._kernels.values(), self._copy, self._work, self._wait):
            if style in self._used:
                sheet.add_to_legend(style.label, Patch(color=style.colour))
        sheet.explain("Gaps: idle. Line: the end.")

        sheet.reserve(ax, min_width=5, height=0.27 * self._row + 0.1, overhang=0.8)
        ax.set_yticks(list(self._lane_names), list(self._lane_names.values()))
        ax.set_ylim(self._row - 0.35, -0.5)
        ax.tick_params(axis="y", length=0)
        scale = amount_scale("µs", log=False, from_zero=True, headroom=0.002)
        sheet.scale(ax, "x", "Time since the first event on the device", scale, [self._longest])
        ax.grid(True, axis="x")

    def _draw_heading(self, timeline: Timeline, label: str) -> None:
        step = "" if timeline.step is None else f"step {timeline.step}"
        name = ", ".join(filter(None, [shorten(label, 44), timeline.core, step]))
        text = f"{name}: {duration(timeline.span_us)}"
        if not timeline.is_simulated:
            text += f", {percent(timeline.idle_us / timeline.span_us)} idle"
        ground = {"color": self._sheet.theme.background, "pad": 1}
        place = self._ax.get_yaxis_transform()
        self._ax.text(
            0.005,
            self._row + 0.1,
            literal_text(text),
            transform=place,
            va="center",
            size=points(TEXT_SIZE),
            weight="bold",
            bbox=ground,
        )

    def _lanes_to_draw(self, timeline: Timeline) -> list[str]:
        busiest = sorted(timeline.lanes, key=timeline.busy_share, reverse=True)[:_MAX_LANES]
        if hidden := len(timeline.lanes) - len(busiest):
            self._sheet.explain(f"Not drawn: the {plural(hidden, 'lane')} with the least work.")
        return [name for name in timeline.lanes if name in busiest]

    def _draw_lane(self, timeline: Timeline, lane: Lane) -> None:
        if lane.launches is None:
            layers = {self._work: lane.work, self._wait: lane.waits}
        else:
            layers = self._by_kernel(timeline, lane)
        layers = {style: spans for style, spans in layers.items() if len(spans)}
        self._used.update(layers)
        if sum(map(len, layers.values())) > _MAX_SPANS:
            self._draw_shares(layers, timeline.span_us)
            return

        extent = self._row - _BAR_HEIGHT / 2, _BAR_HEIGHT
        for style, spans in reversed(layers.items()):
            bars = [(start, end - start) for start, end in spans.tolist()]
            # An edge keeps a very short kernel visible, but would make a pipe look busier.
            edge = 0 if timeline.is_simulated else 0.2
            self._ax.broken_barh(bars, extent, color=style.colour, linewidth=edge)

    def _by_kernel(self, timeline: Timeline, lane: Lane) -> dict[KernelStyle, Floats]:
        launches = lane.launches
        assert launches is not None, "A stream has launches."
        names: dict[KernelStyle, list[int]] = {}
        for index in np.unique(launches["name"]).tolist():
            style = self._kernels.get(timeline.launch_names[index], self._copy)
            names.setdefault(style, []).append(index)

        spans = np.column_stack([launches["start"], launches["start"] + launches["time"]])
        return {style: union(spans[np.isin(launches["name"], own)]) for style, own in names.items()}

    def _draw_shares(self, layers: dict[KernelStyle, Floats], span_us: float) -> None:
        """Bars thinner than a pixel would fill the lane however idle it is."""
        self._sheet.explain("In a dense lane, height is the share of the time.")
        edges = np.linspace(0, span_us, max(round(_BINS * span_us / self._longest), 1) + 1)
        floor = self._row + _BAR_HEIGHT / 2
        below = np.zeros(len(edges) - 1)
        drawn = []
        for style, spans in layers.items():
            drawn.append(spans)
            above = covered_shares(union(*drawn), edges)
            tops, bottoms = floor - _BAR_HEIGHT * above, floor - _BAR_HEIGHT * below
            self._ax.stairs(
                tops, edges, baseline=bottoms, fill=True, color=style.colour, linewidth=0
            )
            below = above
        outline = self._sheet.theme.muted
        self._ax.barh(self._row, span_us, _BAR_HEIGHT, fill=False, edgecolor=outline, linewidth=0.4)
