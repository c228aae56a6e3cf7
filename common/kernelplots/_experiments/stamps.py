"""Remember which pictures the present drawing code gives, outside the repository.

A stamp is an empty file in the user's cache. Without one a figure is drawn again, so the cache can
be deleted at any time.
"""

import os
from contextlib import suppress
from pathlib import Path

from .._files import digest
from .digests import renderer_digest
from .manifest import FigureEntry

_NO_CACHE = (OSError, RuntimeError)


def has_stamp(entry: FigureEntry) -> bool:
    with suppress(*_NO_CACHE):
        return _stamp_path(entry).exists()
    return False


def add_stamp(entry: FigureEntry) -> None:
    with suppress(*_NO_CACHE):
        path = _stamp_path(entry)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def _stamp_path(entry: FigureEntry) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    name = digest(renderer_digest(), entry["inputs"], entry["png"], entry["text"])
    return cache / "kernelplots" / "drawn" / name
