"""`kernelplots masks`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from . import options
from .look import Look

_METHOD = "Usage is true lanes over all lanes, pooled and never averaged over masks."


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
    out: Path | None,
    as_json: bool,
    look: Look,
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
    from .._report.blocks import Paragraph, caveat_blocks
    from .._report.masks import masks_headline, masks_json, masks_table
    from . import output

    usage = read_masks(file, **columns).where(**options.selection_from(where)).pool(*pool)
    look.apply(usage)
    headline = Paragraph(masks_headline(usage), is_strong=True)
    table = masks_table(usage)

    if out:
        from .._charts.choice import choose_for_masks
        from .._report.closing import closing_blocks

        drawings = {"masks": partial(choose_for_masks(usage).draw, usage)}
        closing = closing_blocks(usage.cases, [_METHOD], usage.notes)
        output.save(out, [headline], drawings, [table, *closing], [file], look)

    if as_json:
        output.show_json(masks_json(usage))
    else:
        output.show([headline, table, *caveat_blocks(usage.notes)])
