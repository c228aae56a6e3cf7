"""`figures/manifest.json`: what each figure was drawn from. Staleness is judged by content, never by time."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypedDict

from .._errors import bad_file
from .._files import meta_path
from .._source import _Files

VERSION = 1
_NOT_PLOTTING = ("bench.py", "kernels.py")


class Entry(TypedDict):
    caption: str
    featured: bool
    data: list[str]
    devices: list[str]
    text: str
    inputs: str
    renderer: str
    png: str


class Manifest(TypedDict):
    format_version: int
    summary: str
    #: The implementations in each source, by its files, so that colours are known without reading unchanged data.
    impls: dict[str, tuple[str, list[str]]]
    figures: dict[str, Entry]


def manifest_path(folder: Path) -> Path:
    return folder / "figures" / "manifest.json"


def png_path(folder: Path, name: str) -> Path:
    return folder / "figures" / f"{name}.png"


def read_manifest(folder: Path) -> Manifest:
    """A damaged one, as after a merge conflict, counts as none: everything in it can be made again."""
    try:
        stored = json.loads(manifest_path(folder).read_bytes())
        version = stored["format_version"]
        if version == VERSION:
            figures = {
                name: entry
                for name, entry in stored["figures"].items()
                if name.isidentifier() and entry.keys() == Entry.__annotations__.keys()
            }
            impls = {
                key: (content, list(names)) for key, (content, names) in stored["impls"].items()
            }
            return Manifest(
                format_version=VERSION, summary=stored["summary"], impls=impls, figures=figures
            )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Manifest(format_version=VERSION, summary="", impls={}, figures={})
    raise bad_file(
        manifest_path(folder),
        None,
        f"its format_version is {version!r}, not {VERSION}",
        "Upgrade kernelplots.",
    )


def manifest_text(manifest: Manifest) -> str:
    return json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"


def digest(*parts: bytes | str) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(
            hashlib.sha256(
                part.encode(errors="replace") if isinstance(part, str) else part
            ).digest()
        )
    return hashed.hexdigest()[:16]


def _content(paths: Iterable[Path]) -> str:
    """Line ends are left out, since git may change them at checkout."""
    hashed = hashlib.sha256()
    for path in paths:
        hashed.update(path.name.encode(errors="replace") + b"\0")
        with path.open("rb") as file:
            while chunk := file.read(2**20) + file.readline(2**20):
                hashed.update(chunk.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:16]


def files_of(source: _Files, folder: Path) -> list[str]:
    return [Path(os.path.relpath(path, folder)).as_posix() for path in source._files()]


def source_digest(source: _Files) -> str:
    return _content(
        path for file in source._files() for path in (file, meta_path(file)) if path.is_file()
    )


def script_digest(folder: Path) -> str:
    return _content(path for path in sorted(folder.glob("*.py")) if path.name not in _NOT_PLOTTING)


def png_digest(path: Path) -> str:
    return digest(path.read_bytes()) if path.is_file() else ""


@cache
def renderer_digest() -> str:
    """The code that decides how figures look and what their text says."""
    package = Path(__file__).parents[1]
    code = [package / "_report" / "templates" / "blocks.md.j2"]
    for layer in ("_wording", "_model", "_readers", "_analysis", "_charts", "_report"):
        code += (package / layer).rglob("*.py")
    return _content(sorted(code))
