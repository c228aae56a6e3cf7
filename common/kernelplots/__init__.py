"""Turn kernel benchmark results into the figures and text of a pull request.

The names in `__all__` are the whole public API. They load on first use, so that a plot
script can be listed without paying for numpy and matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._bench.measure import Variant, measure
    from ._bench.record import record
    from ._bench.timers import CudaTimer, Timer, WallTimer
    from ._errors import InputError

_HOMES = {
    "._bench.measure": ("Variant", "measure"),
    "._bench.record": ("record",),
    "._bench.timers": ("CudaTimer", "Timer", "WallTimer"),
    "._errors": ("InputError",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home, __name__), name)
        raise AttributeError(f"module 'kernelplots' has no attribute {name!r}")
