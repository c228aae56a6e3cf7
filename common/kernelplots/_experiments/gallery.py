"""The generated blocks of READMEs. Everything outside their markers is kept byte for byte."""

import re
from collections.abc import Mapping
from pathlib import Path

from .._errors import bad_file
from .._report.markdown import escape_markdown, templates
from .experiment import experiments_in
from .manifest import Manifest, read_manifest

README = "README.md"


def markers(block: str) -> tuple[str, str]:
    return f"<!-- kernelplots:{block} -->", f"<!-- /kernelplots:{block} -->"


def blank_readme(name: str) -> str:
    return "# {}\n\n{}\n{}\n".format(escape_markdown(name), *markers("gallery"))


def experiment_readme(folder: Path, manifest: Manifest) -> str:
    path = folder / README
    text = _read(path) if path.exists() else blank_readme(folder.resolve().name)
    if not any(marker in text for marker in markers("gallery")):
        text += "\n{}\n{}\n".format(*markers("gallery"))
    return _replace(path, text, "gallery", _macro("experiment", manifest["figures"]))


def top_readme(root: Path, fresh: Mapping[Path, Manifest]) -> str | None:
    """The README above the experiments, if it asks for a gallery. `fresh` holds manifests not yet on disk."""
    path = root / README
    text = _read(path) if path.is_file() else ""
    wanted = {"featured": "featured", "gallery": "everything"}
    wanted = {
        block: macro
        for block, macro in wanted.items()
        if any(_lines(marker, text) for marker in markers(block))
    }
    if not wanted or (root / "plot.py").exists():
        return None
    manifests = {
        folder.name: fresh.get(folder.resolve()) or read_manifest(folder)
        for folder in experiments_in(root)
    }
    # The experiments that the first screen shows come first.
    ranked = sorted(
        manifests.items(),
        key=lambda item: not any(one["featured"] for one in item[1]["figures"].values()),
    )
    for block, macro in wanted.items():
        text = _replace(
            path, text, block, _macro(macro, {name: one for name, one in ranked if one["figures"]})
        )
    return text


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def _macro(name: str, argument: object) -> str:
    return str(getattr(templates().get_template("gallery.md.j2").module, name)(argument)).strip()


def _lines(marker: str, text: str) -> list[re.Match[str]]:
    """A marker counts only on a line of its own, so that prose and data can quote it."""
    return list(re.finditer(rf"^{re.escape(marker)}(?=[ \t]*\r?$)", text, re.MULTILINE))


def _replace(path: Path, text: str, block: str, content: str) -> str:
    starts, ends = (_lines(marker, text) for marker in markers(block))
    if len(starts) != 1 or len(ends) != 1 or ends[0].start() < starts[0].end():
        line = text.count("\n", 0, (starts + ends)[0].start()) + 1 if starts or ends else None
        fix = "Keep one line {} and, after it, one line {}.".format(*markers(block))
        raise bad_file(path, line, "the markers of the generated block do not pair up", fix)
    newline = "\r\n" if "\r\n" in text[: starts[0].end() + 2] else "\n"
    return (
        text[: starts[0].end()]
        + f"\n\n{content}\n\n".replace("\n", newline)
        + text[ends[0].start() :]
    )
