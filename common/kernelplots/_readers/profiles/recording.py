"""What every profiler's reader produces: launches, not yet summed."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._wording.notes import Note


class Activity(StrEnum):
    KERNEL = auto()
    #: Reported apart from the kernels.
    COPY = auto()
    #: Never counted.
    HOST = auto()


class Recording(NamedTuple):
    #: What the `name` of a launch indexes. A name may be listed twice.
    names: Sequence[tuple[str, Activity]]
    #: Arrays of `LAUNCH`. They may be produced one at a time, and only once.
    blocks: Iterable[NDArray[np.void]]
    #: What the `step` of a launch indexes: the profiler's own numbers.
    steps: Sequence[int] = ()
    device: str = ""
    timer: str = ""
    notes: Sequence[Note] = ()
    #: What the `lane` of a launch indexes.
    lanes: Sequence[str] = ()
