"""`kernelplots init`."""

import shlex
from pathlib import Path

import click

from .._wording.text import listing, printable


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
