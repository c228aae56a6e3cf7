"""Find device work that falls outside a pair of events on the current stream.

That is work on another stream which the current one does not wait for, or which starts without
waiting for the current one. A kernel launched that way would seem to take no time.
"""

import time
from collections.abc import Callable
from typing import Any

from .accelerator import Accelerator

#: This many passes keep the device busy for a millisecond or more, while the host queues the call.
_FILLER_PASSES = 24
#: The profiler's timestamps of different streams agree to about this.
_PROFILER_SLACK_US = 1.0
#: The host's clock cannot tell less than this from the cost of waiting for the device.
_HOST_SLACK_US = 20.0
_HOST_TRIES = 5


def untimed_us(device: Accelerator, run: Callable[[], object]) -> float:
    """How much of a call's work the events miss, or 0."""
    if not hasattr(device.module, "Stream"):
        return 0.0
    if device.kind == "cuda":
        activities = _profile_between_fillers(device, run)
        # The profiler sees nothing while another one, such as Nsight, is attached.
        if len(activities) > _FILLER_PASSES:
            return _outside_fillers_us(activities)

    idle_us = _left_running_us(device, lambda: None)
    left_us = _left_running_us(device, run) - idle_us
    return left_us if left_us > idle_us + _HOST_SLACK_US else 0.0


def _profile_between_fillers(device: Accelerator, run: Callable[[], object]) -> list[Any]:
    def between_fillers() -> None:
        for _ in range(_FILLER_PASSES):
            device.clear_cache()
        run()
        device.clear_cache()

    return device.profile(between_fillers)


def _outside_fillers_us(activities: list[Any]) -> float:
    """The fillers stand where the events would, and the first of them shows the current stream."""
    activities = sorted(activities, key=lambda each: each.time_range.start)
    stream = activities[0].device_resource_id
    own = [each.time_range for each in activities if each.device_resource_id == stream]
    others = [each.time_range for each in activities if each.device_resource_id != stream]
    start = own[:_FILLER_PASSES][-1].end
    end = own[-1].start

    missed_us = 0.0
    for span in others:
        inside_us = max(0.0, min(span.end, end) - max(span.start, start))
        missed_us += span.end - span.start - inside_us
    return missed_us if missed_us > _PROFILER_SLACK_US else 0.0


def _left_running_us(device: Accelerator, run: Callable[[], object]) -> float:
    """How long the device stays busy once the current stream has finished a call."""
    waits = []
    for _ in range(_HOST_TRIES):
        device.module.synchronize()
        run()
        device.module.current_stream().synchronize()
        start = time.perf_counter_ns()
        device.module.synchronize()
        waits.append((time.perf_counter_ns() - start) / 1e3)
    return min(waits)
