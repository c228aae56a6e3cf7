"""`figures/manifest.json`: what each figure was drawn from, and the text that goes with it."""

import json
import re
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from .._collections import unique
from .._errors import InputError, bad_file
from .._files import FIGURE_FORMAT, FIGURE_FORMATS, figure_file

MANIFEST_VERSION = 2
_CONFLICT = re.compile(rb"(?ms)^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}.*?^>{7}[^\n]*\n?")
_IMAGE_DIGEST = re.compile(rf'"(?:{"|".join(FIGURE_FORMATS)})": *"(\w+)"')


class DamagedManifest(InputError):
    """Building its experiment makes it again."""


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
    #: The digests of its files in other formats, if it has any.
    exports: NotRequired[dict[str, str]]
    #: The title on the picture, and what it shows. Entries from earlier releases have neither.
    title: NotRequired[str]
    finding: NotRequired[str]


class Manifest(TypedDict):
    format_version: int
    #: The first paragraph of the script's docstring.
    summary: str
    #: By source: its digest and implementations, so that colours are known without reading it.
    impls: dict[str, tuple[str, list[str]]]
    #: The implementations in the order that they got their colours. New ones join at the end.
    colours: list[str]
    figures: dict[str, FigureEntry]


def manifest_path(folder: Path) -> Path:
    return folder / "figures" / "manifest.json"


def image_path(folder: Path, name: str, file_format: str = FIGURE_FORMAT) -> Path:
    return folder / "figures" / figure_file(name, file_format)


def image_digests(entry: FigureEntry) -> dict[str, str]:
    """By format. A format becomes part of a path, so only known ones are believed."""
    digests = {FIGURE_FORMAT: entry["png"], **entry.get("exports", {})}
    return {each: digests[each] for each in FIGURE_FORMATS if each in digests}


def recorded_digests(folder: Path) -> set[str]:
    """Those of all its pictures, on both sides of a merge conflict and in a damaged file too."""
    path = manifest_path(folder)
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    return set(_IMAGE_DIGEST.findall(text))


def read_manifest(folder: Path) -> Manifest:
    """An empty one where there is none yet. Of a merge conflict, our side is taken."""
    path = manifest_path(folder)
    if not path.exists():
        return empty_manifest()

    try:
        content, conflicts = _CONFLICT.subn(rb"\g<ours>", path.read_bytes())
        stored = json.loads(content.decode("utf-8-sig", errors="surrogateescape"))
        manifest = _migrated(stored, path)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        fix = "Build that experiment, which writes it again."
        raise DamagedManifest(bad_file(path, None, "it is damaged", fix)) from None

    # The lines that did merge may be from the other side, so no figure counts as current.
    if conflicts:
        manifest["impls"] = {}
        for entry in manifest["figures"].values():
            entry["inputs"] = ""
    return manifest


def empty_manifest() -> Manifest:
    return Manifest(format_version=MANIFEST_VERSION, summary="", impls={}, colours=[], figures={})


def _migrated(stored: dict[str, Any], path: Path) -> Manifest:
    version = stored["format_version"]
    if version == 1:
        return _from_json(_from_version_1(stored))
    if version == MANIFEST_VERSION:
        return _from_json(stored)
    cause = f"its format_version is {version!r}, not {MANIFEST_VERSION}"
    raise bad_file(path, None, cause, "Upgrade kernelplots.")


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    for entry in stored["figures"].values():
        entry.pop("renderer", None)
    return stored


def _from_json(stored: dict[str, Any]) -> Manifest:
    # A name becomes a path, which a build may delete, so only plain ones are believed.
    figures = {
        name: entry
        for name, entry in stored["figures"].items()
        if name.isidentifier()
        and entry.keys() - FigureEntry.__optional_keys__ == FigureEntry.__required_keys__
    }
    impls = {key: (content, list(names)) for key, (content, names) in stored["impls"].items()}
    colours = stored.get("colours") or unique(name for _, names in impls.values() for name in names)
    return Manifest(
        format_version=MANIFEST_VERSION,
        summary=stored["summary"],
        impls=impls,
        colours=list(colours),
        figures=figures,
    )


def manifest_text(manifest: Manifest) -> str:
    return json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"
