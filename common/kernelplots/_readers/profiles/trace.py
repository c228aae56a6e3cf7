"""PyTorch profiler traces from CUDA, ROCm and Ascend.

Events may come in any order, and steps are known only at the end, so the few numbers that matter
are spooled to a temporary file and read back in blocks.

A kernel belongs to the step that launched it, though it may run long after that step's host code.
A key ties the two together: the correlation id on CUDA and ROCm, the kernel's start on Ascend. Keys
rise with time, so each step has a range of them, which is all that needs to be remembered.
"""

import json
import math
import re
import tempfile
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ..._collections import unique
from ..._errors import bad_file
from ..._model.breakdown import LAUNCH, NO_STEP
from ..._model.measurement import Floats
from ..._model.measurement_array import Index, Mask
from ..._wording.notes import several_devices
from ..text.json_text import expecting
from .json_stream import Event, stream_events
from .sums import Activity, Recording

_BLOCK = 2**15


class Spool:
    def __init__(self, file: IO[bytes], *columns: str) -> None:
        self._file = file
        self._dtype = np.dtype([(column, "f8") for column in columns])
        self._pending = array("d")

    def add(self, *row: float) -> None:
        self._pending.extend(row)
        if len(self._pending) >= _BLOCK:
            self._file.write(self._pending)
            del self._pending[:]

    def blocks(self) -> Iterator[NDArray[np.void]]:
        self._file.seek(0)
        while data := self._file.read(self._dtype.itemsize * _BLOCK):
            yield np.frombuffer(data, self._dtype)
        yield np.frombuffer(self._pending.tobytes(), self._dtype)


_ACTIVITY_BY_CATEGORY: dict[object, Activity] = {
    **dict.fromkeys(("kernel", "Kernel"), Activity.KERNEL),
    **dict.fromkeys(("gpu_memcpy", "gpu_memset", "Memcpy", "Memset"), Activity.COPY),
}
#: Each backend has its own, as in `cuda_runtime` and `xpu_driver`.
_LAUNCH_CATEGORY_ENDINGS = ("_runtime", "_driver", "Runtime")
_STEP_NAME = re.compile(r"ProfilerStep#(\d{1,15})")


#: Ascend's device events have no category, and are known by the name of their process.
_ASCEND_PROCESS = "Ascend Hardware"
_ASCEND_COPY = re.compile(r"MEMCPY|MEM_ASYNC|SDMA|PCIE_DMA")
_ASCEND_CONTROL = re.compile(
    r"(PROFILING|PROFILER|EVENT|NOTIFY|MODEL|STREAM|LABEL|CAPTURE|MEM_W[A-Z]+|WRITE)_[A-Z_]+$"
    r"|PLACE_HOLDER|MSTX"
)
#: Ascend's keys are microseconds since 1970, which a float holds only to a quarter.
_KEY_SLACK = 0.3


@contextmanager
def recording(stream: IO[bytes], head: bytes, encoding: str, name: str) -> Iterator[Recording]:
    """The recording's blocks can be read only while the context is open."""

    with tempfile.TemporaryFile() as device_file, tempfile.TemporaryFile() as launch_file:
        trace = _Trace(name, device_file, launch_file)
        with expecting("a PyTorch trace", name):
            for events in stream_events(stream, head, encoding, name):
                trace.scan(events)
        yield trace.recording(head.decode(encoding, errors="replace"))


class _Trace:
    def __init__(self, name: str, device_file: IO[bytes], launch_file: IO[bytes]) -> None:
        self.name = name
        self.device_events = Spool(device_file, "name", "lane", "start", "time", "key")
        self.launches = Spool(launch_file, "host_time", "key")
        #: Numbers for (name, activity, process). The process is None unless it must be Ascend's.
        self.names: dict[tuple[str, Activity, object], int] = {}
        #: Numbers for (process, thread).
        self.lanes: dict[tuple[object, object], int] = {}
        self.lanes_with_kernels: set[int] = set()
        #: The device and process of each of those lanes.
        self.devices: set[tuple[object, object]] = set()
        self.process_names: dict[object, str] = {}
        #: The start and end on the host, by step number.
        self.steps: dict[int, tuple[float, float]] = {}

    def scan(self, events: Iterable[Event]) -> None:
        # This loop runs millions of times, so it calls as little as it can.
        for event in events:
            phase = event.ph
            if phase == "X":
                category = event.cat
                if category in _ACTIVITY_BY_CATEGORY:
                    activity = _ACTIVITY_BY_CATEGORY[category]
                    self._add_device_event(event, activity, None, _correlation(event))
                elif category and category.endswith(_LAUNCH_CATEGORY_ENDINGS):
                    self.launches.add(float(event.ts), _correlation(event))
                elif event.name.startswith("ProfilerStep#"):
                    self._add_step(event)
                elif not category:
                    self._add_if_on_ascend(event)
            elif phase == "s" and event.cat == "async_npu":
                # The flow from an operator to its kernel has the kernel's start, in ns, as its id.
                self.launches.add(float(event.ts), int(event.id) / 1000)
            elif phase == "M" and event.name == "process_name" and event.args:
                self.process_names[event.pid] = event.args.name

    def recording(self, head: str) -> Recording:
        names = []
        for name, activity, process in self.names:
            names.append((name, activity if self._is_device(process) else Activity.HOST))

        steps = sorted(self.steps, key=lambda step: self.steps[step])
        step_times = np.array([self.steps[step] for step in steps]).reshape(-1, 2)
        on_device = np.array([activity is not Activity.HOST for _, activity in names], dtype=bool)
        blocks = self._launch_blocks(step_times, on_device)

        devices = {device for device, process in self.devices if self._is_device(process)}
        notes = [several_devices(len(devices))] if len(devices) > 1 else []
        device = device_names(head, devices)
        return Recording(
            names, blocks, steps, device, "PyTorch profiler", notes, self._lane_names()
        )

    def _lane_names(self) -> list[str]:
        """Streams of different devices may have the same number."""
        threads = Counter(str(thread) for _, thread in self.lanes)
        names = []
        for process, thread in self.lanes:
            name = f"stream {str(thread).removeprefix('stream ')}"
            names.append(name if threads[str(thread)] == 1 else f"{name} of {process}")
        return names

    def _is_device(self, process: object) -> bool:
        return process is None or self.process_names.get(process) == _ASCEND_PROCESS

    def _add_device_event(
        self, event: Event, activity: Activity, process: object, key: float
    ) -> None:
        name = self.names.setdefault((str(event.name), activity, process), len(self.names))
        lane = self.lanes.setdefault((event.pid, event.tid), len(self.lanes))
        if activity is Activity.KERNEL and lane not in self.lanes_with_kernels:
            self.lanes_with_kernels.add(lane)
            device = event.args.device if event.args else None
            self.devices.add((event.pid if device is None else device, process))
        self.device_events.add(name, lane, float(event.ts), float(event.dur), key)

    def _add_if_on_ascend(self, event: Event) -> None:
        # A process may be named only later in the file. Until then, it could be Ascend's.
        if self.process_names.get(event.pid, _ASCEND_PROCESS) == _ASCEND_PROCESS:
            task = str((event.args and event.args.task_type) or event.name)
            process = "" if event.pid is None else event.pid
            self._add_device_event(event, _ascend_activity(task), process, float(event.ts))

    def _add_step(self, event: Event) -> None:
        # The same step is drawn again on the device's timeline.
        if event.cat != "gpu_user_annotation" and (found := _STEP_NAME.match(event.name)):
            start = float(event.ts)
            self.steps[int(found[1])] = start, start + float(event.dur)

    def _launch_blocks(self, step_times: Floats, on_device: Mask) -> Iterator[NDArray[np.void]]:
        step_keys = self._key_range_of_each_step(step_times)
        has_launches = np.isfinite(step_keys).any()

        for events in self.device_events.blocks():
            events = events[on_device[events["name"].astype(int)]]
            if not ((events["time"] >= 0) & (events["time"] < 1e30)).all():
                cause = "a device event has a negative or missing duration"
                raise bad_file(self.name, None, cause, "Export the trace again.")

            launches = np.ones(len(events), LAUNCH)
            for column in ("name", "lane", "start", "time"):
                launches[column] = events[column]
            # Without a launch to go by, a kernel belongs to the step in which it starts.
            launches["step"] = np.where(
                np.isfinite(events["key"]) & has_launches,
                _span_containing(step_keys, events["key"]),
                _span_containing(step_times, events["start"]),
            )
            yield launches

    def _key_range_of_each_step(self, step_times: Floats) -> Floats:
        lowest = np.full(len(step_times), np.inf)
        highest = np.full(len(step_times), -np.inf)
        for launches in self.launches.blocks():
            steps = _span_containing(step_times, launches["host_time"])
            in_a_step = steps != NO_STEP
            np.fmin.at(lowest, steps[in_a_step], launches["key"][in_a_step])
            np.fmax.at(highest, steps[in_a_step], launches["key"][in_a_step])
        return np.column_stack([lowest - _KEY_SLACK, highest + _KEY_SLACK])


def _correlation(event: Event) -> float:
    return float(event.args.correlation) if event.args else math.nan


def _ascend_activity(task: str) -> Activity:
    if _ASCEND_CONTROL.match(task):
        return Activity.HOST
    if _ASCEND_COPY.match(task):
        return Activity.COPY
    return Activity.KERNEL


def _span_containing(spans: Floats, points: Floats) -> Index:
    """For each point, the index of the (start, end) span that holds it, or NO_STEP."""
    if not len(spans):
        return np.full(len(points), NO_STEP)
    by_start = np.argsort(spans[:, 0], kind="stable")
    started = np.searchsorted(spans[by_start, 0], points, side="right")
    latest = by_start[started - 1]
    return np.where((started > 0) & (points <= spans[latest, 1]), latest, NO_STEP)


_PROPERTIES = re.compile(r'"deviceProperties"\s*:\s*(?=\[)')


def device_names(head: str, used_ids: Collection[object]) -> str:
    """`head` is the start of the trace. Empty where that does not say."""
    names = _names_by_id(head)
    used = unique(name for device, name in names.items() if device in used_ids)
    if used:
        return ", ".join(used)

    # Where no id is known, the name is certain only if all devices have it.
    listed = unique(names.values())
    return listed[0] if len(listed) == 1 else ""


def _names_by_id(head: str) -> dict[object, str]:
    found = _PROPERTIES.search(head)
    if not found:
        return {}
    try:
        devices, _ = json.JSONDecoder().raw_decode(head, found.end())
        return {each.get("id", index): str(each["name"]) for index, each in enumerate(devices)}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
