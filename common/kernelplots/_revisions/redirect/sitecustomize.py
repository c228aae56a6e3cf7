"""Python runs this as it starts, in each process that measures a side.

An editable install, `PYTHONPATH` or the script itself may point at the user's working tree, and
both sides would then run the same code. So whatever would be imported from there is taken from the
side's own copy. This file uses nothing but the standard library, in any version of Python 3.
"""

from __future__ import annotations

import atexit
import importlib.machinery
import importlib.util
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

_SETTINGS = json.loads(os.environ.get("KERNELPLOTS_SIDE", "{}"))
_HERE = Path(__file__).parent


def _redirected(path: str) -> str:
    """Where the side has what `path` names in the working tree, or in another side's copy."""
    real = os.path.realpath(path or ".")
    found = re.match(_SETTINGS["foreign"], real)
    if not found or any(real.startswith(each) for each in _SETTINGS["exempt"]):
        return path
    if "site-packages" in real or real.startswith(sys.prefix + os.sep):
        return path
    return str(_SETTINGS["own"] + real[found.end() :])


class _Finder:
    """Asks the other finders, and corrects their answer."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name.partition(".")[0] == "kernelplots":
            return None
        if sys.path != _SETTINGS.get("path"):
            _redirect_search_path()

        others = [each for each in sys.meta_path if each is not self and hasattr(each, "find_spec")]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec is None or not spec.has_location or not spec.origin:
            return spec

        own = _redirected(spec.origin)
        if os.path.realpath(own) == os.path.realpath(spec.origin):
            return spec
        if not Path(own).exists():
            message = f"{name} is installed from {spec.origin}, and this side has no such file"
            raise ModuleNotFoundError(message, name=name)
        return importlib.util.spec_from_file_location(name, own)


def _redirect_search_path() -> None:
    # kernelplots itself may lie in the working tree, and must stay the version that is running.
    sys.path[:] = [each if each == _SETTINGS["home"] else _redirected(each) for each in sys.path]
    _SETTINGS["path"] = list(sys.path)


def _list_loaded_files() -> None:
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in sys.modules.items()
    }
    files = {name: file for name, file in files.items() if isinstance(file, str)}
    maps = Path("/proc/self/maps")
    if maps.exists():
        libraries = re.findall(r"(?m) (/.*\.so[.\d]*)$", maps.read_text(errors="replace"))
        files.update({file: file for file in libraries})
    with Path(_SETTINGS["log"]).open("a") as log:
        log.write(json.dumps(files) + "\n")


def _run_the_one_that_this_hides() -> None:
    others = [each for each in sys.path if Path(each) != _HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if _SETTINGS:
    _run_the_one_that_this_hides()
    sys.meta_path.insert(0, _Finder())
    atexit.register(_list_loaded_files)
