"""Figures that go beyond two implementations: rankings, tuning, suites, rooflines, histories."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from .._analysis.comparison import Comparison
from .._analysis.groups import likely_group
from .._analysis.history.follow import follow
from .._analysis.history.history import History
from .._analysis.history.levels import MIN_LEVEL_RUNS
from .._analysis.ranking import rank
from .._analysis.roofline import roofline
from .._analysis.tune import likely_knobs, tune
from .._charts.choice import Choice, FigureSpec
from .._charts.kinds.history_map import history_map
from .._charts.kinds.trend import trend
from .._errors import InputError
from .._model import vocabulary
from .._model.dim_kinds import names_history_run
from .._model.enums import MetricKind
from .._model.names import name_key
from .._model.results import Results
from .._model.row import group_by_dims, independent_dims
from .._readers.read import Reading, read_each
from .._report import planner
from .._roles import Roles
from .script_text import call_text

#: Fewer configurations than this are better seen one by one.
_MIN_CONFIGS = 6


def suggest_analyses(results: Results, code: str, suffix: str) -> Iterator[FigureSpec]:
    """`code` selects the results, and `suffix` tells their figures' names from others'."""
    for suggest in (_ranking, _tuning, _roofline):
        # An analysis that refuses the data does not suit it.
        with suppress(InputError):
            for figure in suggest(results, code):
                yield figure._replace(name=figure.name + suffix)


def _ranking(results: Results, code: str) -> Iterator[FigureSpec]:
    if len(results.impls) < 3:
        return
    ranking = rank(results)
    # Where each runs cases of its own, the standings would only count what they lack.
    most_cases = max((each.cases for each in ranking.impls), default=0)
    if len(ranking.cases) < 2 or len(ranking.impls) < 3 or 2 * most_cases < len(ranking.cases):
        return
    for figure in planner.standings_figures(ranking, f"kp.rank({code})"):
        if figure.choice.can_draw(ranking):
            yield figure


def _tuning(results: Results, code: str) -> Iterator[FigureSpec]:
    knobs = likely_knobs(results)
    tuning = tune(results, knobs=knobs)
    if len(tuning.configs) >= _MIN_CONFIGS:
        yield from planner.tuning_figures(tuning, call_text("kp.tune", [code], {"knobs": knobs}))


def _roofline(results: Results, code: str) -> Iterator[FigureSpec]:
    """Where both rates and the peaks are recorded, it takes no formula."""
    found = roofline(results)
    if all(point.bound for point in found.rows):
        yield from planner.roofline_figures(found, f"kp.roofline({code})")


def comparison_options(results: Results, comparison: Comparison) -> Mapping[str, str]:
    """`group` for a suite, and `weight` where a column counts calls."""
    options = {}
    if group := likely_group(comparison):
        options["group"] = group
    for dim in results.varying_dims:
        is_count = name_key(dim) in vocabulary.CALL_COLUMNS and results.dimension(dim).is_numeric
        if is_count and comparison.metric.kind is MetricKind.TIME:
            options["weight"] = dim
    return options


#: Fewer could show no step.
MIN_RUNS = 2 * MIN_LEVEL_RUNS
_MAX_PANELS = 12


def column_of_runs(reading: Reading) -> str | None:
    """One that is called like a date, a night or a commit, and has enough values."""
    for layout in reading.layouts:
        for column in layout.table.columns:
            if names_history_run(column.name) and len(set(column.texts)) >= MIN_RUNS:
                return column.name
    return None


def suggest_for_column(file: Path, roles: Roles, over: str) -> list[FigureSpec]:
    try:
        return _figures(follow(read_each([file], roles, [over]), over=over), over)
    except InputError:
        return []


def suggest_for_files(parts: Sequence[Results], over: str) -> list[FigureSpec]:
    """`over` is what the source is to call the part of their names that differs."""
    try:
        return _figures(follow(parts), over)
    except InputError:
        return []


def _figures(history: History, over: str) -> list[FigureSpec]:
    """Empty unless most cases are in most runs, which is what makes them a history."""
    lengths = sorted(len(series.rows) for series in history.rows)
    if 2 * lengths[len(lengths) // 2] <= len(history.runs):
        return []

    code = call_text("kp.history", ["results"], {"over": over})
    by = [dim for dim in independent_dims(history.rows) if dim != "impl"]
    trends = Choice(trend, {"share": False} if by else {}, by)
    figures = []
    if len(group_by_dims(history.rows, by)) <= _MAX_PANELS and trends.can_draw(history):
        figures.append(
            FigureSpec("trends", "Each case over its runs, with its steps.", code, trends)
        )
    if len(history.rows) > 1:
        figures.append(
            FigureSpec("every run", "Every case against every run.", code, Choice(history_map))
        )
    return figures
