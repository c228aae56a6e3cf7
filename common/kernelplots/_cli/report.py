"""`kernelplots report`."""

from pathlib import Path

import click

from .._collections import unique
from .._errors import InputError
from .._wording.text import printable
from . import options


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--base", metavar="REVISION", help="Compare the data with this git revision's instead."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write report.md and any new PNGs here.",
)
@options.strict_option
def report(folder: Path, base: str | None, out: Path | None, strict: bool) -> int:
    """Print an experiment as Markdown for a pull request.

    Image links are pinned to the current commit where there is a GitHub remote. Nothing is posted
    or uploaded.

    \b
    Examples:
      kernelplots report matmul_swizzle > body.md
      kernelplots report matmul_swizzle --base main --out report
      kernelplots report . --base main --strict
    """
    from .._experiments.experiment import find_experiments
    from .._experiments.pull_request import Draft, figures_draft
    from .._experiments.revision import revision_draft
    from .._report.comment import fit_comment
    from .._report.folder import FULL_REPORT_FILE, REPORT_FILE, write_report
    from .._report.own_files import SIGNATURE
    from . import output

    if strict and not base:
        raise InputError("--strict judges a change, so it needs --base. Add that.")

    draft = Draft()
    for experiment in find_experiments([folder]):
        if base:
            draft.extend(revision_draft(experiment, base, with_images=bool(out)))
        else:
            draft.extend(figures_draft(experiment, out or Path()))

    if out:
        output.list_written(write_report(out, draft.blocks, draft.drawings))
        markdown = (out / REPORT_FILE).read_text("utf-8", "replace").removesuffix(SIGNATURE)
    else:
        markdown = fit_comment(draft.blocks, f"the {FULL_REPORT_FILE} that --out writes").markdown
    click.echo(markdown, nl=False)
    for warning in unique(draft.warnings):
        click.echo(f"Warning: {printable(warning)}", err=True)
    for error in unique(draft.errors):
        click.echo(f"Error: {printable(error)}", err=True)
    if strict:
        output.list_uncleared(draft.uncleared)

    if draft.errors:
        return 2
    return 1 if strict and draft.uncleared else 0
