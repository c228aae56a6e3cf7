"""The Ascend simulator's trace.json, of all cores or of one."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath
from typing import IO, Literal

import numpy as np

from ..._errors import bad_file
from ..._model.measurement import Floats
from ..._model.names import require_name
from ..._model.row import Origin
from ..._model.timeline import NO_SPANS, Lane, Timeline, union
from ..._wording.notes import Note
from ..._wording.text import plural
from ..text.json_text import expecting
from .json_stream import Event, stream_events

#: In the order that data flows through a core.
_PIPES = ("SCALAR", "FLOWCTRL", "MTE2", "MTE1", "CUBE", "VECTOR", "FIXP", "MTE3", "ALL")
_CORE = re.compile(r"core\d+(\.\w+)?")
_SIGNS = re.compile(rf'"(pid|tid|name)"\s*:\s*"({_CORE.pattern}|{"|".join(_PIPES[:-1])})"')
#: The ranges that a kernel's author marks are no instructions.
_MARKS = re.compile(r"(?i)user_?marks?")
_WAIT = re.compile(r"(?i)WAIT\w*|BAR")
#: Setting a flag takes a cycle, and is neither work nor waiting.
_SIGNAL = re.compile(r"(?i)SET_(FLAG|EVENT)")

_State = Literal["works", "waits", "signals"]
#: A process and a thread, as the file numbers or names them.
_Place = tuple[object, object]


def is_simulated(head: str) -> bool:
    return bool(_SIGNS.search(head))


def read_timeline(
    stream: IO[bytes], head: bytes, encoding: str, origin: Origin, wanted_core: str | None
) -> tuple[Timeline, list[Note]]:
    trace = _Trace(origin.file)
    with expecting("a simulator's trace", origin.file):
        for events in stream_events(stream, head, encoding, origin.file):
            trace.scan(events)

    cores = trace.cores()
    extents = {core: _extent(lanes.values()) for core, lanes in cores.items()}
    core = max(extents, key=lambda name: extents[name][1])
    if wanted_core is not None:
        core = require_name(wanted_core, list(cores), "core", origin.file)
    start, end = extents[core]
    if end <= start:
        raise bad_file(origin.file, None, "its instructions take no time", "Simulate again.")

    lanes = {}
    for pipe in sorted(cores[core], key=_pipe_order):
        lane = cores[core][pipe]
        lanes[pipe] = Lane(work=lane.work - start, waits=lane.waits - start)
    timeline = Timeline(
        label="",
        core=core or None,
        span_us=end - start,
        lanes=lanes,
        core_spans={name: last - first for name, (first, last) in sorted(extents.items())},
        origins=(origin._replace(timer=origin.timer or "Ascend simulator"),),
    )
    return timeline, trace.notes()


class _Trace:
    def __init__(self, name: str) -> None:
        self._name = name
        #: Starts and ends in turn, by place and by what the pipe does.
        self._times: defaultdict[tuple[object, object, _State], array[float]]
        self._times = defaultdict(lambda: array("d"))
        #: The time and name of each event that has begun and not ended, by place and id.
        self._begun: dict[tuple[object, ...], list[tuple[float, str]]] = {}
        self._lone_ends = 0
        self._process_names: dict[object, str] = {}
        self._thread_names: dict[_Place, str] = {}

    def scan(self, events: Iterable[Event]) -> None:
        # This loop runs millions of times, so it calls as little as it can.
        times = self._times
        for event in events:
            phase = event.ph
            if phase == "X":
                start = float(event.ts)
                own = times[event.pid, event.tid, _state_of(event.name)]
                own.append(start)
                own.append(start + float(event.dur))
            elif phase == "B":
                begun = self._begun.setdefault((event.pid, event.tid, event.id), [])
                begun.append((float(event.ts), event.name))
            elif phase == "E":
                self._end(event)
            elif phase == "M" and event.args and event.name == "process_name":
                self._process_names[event.pid] = str(event.args.name)
            elif phase == "M" and event.args and event.name == "thread_name":
                self._thread_names[event.pid, event.tid] = str(event.args.name)

    def _end(self, event: Event) -> None:
        key = event.pid, event.tid, event.id
        begun = self._begun.get(key)
        if not begun:
            self._lone_ends += 1
            return

        # An end need not be named. It then belongs to the latest beginning.
        named = [at for at, (_, name) in enumerate(begun) if name == event.name]
        start, name = begun.pop(named[-1] if named else -1)
        self._times[event.pid, event.tid, _state_of(name)].extend((start, float(event.ts)))
        if not begun:
            del self._begun[key]

    def cores(self) -> dict[str, dict[str, Lane]]:
        cores: dict[str, dict[str, Lane]] = {}
        while self._times:
            (process, thread, state), times = self._times.popitem()
            core, pipe = self._core_and_pipe(process, thread)
            if state == "signals" or _MARKS.fullmatch(pipe):
                continue

            spans = self._checked(np.frombuffer(times).reshape(-1, 2))
            lanes = cores.setdefault(core, {})
            lane = lanes.get(pipe) or Lane(work=NO_SPANS)
            if state == "waits":
                lanes[pipe] = Lane(work=lane.work, waits=union(lane.waits, spans))
            else:
                lanes[pipe] = Lane(work=union(lane.work, spans), waits=lane.waits)

        if not cores:
            fix = "Give the trace.json that `msprof op simulator` writes."
            raise bad_file(self._name, None, "it holds no instructions", fix)
        return cores

    def notes(self) -> list[Note]:
        lone = self._lone_ends + sum(map(len, self._begun.values()))
        if not lone:
            return []
        return [Note(f"Left out: {plural(lone, 'event')} with only a beginning or an end.")]

    def _checked(self, spans: Floats) -> Floats:
        if not (np.isfinite(spans).all() and (spans[:, 1] >= spans[:, 0]).all()):
            cause = "an instruction has a negative or missing duration"
            raise bad_file(self._name, None, cause, "Export the trace again.")
        return spans

    def _core_and_pipe(self, pid: object, tid: object) -> tuple[str, str]:
        process = self._process_names.get(pid, pid if isinstance(pid, str) else "")
        thread = self._thread_names.get((pid, tid), str(tid))
        if _CORE.fullmatch(process) or (thread in _PIPES and process not in _PIPES):
            return process, thread

        # In one core's file a process is a pipe, and only the folder names the core.
        folder = PurePath(self._name).parent.name
        return folder if _CORE.fullmatch(folder) else "", process or thread


@lru_cache(maxsize=4096)
def _state_of(instruction: str) -> _State:
    if _WAIT.fullmatch(instruction):
        return "waits"
    return "signals" if _SIGNAL.fullmatch(instruction) else "works"


def _extent(lanes: Iterable[Lane]) -> tuple[float, float]:
    start, end = math.inf, -math.inf
    for lane in lanes:
        for spans in (lane.work, lane.waits):
            start = min(start, spans.min(initial=math.inf))
            end = max(end, spans.max(initial=-math.inf))
    return float(start), float(end)


def _pipe_order(pipe: str) -> tuple[int, str]:
    return _PIPES.index(pipe) if pipe in _PIPES else len(_PIPES), pipe
