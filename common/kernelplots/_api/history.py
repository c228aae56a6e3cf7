"""The public `History`, and the function that gives it."""

from .._analysis.history import history as model
from .._analysis.history.follow import follow
from .._readers.any_table import takes_frames
from .._report.history import history_headline
from .public import made_public
from .results import Results


class History(model.History):
    """Cases over many runs, with their steps, drifts and regressions. Get one from `history`.

    Example:
        >>> step = kp.history(kp.read("nightly.csv"), over="night").steps[0]
        >>> step.shape, step.at, round(step.speedup, 1)
        ({'impl': 'new', 'N': 1024}, 13, 0.8)
    """

    @property
    def headline(self) -> str:
        """A few sentences that a reviewer can rely on."""
        return history_headline(self)


@takes_frames
def history(
    *results: Results,
    over: str | None = None,
    control: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> History:
    """Follow each case over many runs, and find where its level changed.

    Args:
        *results: One for each run, oldest first, or with `over`, any that hold several runs.
        over: The dimension that tells runs apart, or `"run"` for a file's own runs.
        control: An implementation that has not changed. If it slowed down too, the machine
            changed, and not your code.
        metric: What to follow. Default: time, where there is one.
        threshold: The smallest change that counts, in percent. Default: 2 for a step or a drift,
            and 5 for the newest run.
        tolerance: The largest error that passes. An output beyond it has no value.

    Example:
        >>> kp.history(kp.read("nightly.csv"), over="night", control="base").headline
        '1 step (1 slower) in 4 series over 20 runs. At night 13, new, N=1024 went from...'
    """
    followed = follow(
        results, over=over, control=control, metric=metric, threshold=threshold, tolerance=tolerance
    )
    return made_public(History, followed)
