"""What the hardware counted while each kernel ran, in one or more profiles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .._collections import unique
from .dataset import Record, SideBySide
from .kernel_names import short_names
from .row import Origin
from .shape import Shape


class Counter(NamedTuple):
    title: str
    #: What follows its values in a sentence.
    ending: str = ""
    #: The unit of the hardware whose load it is. Empty for a hit rate or a count.
    unit: str = ""


def _load(unit: str) -> Counter:
    return Counter(f"{unit} throughput", " of peak", unit)


def _pipe(unit: str) -> Counter:
    return Counter(f"{unit} busy", " of the time", unit)


#: Those whose name ends in `_pct` are percentages, and the others are counts.
COUNTERS = {
    "compute_pct": _load("SM"),
    "dram_pct": _load("DRAM"),
    "l2_pct": _load("L2"),
    "l1_pct": _load("L1"),
    "l2_hit_pct": Counter("L2 hit rate"),
    "l1_hit_pct": Counter("L1 hit rate"),
    "occupancy_pct": Counter("achieved occupancy"),
    "registers": Counter("registers a thread"),
    "spills": Counter("register spills"),
    "cube_pct": _pipe("CUBE"),
    "vector_pct": _pipe("VECTOR"),
    "scalar_pct": _pipe("SCALAR"),
    "mte1_pct": _pipe("MTE1"),
    "mte2_pct": _pipe("MTE2"),
    "mte3_pct": _pipe("MTE3"),
    "fixpipe_pct": _pipe("FIXPIPE"),
}


def is_percentage(counter: str) -> bool:
    return counter.endswith("_pct")


class KernelCounters(NamedTuple):
    name: str
    #: The mean of its launches. None where the profile has no duration.
    time_us: float | None
    #: Percentages are weighted by each launch's time. Counts are the largest of any launch.
    counters: Mapping[str, float]
    launches: int = 1
    #: The times of the fastest and the slowest block, where the profile has a row for each.
    block_times_us: tuple[float, float] | None = None

    @property
    def total_us(self) -> float:
        return (self.time_us or 0.0) * self.launches

    @property
    def busiest(self) -> str | None:
        """The name of the highest load, without `_pct`."""
        loads = [name for name in self.counters if COUNTERS[name].unit]
        return max(loads, key=self.counters.__getitem__).removesuffix("_pct") if loads else None


@dataclass(frozen=True, eq=False, kw_only=True)
class CounterProfile:
    label: str
    #: From the one with the most time.
    kernels: tuple[KernelCounters, ...]
    shape: Shape = field(default_factory=Shape)
    origins: tuple[Origin, ...] = field(default=(), repr=False)

    @property
    def series(self) -> object:
        return None


class Lineup(NamedTuple):
    """One kernel in each profile that has it."""

    name: str
    #: By the profile's label.
    sides: Mapping[str, KernelCounters]

    @property
    def counters(self) -> list[str]:
        present = {name for kernel in self.sides.values() for name in kernel.counters}
        return [name for name in COUNTERS if name in present]

    def movement(self, counter: str) -> float:
        """From the first profile to the last, in the counter's own unit."""
        kernels = list(self.sides.values())
        first, last = kernels[0], kernels[-1]
        if counter not in first.counters or counter not in last.counters:
            return 0.0
        return abs(last.counters[counter] - first.counters[counter])

    @property
    def percentages(self) -> list[str]:
        """From the one that moved most, or for one profile from the highest."""
        first = next(iter(self.sides.values()))
        names = filter(is_percentage, self.counters)
        return sorted(names, key=lambda name: (-self.movement(name), -first.counters.get(name, 0)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Counters(SideBySide[CounterProfile]):
    """Hardware counters side by side. Get them from `read_counters` or a `CounterSource`.

    Example:
        >>> (kernel,) = kp.read_counters("ncu.txt").profiles[0].kernels
        >>> kernel.time_us, kernel.busiest, kernel.counters["dram_pct"]
        (12.5, 'dram', 80.0)
    """

    @property
    def profiles(self) -> Sequence[CounterProfile]:
        return self.rows

    @cached_property
    def lineups(self) -> Sequence[Lineup]:
        """Kernels matched by name. Those that several profiles have come first, longest first."""
        names = short_names(kernel.name for each in self.rows for kernel in each.kernels)
        sides: dict[str, dict[str, KernelCounters]] = {}
        for profile in self.rows:
            for kernel in profile.kernels:
                sides.setdefault(names[kernel.name], {})[self.label_of(profile)] = kernel

        # A rewritten kernel often has a new name, which matters little where it is the only one.
        if all(len(profile.kernels) == 1 for profile in self.rows):
            only = {self.label_of(profile): profile.kernels[0] for profile in self.rows}
            sides = {" / ".join(unique(sides)): only}

        def importance(lineup: Lineup) -> tuple[int, float]:
            return len(lineup.sides), max(kernel.total_us for kernel in lineup.sides.values())

        return sorted(map(Lineup, sides, sides.values()), key=importance, reverse=True)

    def records(self) -> Iterator[Record]:
        for profile in self.rows:
            for kernel in profile.kernels:
                names = {"profile": profile.label, "kernel": kernel.name}
                yield profile.shape, {**names, "time_us": kernel.time_us, **kernel.counters}
