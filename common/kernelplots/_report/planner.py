"""The figures that suit each kind of data, for a report and for a new experiment alike.

`code` is the expression that gives the data in a plot script.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .._analysis.comparison import Comparison
from .._analysis.groups import likely_group
from .._analysis.history.history import History
from .._analysis.ranking import Ranking
from .._analysis.roofline import Roofline
from .._analysis.tuning import Tuning
from .._charts.canvas.settings import current_settings, using_settings
from .._charts.choice import (
    Choice,
    FigureSpec,
    choose_for_comparison,
    choose_for_contenders,
    choose_for_masks,
    choose_for_ranking,
    choose_for_results,
    choose_suite_heatmaps,
)
from .._charts.kinds.accuracy import accuracy
from .._charts.kinds.bars import bars
from .._charts.kinds.breakdown import breakdown
from .._charts.kinds.counters import MAX_CASES, counter_chart
from .._charts.kinds.history_map import history_map
from .._charts.kinds.roofline import roofline_chart
from .._charts.kinds.timeline import MAX_TIMELINES, timeline
from .._charts.kinds.trend import urgent_trends
from .._charts.kinds.tuning import tuning_chart
from .._charts.kinds.workload import workload_chart
from .._charts.limits import TooLarge
from .._model.breakdown import Breakdown, Profile
from .._model.counters import Counters
from .._model.dataset import Dataset
from .._model.enums import Verdict
from .._model.masks import MaskUsage
from .._model.results import Results
from .._model.timeline import Timelines
from .._wording.text import shape_label

_MAX_FIGURES = 6
_MAX_OPERATORS = 60
_MAX_WINNER_ROWS = 24
_MAX_CONFIGURATIONS = 12
_MAX_COUNTER_FIGURES = 3


def _figure(
    name: str,
    data: Dataset[Any],
    choice: Choice | Callable[..., object],
    caption: str = "",
    code: str = "",
) -> FigureSpec:
    choice = choice if isinstance(choice, Choice) else Choice(choice)
    arguments = code if code.isidentifier() else "results"
    return FigureSpec(name, caption, code, choice, arguments, data=data)


def speedup_figures(
    comparison: Comparison, stem: str = "speedup", *, only_changed: bool = False
) -> list[FigureSpec]:
    """One figure, or where two files hold a few implementations, one for each."""
    parts = {str(impl): part for impl, part in comparison.by_impl.items() if part.cases}
    has_enough_cases = len(comparison.cases) >= 2 * len(parts)
    if not (1 < len(parts) <= _MAX_FIGURES and has_enough_cases):
        parts = {"": comparison}

    figures = []
    for impl, part in parts.items():
        is_unchanged = all(case.speedup == 1 for case in part.cases) and not part.regressions
        if not (only_changed and is_unchanged):
            figures.append(_figure(f"{stem} {impl[:60]}", part, choose_for_comparison(part)))
    return figures


def comparison_figures(comparison: Comparison) -> list[FigureSpec]:
    # A suite is drawn by operator even unasked, as one curve through it would name none.
    comparison = replace(comparison, group=comparison.group or likely_group(comparison))
    figures = speedup_figures(comparison)
    if comparison.weighted:
        figures.append(workload_figure(comparison))
    for choice in choose_suite_heatmaps(comparison):
        figures.append(_figure(f"speedup by {choice.options['x']}", comparison, choice))

    # One case has all its metrics on the main figure.
    if len(comparison.rows) > 1:
        for name, other in list(comparison.by_metric.items())[1:_MAX_FIGURES]:
            if other.regressions or other.counts[Verdict.FASTER]:
                figures.append(_figure(name, other, choose_for_comparison(other)))
    return figures + counter_column_figures(comparison)


def workload_figure(comparison: Comparison, code: str = "") -> FigureSpec:
    caption = "The time that each shape's calls save or lose."
    return _figure("workload", comparison, workload_chart, caption, code)


def group_figures(comparison: Comparison) -> list[FigureSpec]:
    """One for each operator of a suite."""
    parts = {value: part for value, part in comparison.groups.items() if part.cases}
    figures = []
    for position, (value, part) in enumerate(parts.items()):
        choice = choose_for_comparison(part) if position < _MAX_OPERATORS else _one_too_many
        figures.append(_figure(f"speedup {value}", part, choice))
    return figures


def _one_too_many(_: Comparison) -> object:
    raise TooLarge(
        f"Only {_MAX_OPERATORS} groups get a figure each. Select the others with --where."
    )


def ranking_figures(ranking: Ranking) -> list[FigureSpec]:
    """The measurements themselves where they fit a figure, the standings, and who wins where."""
    results = ranking.as_results()
    # For one case the values say more than shares do.
    if len(ranking.rows) == 1:
        return [_figure("ranking", results, bars)]

    standings, winners = standings_figures(ranking)
    of_values = choose_for_contenders(results)
    if not of_values:
        return [standings, winners]

    def in_standings_colours(data: Results) -> object:
        best_first = [each.name for each in ranking.impls]
        with using_settings(current_settings()._replace(impl_order=best_first)):
            return of_values.draw(data)

    # A row for each point of a long sweep would only repeat it, over several screens.
    shows_winners = winners.choice.options or len(ranking.rows) <= _MAX_WINNER_ROWS
    values = _figure("values", results, in_standings_colours)
    return [values, standings, winners] if shows_winners else [values, standings]


def standings_figures(ranking: Ranking, code: str = "") -> list[FigureSpec]:
    winners = choose_for_ranking(ranking)
    return [
        _figure("ranking", ranking, bars, "How near each implementation comes to the best.", code),
        _figure("winners", ranking, winners, "The best implementation in each case.", code),
    ]


def tuning_figures(tuning: Tuning, code: str = "") -> list[FigureSpec]:
    caption = "The best settings, and which of them matter."
    if len(tuning.cases) == 1 and not code:
        return [_figure("tuning", _best_configurations(tuning), bars)]
    return [_figure("tuning", tuning, tuning_chart, caption, code)]


def _best_configurations(tuning: Tuning) -> Results:
    """Of the one shape, from the winner, each called after its settings."""
    (case,) = tuning.cases
    rows = [
        case.measurements[name]._replace(impl=shape_label(tuning.configs[name]), shape=case.shape)
        for name in list(case.shares)[:_MAX_CONFIGURATIONS]
    ]
    dims = [dim for dim in tuning.dims if dim != "impl"]
    rows = [row._replace(shape=row.shape.only(dims)) for row in rows]
    return Results(rows=tuple(rows), dims=tuple(dims), recorded_notes=tuning.caveats)


def roofline_figures(roofline: Roofline, code: str = "") -> list[FigureSpec]:
    caption = "Each case under the device's peaks."
    figures = []
    if any(point.flops for point in roofline.rows):
        figures.append(_figure("roofline", roofline, roofline_chart, caption, code))

    # Kernels without FLOPs have no place under a roof, so all are drawn by their bandwidth too.
    if not code and not all(point.flops for point in roofline.rows):
        rates = roofline.as_results()
        rates = rates.with_rows(rates.rows_of(rates.choose_metric("bandwidth")))
        figures.append(_figure("bandwidth", rates, choose_for_results(rates) or bars))
    return figures


def history_figures(history: History) -> list[FigureSpec]:
    figures = [_figure("trends", history, urgent_trends)]
    if len(history.rows) > 1:
        figures.append(_figure("overview", history, history_map))
    for other in history.other_findings:
        figures.append(_figure(f"trends of {other.metric.name}", other, urgent_trends))
    return figures


def accuracy_figures(results: Results, code: str = "", **options: object) -> list[FigureSpec]:
    caption = "Error against the reference."
    return [_figure("accuracy", results, Choice(accuracy, options), caption, code)]


def mask_figures(masks: MaskUsage) -> list[FigureSpec]:
    caption = "The share of lanes that are true."
    return [_figure("masks", masks, choose_for_masks(masks), caption, "masks")]


def breakdown_figures(profiles: Breakdown, step: int | None = None) -> list[FigureSpec]:
    figures = [_figure("breakdown", profiles, breakdown, "Where the kernel time goes.", "profiles")]
    are_few = len(profiles.rows) <= MAX_TIMELINES
    if step is not None or (are_few and all(map(_suits_timeline, profiles.rows))):
        choice = Choice(timeline, {} if step is None else {"step": step})
        figures.append(_figure("timeline", profiles, choice, "When each kernel ran.", "profiles"))
    return figures


def timeline_figures(timelines: Timelines) -> list[FigureSpec]:
    caption = "When each pipe or stream worked."
    return [_figure("timeline", timelines, timeline, caption, "timelines")]


def counter_figures(counters: Counters) -> list[FigureSpec]:
    """One for the longest kernel, and for a few more that several profiles have."""
    first, *others = counters.lineups[:_MAX_COUNTER_FIGURES]
    caption = "Hardware counters, from the one that moved most."
    figures = [_figure("counters", counters, counter_chart, caption, "counters")]
    for lineup in others:
        if len(lineup.sides) == len(first.sides):
            choice = Choice(counter_chart, {"kernel": lineup.name})
            name = f"counters {lineup.name[:60]}"
            figures.append(_figure(name, counters, choice, caption, "counters"))
    return figures


def counter_column_figures(comparison: Comparison, code: str = "") -> list[FigureSpec]:
    if len(comparison.rows) > MAX_CASES:
        return []
    figures = []
    for counter in comparison.counters[:_MAX_COUNTER_FIGURES]:
        choice = Choice(counter_chart, {"counter": counter})
        figures.append(_figure(counter, comparison, choice, "A counter beside the speedup.", code))
    return figures


def _suits_timeline(profile: Profile) -> bool:
    starts = profile.launches["start"]
    if not len(starts):
        return False
    # Without steps the whole trace is drawn, which shows nothing if the device is mostly idle.
    return bool(profile.steps) or profile.total_us > 0.05 * float(starts.max() - starts.min())
