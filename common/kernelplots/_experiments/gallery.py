"""The generated blocks of READMEs. Everything outside their markers is kept byte for byte."""

import re
from collections.abc import Mapping
from pathlib import Path

from .._errors import bad_file
from .._files import as_unicode
from .._report.markdown import escape_markdown, templates
from .folders import SCRIPT, experiments_in
from .manifest import Manifest, read_manifest

README = "README.md"
#: The blocks of the README above the experiments, with the template's macro for each.
_TOP_BLOCKS = {"featured": "featured", "gallery": "everything"}


def blank_readme(name: str, introduction: str = "") -> str:
    """`introduction` is Markdown."""
    paragraphs = [f"# {escape_markdown(name)}", introduction, _empty_block("gallery")]
    return "\n\n".join(filter(None, paragraphs))


def experiment_readme(folder: Path, manifest: Manifest) -> str:
    path = folder / README
    text = _read(path) if path.exists() else blank_readme(folder.resolve().name)
    if not any(marker in text for marker in _markers("gallery")):
        text += "\n" + _empty_block("gallery")
    return _fill_block(path, text, "gallery", _render("experiment", manifest["figures"]))


def top_readme(root: Path, built: Mapping[Path, Manifest]) -> str | None:
    """The README above the experiments, if it asks for a gallery.

    `built` has the manifests that may not be on disk yet, by resolved folder.
    """
    path = root / README
    if not path.is_file() or (root / SCRIPT).exists():
        return None
    text = _read(path)
    blocks = [block for block in _TOP_BLOCKS if any(_find_markers(block, text))]
    if not blocks:
        return None

    manifests = _gallery_manifests(root, built)
    for block in blocks:
        text = _fill_block(path, text, block, _render(_TOP_BLOCKS[block], manifests))
    return text


def has_gallery(root: Path) -> bool:
    path = root / README
    text = _read(path) if path.is_file() else ""
    return any(any(_find_markers(block, text)) for block in _TOP_BLOCKS)


def missing_gallery_advice(root: Path) -> str:
    opening, closing = _markers("gallery")
    return (
        f"{root / README} has no gallery markers, so it shows no figures. "
        f"Where you want them, add a line {opening} and under it a line {closing}."
    )


def readme_title(root: Path) -> str:
    """Its first heading, or else the folder's name."""
    path = root / README
    heading = re.search(r"(?m)^# +(.*\S)", _read(path).lstrip("\ufeff")) if path.is_file() else None
    return as_unicode(heading[1].replace("`", "") if heading else root.resolve().name)


def _gallery_manifests(root: Path, built: Mapping[Path, Manifest]) -> dict[str, Manifest]:
    """By folder name. The experiments that the first screen shows come first."""
    featured = {}
    others = {}
    for folder in experiments_in(root):
        manifest = built.get(folder.resolve()) or read_manifest(folder)
        name = folder.relative_to(root).as_posix()
        if any(entry["featured"] for entry in manifest["figures"].values()):
            featured[name] = manifest
        elif manifest["figures"]:
            others[name] = manifest
    return featured | others


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def _render(macro: str, argument: object) -> str:
    macros = templates().get_template("gallery.md.j2").module
    return str(getattr(macros, macro)(argument)).strip()


def _markers(block: str) -> tuple[str, str]:
    return f"<!-- kernelplots:{block} -->", f"<!-- /kernelplots:{block} -->"


def _empty_block(block: str) -> str:
    opening, closing = _markers(block)
    return f"{opening}\n{closing}\n"


def _find_markers(block: str, text: str) -> list[list[re.Match[str]]]:
    """The opening markers and the closing ones.

    A marker counts only on a line of its own, so that prose and data can quote it.
    """
    patterns = [rf"(?m)^{re.escape(marker)}(?=[ \t]*\r?$)" for marker in _markers(block)]
    return [list(re.finditer(pattern, text)) for pattern in patterns]


def _fill_block(path: Path, text: str, block: str, content: str) -> str:
    openings, closings = _find_markers(block, text)
    if len(openings) != 1 or len(closings) != 1 or closings[0].start() < openings[0].end():
        found = openings + closings
        line = text.count("\n", 0, found[0].start()) + 1 if found else None
        opening, closing = _markers(block)
        fix = f"Keep one line {opening} and, after it, one line {closing}."
        raise bad_file(path, line, "the markers of the generated block do not pair up", fix)

    before, after = text[: openings[0].end()], text[closings[0].start() :]
    newline = "\r\n" if "\r\n" in text[: len(before) + 2] else "\n"
    return before + f"\n\n{content}\n\n".replace("\n", newline) + after
