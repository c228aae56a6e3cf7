from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from .._report.blocks import Block, Paragraph, caveats
from . import options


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
@options.output_options
def masks(
    file: str,
    where: Sequence[str],
    pool: Sequence[str],
    out: Path | None,
    as_json: bool,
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
    from .._report import masks as text
    from . import output

    usage = options.selected(read_masks(file, **columns), where).pool(*pool)
    opening: list[Block] = [Paragraph(text.headline(usage), strong=True)]
    if out:
        from .._charts.choice import choose_for_masks
        from .._report.closing import closing

        choice, method = (
            choose_for_masks(usage),
            ["Usage is true lanes over all lanes, pooled and never averaged over masks."],
        )
        drawings = {"masks": partial(choice.draw, usage)} if choice else {}
        output.save(
            out, opening, drawings, [text.table(usage), *closing(usage.cases, method, usage.notes)]
        )
    if as_json:
        output.show_json(text.as_json(usage))
    else:
        output.show([*opening, text.table(usage), *caveats(usage.notes)])
