from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from .._report.blocks import Block, Paragraph, caveats
from . import options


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
    out: Path | None,
    as_json: bool,
    **roles: Any,
) -> int:
    """Check recorded errors against a tolerance.

    Shows each implementation's error beside its speed, and exits 1 if any fails. NaN never passes.

    \b
    Examples:
      kernelplots accuracy results.csv --out report
      kernelplots accuracy results.csv --error max_abs_error --tolerance 1e-3
    """
    from .._model.accuracy import errors_of, passes, timings_of
    from .._readers.read import read_results
    from .._report import accuracy as text
    from . import output

    results = options.selected(read_results(file, options.roles_from(roles)), where)
    errors = errors_of(results, None, tolerance)
    opening: list[Block] = [Paragraph(text.headline(errors), strong=True)]
    table = text.table(errors, timings_of(results, metric))
    if out:
        from .._charts.kinds.accuracy import accuracy as chart
        from .._charts.limits import MAX_CELLS
        from .._report.closing import closing

        drawings = (
            {"accuracy": partial(chart, results, tolerance=tolerance, metric=metric)}
            if len(errors) <= MAX_CELLS
            else {}
        )
        output.save(
            out,
            opening,
            drawings,
            [table, *closing(errors, [], [str(note) for note in results.recorded_notes])],
        )
    if as_json:
        output.show_json(text.as_json(errors, [str(note) for note in results.recorded_notes]))
    else:
        output.show([*opening, table, *caveats([str(note) for note in results.recorded_notes])])
    return int(not all(map(passes, errors)))
