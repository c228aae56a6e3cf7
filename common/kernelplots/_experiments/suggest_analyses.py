"""Figures that go beyond two implementations: rankings, tuning, suites, workloads, rooflines."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from .._analysis.comparison import Comparison
from .._analysis.groups import likely_group
from .._analysis.ranking import rank
from .._analysis.roofline import roofline
from .._analysis.tune import likely_knobs, tune
from .._charts.spec import FigureSpec
from .._errors import InputError
from .._model import vocabulary
from .._model.enums import MetricKind
from .._model.names import name_key
from .._model.results import Results
from .._report import planner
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
