"""`kernelplots timeline`."""

from collections.abc import Sequence

import click

from . import options
from .output import Output


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@click.option(
    "--core", metavar="NAME", help="The simulator's core to show. Default: the one that ends last."
)
@click.option(
    "--step",
    type=int,
    metavar="N",
    help="The step of a PyTorch trace. Default: the one of median kernel time.",
)
@options.encoding_option
@options.output_options
def timeline(
    files: Sequence[str], core: str | None, step: int | None, encoding: str | None, output: Output
) -> None:
    """Show when each pipe or stream works and waits.

    Reads traces of the Ascend simulator and of PyTorch's profiler. Several traces are drawn on
    one time scale.

    \b
    Examples:
      kernelplots timeline before=old/trace.json after=new/trace.json --out why
      kernelplots timeline trace.json.gz --step 3
    """
    from .._readers.profiles.timelines import read_labelled_timelines
    from .._report.reports import timeline_report

    paths = options.paths_by_label(files)
    timelines = read_labelled_timelines(paths, core, step, encoding)
    output.look.apply(timelines)
    output.deliver(timeline_report(timelines), list(paths.values()))
