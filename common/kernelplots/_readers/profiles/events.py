"""The few fields of a trace's event that are read. The decoder skips all the others."""

import math
from typing import Any

import msgspec


class Arguments(msgspec.Struct, gc=False):
    correlation: Any = math.nan
    device: Any = None
    name: Any = None
    task_type: Any = msgspec.field(default=None, name="Task Type")


class Event(msgspec.Struct, gc=False):
    ph: Any = None
    cat: Any = None
    name: Any = ""
    ts: Any = None
    dur: Any = math.nan
    pid: Any = None
    tid: Any = None
    id: Any = None
    args: Arguments | None = None
