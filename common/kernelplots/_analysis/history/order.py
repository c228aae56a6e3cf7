"""Which run is the oldest, as far as names and dates can tell."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from ..._errors import InputError
from ..._model.dim_kinds import names_commit
from ..._model.shape import all_numbers, names_a_label
from .run import HistoryRun

_LOCAL_DATE = re.compile(r"(?<!\d)(\d\d?)[/._-](\d\d?)[/._-](\d{4})(?!\d)")


def in_order(runs: Sequence[HistoryRun], over: str, source: str) -> list[HistoryRun]:
    """Of a column's runs. Numbers come before dates, as an old commit may be measured late."""
    names = [str(run.name) for run in runs]
    if all(map(_LOCAL_DATE.fullmatch, names)):
        return _by_local_dates(runs, over, source)
    if not names_commit(over):
        if all_numbers(run.name for run in runs) and not names_a_label(over):
            return sorted(runs, key=lambda run: float(run.name))
        if _are_numbered(names) and not all(run.is_named_by_date for run in runs):
            return sorted(runs, key=_number_in_name)
    return _by_dates(runs) or list(runs)


def newer_than_last(runs: Sequence[HistoryRun]) -> HistoryRun | None:
    """For runs in a given order: one that its number, or else its date, shows to be the newest."""
    names = [str(run.name) for run in runs]
    # A shell lists `run10` before `run2`.
    if all(map(_LOCAL_DATE.search, names)):
        lasts = [order[-1] for order in _orders_by_local_date(runs)] or [runs[-1]]
        newest = runs[-1] if runs[-1] in lasts else lasts[0]
    elif _are_numbered(names):
        newest = max(runs, key=_number_in_name)
    else:
        newest = (_by_dates(runs) or runs)[-1]
    return None if newest is runs[-1] else newest


def _by_dates(runs: Sequence[HistoryRun]) -> list[HistoryRun]:
    """Empty unless all have one."""
    dated = [(run.date, position) for position, run in enumerate(runs) if run.date]
    return [runs[position] for _, position in sorted(dated)] if len(dated) == len(runs) else []


def _are_numbered(names: Sequence[str]) -> bool:
    """Whether they differ only in their numbers, as `build-95` and `build-100` do."""
    are_hashes = all(re.fullmatch(r"[0-9a-f]{7,40}", name) for name in names)
    return len({re.sub(r"\d+", "0", name) for name in names}) == 1 and not are_hashes


def _number_in_name(run: HistoryRun) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,30}", str(run.name))]


def _by_local_dates(runs: Sequence[HistoryRun], over: str, source: str) -> list[HistoryRun]:
    """`01/08/2026` may have the day first or the month. Mostly only one is possible, or orderly."""
    orders = _orders_by_local_date(runs)
    if len(set(orders)) > 1:
        orders = [order for order in orders if order in (tuple(runs), tuple(runs)[::-1])]
    if len(set(orders)) != 1:
        raise InputError(
            f"{source}: the dates under {over}, such as {runs[0].name!s}, may have the day or "
            "the month first. Write them as 2026-01-31."
        )
    return list(orders[0])


def _orders_by_local_date(runs: Sequence[HistoryRun]) -> list[tuple[HistoryRun, ...]]:
    """With the day first and with the month first, as far as each gives real dates."""
    texts = {run: " ".join(_LOCAL_DATE.findall(str(run.name))[0]) for run in runs}
    orders = []
    for form in ("%d %m %Y", "%m %d %Y"):
        with suppress(ValueError):
            dates = {run: datetime.strptime(text, form) for run, text in texts.items()}
            orders.append(tuple(sorted(runs, key=dates.__getitem__)))
    return orders
