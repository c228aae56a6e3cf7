"""When each pipe of a core, or each stream of a device, worked and waited.

Spans of time are an array with a row of start and end for each.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._wording.text import listing
from .breakdown import Breakdown, Profile
from .dataset import Record, SideBySide
from .measurement import Floats
from .row import Origin
from .shape import Shape

NO_SPANS: Floats = np.zeros((0, 2))


def union(*parts: Floats) -> Floats:
    """The same time as spans that are in order and do not overlap."""
    spans = np.concatenate([NO_SPANS, *parts])
    if not len(spans):
        return spans
    # Sorted apart, starts and ends still cover the same time, and a gap shows between neighbours.
    starts, ends = np.sort(spans[:, 0]), np.sort(spans[:, 1])
    is_gap = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.r_[True, is_gap]], ends[np.r_[is_gap, True]]])


def length_of(spans: Floats) -> float:
    """To a picosecond, so that spans which only touch leave no overlap from rounding."""
    return round(float((spans[:, 1] - spans[:, 0]).sum()), 6)


def covered_shares(spans: Floats, edges: Floats) -> Floats:
    """How much of each bin is covered by spans that `union` gave."""
    if not len(spans):
        return np.zeros(len(edges) - 1)
    lengths = spans[:, 1] - spans[:, 0]
    so_far = np.cumsum(lengths)
    covered = np.column_stack([so_far - lengths, so_far])
    return np.diff(np.interp(edges, spans.ravel(), covered.ravel())) / np.diff(edges)


#: The simulator draws misses of the instruction cache as a pipe, though they do no work.
_CACHE_MISSES = "CACHEMISS"


@dataclass(frozen=True, eq=False, kw_only=True)
class Lane:
    """A pipe or a stream. Its spans are in microseconds since the timeline's start."""

    #: The union of its instructions or launches, which may overlap.
    work: Floats = field(repr=False)
    #: The union of its waits and barriers.
    waits: Floats = field(default_factory=lambda: NO_SPANS, repr=False)
    #: A stream's launches, as `LAUNCH` has them. None for a pipe.
    launches: NDArray[np.void] | None = field(default=None, repr=False)

    @cached_property
    def busy_us(self) -> float:
        return length_of(self.work)

    @cached_property
    def waiting_us(self) -> float:
        """A pipe that still works while a wait is pending counts as busy."""
        return round(length_of(union(self.work, self.waits)) - self.busy_us, 6)


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline:
    """One core of a simulator's trace, or one step of a PyTorch trace."""

    label: str
    #: From its first event to its last.
    span_us: float
    lanes: Mapping[str, Lane]
    core: str | None = None
    #: The span of every core in the file.
    core_spans: Mapping[str, float] = field(default_factory=dict, repr=False)
    #: The profiler's number. None for a trace without steps.
    step: int | None = None
    #: What the `name` of a launch indexes.
    launch_names: Sequence[str] = field(default=(), repr=False)
    shape: Shape = field(default_factory=Shape)
    origins: tuple[Origin, ...] = field(default=(), repr=False)

    @property
    def series(self) -> object:
        return None

    @property
    def is_simulated(self) -> bool:
        return not self.launch_names

    @cached_property
    def _working(self) -> dict[str, Lane]:
        return {name: lane for name, lane in self.lanes.items() if name != _CACHE_MISSES}

    @property
    def busiest(self) -> str:
        lanes = self._working or self.lanes
        return max(lanes, key=lambda name: lanes[name].busy_us)

    @cached_property
    def idle_us(self) -> float:
        """The time in which no lane works."""
        any_work = union(*(lane.work for lane in self._working.values()))
        return max(round(self.span_us - length_of(any_work), 5), 0.0)

    @cached_property
    def overlap_us(self) -> float:
        """The time in which two lanes or more work."""
        spans = np.concatenate([NO_SPANS, *(lane.work for lane in self._working.values())])
        starts, ends = np.sort(spans[:, 0]), np.sort(spans[:, 1])
        # Two lanes are at work from each start until the end that has the rank before it.
        shared = np.column_stack([starts[1:], ends[:-1]])
        return length_of(union(shared[shared[:, 1] > shared[:, 0]]))

    def busy_share(self, lane: str) -> float:
        return min(self.lanes[lane].busy_us / self.span_us, 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Timelines(SideBySide[Timeline]):
    """Traces on one time scale. Get them from `read_timelines` or a `TimelineSource`.

    Example:
        >>> (timeline,) = kp.read_timelines("trace.json", step=1).timelines
        >>> timeline.span_us, timeline.idle_us
        (120.0, 100.0)
    """

    #: The PyTorch traces among them, which rank the kernels for their colours.
    profiles: Breakdown | None = field(default=None, repr=False)

    @property
    def timelines(self) -> Sequence[Timeline]:
        return self.rows

    def records(self) -> Iterator[Record]:
        for each in self.rows:
            for name, lane in each.lanes.items():
                times = {"busy_us": lane.busy_us, "waiting_us": lane.waiting_us}
                yield (
                    each.shape,
                    {"trace": each.label, "lane": name, "span_us": each.span_us, **times},
                )


def timelines_of(profiles: Breakdown, step: int | None) -> Timelines:
    return Timelines(
        rows=tuple(stream_timeline(profile, step) for profile in profiles.rows),
        dims=profiles.dims,
        recorded_notes=profiles.recorded_notes,
        profiles=profiles,
    )


def stream_timeline(profile: Profile, wanted_step: int | None) -> Timeline:
    step = _choose_step(profile, wanted_step)
    launches = profile.launches
    if step is not None:
        launches = launches[launches["step"] == step]
    launches = launches[np.argsort(launches["start"], kind="stable")]
    launches["start"] -= launches["start"][0]

    lanes = {}
    for lane in dict.fromkeys(launches["lane"].tolist()):
        own = launches[launches["lane"] == lane]
        spans = np.column_stack([own["start"], own["start"] + own["time"]])
        name = profile.lane_names[lane] if profile.lane_names else "stream"
        lanes[name] = Lane(work=union(spans), launches=own)

    return Timeline(
        label=profile.label,
        span_us=float((launches["start"] + launches["time"]).max()),
        lanes=lanes,
        step=step,
        launch_names=profile.launch_names,
        shape=profile.shape,
        origins=profile.origins,
    )


def _choose_step(profile: Profile, wanted: int | None) -> int | None:
    """None for a profile without steps, all of which is drawn."""
    if not len(profile.launches):
        raise InputError(
            f"{profile.label}: it has no start times, so no timeline can be drawn. Give a trace."
        )

    # A breakdown keeps only the first launches of a long trace.
    kept = set(np.unique(profile.launches["step"]).tolist())
    by_time = sorted(profile.steps, key=lambda step: step.total_us)
    numbers = [step.number for step in by_time if step.number in kept]
    if wanted is None:
        return numbers[len(numbers) // 2] if numbers else None
    if wanted not in numbers:
        choices = f"Choose from: {listing(sorted(numbers))}." if numbers else "It marks no steps."
        raise InputError(f"{profile.label}: there is no step {wanted} to draw. {choices}")
    return wanted
