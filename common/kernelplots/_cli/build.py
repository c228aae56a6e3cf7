import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from .._wording.text import plural, printable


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
def build(folders: Sequence[Path], force: bool, check: bool, jobs: int | None) -> int:
    """Redraw stale figures and rewrite the README galleries.

    Each DIR is an experiment (a folder with a plot.py) or holds some. The default is the current folder.

    \b
    Examples:
      kernelplots build
      kernelplots build matmul_swizzle --force
      kernelplots build --check
    """
    from .._experiments.build import build as build_folders

    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars:
                label = "Checking" if check else "Drawing"
                bars.append(
                    stack.enter_context(
                        click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                    )
                )
            bars[0].update(1)

        outcome = build_folders(
            folders or [Path()],
            force=force,
            check=check,
            jobs=jobs,
            progress=advance if sys.stderr.isatty() else None,
        )
    for error in outcome.errors:
        click.echo(f"Error: {printable(error)}", err=True)
    if check:
        for path in sorted(outcome.stale):
            click.echo(f"Out of date: {printable(path)}")
        if outcome.stale:
            click.echo("Run `make plots` or `kernelplots build`, and commit the result.")
        elif not outcome.errors:
            click.echo(
                f"{plural(outcome.figures, 'figure')} and the text beside them match the data."
            )
    else:
        rest = "keep their old pictures or were up to date" if outcome.errors else "were up to date"
        click.echo(
            f"Drew {outcome.drawn} of {plural(outcome.figures, 'figure')}"
            + (f"; the rest {rest}." if outcome.drawn < outcome.figures else ".")
        )
    return 2 if outcome.errors else int(check and bool(outcome.stale))
