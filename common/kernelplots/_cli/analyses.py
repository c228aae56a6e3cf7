"""`rank`, `tune`, `roofline`, `accuracy` and `masks`: one analysis of some results each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError
from .._wording.text import quote
from . import options
from .output import Output

if TYPE_CHECKING:
    from .._analysis.roofline import Peak


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@options.where_option
@options.metric_option
@options.threshold_option
@options.tolerance_option
@options.output_options
@options.role_options
def rank(
    files: Sequence[str],
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    output: Output,
    **roles: Any,
) -> None:
    """Rank many implementations: who wins where, and by how much.

    Several files are read as one. Where they hold the same implementation, each is called after
    its LABEL or its name, and repeating a label gives it several runs.

    \b
    Examples:
      kernelplots rank results.csv --out report
      kernelplots rank cublas.csv cutlass.csv mine=v7.csv --metric tflops
    """
    from .._analysis.ranking import rank as rank_results
    from .._report.reports import ranking_report
    from .sides import read_contenders

    labelled = options.labelled_files(files)
    results = read_contenders(labelled, options.roles_from(roles)).where(
        **options.selection_from(where)
    )
    output.look.apply(results)
    ranking = rank_results(results, metric=metric, threshold=threshold, tolerance=tolerance)
    output.deliver(ranking_report(ranking), [file.path for file in labelled])


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--knob",
    "knobs",
    metavar="DIM",
    multiple=True,
    help="A dimension that is a setting. May be repeated. Default: those that look like one.",
)
@click.option(
    "--default",
    "defaults",
    metavar="KNOB=VALUE",
    multiple=True,
    help="The configuration to beat. Repeat it for each knob. Default: the best single one.",
)
@click.option(
    "--cover",
    type=click.IntRange(1),
    default=3,
    metavar="K",
    help="How many configurations may be shipped. Default: 3.",
)
@options.where_option
@options.metric_option
@options.threshold_option
@options.tolerance_option
@options.output_options
@options.role_options
def tune(
    files: Sequence[str],
    knobs: Sequence[str],
    defaults: Sequence[str],
    cover: int,
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    output: Output,
    **roles: Any,
) -> None:
    """Find the best settings for each shape, and the few that serve all.

    With --out, the table of winners is also written as winners.csv.

    \b
    Examples:
      kernelplots tune sweep.csv --out report
      kernelplots tune sweep.csv --knob tile --knob warps --default tile=64 --default warps=4
    """
    from .._analysis.tune import tune as tune_results
    from .._report.reports import tuning_report
    from .sides import read_together

    default = options.single_values(defaults, "--default", "KNOB=VALUE")
    named = [knob for knob in (*knobs, *default) if knob.casefold() != "impl"]
    results = read_together(files, options.roles_from(roles), named).where(
        **options.selection_from(where)
    )
    output.look.apply(results)
    tuning = tune_results(
        results,
        knobs=knobs,
        default=default,
        cover=cover,
        metric=metric,
        threshold=threshold,
        tolerance=tolerance,
    )

    output.deliver(tuning_report(tuning), files)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--flops", metavar="FORMULA", help="The FLOPs of one call. Default: from a recorded TFLOP/s."
)
@click.option(
    "--bytes",
    "moved",
    metavar="FORMULA",
    help="The bytes that it moves. Default: from a recorded bandwidth.",
)
@click.option(
    "--peak-tflops",
    metavar="[DEVICE|DTYPE=]N",
    multiple=True,
    help="The peak. Repeat it for each device or dtype. Default: the one in the .meta.json.",
)
@click.option("--peak-gbs", metavar="[DEVICE=]N", multiple=True, help="The same for bandwidth.")
@options.where_option
@options.metric_option
@options.output_options
@options.role_options
def roofline(
    files: Sequence[str],
    flops: str | None,
    moved: str | None,
    peak_tflops: Sequence[str],
    peak_gbs: Sequence[str],
    where: Sequence[str],
    metric: str | None,
    output: Output,
    **roles: Any,
) -> None:
    """Show how near each case comes to the device's limits.

    A FORMULA is arithmetic on the dimensions: + - * / // % ** and brackets, with min, max, ceil,
    floor, log2, sqrt and sizeof(dtype). It is never run as code.

    \b
    Examples:
      kernelplots roofline gemm.csv --flops '2*M*N*K' --bytes '2*(M*K+K*N+M*N)' \\
          --peak-tflops 790 --peak-gbs 3000 --out report
    """
    from .._analysis.roofline import roofline as roofline_of
    from .._report.reports import roofline_report
    from .sides import read_together

    results = read_together(files, options.roles_from(roles)).where(**options.selection_from(where))
    output.look.apply(results)
    found = roofline_of(
        results,
        flops=flops,
        bytes=moved,
        peak_tflops=_peak(peak_tflops, "--peak-tflops"),
        peak_gbs=_peak(peak_gbs, "--peak-gbs"),
        metric=metric,
    )

    output.deliver(roofline_report(found), files)


def _peak(texts: Sequence[str], flag: str) -> "Peak | None":
    if not texts:
        return None
    try:
        if len(texts) == 1 and "=" not in texts[0]:
            return float(texts[0])
        return {
            device: float(text)
            for device, text in options.single_values(texts, flag, "DEVICE=N").items()
        }
    except InputError:
        raise
    except ValueError:
        raise InputError(
            f"{flag} {quote(' '.join(texts))} is not a number. Give one without its unit."
        ) from None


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
