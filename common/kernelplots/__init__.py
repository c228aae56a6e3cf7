"""Turn kernel benchmark results into the figures and text of a pull request.

The public names are listed in __init__.pyi. They load on first use, so that a plot script can be
listed without paying for numpy and matplotlib.
"""

import re as _re
from importlib import import_module as _import_module
from pathlib import Path as _Path

_STUB = _Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: module for module, name in _re.findall(r"(?m)^from (\S+) import (\w+)", _STUB)}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kernelplots' has no attribute {name!r}")
    return getattr(_import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
