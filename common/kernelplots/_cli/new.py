"""`kernelplots new`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from .._collections import unique
from .._wording.text import printable
from . import options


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
