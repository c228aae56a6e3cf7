"""`kernelplots bench`."""

import os
from dataclasses import replace
from pathlib import Path

import click

from .._errors import InputError
from .._wording.text import rough_time
from . import options
from .harness import Measuring, measuring_options
from .output import Output, gate_status, list_written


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
