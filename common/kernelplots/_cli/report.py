"""`kernelplots report`."""

from pathlib import Path

import click

from .._collections import unique
from .._errors import InputError, bad_file
from .._files import FIGURE_FORMAT
from .._style import Style, set_style
from .._wording.text import printable
from . import options
from .look import Look, html_option, look_options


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
    help="Also write report.md and any new figures here.",
)
@options.gate_option
@html_option
@look_options
def report(folder: Path, base: str | None, out: Path | None, is_gated: bool, look: Look) -> int:
    """Print an experiment as Markdown for a pull request.

    Image links are pinned to the current commit where there is a GitHub remote. Nothing is posted
    or uploaded. With --title, --label, --format, --theme or --html, figures are redrawn in --out.

    \b
    Examples:
      kernelplots report matmul_swizzle > body.md
      kernelplots report matmul_swizzle --base main --out report
      kernelplots report . --base main --fail-on-regression
    """
    from .._experiments.experiment import find_experiments, readable_data
    from .._experiments.pull_request import Draft, figures_draft, redrawn_draft
    from .._experiments.revision import deleted_experiments_draft, revision_draft
    from .._experiments.versions import WORKING_TREE
    from .._report.blocks import Bullets, Paragraph
    from .._report.comment import fit_comment
    from .._report.folder import FULL_REPORT_FILE, REPORT_FILE, has_page, write_report
    from . import output

    if is_gated and not base:
        raise InputError("The gate judges a change, so it needs --base. Add that.")

    experiments = find_experiments([folder])
    style = look.style_for(readable_data(experiments), [base or "", WORKING_TREE])
    set_style(style)
    with_page = look.html or bool(out and has_page(out))
    is_restyled = style != Style() or look.formats != (FIGURE_FORMAT,) or with_page

    draft = Draft()
    for experiment in experiments:
        if base:
            draft.extend(revision_draft(experiment, base, with_images=bool(out)))
        elif is_restyled:
            draft.extend(redrawn_draft(experiment, with_images=bool(out), with_html=with_page))
        else:
            draft.extend(figures_draft(experiment, out or Path()))
    if base and folder not in experiments:
        draft.extend(deleted_experiments_draft(folder, base))

    gate = draft.gate()
    if is_gated and not experiments and not gate.failures:
        fix = "Give the folder that holds them, or start one with `kernelplots new`."
        raise bad_file(folder, None, "there is no experiment, so the gate would check nothing", fix)
    if base and not (draft.has_changes or gate.failures or draft.errors):
        text = f"No data changed since {base}, so nothing was compared."
        draft.blocks.insert(0, Paragraph(text, is_strong=True))
    if gate.notes:
        draft.blocks.append(Bullets(gate.notes))

    if out:
        written = write_report(
            out, draft.blocks, draft.drawings, formats=look.formats, with_page=with_page
        )
        output.list_written(written.paths)
        draft.warnings += written.warnings
        markdown = (out / REPORT_FILE).read_text("utf-8", "replace")
    else:
        markdown = fit_comment(draft.blocks, f"the {FULL_REPORT_FILE} that --out writes").markdown
    click.echo(markdown, nl=False)
    output.warn(draft.warnings)
    for error in unique(draft.errors):
        click.echo(f"Error: {printable(error)}", err=True)
    status = output.gate_status(gate) if is_gated else 0
    return 2 if draft.errors else status
