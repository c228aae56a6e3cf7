"""Clocks for `measure`."""

import platform
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol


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


class CudaTimer:
    """CUDA events around each call, with the L2 cache cleared before it.

    Example:
        >>> kp.measure("results.csv", variants, shapes, timer=kp.CudaTimer())  # doctest: +SKIP
    """

    def __init__(self) -> None:
        import torch

        if not torch.cuda.is_available():
            raise RuntimeError(
                "No CUDA device is available. To measure on the CPU, pass timer=kp.WallTimer()."
            )
        self._cuda = torch.cuda
        self._filler = torch.empty(256 * 2**20, dtype=torch.int8, device="cuda")

    def time_us(self, run: Callable[[], object]) -> float:
        start, end = self._cuda.Event(enable_timing=True), self._cuda.Event(enable_timing=True)
        # One pass clears L2. The rest keep the device busy while the host queues `run`,
        # so that Python's launch time does not fall between the events.
        for _ in range(6):
            self._filler.zero_()
        start.record()
        run()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e3

    def describe(self) -> Mapping[str, str]:
        return {
            "device": self._cuda.get_device_name(),
            "timer": "CUDA events",
            "cache": "L2 cleared before each sample",
        }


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

    def describe(self) -> Mapping[str, str]:
        cpuinfo = Path("/proc/cpuinfo")
        model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
        return {
            "device": model[1] if model else platform.processor() or platform.machine(),
            "timer": "host clock",
            "cache": "not cleared",
        }
