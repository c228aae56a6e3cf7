"""Short hashes of what a figure depends on. Staleness is judged by content, never by time.

Which code drew a picture is a stamp: an empty file in the user's cache. Without one a figure is
drawn again, so the cache can be deleted at any time.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from .._api.sources import FileSource
from .._files import DIGEST_LENGTH, digest, meta_path
from .._saved_roles import saved_roles
from .manifest import FigureEntry

_DRAWING_LAYERS = ("_wording", "_model", "_readers", "_analysis", "_charts", "_report")
_CHUNK = 2**20


def source_digest(source: FileSource) -> str:
    # Where a pattern leaves the folder open, the folder's name is data, as `int8` is for `{bits}`.
    fixed_folders = {(source.folder / pattern).parent for pattern in source.patterns}
    matched_folders = []
    paths = []
    for data in source.files():
        paths += [path for path in (data, meta_path(data)) if path.is_file()]
        if data.parent not in fixed_folders:
            matched_folders.append(Path(os.path.relpath(data.parent, source.folder)).as_posix())

    content = files_digest(paths)
    all_saved = [saved_roles(source.home_of(data)).roles for data in source.files()]
    others = [*matched_folders, *(repr(saved) for saved in all_saved if saved)]
    return digest(content, *others) if others else content


def image_digest(path: Path) -> str:
    """Empty where there is no such file."""
    return digest(path.read_bytes()) if path.is_file() else ""


@cache
def renderer_digest() -> str:
    """Of the code that decides how figures look and what their text says."""
    package = Path(__file__).parents[1]
    code = [package / "_report" / "templates" / "blocks.md.j2", package / "_style.py"]
    for layer in _DRAWING_LAYERS:
        code += (package / layer).rglob("*.py")
    return files_digest(sorted(code))


def files_digest(paths: Iterable[Path]) -> str:
    """Line ends are left out, since git may change them at checkout."""
    hashed = hashlib.sha256()
    for path in paths:
        hashed.update(path.name.encode(errors="replace") + b"\0")
        with path.open("rb") as file:
            # Reading on to the end of the line keeps a \r\n in one chunk.
            while chunk := file.read(_CHUNK) + file.readline(_CHUNK):
                hashed.update(chunk.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:DIGEST_LENGTH]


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
