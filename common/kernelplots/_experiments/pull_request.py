"""An experiment's figures as the text of a pull request, with the images pinned to a commit."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import quote as quote_url

from .._analysis.gate import Gate
from .._collections import unique
from .._errors import InputError, bad_file
from .._files import figure_file
from .._git.remotes import web_address
from .._git.repository import Repository
from .._report.blocks import Block, Caption, Heading, Image, Links, Paragraph, StoredMarkdown
from .._report.markdown import without_repeats
from .._style import current_style
from .._wording.text import listing, plural
from .build import build
from .experiment import figure_title
from .manifest import Manifest, image_path, read_manifest
from .plan import Plan


@dataclass
class Draft:
    blocks: list[Block] = field(default_factory=list)
    #: The figures that are not in the repository, and have yet to be drawn.
    drawings: dict[str, Callable[[], object]] = field(default_factory=dict)
    #: For the user, and not for the report.
    warnings: list[str] = field(default_factory=list)
    #: Why the gate fails.
    uncleared: list[str] = field(default_factory=list)
    #: The gate of each source that changed, with its title.
    gates: list[tuple[str, Gate]] = field(default_factory=list)
    #: Whether any data is new or differs from the base's.
    has_changes: bool = False
    #: Faults in the present data or scripts. The report holds all the rest.
    errors: list[str] = field(default_factory=list)

    def extend(self, other: "Draft") -> None:
        self.blocks += other.blocks
        self.drawings |= other.drawings
        self.warnings += other.warnings
        self.uncleared += other.uncleared
        self.gates += other.gates
        self.has_changes |= other.has_changes
        self.errors += other.errors

    def gate(self) -> Gate:
        """Of all its parts together."""
        failures, doubts = list(self.uncleared), []
        for title, gate in self.gates:
            failures += [f"{title}: {failure}" for failure in gate.failures]
            doubts += [f"{title}: {doubt}" for doubt in gate.doubts]

        # A rule may be meant for only one of the experiments.
        used = {
            (each.rule.file, each.rule.line) for _, gate in self.gates for each in gate.accepted
        }
        idle = {(rule.file, rule.line): rule for _, gate in self.gates for rule in gate.idle_rules}
        return Gate(failures, doubts, (), [rule for key, rule in idle.items() if key not in used])


def figures_draft(folder: Path, report_folder: Path) -> Draft:
    """Without a GitHub remote, links are relative to `report_folder`."""
    _require_current(folder)
    manifest = read_manifest(folder)
    repository = Repository.around(folder)
    pinned_url = _pinned_url(repository, folder) if repository else None

    def link(file: str) -> str:
        if pinned_url:
            return pinned_url + quote_url(os.fsencode(file))
        return Path(os.path.relpath(folder / file, report_folder)).as_posix()

    blocks: list[Block] = [Caption(manifest["summary"])] if manifest["summary"] else []
    entries = manifest["figures"]
    texts = without_repeats(entry["text"] for entry in entries.values())
    for (name, entry), text in zip(entries.items(), texts, strict=True):
        title = entry.get("title") or figure_title(name)
        image = link(f"figures/{figure_file(name)}")
        blocks += [
            Heading(title),
            Caption(entry["caption"]),
            Image(entry.get("finding") or title, f"{image}?raw=true" if pinned_url else image),
            StoredMarkdown(text),
            Links("Data", [(Path(file).name, link(file)) for file in entry["data"]]),
        ]

    devices = unique(
        chain.from_iterable(entry["devices"] for entry in manifest["figures"].values())
    )
    if devices:
        blocks.append(Paragraph(f"Measured on: {listing(devices)}."))
    return Draft(blocks, warnings=list(_warnings(repository, folder, manifest, pinned_url)))


def redrawn_draft(folder: Path, *, with_images: bool, with_html: bool) -> Draft:
    """In the present style, which the committed pictures and their text are not in."""
    from .drawing import Job, draw_job

    plan = Plan(folder)
    experiment = plan.experiment
    draft = Draft([Caption(experiment.summary)] if experiment.summary else [])
    draft.errors += map(str, plan.errors)
    for figure in plan.readable_figures():
        title = figure_title(figure.name)
        draft.blocks += [Heading(title), Caption(figure.caption)]
        if with_images:
            name = f"{folder.resolve().name}_{figure.name}"
            draw = partial(experiment.draw, figure.name)
            draft.drawings[name] = experiment.in_own_style(draw, plan.impl_order)
            draft.blocks.append(Image(title, figure_file(name)))
        job = Job(folder, figure.name, plan.impl_order, (), current_style(), with_html)
        drawn = draw_job(job, experiment)
        draft.blocks.append(StoredMarkdown(drawn.text, drawn.html))
    return draft


def _require_current(folder: Path) -> None:
    outcome = build([folder], check=True)
    if outcome.errors:
        raise InputError(outcome.errors[0])
    # A README that is out of date does not matter here.
    for path in outcome.stale:
        if path.parent.name == "figures":
            fix = "Run `make plots` or `kernelplots build` first."
            raise bad_file(path, None, "it does not match the data", fix)


def _warnings(
    repository: Repository | None, folder: Path, manifest: Manifest, pinned_url: str | None
) -> Iterator[str]:
    """Why the images might not show."""
    uncommitted = []
    for name in manifest["figures"]:
        path = image_path(folder, name)
        if not (repository and _is_committed(repository, path)):
            uncommitted.append(path.name)
    if uncommitted:
        count = plural(len(uncommitted), "image")
        yield f"{count} not committed ({listing(uncommitted, 3)}): commit, then report again."

    if not (repository and pinned_url):
        yield (
            "There is no GitHub remote to pin images to, so the links are local: "
            "attach the PNGs instead."
        )
    elif not repository.is_pushed():
        yield "This commit is not pushed, and the images will show only once it is."


def _is_committed(repository: Repository, path: Path) -> bool:
    head = repository.find_commit("HEAD")
    name = repository.path_of(path)
    entry = repository.entries(head, name).get(name) if head else None
    return entry is not None and entry.content() == path.read_bytes()


def _pinned_url(repository: Repository, folder: Path) -> str | None:
    """The folder's address at this commit."""
    head = repository.find_commit("HEAD")
    address = web_address(repository)
    if not (head and address):
        return None
    path = quote_url(os.fsencode(repository.path_of(folder)))
    return f"{address}/blob/{head}/{path}".removesuffix("/.") + "/"
