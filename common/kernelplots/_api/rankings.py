"""The public `Ranking` and `Tuning`, and the functions that give them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from .._analysis import ranking, tuning
from .._analysis.tune import tune as tune_results
from .._readers.any_table import takes_frames
from .._report.ranking import ranking_headline
from .._report.tuning import tuning_headline, winner_records
from .public import made_public
from .results import Results

if TYPE_CHECKING:
    import pandas as pd


class Ranking(ranking.Ranking):
    """Each shape's winner, and the implementations from the best. Get one from `rank`.

    Example:
        >>> ranking = kp.rank(kp.read("results.csv"))
        >>> ranking.impls[0].name, ranking.impls[0].wins, ranking.cases[0].winner
        ('new', 9, 'new')
    """

    @property
    def headline(self) -> str:
        """One sentence that a reviewer can rely on."""
        return ranking_headline(self)


@takes_frames
def rank(
    results: Results,
    *,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> Ranking:
    """Rank any number of implementations. One with settings of its own enters with its best.

    Args:
        results: The measurements.
        by: A dimension whose values to rank, in place of the implementations.
        metric: What to rank by. Default: time, where there is one.
        threshold: The smallest lead that is no tie, in percent. Default: as for `compare`.
        tolerance: The largest error that passes. An output beyond it wins nothing.

    Example:
        >>> kp.rank(kp.read("results.csv")).headline
        'new ranks first of 2 in time: best in 9 of 9 cases...'
    """
    return made_public(
        Ranking,
        ranking.rank(results, by=by, metric=metric, threshold=threshold, tolerance=tolerance),
    )


class Tuning(tuning.Tuning):
    """Each shape's best configuration, and what matters among the knobs. Get one from `tune`.

    Example:
        >>> tuning = kp.tune(kp.read("results.csv").where(impl="new"), knobs="batch")
        >>> tuning.winners[0].best, tuning.cover.configs
        ({'batch': 1}, ({'batch': 1},))
    """

    @property
    def headline(self) -> str:
        """One sentence that a reviewer can rely on."""
        return tuning_headline(self)

    def to_frame(self) -> "pd.DataFrame":
        """The table of winners.

        Returns:
            The shape's dimensions and the knobs, then `value`, `default_value`, `unit`, `speedup`
            and `tied`, which counts the configurations within noise of the winner.

        Example:
            >>> tuning = kp.tune(kp.read("results.csv").where(impl="new"), knobs="batch")
            >>> winners = tuning.to_frame()
        """
        import pandas as pd

        header, rows = winner_records(self)
        return pd.DataFrame(rows, columns=header)


@takes_frames
def tune(
    results: Results,
    *,
    knobs: str | Sequence[str] | None = None,
    default: Mapping[str, object] | None = None,
    cover: int = 3,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> Tuning:
    """Find the best configuration for each shape, and the few that serve all shapes.

    Args:
        results: The sweep.
        knobs: The dimensions that are settings. Default: those that are called like one, or that
            only some implementations have.
        default: The knobs' values to set the winners against. Default: the best single
            configuration.
        cover: How many configurations may be shipped.
        metric: What to tune for. Default: time, where there is one.
        threshold: The smallest lead that is no tie, in percent. Default: as for `compare`.
        tolerance: The largest error that passes. An output beyond it wins nothing.

    Example:
        >>> results = kp.read("results.csv").where(impl="new")
        >>> kp.tune(results, knobs="batch", default={"batch": 1}).geomean
        1.0
    """
    found = tune_results(
        results,
        knobs=knobs,
        default=default,
        cover=cover,
        metric=metric,
        threshold=threshold,
        tolerance=tolerance,
    )
    return made_public(Tuning, found)
