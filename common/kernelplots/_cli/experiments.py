"""`init`, `new`, `build`, `report` and `site`, which work on experiment folders."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._collections import unique
from .._errors import InputError, bad_file
from .._files import FIGURE_FORMAT
from .._git.repository import SHALLOW_ADVICE, Repository
from .._style import Style, set_style
from .._wording.text import listing, plural, printable
from . import options
from .look import Look, html_option, look_options

if TYPE_CHECKING:
    from .._experiments.build import BuildOutcome, Progress


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--pages",
    is_flag=True,
    help="Also write a workflow that publishes the figures and their data files on GitHub Pages, "
    "which is public even for a private repository.",
)
def init(folder: Path, pages: bool) -> None:
    """Make a folder a plots repository: a Makefile, a README, pinned versions and workflows.

    DIR may be new, empty or a repository of yours. The default is the current folder. Nothing is
    ever overwritten.

    \b
    Examples:
      kernelplots init team-plots
      kernelplots init && kernelplots new my_kernel results.csv && make plots
    """
    from .._experiments.repository import start_repository
    from . import output

    written, kept, advice = start_repository(folder, pages=pages)
    if written:
        output.list_written(written)
    if kept:
        click.echo(f"Kept as they were: {listing(kept)}", err=True)
    for line in advice:
        click.echo(printable(line))

    place = "" if folder == Path() else f"cd {shlex.quote(str(folder))}, "
    click.echo(printable(f"Next: {place}kernelplots new NAME RESULTS_FILE, then make plots"))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--baseline",
    metavar="NAME",
    multiple=True,
    callback=options.at_most_once,
    help="The implementation to compare against.",
)
@options.candidate_option
@options.role_options
def new(
    folder: Path, files: Sequence[Path], baseline: str | None, candidate: str | None, **roles: Any
) -> None:
    """Start an experiment folder from results files.

    Copies the files unchanged, and writes a plot.py with figures that suit them and a README.
    Nothing is ever overwritten.

    \b
    Examples:
      kernelplots new my_kernel results.csv
      kernelplots new hadamard fht_quant_compare_bd20.csv fht_quant_compare_bd24.csv
    """
    from .._experiments.scaffold import start_experiment
    from . import output

    sides = {}
    if baseline:
        sides["baseline"] = baseline
    if candidate:
        sides["candidate"] = candidate

    written, warnings = start_experiment(folder, unique(files), options.roles_from(roles), sides)
    output.list_written(written)
    output.warn(warnings)
    click.echo(printable(f"Draw its figures with: kernelplots build {shlex.quote(str(folder))}"))


@click.command()
@click.argument(
    "folders", nargs=-1, metavar="[DIR]...", type=click.Path(exists=True, path_type=Path)
)
@click.option("--force", is_flag=True, help="Redraw every figure, stale or not.")
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing, and exit 1 if a figure or its text does not match the data.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Processes to draw with. Default: one for each core.",
)
@look_options
def build(folders: Sequence[Path], force: bool, check: bool, jobs: int | None, look: Look) -> int:
    """Redraw stale figures and rewrite the README galleries.

    Each DIR is an experiment (a folder with a plot.py) or holds some. The default is the current
    folder. Other formats are drawn beside the PNGs, and kept up to date until they are deleted.

    \b
    Examples:
      kernelplots build
      kernelplots build matmul_swizzle --force
      kernelplots build --check
    """
    from .._experiments.build import build as build_folders
    from .._experiments.experiment import find_experiments, readable_data

    folders = folders or [Path()]
    # With several figures, one title can only be what they all open with.
    style = look.style_for(readable_data(find_experiments(folders)))
    set_style(style._replace(kernel=style.title, title=None))

    with progress_bar("Checking" if check else "Drawing") as progress:
        outcome = build_folders(
            folders, force=force, check=check, jobs=jobs, formats=look.formats, progress=progress
        )

    for warning in outcome.warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    for error in outcome.errors:
        click.echo(f"Error: {printable(error)}", err=True)
    if check:
        _show_check(outcome)
    else:
        _show_build(outcome)

    if outcome.errors:
        return 2
    return 1 if check and outcome.stale else 0


def _show_check(outcome: "BuildOutcome") -> None:
    for path in sorted(outcome.stale):
        click.echo(f"Out of date: {printable(path)}")
    if outcome.stale:
        click.echo("Run `make plots` or `kernelplots build`, and commit the result.")
    elif not outcome.errors:
        click.echo(f"{plural(outcome.figures, 'figure')} and the text beside them match the data.")


def _show_build(outcome: "BuildOutcome") -> None:
    if not outcome.figures and not outcome.errors:
        click.echo("There is no experiment yet. Start one with: kernelplots new NAME RESULTS_FILE")
        return
    summary = f"Drew {outcome.drawn} of {plural(outcome.figures, 'figure')}"
    if outcome.drawn < outcome.figures and outcome.errors:
        summary += "; the rest keep their old pictures or were up to date"
    elif outcome.drawn < outcome.figures:
        summary += "; the rest were up to date"
    click.echo(f"{summary}.")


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
    from .._report.folder import FULL_REPORT_FILE, REPORT_FILE, has_page, write_report
    from .._report.markdown import fit_comment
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


@click.command()
@click.argument(
    "folders", nargs=-1, metavar="[DIR]...", type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the site here.",
)
@look_options
def site(folders: Sequence[Path], out: Path, look: Look) -> int:
    """Write the gallery as static HTML, which opens from disk or from any web server.

    Each DIR is an experiment or holds some. The default is the current folder. Here --title names
    the site, and --format and --theme are those of the downloads.

    \b
    Examples:
      kernelplots site --out site
      kernelplots site matmul_swizzle --out site --title "Matmul results"
    """
    from .._experiments.experiment import find_experiments, readable_data
    from .._experiments.gallery import readme_title
    from .._experiments.site.pages import INDEX, make_site
    from .._outputs import SITE_RECORD, OutputFolder
    from . import output

    folders = folders or [Path()]
    experiments = find_experiments(folders)
    set_style(look.style_for(readable_data(experiments))._replace(title=None))
    title = look.title or readme_title(
        experiments[0].resolve().parent if experiments else folders[0]
    )
    formats = (FIGURE_FORMAT, "svg") if look.formats == (FIGURE_FORMAT,) else look.formats

    with progress_bar("Drawing") as progress:
        made = make_site(experiments, title, formats, progress)
    output.warn(made.warnings)
    repository = Repository.around(folders[0])
    if repository and repository.is_shallow():
        output.warn([f"The site's histories are cut short or missing. {SHALLOW_ADVICE}"])
    for error in unique(made.errors):
        click.echo(f"Error: {printable(error)}", err=True)

    # With nothing to show, an earlier site is better than an empty one.
    if made.figures or not made.errors:
        OutputFolder(out, SITE_RECORD).replace(made.files)
        click.echo(f"Wrote {plural(made.figures, 'figure')}. Open {printable(out / INDEX)}")
    return 2 if made.errors else 0


@contextmanager
def progress_bar(label: str) -> Iterator["Progress | None"]:
    """It appears with the first figure, so that a build with nothing to draw shows none."""
    if not sys.stderr.isatty():
        yield None
        return

    with ExitStack() as stack:
        bar: Any = None

        def advance(total: int) -> None:
            nonlocal bar
            if bar is None:
                bar = click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                stack.enter_context(bar)
            bar.update(1)

        yield advance
