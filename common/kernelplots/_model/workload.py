"""How often a program calls a kernel on each shape."""

from typing import NamedTuple

from .shape import Shape


class Calls(NamedTuple):
    shape: Shape
    calls: float


class Workload(NamedTuple):
    file: str
    #: A shape may come several times, and its calls then add up.
    rows: tuple[Calls, ...]
