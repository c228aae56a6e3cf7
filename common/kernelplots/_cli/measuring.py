"""`bench` and `bisect`, and the options that say how revisions are built and measured."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from .._errors import InputError
from .._roles import Roles
from .._wording.text import printable, rough_time
from . import options
from .output import Output, gate_status, list_written

if TYPE_CHECKING:
    from .._revisions.duel import Duel


class Measuring(NamedTuple):
    script: Path | None
    arguments: Sequence[str]
    command: str | None
    results: str | None
    build: str | None
    minutes: float | None
    where: Sequence[str]
    metric: str | None
    threshold: float | None
    tolerance: float | None
    roles: Roles

    def duel(self, default_minutes: float, runs: int | None = None) -> "Duel":
        from .._revisions.duel import Duel, repository_here
        from .._revisions.harness import Harness

        harness = Harness(
            script=self.script,
            arguments=self.arguments,
            command=self.command,
            results=self.results,
            build=self.build,
            roles=self.roles,
        )
        return Duel(
            repository=repository_here(),
            harness=harness,
            minutes=default_minutes if self.minutes is None else self.minutes,
            runs=runs,
            where=options.selection_from(self.where),
            metric=self.metric,
            threshold=self.threshold,
            tolerance=self.tolerance,
            say=lambda text: click.echo(printable(text), err=True),
        )


def _with_measuring(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def with_measuring(**given: Any) -> Any:
        roles = options.roles_from({role: given.pop(role) for role in Roles.__annotations__})
        own = {name: given.pop(name) for name in Measuring._fields if name != "roles"}
        return command(measuring=Measuring(**own, roles=roles), **given)

    return with_measuring


measuring_options = options.option_group(
    click.argument(
        "script", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
    ),
    click.argument("arguments", nargs=-1, type=click.UNPROCESSED),
    click.option(
        "--command", metavar="CMD", help="A command that prints results, in place of SCRIPT."
    ),
    click.option(
        "--results", metavar="FILE", help="The file that --command writes its results to."
    ),
    click.option("--build", metavar="CMD", help="Runs once on each side, untimed."),
    click.option(
        "--minutes",
        type=float,
        metavar="N",
        help="How long to measure two sides. Default: 5, and for bisect 2.",
    ),
    options.where_option,
    options.metric_option,
    options.threshold_option,
    options.tolerance_option,
    options.role_options,
    _with_measuring,
)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--base", metavar="REVISION", help="Measure the working tree against this revision.")
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help="How many fresh processes to measure in. Default: 3, or with --base as many as it takes.",
)
@options.gate_option
@options.output_options
@measuring_options
def bench(
    measuring: Measuring, base: str | None, runs: int | None, is_gated: bool, output: Output
) -> int:
    """Measure in several fresh processes, or measure a change against a revision.

    SCRIPT calls kp.measure or kp.record, and gets the ARGUMENTS. Each file that it records gains a
    `run` column, so that intervals cover the change from run to run. Earlier results are replaced
    only once every run has ended well.

    With --base, copies of that revision and of the working tree take turns until each case is
    decided, and the result is that of `compare`. Your own files are left as they are.

    \b
    Examples:
      kernelplots bench --runs 5 bench.py -- --dtype bf16
      kernelplots bench --base main --out pr bench.py
      kernelplots bench --base main --build "make -j" --command "./build/bench --csv"
    """
    if base:
        return _against_base(measuring, base, runs, is_gated, output)

    script, arguments, *others = measuring
    if (
        any(each not in (None, (), {}) for each in others)
        or is_gated
        or output.folder
        or output.as_json
    ):
        raise InputError(
            "Without --base, the only option is --runs. Add --base, or put the script's own "
            "options after `--`."
        )
    if script is None:
        raise InputError("Name the script that measures, as in `kernelplots bench bench.py`.")

    from .._bench.runs import measure_runs

    def announce(number: int, seconds_left: float | None) -> None:
        estimate = f", about {rough_time(seconds_left)} left" if seconds_left else ""
        click.echo(f"Run {number} of {runs or 3}{estimate}", err=True)

    written = measure_runs(script, arguments, runs or 3, announce)
    list_written([Path(os.path.relpath(path)) for path in written])
    return 0


def _against_base(
    measuring: Measuring, base: str, runs: int | None, is_gated: bool, output: Output
) -> int:
    from .._outputs import REPORT_RECORD, OutputFolder
    from .._report.reports import comparison_report

    duel = measuring.duel(default_minutes=5, runs=runs)
    try:
        comparison, count = duel.against_base(base)
    except KeyboardInterrupt:
        if output.folder and duel.files:
            OutputFolder(output.folder, REPORT_RECORD).replace(duel.files)
        raise

    output.look.apply(comparison, names=[comparison.baseline, comparison.candidate])
    report = comparison_report(comparison)
    with_runs = replace(report, fields=lambda: {**report.fields(), "runs": count})
    output.deliver(with_runs, [], duel.files)
    return gate_status(comparison.gate) if is_gated else 0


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
