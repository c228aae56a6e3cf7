"""`kernelplots rank`."""

from collections.abc import Sequence
from typing import Any

import click

from . import options
from .output import Output


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@options.where_option
@options.metric_option
@options.threshold_option
@options.tolerance_option
@options.output_options
@options.role_options
def rank(
    files: Sequence[str],
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    output: Output,
    **roles: Any,
) -> None:
    """Rank many implementations: who wins where, and by how much.

    Several files are read as one. Where they hold the same implementation, each is called after
    its LABEL or its name, and repeating a label gives it several runs.

    \b
    Examples:
      kernelplots rank results.csv --out report
      kernelplots rank cublas.csv cutlass.csv mine=v7.csv --metric tflops
    """
    from .._analysis.ranking import rank as rank_results
    from .._report.reports import ranking_report
    from .sides import read_contenders

    labelled = options.labelled_files(files)
    results = read_contenders(labelled, options.roles_from(roles)).where(
        **options.selection_from(where)
    )
    output.look.apply(results)
    ranking = rank_results(results, metric=metric, threshold=threshold, tolerance=tolerance)
    output.deliver(ranking_report(ranking), [file.path for file in labelled])
