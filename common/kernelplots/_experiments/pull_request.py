"""An experiment as a pull request's text: its figures pinned to a commit, or its data against another revision's."""

import copy
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote as quote_url

from .._analysis.compare import compare
from .._charts.plotted import Plotted
from .._errors import InputError, bad_file
from .._files import meta_path
from .._git import git, git_bytes
from .._report.blocks import Block, Caption, Heading, Image, Links, Paragraph, StoredMarkdown
from .._report.comparison import comparison_answer, comparison_details
from .._report.folder import Drawings, comparison_drawings, image_blocks
from .._report.summary import summary_blocks
from .._source import Source, _Files
from .._wording.text import listing, plural, quote
from .build import build
from .experiment import Experiment
from .manifest import png_path, read_manifest, source_digest

_GITHUB = re.compile(r"(?:^|[/@])github\.com(?::\d+)?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


class Draft(NamedTuple):
    blocks: list[Block]
    drawings: Drawings
    warnings: list[str]


def figures_draft(folder: Path, relative_to: Path) -> Draft:
    checked = build([folder], check=True)
    if checked.errors:
        raise InputError(checked.errors[0])
    if stale := [path for path in checked.stale if path.parent.name == "figures"]:
        raise bad_file(
            stale[0],
            None,
            "it does not match the data",
            "Run `make plots` or `kernelplots build` first.",
        )
    manifest, warnings = read_manifest(folder), []
    pinned = _pinned_url(folder)

    def link(file: str) -> str:
        return (
            pinned + quote_url(file)
            if pinned
            else Path(os.path.relpath(folder / file, relative_to)).as_posix()
        )

    blocks: list[Block] = [Caption(manifest["summary"])] if manifest["summary"] else []
    for name, entry in manifest["figures"].items():
        target = link(f"figures/{name}.png") + "?raw=true" * bool(pinned)
        data = [(Path(file).name, link(file)) for file in entry["data"]]
        title = name.replace("_", " ").strip().capitalize()
        blocks += [
            Heading(title),
            Caption(entry["caption"]),
            Image(title, target),
            StoredMarkdown(entry["text"]),
            Links("Data", data),
        ]
    if devices := list(
        dict.fromkeys(
            device for entry in manifest["figures"].values() for device in entry["devices"]
        )
    ):
        blocks.append(Paragraph(f"Measured on: {listing(devices)}."))
    pictures = [png_path(folder, name) for name in manifest["figures"]]
    if missing := [
        path.name
        for path in pictures
        if git_bytes(folder, "show", f"HEAD:./figures/{path.name}") != path.read_bytes()
    ]:
        warnings.append(
            f"{plural(len(missing), 'image')} not committed ({listing(missing, 3)}): commit, then report again."
        )
    if not pinned:
        warnings.append(
            "There is no GitHub remote to pin images to, so the links are local: attach the PNGs instead."
        )
    elif not git(folder, "branch", "--remotes", "--contains", "HEAD"):
        warnings.append("This commit is not pushed, and the images will show only once it is.")
    return Draft(blocks, {}, warnings)


def _pinned_url(folder: Path) -> str | None:
    """The folder's address at this commit, on the remote that the branch is pushed to if that is known."""
    commit = git(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    pushed_to = (git(folder, "rev-parse", "--abbrev-ref", "@{push}") or "").partition("/")[0]
    for remote in dict.fromkeys([pushed_to, "origin", *(git(folder, "remote") or "").split()]):
        if (
            commit
            and remote
            and (found := _GITHUB.search(git(folder, "remote", "get-url", remote) or ""))
        ):
            prefix = git(folder, "rev-parse", "--show-prefix") or ""
            return f"https://github.com/{found[1]}/blob/{commit}/{quote_url(prefix)}"
    return None


def revision_draft(folder: Path, revision: str, *, with_images: bool) -> Draft:
    commit = git(
        folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )
    if not commit:
        raise bad_file(
            folder,
            None,
            f"git knows no revision {quote(revision)} here",
            "Fetch it, or name another.",
        )
    experiment = Experiment(folder)
    blocks: list[Block] = []
    drawings: Drawings = {}
    unchanged, new = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for number, source in enumerate(experiment.sources):
            name, earlier = (
                listing(source._patterns),
                _at_revision(source, commit, Path(scratch, str(number))),
            )
            if earlier is None:
                new.append(name)
            elif source_digest(earlier) == source_digest(source):
                unchanged.append(name)
            elif not isinstance(source, Source):
                for label, data in (
                    (revision, _read_earlier(earlier, revision)),
                    ("this change", experiment.data(source)),
                ):
                    blocks += [Heading(f"{name} in {label}"), *summary_blocks([Plotted(data)])]
            else:
                before = _read_earlier(earlier, revision)
                comparison = compare(
                    replace(before, label=revision),
                    replace(experiment.data(source), label="this change"),
                )
                own = (
                    comparison_drawings(comparison, f"{folder.resolve().name} {number + 1}")
                    if with_images
                    else {}
                )
                drawings = {**drawings, **own}
                blocks += [
                    Heading(name),
                    *comparison_answer(comparison),
                    *image_blocks(own),
                    *comparison_details(comparison),
                ]
    blocks += [Paragraph(f"{folder.resolve().name}: not in {revision}: {listing(new)}.")] * bool(
        new
    )
    blocks += [
        Paragraph(f"{folder.resolve().name}: the same data as in {revision}: {listing(unchanged)}.")
    ] * bool(unchanged)
    return Draft(blocks, drawings, [])


def _at_revision(source: _Files, commit: str, scratch: Path) -> _Files | None:
    """The source over a copy of its files as they were, or None if there were none."""
    prefix = git(source._folder, "rev-parse", "--show-prefix") or ""
    earlier = copy.copy(source)
    earlier._folder = scratch / prefix
    earlier._folder.mkdir(parents=True)
    roots = [re.split(r"[^/]*[*?{\[]", pattern)[0] or "." for pattern in source._patterns]
    roots += [str(meta_path(Path(root))) for root in roots if Path(root).suffix]
    listed = (
        git(
            source._folder,
            "ls-tree",
            "-r",
            "-z",
            "--full-name",
            "--name-only",
            commit,
            "--",
            *roots,
        )
        or ""
    )
    for name in filter(None, listed.split("\0")):
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(git_bytes(source._folder, "show", f"{commit}:{name}") or b"")
    try:
        return earlier if listed and earlier._files() else None
    except InputError:
        return None


def _read_earlier(earlier: _Files, revision: str) -> Any:
    try:
        return earlier.read()
    except InputError as error:
        raise InputError(str(error).replace(f"{earlier._folder}{os.sep}", f"{revision}:")) from None
