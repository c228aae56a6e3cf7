"""`figures/manifest.json`: what each figure was drawn from, and the text that goes with it."""

import json
from pathlib import Path
from typing import Any, TypedDict

from .._errors import bad_file
from .._files import figure_file

MANIFEST_VERSION = 2


class FigureEntry(TypedDict):
    caption: str
    featured: bool
    #: The files that it was drawn from, relative to the experiment.
    data: list[str]
    devices: list[str]
    #: The Markdown under it.
    text: str
    #: The digests of its data and scripts, and of its picture.
    inputs: str
    png: str


class Manifest(TypedDict):
    format_version: int
    #: The first paragraph of the script's docstring.
    summary: str
    #: By source: its digest and implementations, so that colours are known without reading it.
    impls: dict[str, tuple[str, list[str]]]
    figures: dict[str, FigureEntry]


def manifest_path(folder: Path) -> Path:
    return folder / "figures" / "manifest.json"


def image_path(folder: Path, name: str) -> Path:
    return folder / "figures" / figure_file(name)


def read_manifest(folder: Path) -> Manifest:
    """A damaged one, as after a merge conflict, counts as none: all of it can be made again."""
    try:
        stored = json.loads(manifest_path(folder).read_bytes())
        version = stored["format_version"]
        if version == 1:
            return _from_json(_from_version_1(stored))
        if version == MANIFEST_VERSION:
            return _from_json(stored)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Manifest(format_version=MANIFEST_VERSION, summary="", impls={}, figures={})

    cause = f"its format_version is {version!r}, not {MANIFEST_VERSION}"
    raise bad_file(manifest_path(folder), None, cause, "Upgrade kernelplots.")


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    for entry in stored["figures"].values():
        entry.pop("renderer", None)
    return stored


def _from_json(stored: dict[str, Any]) -> Manifest:
    # A name becomes a path, which a build may delete, so only plain ones are believed.
    figures = {
        name: entry
        for name, entry in stored["figures"].items()
        if name.isidentifier() and entry.keys() == FigureEntry.__annotations__.keys()
    }
    impls = {key: (content, list(names)) for key, (content, names) in stored["impls"].items()}
    return Manifest(
        format_version=MANIFEST_VERSION, summary=stored["summary"], impls=impls, figures=figures
    )


def manifest_text(manifest: Manifest) -> str:
    return json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"
