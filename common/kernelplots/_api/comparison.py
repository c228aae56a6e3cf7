"""The public `Comparison`, and `compare`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._analysis import comparison as analysis
from .._analysis.compare import compare as compare_results
from .._model.results import Results
from .._model.shape import Value
from .._model.workload import Workload
from .._readers.any_table import takes_frames
from .._readers.text.table import table_of_rows
from .._report.headline import comparison_headline
from .public import made_public

if TYPE_CHECKING:
    import pandas as pd


class Comparison(analysis.Comparison):
    """Speedups of `candidate` over `baseline`, where above 1 is better. Get one from `compare`.

    It is immutable, can be pickled, and shows as a table in a notebook.

    Example:
        >>> comparison = kp.compare(kp.read("results.csv"))
        >>> round(comparison.geomean, 1), comparison.worst.verdict
        (1.5, 'faster')
    """

    @property
    def headline(self) -> str:
        """One sentence that a reviewer can rely on."""
        return comparison_headline(self)

    def to_frame(self) -> "pd.DataFrame":
        """A table with a row for each case, compared or not.

        Returns:
            The dimensions, then `baseline`, `candidate`, `unit`, `speedup`, `low`, `high`,
            `verdict` and `reason`. docs/api.md describes each.

        Example:
            >>> frame = kp.compare(kp.read("results.csv")).to_frame()
            >>> frame["verdict"].value_counts().to_dict()
            {'faster': 9}
        """
        from .frames import cases_frame

        return cases_frame(self)

    def _repr_html_(self) -> str:
        from .frames import as_html

        return as_html(self.headline, self.to_frame(), self.notes)


@takes_frames
def compare(
    results: Results,
    after: Results | None = None,
    *,
    baseline: Value | Sequence[Value] | None = None,
    candidate: Value | None = None,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    error: str | None = None,
    tolerance: float | None = None,
    control: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    workload: "str | Path | pd.DataFrame | Sequence[Mapping[str, object]] | None" = None,
) -> Comparison:
    """Compare two implementations in `results`, or each one in `results` with itself in `after`.

    Args:
        results: Both sides, or with `after` the earlier measurements.
        after: The later measurements.
        baseline: The implementation to compare against, or a list of them for the best in each
            case. Default: the one with a customary name.
        candidate: The implementation under test. Default: the only other one.
        by: The dimension that `baseline` and `candidate` are values of, if several hold them.
        metric: What to compare. Default: time, or for a case without one, a rate that it has.
        threshold: The smallest change that counts, in percent. Default: 1 with five paired
            runs or more, 2 in one run, else 5.
        error: The metric that holds the error against a reference, if there are several.
        tolerance: The largest error that passes. Cases beyond it are marked wrong and left out.
        control: An implementation that both sides have and that has not changed. Its change is
            the machine's, and is taken off every other's.
        group: The dimension that names a suite's operators, which then each weigh the same in
            `geomean_of_groups`.
        weight: The dimension that holds each shape's number of calls, for `weighted`.
        workload: In its place, a file or table with the dimensions and a column of `calls`.

    Example:
        >>> kp.compare(kp.read("results.csv"), baseline="base", candidate="new").counts
        {'faster': 9, 'slower': 0, 'same': 0, 'inconclusive': 0}
    """
    comparison = compare_results(
        results,
        after,
        baseline=baseline,
        candidate=candidate,
        by=by,
        metric=metric,
        threshold=threshold,
        error=error,
        tolerance=tolerance,
        control=control,
        group=group,
        weight=weight,
        workload=None if workload is None else _workload_of(workload),
    )
    return made_public(Comparison, comparison)


def _workload_of(given: Any) -> Workload:
    from .._readers.workload import read_workload, workload_of

    if isinstance(given, str | Path):
        return read_workload(given)

    import pandas as pd

    frame = pd.DataFrame(given)
    rows = [
        (0, ["" if pd.isna(cell) else str(cell) for cell in row])
        for row in frame.itertuples(index=False)
    ]
    return workload_of(table_of_rows("the workload", list(map(str, frame.columns)), rows))
