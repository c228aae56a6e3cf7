from pathlib import Path

import click

from .._wording.text import printable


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
def report(folder: Path, base: str | None, out: Path | None) -> None:
    """Print an experiment as Markdown for a pull request.

    Image links are pinned to the current commit where there is a GitHub remote. Nothing is posted or uploaded.

    \b
    Examples:
      kernelplots report matmul_swizzle > body.md
      kernelplots report matmul_swizzle --base main --out report
    """
    from .._experiments.experiment import find_experiments
    from .._experiments.pull_request import figures_draft, revision_draft
    from .._report.comment import fit_comment
    from .._report.folder import REPORT_FILE, write_report
    from . import output

    experiments = find_experiments([folder])
    drafts = [
        revision_draft(one, base, with_images=bool(out))
        if base
        else figures_draft(one, out or Path())
        for one in experiments
    ]
    blocks = [block for draft in drafts for block in draft.blocks]
    if out:
        output.list_written(
            write_report(
                out,
                blocks,
                {name: draw for draft in drafts for name, draw in draft.drawings.items()},
            )
        )
        click.echo((out / REPORT_FILE).read_text(encoding="utf-8"), nl=False)
    else:
        click.echo(fit_comment(blocks, "the report-full.md that --out writes")[0], nl=False)
    for warning in dict.fromkeys(warning for draft in drafts for warning in draft.warnings):
        click.echo(f"Warning: {printable(warning)}", err=True)
