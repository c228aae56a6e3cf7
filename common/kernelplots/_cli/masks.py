"""`kernelplots masks`."""

from collections.abc import Sequence

import click

from . import options
from .output import Output


@click.command()
@click.argument("file")
@options.where_option
@click.option(
    "--pool",
    metavar="DIM",
    multiple=True,
    help="Add up the lanes across this dimension. May be repeated.",
)
@click.option("--true", metavar="COLUMN", help="Counts the true lanes.")
@click.option("--false", metavar="COLUMN", help="Counts the false lanes.")
@click.option("--total", metavar="COLUMN", help="Counts all lanes.")
@options.encoding_option
@options.output_options
def masks(
    file: str,
    where: Sequence[str],
    pool: Sequence[str],
    output: Output,
    **columns: str | None,
) -> None:
    """Show how many lanes of masked loads and stores are true.

    Reads lane counts from a CSV, or the output of triton-viz's profiler.

    \b
    Examples:
      kernelplots masks counts.csv --pool seq_len --out report
      triton-profiler kernel.py | kernelplots masks -
    """
    from .._readers.masks import read_masks
    from .._report.reports import masks_report

    usage = read_masks(file, **columns).where(**options.selection_from(where)).pool(*pool)
    output.look.apply(usage)
    output.deliver(masks_report(usage), [file])
