"""`kernelplots bench`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from .._wording.text import rough_time


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--runs",
    type=click.IntRange(1),
    default=3,
    metavar="N",
    help="How many fresh processes to measure in. Default: 3.",
)
def bench(script: Path, arguments: Sequence[str], runs: int) -> None:
    """Measure in several fresh processes, and pool the results.

    SCRIPT calls kp.measure or kp.record, and gets the ARGUMENTS. Each file that it records gains a
    `run` column, so that intervals cover the change from run to run. Earlier results are replaced
    only once every run has ended well.

    \b
    Examples:
      kernelplots bench bench.py
      kernelplots bench --runs 5 bench.py -- --dtype bf16
    """
    from .._bench.runs import measure_runs
    from . import output

    def announce(number: int, seconds_left: float | None) -> None:
        estimate = f", about {rough_time(seconds_left)} left" if seconds_left else ""
        click.echo(f"Run {number} of {runs}{estimate}", err=True)

    written = measure_runs(script, arguments, runs, announce)
    output.list_written([Path(os.path.relpath(path)) for path in written])
