"""`kernelplots roofline`."""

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
