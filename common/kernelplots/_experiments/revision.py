"""An experiment's data against that of another git revision, as the text of a pull request."""

import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .._analysis.compare import compare
from .._api.sources import FileSource
from .._charts.plotted import Data, Plotted
from .._errors import InputError
from .._git.repository import Entry, Repository, ignored_files
from .._model.results import Results
from .._readers.read import read_results
from .._report.blocks import Block, Heading, Paragraph
from .._report.folder import Drawings, drawings_of, image_blocks
from .._report.reports import comparison_report
from .._report.summary import summary_blocks
from .._wording.text import listing
from .checkout import source_at_commit
from .digests import source_digest
from .experiment import Experiment
from .folders import SCRIPT, is_plot_script
from .pull_request import Draft
from .versions import WORKING_TREE, same_content

_NOT_DATA = (".py", ".meta.json", "README.md")


def revision_draft(folder: Path, revision: str, *, with_images: bool) -> Draft:
    repository = Repository.for_revisions_of(folder)
    commit = repository.base_commit(revision)
    name = folder.resolve().name
    try:
        experiment = Experiment(folder)
    except InputError as error:
        return _unreadable_draft(name, error)

    draft = Draft()
    added = []
    unchanged = []
    stored = _stored_files(repository, commit, folder)
    gone = {path for path in stored if _is_data(path) and not os.path.lexists(folder / path)}
    for number, source in enumerate(experiment.sources, 1):
        title = listing(source.patterns)
        with tempfile.TemporaryDirectory() as scratch:
            earlier = source_at_commit(source, repository, commit, Path(scratch))
            if earlier:
                # These are compared, which shows any cases that went with them.
                gone -= {Path(os.path.relpath(path, earlier.folder)) for path in earlier.files()}
            try:
                if earlier is None and not all(map(repository.can_store, source.files())):
                    finding = (
                        f"{name}: git ignores {title}, or it is outside the repository, "
                        "so it has no past to compare with."
                    )
                    draft.extend(Draft([Paragraph(finding)], uncleared=[finding]))
                elif earlier is None:
                    added.append(title)
                elif source_digest(earlier) == source_digest(source):
                    unchanged.append(title)
                else:
                    stem = f"{name} {number}" if with_images else None
                    draft.extend(_source_draft(experiment, source, earlier, revision, stem))
            except InputError as error:
                draft.extend(_unreadable_draft(f"{name}: {title}", error))

    if gone:
        finding = f"{name}: in {revision}, but gone now and not compared: {listing(sorted(gone))}."
        draft.extend(Draft([Paragraph(finding)], uncleared=[finding]))
    if unread := _changed_but_unread(experiment, stored):
        finding = (
            f"{name}: new or changed, but read by no figure and not compared: {listing(unread)}."
        )
        draft.extend(Draft([Paragraph(finding)], uncleared=[finding]))
    if added:
        draft.blocks.append(Paragraph(f"{name}: not in {revision}: {listing(added)}."))
        draft.has_changes = True
    if unchanged:
        text = f"{name}: the same data as in {revision}: {listing(unchanged)}."
        draft.blocks.append(Paragraph(text))
    return draft


def deleted_experiments_draft(root: Path, revision: str) -> Draft:
    """Those below `root`, whose scripts are no longer there to say what they measured."""
    repository = Repository.for_revisions_of(root)
    stored = _stored_files(repository, repository.base_commit(revision), root, in_submodules=False)
    scripts = [path for path in stored if path.name == SCRIPT and not (root / path).exists()]
    gone = [script.parent for script in scripts if is_plot_script(stored[script].content())]
    if not gone:
        return Draft()
    finding = f"In {revision}, but gone now and not compared: {listing(gone)}."
    return Draft([Paragraph(finding)], uncleared=[finding])


def _changed_but_unread(experiment: Experiment, stored: dict[Path, Entry]) -> list[Path]:
    """Results in `data/`, as when new ones were saved beside the old, and not over them."""
    folder = experiment.folder
    read: set[Path] = set()
    for source in experiment.sources:
        with suppress(InputError):
            read.update(path.resolve() for path in source.files())

    unread = []
    for path in sorted((folder / "data").rglob("*")):
        name = path.relative_to(folder)
        if not (path.is_file() and _is_data(name)) or path.resolve() in read:
            continue
        entry = stored.get(name)
        if entry and (entry.is_link or same_content(entry.content(), path.read_bytes())):
            continue
        if not ignored_files([path]):
            with suppress(InputError):
                read_results(path, {})
                unread.append(name)
    return unread


def _stored_files(
    repository: Repository, commit: str, folder: Path, *, in_submodules: bool = True
) -> dict[Path, Entry]:
    """What the folder held at that commit, by the path within it."""
    prefix = repository.path_of(folder)
    entries = repository.entries(commit, prefix, in_submodules=in_submodules)
    return {Path(os.path.relpath(path, prefix)): entry for path, entry in entries.items()}


def _is_data(path: Path) -> bool:
    if any(part.startswith(".") for part in path.parts):
        return False
    return not path.name.endswith(_NOT_DATA) and path.parts[:1] != ("figures",)


def _unreadable_draft(title: str, error: InputError) -> Draft:
    return Draft([Paragraph(f"{title} cannot be read: {error}")], errors=[str(error)])


def _source_draft(
    experiment: Experiment,
    source: FileSource,
    earlier: FileSource,
    revision: str,
    image_stem: str | None,
) -> Draft:
    """Raises only for the present data. That the past does not fit it is a finding."""
    title = f"{experiment.folder.resolve().name}: {listing(source.patterns)}"
    after = experiment.data(source)
    try:
        with experiment.styled():
            draft = _changed_draft(title, revision, experiment.data(earlier), after, image_stem)
        draft.drawings = {
            name: experiment.in_own_style(draw) for name, draw in draft.drawings.items()
        }
        return draft
    except InputError as error:
        # The message should name the revision, and not the scratch folder.
        reason = str(error).replace(f"{earlier.folder}{os.sep}", f"{revision}:")
        finding = f"{title} could not be compared with {revision}. {reason}"
        return Draft([Heading(title), Paragraph(finding)], uncleared=[finding])


def _changed_draft(
    title: str, revision: str, before: Data, after: Data, image_stem: str | None
) -> Draft:
    # Profiles and lane counts have no verdicts, so both versions are shown.
    if not (isinstance(before, Results) and isinstance(after, Results)):
        blocks: list[Block] = []
        for label, data in ((revision, before), (WORKING_TREE, after)):
            blocks += [Heading(f"{title} in {label}"), *summary_blocks([Plotted(data)])]
        return Draft(blocks, has_changes=True)

    comparison = compare(before.with_label(revision), after.with_label(WORKING_TREE))
    drawings: Drawings = {}
    if image_stem:
        from .._report.planner import speedup_figures

        drawings = drawings_of(speedup_figures(comparison, image_stem, only_changed=True))

    # Rules that match nothing are named once, for the whole repository.
    report = replace(comparison_report(comparison), gate=comparison.gate._replace(idle_rules=()))
    blocks = [Heading(title), *report.opening(), *image_blocks(drawings), *report.details()]
    return Draft(blocks, dict(drawings), gates=[(title, comparison.gate)], has_changes=True)
