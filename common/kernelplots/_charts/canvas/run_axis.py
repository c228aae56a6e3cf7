"""The runs of a history as an x axis: by their dates where they have them, else evenly spaced."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from matplotlib.axes import Axes

from ..._analysis.history.history import History
from ..._analysis.history.runs import HistoryRun
from ..._wording.labels import label
from .lettering import literal_text
from .names import distinct_labels
from .scales import category_scale
from .ticks import Ticks, set_axis_label, set_ticks

_DAY = timedelta(days=1).total_seconds()
#: Runs closer together than this, as a share of their whole span, would hide each other.
_CROWDED = 0.002
_ROUND_STRIDES = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000, 10_000)


def set_up_run_axis(ax: Axes, history: History, *, as_columns: bool = False) -> list[float]:
    """Returns where each run lies. Columns are evenly spaced, and named where there is room."""
    runs = history.runs
    dates = _spread_dates(runs)
    if dates and not as_columns:
        _date_scale(ax, dates)
        return [date.timestamp() / _DAY for date in dates]

    if as_columns and isinstance(runs[0].name, str):
        category_scale(ax, "x", runs, 22)
    else:
        labels = dict(enumerate(map(literal_text, distinct_labels(runs, 22))))
        limits = -0.5, len(runs) - 0.5
        options = _tick_options(runs)
        set_ticks(
            ax, "x", limits, lambda *_: options, lambda at: labels.get(round(at), ""), gap=0.16
        )
    set_axis_label(ax, "x", label(history.over or "run"))
    return [float(position) for position in range(len(runs))]


def _spread_dates(runs: Sequence[HistoryRun]) -> list[datetime]:
    """Empty unless every run has a date, and they are in order and mostly apart."""
    dates = [run.date for run in runs if run.date]
    gaps = [later - earlier for earlier, later in pairwise(dates)]
    if len(dates) < len(runs) or min(gaps) < timedelta(0):
        return []
    span = dates[-1] - dates[0]
    typical_gap = sorted(gaps)[len(gaps) // 4]
    is_crowded = typical_gap < span * min(_CROWDED, 0.2 / len(dates))
    return [] if is_crowded or span < timedelta(days=2) else dates


def _date_scale(ax: Axes, dates: Sequence[datetime]) -> None:
    first, last = (date.timestamp() / _DAY for date in (dates[0], dates[-1]))
    days = {day: _date_at(day) for day in range(int(first), int(last) + 2)}

    options: list[Ticks] = [list(days)[::2], [day for day in days if days[day].weekday() == 0]]
    options.insert(0, list(days))
    options.append([day for day, date in days.items() if date.day in (1, 15)])
    for months in (1, 2, 3, 6, 12, 24, 60):
        starts = [day for day, date in days.items() if date.day == 1]
        options.append([day for day in starts if _month_number(days[day]) % months == 0])
    options = [ticks for ticks in options if len(ticks) > 1] + [[int(first) + 1]]

    is_within_a_year = dates[0].year == dates[-1].year
    margin = 0.02 * (last - first)
    limits = first - margin, last + margin
    set_ticks(
        ax,
        "x",
        limits,
        lambda low, high, _: [[day for day in ticks if low <= day <= high] for ticks in options],
        lambda day: f"{_date_at(day):%m-%d}" if is_within_a_year else f"{_date_at(day):%Y-%m-%d}",
        gap=0.16,
    )
    set_axis_label(ax, "x", f"Date in {dates[0].year}" if is_within_a_year else "Date")


def _date_at(day: float) -> datetime:
    return datetime.fromtimestamp(day * _DAY, UTC)


def _month_number(date: datetime) -> int:
    return 12 * date.year + date.month - 1


def _tick_options(runs: Sequence[HistoryRun]) -> list[Ticks]:
    """Numbered runs are ticked at round numbers."""
    positions = range(len(runs))
    first = runs[0].name
    are_counted = isinstance(first, int) and all(
        run.name == first + position for position, run in enumerate(runs)
    )
    options: list[Ticks] = []
    if isinstance(first, int) and are_counted:
        options += [positions[-first % stride :: stride] for stride in _ROUND_STRIDES]
    else:
        strides = sorted({max(len(runs) // count, 1) for count in range(1, 16)})
        # Half a stride in from the ends, a long name does not hang over them.
        options += [positions[stride // 2 :: stride] for stride in strides]
    return options
