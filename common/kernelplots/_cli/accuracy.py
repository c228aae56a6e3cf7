"""`kernelplots accuracy`."""

from collections.abc import Sequence
from typing import Any

import click

from . import options
from .output import Output


@click.command()
@click.argument("file")
@options.tolerance_option
@options.where_option
@options.metric_option
@options.output_options
@options.role_options
def accuracy(
    file: str,
    tolerance: float | None,
    where: Sequence[str],
    metric: str | None,
    output: Output,
    **roles: Any,
) -> int:
    """Check recorded errors against a tolerance.

    Shows each implementation's error beside its speed, and exits 1 if any fails. NaN never passes.

    \b
    Examples:
      kernelplots accuracy results.csv --out report
      kernelplots accuracy results.csv --error max_abs_error --tolerance 1e-3
    """
    from .._model.accuracy import errors_of, passes
    from .._readers.read import read_results
    from .._report.reports import accuracy_report

    results = read_results(file, options.roles_from(roles)).where(**options.selection_from(where))
    output.look.apply(results)
    output.deliver(accuracy_report(results, tolerance, metric), [file])
    return 0 if all(map(passes, errors_of(results, None, tolerance))) else 1
