"""Clocks for `measure`."""

import math
import platform
import re
import time
import tracemalloc
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from .._errors import InputError
from .accelerator import Accelerator
from .arrays import arrays_in, is_tensor
from .streams import untimed_us


class Timer(Protocol):
    """Times one call. Any object with these two methods can measure on another kind of device.

    Example:
        >>> class CoarseTimer(kp.WallTimer):
        ...     def time_us(self, run):
        ...         return max(super().time_us(run), 1.0)
    """

    def time_us(self, run: Callable[[], object]) -> float:
        """Clear whatever cache needs it, call `run` once, and return the microseconds it took."""

    def describe(self) -> Mapping[str, str]:
        """The `device`, `timer` and `cache` entries of the `.meta.json`."""


class EventTimer:
    """Device events around each call, with the L2 cache cleared before it.

    It uses whichever accelerator PyTorch has. Only CUDA has been tried. The host's time in the
    call is recorded beside the device's.

    Args:
        warm: Whether to run the call once more just before, in place of clearing the cache.

    Example:
        >>> kp.measure("results.csv", variants, shapes, timer=kp.EventTimer())  # doctest: +SKIP
    """

    _kind: str | None = None
    _method = "events"

    def __init__(self, *, warm: bool = False) -> None:
        import torch

        self._device = Accelerator(self._kind)
        self._new_event = partial(torch.Event, self._device.kind, enable_timing=True)
        self._is_warm = warm
        #: How long the host spent in the latest call.
        self.host_us: float | None = None

    def time_us(self, run: Callable[[], object]) -> float:
        start, end = self._new_event(), self._new_event()
        if self._is_warm:
            run()
            self._device.keep_busy()
        else:
            # One pass clears L2. The rest keep the device busy while the host queues `run`,
            # so that Python's launch time does not fall between the events.
            for _ in range(6):
                self._device.clear_cache()

        start.record()
        host_start = time.perf_counter_ns()
        run()
        self.host_us = (time.perf_counter_ns() - host_start) / 1e3
        end.record()

        # Work on other streams must not run on into the next sample.
        self._device.module.synchronize()
        self._device.sensors.read()
        return float(start.elapsed_time(end)) * 1e3

    def untimed_us(self, run: Callable[[], object]) -> float:
        """How much of the call's work is on other streams and outside the events."""
        return untimed_us(self._device, run)

    def peak_bytes(self, run: Callable[[], object]) -> int:
        return self._device.peak_bytes(run)

    def describe(self) -> Mapping[str, str]:
        timer = f"{self._device.kind.upper()} {self._method}"
        if self._is_warm:
            return self._device.describe(f"{timer}, warm cache") | {"cache": "warm"}
        return self._device.describe(timer)


class CudaTimer(EventTimer):
    """An `EventTimer` that insists on a CUDA device.

    Args:
        warm: As for `EventTimer`.

    Example:
        >>> kp.measure("results.csv", variants, shapes, timer=kp.CudaTimer())  # doctest: +SKIP
    """

    _kind = "cuda"


class GraphTimer(CudaTimer):
    """Events around the replay of a CUDA graph of each call, as an inference server runs it.

    A call that cannot be captured, as when it reads a result on the host, fails.

    Args:
        warm: Whether to replay it once more just before, in place of clearing the cache.

    Example:
        >>> kp.measure("results.csv", variants, shapes, timer=kp.GraphTimer())  # doctest: +SKIP
    """

    _method = "graph replay"

    def __init__(self, *, warm: bool = False) -> None:
        super().__init__(warm=warm)
        self._stream = self._device.module.Stream()

    def time_us(self, run: Callable[[], object]) -> float:
        cuda = self._device.module
        graph = cuda.CUDAGraph()
        cuda.synchronize()
        with cuda.stream(self._stream), warnings.catch_warnings(action="ignore"):
            # Libraries set up their workspace for a stream at first use, which a capture forbids.
            run()
            graph.capture_begin()
            try:
                run()
            finally:
                with suppress(RuntimeError):
                    graph.capture_end()

        # The first replay also uploads the graph.
        graph.replay()
        time_us = super().time_us(graph.replay)
        self.host_us = None
        del graph
        cuda.empty_cache()
        return time_us


class ProfilerTimer:
    """The sum of a call's kernel and copy durations on all streams, as PyTorch's profiler has them.

    It suits kernels of a few microseconds, to which events would add as much again. It needs CUDA.

    Example:
        >>> kp.measure("results.csv", variants, shapes, timer=kp.ProfilerTimer())  # doctest: +SKIP
    """

    def __init__(self) -> None:
        self._device = Accelerator("cuda")

    def time_us(self, run: Callable[[], object]) -> float:
        self._device.clear_cache()
        return math.fsum(each.time_range.elapsed_us() for each in self._device.profile(run))

    def peak_bytes(self, run: Callable[[], object]) -> int:
        return self._device.peak_bytes(run)

    def describe(self) -> Mapping[str, str]:
        return self._device.describe(timer="sum of kernel durations")


class WallTimer:
    """The host's clock around each call, for code that has finished when it returns.

    Example:
        >>> kp.WallTimer().describe()["timer"]
        'host clock'
    """

    def time_us(self, run: Callable[[], object]) -> float:
        start = time.perf_counter_ns()
        run()
        return (time.perf_counter_ns() - start) / 1e3

    def peak_bytes(self, run: Callable[[], object]) -> int:
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        try:
            tracemalloc.reset_peak()
            before, _ = tracemalloc.get_traced_memory()
            output = run()
            _, peak = tracemalloc.get_traced_memory()
        finally:
            if not was_tracing:
                tracemalloc.stop()
        if any(map(is_tensor, arrays_in(output))):
            raise InputError(
                "WallTimer counts the memory of Python and numpy, and cannot see torch's. "
                "Leave out memory=True, or measure on an accelerator."
            )
        return peak - before

    def describe(self) -> Mapping[str, str]:
        cpuinfo = Path("/proc/cpuinfo")
        model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
        return {
            "device": model[1] if model else platform.processor() or platform.machine(),
            "timer": "host clock",
            "cache": "not cleared",
        }
