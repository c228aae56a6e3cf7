"""PyTorch profiler traces from CUDA, ROCm and Ascend.

Events may come in any order, and steps are known only at the end, so the few numbers that matter
are spooled to a temporary file and read back in blocks.
"""

import re
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf, nan
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.profile import LAUNCH, NO_STEP
from ..text.json_text import expecting
from .json_stream import events
from .tally import Kind, Recording

_DEVICE_KINDS: dict[object, Kind] = {"kernel": "kernel", "Kernel": "kernel"}
_DEVICE_KINDS |= dict.fromkeys(("gpu_memcpy", "gpu_memset", "Memcpy", "Memset"), "copy")
_LAUNCHES = {"cuda_runtime", "cuda_driver", "Runtime"}
_ASCEND = "Ascend Hardware"
_ASCEND_COPY = re.compile(r"MEMCPY|MEM_ASYNC|SDMA|PCIE_DMA")
_ASCEND_CONTROL = re.compile(
    r"(PROFILING|PROFILER|EVENT|NOTIFY|MODEL|STREAM|LABEL|CAPTURE|MEM_W[A-Z]+|WRITE)_[A-Z_]+$|PLACE_HOLDER|MSTX"
)
_STEP = re.compile(r"ProfilerStep#(\d{1,15})")
_BLOCK = 2**15


class _Spool:
    """Rows of floats, kept on disk."""

    def __init__(self, file: IO[bytes], width: int) -> None:
        self.file, self.width, self.pending = file, width, array("d")

    def add(self, *row: float) -> None:
        self.pending.extend(row)
        if len(self.pending) >= _BLOCK:
            self.file.write(self.pending)
            del self.pending[:]

    def blocks(self) -> Iterator[Floats]:
        self.file.seek(0)
        while data := self.file.read(8 * self.width * _BLOCK):
            yield np.frombuffer(data).reshape(-1, self.width)
        yield np.array(self.pending).reshape(-1, self.width)


class _Trace:
    def __init__(self, name: str, device_file: IO[bytes], launch_file: IO[bytes]) -> None:
        self.name = name
        self.on_device = _Spool(
            device_file, 5
        )  # name, lane, start, duration, and the key that ties it to its launch
        self.launches = _Spool(launch_file, 2)  # host time and key
        self.names: dict[tuple[str, Kind, object], int] = {}
        self.lanes: dict[tuple[object, object], int] = {}
        self.processes: dict[object, str] = {}
        self.steps: dict[int, tuple[float, float]] = {}

    def scan(self, stream: Iterable[Any]) -> None:
        for event in stream:
            phase = event.get("ph")
            if phase == "X":
                category = event.get("cat")
                if category in _DEVICE_KINDS:
                    self._add(event, _DEVICE_KINDS[category], None, _correlation(event))
                elif category in _LAUNCHES:
                    self.launches.add(float(event["ts"]), _correlation(event))
                elif event.get("name", "").startswith("ProfilerStep#"):
                    self._mark_step(event, category)
                elif not category and self.processes.get(event.get("pid"), _ASCEND) == _ASCEND:
                    task = str((event.get("args") or {}).get("Task Type", event.get("name")))
                    kind: Kind = (
                        "host"
                        if _ASCEND_CONTROL.match(task)
                        else "copy"
                        if _ASCEND_COPY.match(task)
                        else "kernel"
                    )
                    self._add(event, kind, event.get("pid", ""), float(event["ts"]))
            elif phase == "s" and event.get("cat") == "async_npu":
                # Ascend numbers the flow from an operator to its kernel with the kernel's start in nanoseconds.
                self.launches.add(float(event["ts"]), int(event["id"]) / 1000)
            elif phase == "M" and event.get("name") == "process_name":
                self.processes[event.get("pid")] = event["args"]["name"]

    def _add(self, event: Any, kind: Kind, process: object, key: float) -> None:
        name = self.names.setdefault((str(event["name"]), kind, process), len(self.names))
        lane = self.lanes.setdefault((event.get("pid"), event.get("tid")), len(self.lanes))
        self.on_device.add(name, lane, float(event["ts"]), float(event.get("dur", nan)), key)

    def _mark_step(self, event: Any, category: object) -> None:
        if category != "gpu_user_annotation" and (found := _STEP.match(event["name"])):
            self.steps[int(found[1])] = float(event["ts"]), float(event["ts"]) + float(event["dur"])

    def recording(self, device: str) -> Recording:
        names: list[tuple[str, Kind]] = [
            (name, kind if process is None or self.processes.get(process) == _ASCEND else "host")
            for name, kind, process in self.names
        ]
        steps = sorted(self.steps, key=self.steps.__getitem__)
        times = np.array([self.steps[step] for step in steps]).reshape(-1, 2)
        counted = np.array([kind != "host" for _, kind in names], dtype=bool)
        return Recording(names, self._blocks(times, counted), steps, device)

    def _blocks(self, times: Floats, counted: NDArray[np.bool_]) -> Iterator[NDArray[np.void]]:
        """A kernel belongs to the step that launched it, though it may run long after that step's host code."""
        keys = np.tile([inf, -inf], (len(times), 1))
        for block in self.launches.blocks():
            step = _containing(times, block[:, 0])
            np.fmin.at(keys[:, 0], step[step != NO_STEP], block[step != NO_STEP, 1] - 0.3)
            np.fmax.at(keys[:, 1], step[step != NO_STEP], block[step != NO_STEP, 1] + 0.3)
        for block in self.on_device.blocks():
            block = block[counted[block[:, 0].astype(int)]]
            if not ((block[:, 3] >= 0) & (block[:, 3] < 1e30)).all():
                raise bad_file(
                    self.name,
                    None,
                    "a device event has a negative or missing duration",
                    "Export the trace again.",
                )
            launches = np.ones(len(block), LAUNCH)
            launches["name"], launches["lane"], launches["start"], launches["time"] = block.T[:4]
            by_launch = np.isfinite(block[:, 4]) & np.isfinite(keys).any()
            launches["step"] = np.where(
                by_launch, _containing(keys, block[:, 4]), _containing(times, block[:, 2])
            )
            yield launches


def _correlation(event: Any) -> float:
    return float((event.get("args") or {}).get("correlation", nan))


def _containing(spans: Floats, points: Floats) -> NDArray[np.intp]:
    """The index of the (start, end) span that holds each point."""
    order = np.argsort(spans[:, 0], kind="stable")
    before = np.append(order, NO_STEP)[np.searchsorted(spans[order, 0], points, side="right") - 1]
    return np.where(points <= np.append(spans[:, 1], -inf)[before], before, NO_STEP)


@contextmanager
def recording(stream: IO[bytes], head: bytes, encoding: str, name: str) -> Iterator[Recording]:
    device = re.search(
        r'"deviceProperties"\s*:\s*\[\s*\{[^{}]*?"name"\s*:\s*"([^"]*)"',
        head.decode(encoding, errors="replace"),
    )
    with tempfile.TemporaryFile() as device_file, tempfile.TemporaryFile() as launch_file:
        trace = _Trace(name, device_file, launch_file)
        with expecting("a PyTorch trace", name):
            trace.scan(events(stream, head, encoding, name))
        yield trace.recording(device[1] if device else "")._replace(timer="PyTorch profiler")
