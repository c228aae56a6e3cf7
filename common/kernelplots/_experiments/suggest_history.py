"""The figures for results that hold many runs: in a column, or in a file each."""

from collections.abc import Sequence
from pathlib import Path

from .._analysis.history.follow import follow
from .._analysis.history.history import History
from .._analysis.history.levels import MIN_LEVEL_RUNS
from .._charts.choice import Choice
from .._charts.kinds.history_map import history_map
from .._charts.kinds.trend import trend
from .._charts.spec import FigureSpec
from .._errors import InputError
from .._model.dim_kinds import names_history_run
from .._model.dimension import independent_dims
from .._model.results import Results
from .._model.row import group_by_dims
from .._readers.read import Reading, read_each
from .._roles import Roles
from .script_text import call_text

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
