"""`kernelplots bisect`."""

import click

from . import options
from .harness import Measuring, measuring_options
from .output import Output


@click.command()
@click.option("--good", required=True, metavar="REVISION", help="A revision before the change.")
@click.option("--bad", default="HEAD", metavar="REVISION", help="One after it. Default: HEAD.")
@options.output_options
@measuring_options
def bisect(measuring: Measuring, good: str, bad: str, output: Output) -> int:
    """Find the commit that made a case slower.

    It confirms that the two ends differ, and follows the worst case unless --where names one.
    Commits are measured as by `bench --base`, and those that do not build are skipped. Where it
    cannot name one commit, it gives the range and exits 1.

    \b
    Examples:
      kernelplots bisect --good v1.2 --where N=4096 bench.py
      kernelplots bisect --good main~20 --build make --command ./bench --out guilty
    """
    from .._revisions import bisection
    from .._revisions.report import bisection_report

    found = bisection.bisect(measuring.duel(default_minutes=2), good, bad)
    output.look.apply(found.ends)
    output.deliver(bisection_report(found), [])
    return 0 if found.commit else 1
