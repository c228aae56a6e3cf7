"""An experiment's data against that of another git revision, as the text of a pull request."""

import os
import tempfile
from pathlib import Path
from typing import Any

from .._analysis.compare import compare
from .._api.patterns import fixed_prefix
from .._api.sources import FileSource
from .._charts.plotted import Data, Plotted
from .._errors import InputError, bad_file
from .._files import meta_path
from .._git import git, git_bytes
from .._model.results import Results
from .._report.blocks import Block, Heading, Paragraph
from .._report.comparison import comparison_answer, comparison_details
from .._report.folder import comparison_drawings, image_blocks
from .._report.summary import summary_blocks
from .._wording.text import listing, quote
from .digests import source_digest
from .experiment import Experiment
from .pull_request import Draft

_WORKING_TREE = "this change"


def revision_draft(folder: Path, revision: str, *, with_images: bool) -> Draft:
    wanted = f"{revision}^{{commit}}"
    commit = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted)
    if not commit:
        cause = f"git knows no revision {quote(revision)} here"
        raise bad_file(folder, None, cause, "Fetch it, or name another.")

    experiment = Experiment(folder)
    name = folder.resolve().name
    draft = Draft()
    added = []
    unchanged = []
    for number, source in enumerate(experiment.sources, 1):
        title = listing(source.patterns)
        with tempfile.TemporaryDirectory() as scratch:
            earlier = _at_commit(source, commit, Path(scratch))
            if earlier is None:
                added.append(title)
            elif source_digest(earlier) == source_digest(source):
                unchanged.append(title)
            else:
                before, after = _read_earlier(earlier, revision), experiment.data(source)
                image_stem = f"{name} {number}" if with_images else None
                draft.extend(_changed_draft(title, revision, before, after, image_stem))

    if added:
        draft.blocks.append(Paragraph(f"{name}: not in {revision}: {listing(added)}."))
    if unchanged:
        text = f"{name}: the same data as in {revision}: {listing(unchanged)}."
        draft.blocks.append(Paragraph(text))
    return draft


def _changed_draft(
    title: str, revision: str, before: Data, after: Data, image_stem: str | None
) -> Draft:
    # Profiles and lane counts have no verdicts, so both versions are shown.
    if not (isinstance(before, Results) and isinstance(after, Results)):
        blocks: list[Block] = []
        for label, data in ((revision, before), (_WORKING_TREE, after)):
            blocks += [Heading(f"{title} in {label}"), *summary_blocks([Plotted(data)])]
        return Draft(blocks)

    comparison = compare(before.with_label(revision), after.with_label(_WORKING_TREE))
    drawings = comparison_drawings(comparison, image_stem) if image_stem else {}
    blocks = [
        Heading(title),
        *comparison_answer(comparison),
        *image_blocks(drawings),
        *comparison_details(comparison),
    ]
    return Draft(blocks, dict(drawings))


def _at_commit(source: FileSource, commit: str, scratch: Path) -> FileSource | None:
    """The source over a copy of its files as they were, or None if there were none."""
    wanted = [fixed_prefix(pattern) for pattern in source.patterns]
    wanted += [str(meta_path(Path(path))) for path in wanted if Path(path).suffix]
    listed = git(
        source.folder, "ls-tree", "-r", "-z", "--full-name", "--name-only", commit, "--", *wanted
    )
    if not listed:
        return None

    # The scratch folder stands for the top of the repository.
    earlier = source.relative_to(scratch / git(source.folder, "rev-parse", "--show-prefix"))
    earlier.folder.mkdir(parents=True, exist_ok=True)
    for name in filter(None, listed.split("\0")):
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(git_bytes(source.folder, "show", f"{commit}:{name}"))

    try:
        earlier.files()
    except InputError:
        return None
    return earlier


def _read_earlier(earlier: FileSource, revision: str) -> Any:
    """A message names the revision, and not the scratch folder."""
    try:
        return earlier.read()
    except InputError as error:
        raise InputError(str(error).replace(f"{earlier.folder}{os.sep}", f"{revision}:")) from None
