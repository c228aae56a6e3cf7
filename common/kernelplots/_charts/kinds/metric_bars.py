"""A panel of bars for each metric, as for the end-to-end results of a model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._analysis.comparison import Comparison
from ..._analysis.coverage import shape_of
from ..._analysis.rivals import baselines_first
from ..._errors import InputError
from ..._model.metric import Metric
from ..._model.results import Results
from ..._model.row import dims_of
from ..._readers.any_table import takes_frames
from ..canvas.in_place import root_figure
from ..canvas.lettering import literal_text
from ..canvas.placing import grouping_dims, require_type
from ..canvas.sheet import new_sheet
from .bars import draw_results


@takes_frames
def metric_bars(
    results: Results | Comparison,
    *,
    metrics: Sequence[str] | None = None,
    x: str | Sequence[str] | None = None,
    baseline: str | None = None,
) -> Figure:
    """Draw a panel for each metric, with a named bar for each implementation and its ratio.

    Args:
        results: The measurements, or a comparison of a single case.
        metrics: Which to draw, in this order. Default: all but the errors against a reference.
        x: As for `bars`, where there are several cases.
        baseline: The implementation that the others are set against.

    Example:
        >>> figure = kp.metric_bars(kp.read("results.csv").where(batch=1, N=128))
    """
    judged: dict[Metric, Comparison] = {}
    if isinstance(results, Comparison):
        if x is not None or baseline is not None or len(results.rows) > 1:
            raise InputError(
                "metric_bars() draws a comparison only of one case, without x= or baseline=. "
                "Select one with where(), or give it the Results."
            )
        judged = _by_metric(results)
        baseline, results = results.rows[0].against, _sides_of(judged.values())

    require_type(results, Results, "metric_bars", "read() or a Source")
    names = [metrics] if isinstance(metrics, str) else metrics
    chosen = [results.choose_metric(name) for name in names] if names else _usual_metrics(results)
    if baseline is not None:
        baseline = results.where(impl=baseline).impls[0]
    baseline = baselines_first(results, baseline)[0]

    def draw(metric: Metric, ax: Axes | None) -> Axes:
        own = results.with_rows(results.rows_of(metric))
        own_baseline = baseline if baseline in own.impls else None
        return draw_results(own, grouping_dims(own, x), own_baseline, ax, judged.get(metric))

    if len(chosen) == 1:
        return root_figure(draw(chosen[0], None))

    titles = [f"{metric.title}\n({metric.better} is better)" for metric in chosen]
    with new_sheet(titles, is_mixed=True) as (sheet, figure):
        for metric, ax in zip(chosen, sheet.panel_axes, strict=True):
            _leave_only_the_unit(draw(metric, ax), metric)
    return figure


def _usual_metrics(results: Results) -> Sequence[Metric]:
    valid = {row.metric for row in results.rows if row.ok and not row.metric.is_error}
    return [metric for metric in results.metrics if metric in valid] or results.metrics


def _by_metric(comparison: Comparison) -> dict[Metric, Comparison]:
    cases = [*comparison.rows, *comparison.other_cases]
    return {
        case.metric: replace(comparison, rows=(case,), metric=case.metric, other_cases=())
        for case in cases
        if shape_of(case) == shape_of(cases[0])
    }


def _sides_of(comparisons: Iterable[Comparison]) -> Results:
    rows = [
        row._replace(shape=each.rows[0].shape) for each in comparisons for row in each.measurements
    ]
    return Results(rows=tuple(rows), dims=dims_of(rows))


def _leave_only_the_unit(ax: Axes, metric: Metric) -> None:
    """The panel's title names the metric already."""
    title = literal_text(metric.title)
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_label_text().startswith(title):
            rest = axis.get_label_text().removeprefix(title)
            axis.set_label_text(re.sub("[()]", "", rest).strip(" ,") or _unit_on_its_own(metric))


def _unit_on_its_own(metric: Metric) -> str:
    return "" if metric.unit in ("µs", "%") else literal_text(metric.unit)
