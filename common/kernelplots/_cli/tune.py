"""`kernelplots tune`."""

from collections.abc import Sequence
from typing import Any

import click

from . import options
from .output import Output


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--knob",
    "knobs",
    metavar="DIM",
    multiple=True,
    help="A dimension that is a setting. May be repeated. Default: those that look like one.",
)
@click.option(
    "--default",
    "defaults",
    metavar="KNOB=VALUE",
    multiple=True,
    help="The configuration to beat, a knob at a time. Default: the best single one.",
)
@click.option(
    "--cover",
    type=click.IntRange(1),
    default=3,
    metavar="K",
    help="How many configurations may be shipped. Default: 3.",
)
@options.where_option
@options.metric_option
@options.threshold_option
@options.tolerance_option
@options.output_options
@options.role_options
def tune(
    files: Sequence[str],
    knobs: Sequence[str],
    defaults: Sequence[str],
    cover: int,
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    output: Output,
    **roles: Any,
) -> None:
    """Find the best settings for each shape, and the few that serve all.

    With --out, the table of winners is also written as winners.csv.

    \b
    Examples:
      kernelplots tune sweep.csv --out report
      kernelplots tune sweep.csv --knob tile --knob warps --default tile=64 --default warps=4
    """
    from .._analysis.tune import tune as tune_results
    from .._report.reports import tuning_report
    from .sides import read_together

    default = options.single_values(defaults, "--default", "KNOB=VALUE")
    named = [knob for knob in (*knobs, *default) if knob.casefold() != "impl"]
    results = read_together(files, options.roles_from(roles), named).where(
        **options.selection_from(where)
    )
    output.look.apply(results)
    tuning = tune_results(
        results,
        knobs=knobs,
        default=default,
        cover=cover,
        metric=metric,
        threshold=threshold,
        tolerance=tolerance,
    )

    output.deliver(tuning_report(tuning), files)
