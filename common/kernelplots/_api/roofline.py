"""The public `Roofline`, and `roofline`."""

from .._analysis import roofline as analysis
from .._analysis.roofline import Count, Peak
from .._model import results as model
from .._readers.any_table import takes_frames
from .._report.roofline import roofline_headline
from .public import made_public
from .results import Results


class Roofline(analysis.Roofline):
    """Each measurement's rates and its share of the device's peak. Get one from `roofline`.

    Example:
        >>> roofline = kp.roofline(kp.read("results.csv"), flops="batch*N", bytes="4*batch*N")
        >>> roofline.cases[0].intensity
        0.25
    """

    @property
    def headline(self) -> str:
        """One sentence that a reviewer can rely on."""
        return roofline_headline(self)

    @property
    def results(self) -> Results:
        """The times, with `compute`, `bandwidth` and `share of peak` as metrics for any chart."""
        return made_public(Results, self.as_results())


@takes_frames
def roofline(
    results: model.Results,
    *,
    flops: Count | None = None,
    bytes: Count | None = None,
    peak_tflops: Peak | None = None,
    peak_gbs: Peak | None = None,
    metric: str | None = None,
) -> Roofline:
    """Turn times into TFLOP/s, GB/s and shares of the device's peaks.

    Args:
        results: Measurements with a time.
        flops: The FLOPs of one call: a function whose parameters are named after dimensions, or
            arithmetic on them as text. Default: from a recorded TFLOP/s.
        bytes: The same for the bytes that it moves. Default: from a recorded bandwidth.
        peak_tflops: The device's peak, or each one's by its name. Default: the one in the data's
            `.meta.json`.
        peak_gbs: The same for bandwidth.
        metric: Which time to use, if there are several.

    Example:
        >>> roofline = kp.roofline(
        ...     kp.read("results.csv"),
        ...     flops=lambda batch, N: batch * N,
        ...     bytes=lambda batch, N: 4 * batch * N,
        ...     peak_tflops=100,
        ...     peak_gbs=1000,
        ... )
        >>> ax = kp.sweep(roofline.results.where(batch=1), x="N", metric="share of peak")
    """
    found = analysis.roofline(
        results, flops=flops, bytes=bytes, peak_tflops=peak_tflops, peak_gbs=peak_gbs, metric=metric
    )
    return made_public(Roofline, found)
