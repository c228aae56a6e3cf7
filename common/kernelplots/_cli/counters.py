"""`kernelplots counters`."""

from collections.abc import Sequence

import click

from . import options
from .output import Output


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@options.encoding_option
@options.output_options
def counters(files: Sequence[str], encoding: str | None, output: Output) -> None:
    """Show which hardware counters moved.

    Reads what Nsight Compute prints or saves as CSV, and msprof's PipeUtilization, op_summary or
    kernel_details table, or its whole output folder. Give the old profile first.

    \b
    Examples:
      kernelplots counters before=old.csv after=new.csv --out why
      kernelplots counters OPPROF_old OPPROF_new
    """
    from .._readers.profiles.counters import read_labelled_counters
    from .._report.reports import counters_report

    paths = options.paths_by_label(files)
    found = read_labelled_counters(paths, encoding)
    output.look.apply(found)
    inputs = [origin.file for profile in found.profiles for origin in profile.origins]
    output.deliver(counters_report(found), inputs)
