"""From the results of many runs to their `History`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from ..._collections import unique
from ..._errors import InputError, bad_file
from ..._model.accuracy import mark_errors_since, mark_unusual_errors
from ..._model.measurement_array import MeasurementArray
from ..._model.merging import merge, respell_dims
from ..._model.metric import Metric, choose_metric
from ..._model.names import find_name, require_name
from ..._model.results import Results
from ..._model.row import dims_of, origins_of
from ..._model.tally import Tally, sum_tallies
from ..._wording import refusals
from ..._wording.notes import Doubt, Note
from ..._wording.text import listing, quote
from ..caveats import unread_changes
from ..gate import Policy
from ..ranking import checked
from ..verdicts import host_threshold
from .changes import drifts_of, steps_of
from .history import History, Series
from .lining_up import Line, line_up
from .newest import Outcome, judge_newest
from .placing import place_cuts
from .runs import (
    HistoryRun,
    MeasuredRun,
    rows_by_run,
    runs_of_parts,
    runs_over,
    setup_changes,
    unread_columns,
)
from .track import Control, Track

_REPEAT_FACTOR = 1.02


def follow(
    parts: Sequence[Results],
    *,
    runs: Sequence[HistoryRun] = (),
    over: str | None = None,
    control: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> History:
    """The work of `kernelplots.history`, where the arguments are described.

    `runs` describe the parts, where more is known of them than they say themselves.
    """
    if not parts:
        raise refusals.takes_results("history")
    parts = [checked(part, "history", threshold, tolerance) for part in parts]
    if tolerance is None and not over and len(parts) > 1:
        parts = [*parts[:-1], mark_errors_since(parts[-1], parts[:-1])]
    elif tolerance is None and over and find_name(over, parts[0].dims):
        parts = [mark_unusual_errors(merge(parts), [parts[0].resolve_dim(over)])]
    parts = [merge(parts)] if over else [respell_dims(part, parts[-1].dims) for part in parts]
    source = listing(unique(part.source for part in parts), 3)

    metrics = {each.name: each for part in parts for each in part.metrics if not each.is_error}
    chosen = choose_metric(list(metrics.values()), metric, source)
    measured = _measured_runs(parts, runs, over, chosen)
    over = over and next((dim for dim in parts[0].dims if dim.casefold() == over.casefold()), over)

    lines, notes = line_up(measured, over, source)
    notes += setup_changes(measured)
    notes += _unread_changes(lines, parts[-1].tally)
    if all(len(line.rows) < 2 for line in lines):
        raise InputError(
            f"{source}: no case was measured on one device in more than one run. If a column "
            "changes with every run without naming another case, leave it out with --ignore."
        )
    if over and _are_fragments(measured, lines):
        raise InputError(
            f"{source}: {over} changes from case to case, so it does not tell whole runs apart. "
            "Name another column with --over, such as a date, a commit or a run's number."
        )
    if control is not None:
        impls = unique(line.impl for line in lines)
        control = require_name(control, impls, "implementation", source)
        if len(impls) < 2:
            raise InputError(
                f"{source}: {quote(control)} is the only implementation, so it cannot be the "
                "control. Leave out --control."
            )
    all_runs = tuple(each.run for each in measured)
    policy = Policy.of(threshold, tolerance, origins_of(parts[-1].rows))
    rows = _analyse(lines, all_runs, chosen, control, policy.threshold)
    history = History(
        rows=tuple(rows),
        dims=dims_of(rows),
        recorded_notes=(*_input_notes(parts), *notes),
        tally=sum_tallies([part.tally for part in parts]),
        unread_rows=parts[-1].tally.unread_rows,
        metric=chosen,
        runs=all_runs,
        over=over,
        control=control,
        policy=policy,
    )

    others = []
    for other in metrics.values():
        if other.name != chosen.name:
            own_lines = _lines_of(other, parts, measured, history)
            if own_lines := [line for line in own_lines if not _repeats(line, other, history)]:
                own_rows = _analyse(
                    own_lines, all_runs, other, control, policy.threshold, other.is_host_time
                )
                others.append(
                    replace(history, rows=tuple(own_rows), metric=other, recorded_notes=())
                )
    return replace(history, others=tuple(others))


def _lines_of(
    metric: Metric, parts: Sequence[Results], measured: Sequence[MeasuredRun], history: History
) -> list[Line]:
    """Over the same runs as the main metric, though it may lack some."""
    if history.over:
        by_name = rows_by_run(parts[0], parts[0].array.of_metric(metric), history.over)
        own = [
            MeasuredRun(run, by_name.get(run.name, MeasurementArray.of([]))) for run in history.runs
        ]
    else:
        own = [
            MeasuredRun(run, part.array.of_metric(metric))
            for (run, _), part in zip(measured, parts, strict=True)
        ]
    if not any(rows for _, rows in own):
        return []
    return line_up(own, history.over, history.source)[0]


def _repeats(line: Line, metric: Metric, history: History) -> bool:
    """Whether it only says again what the main metric does, as a bandwidth does of a time."""
    main = history.by_shape.get(frozenset(line.shape.items()))
    if not (main and metric.is_speed and history.metric.is_speed):
        return False
    ok, main_ok = line.rows.ok, main.rows.ok
    if not ok.any() or not np.array_equal(line.positions[ok], main.positions[main_ok]):
        return not ok.any()

    power = 1 if metric.higher_is_better == history.metric.higher_is_better else -1
    ratios = line.rows.values[ok] / main.rows.values[main_ok] ** power
    return bool(ratios.max() <= _REPEAT_FACTOR * ratios.min())


def _measured_runs(
    parts: Sequence[Results], runs: Sequence[HistoryRun], over: str | None, metric: Metric
) -> list[MeasuredRun]:
    if over:
        return runs_over(parts[0], parts[0].array.of_metric(metric), over)
    if len(parts) < 2:
        columns = (*unread_columns(parts[0]), *parts[0].dims)
        choices = f" It has: {listing(columns, 20)}." if columns else ""
        fix = (
            "Give a file for each run, or name the column that tells them apart with --over "
            f"(in Python, over=).{choices}"
        )
        raise bad_file(parts[0].source, None, "a history needs several runs, and this is one", fix)
    return [
        MeasuredRun(run, part.array.of_metric(metric))
        for run, part in zip(runs or runs_of_parts(parts), parts, strict=True)
    ]


def _unread_changes(lines: Sequence[Line], tally: Tally) -> list[Note]:
    """A change of method matters at any run, and a doubt only at the newest, which is gated."""
    watched = [line.rows for line in lines if line.rows.at(-1).unread]
    anywhere = unread_changes(chain.from_iterable(map(pairwise, watched)), tally)
    newest = unread_changes([(rows[-2], rows[-1]) for rows in watched if len(rows) > 1], tally)
    notes = [note for note in anywhere if not isinstance(note, Doubt)]
    return notes + [note for note in newest if isinstance(note, Doubt)]


def _are_fragments(measured: Sequence[MeasuredRun], lines: Sequence[Line]) -> bool:
    """Whether the runs are moments at which single cases were measured."""
    sizes = sorted(len(each.rows) for each in measured)
    cases = max(Counter(line.device for line in lines).values())
    has_times = all(":" in str(each.run.name) for each in measured)
    return has_times and 2 * sizes[len(sizes) // 2] < cases


def _input_notes(parts: Sequence[Results]) -> list[Note]:
    """Each run has much the same ones, so the newest of a kind speaks for it."""
    if len(parts) == 1:
        return list(parts[0].recorded_notes)
    notes = list(parts[-1].recorded_notes)
    for part in reversed(parts):
        kinds = {note.kind for note in notes}
        notes += [note for note in part.recorded_notes if note.kind not in kinds]
    return notes


def _analyse(
    lines: Sequence[Line],
    runs: Sequence[HistoryRun],
    metric: Metric,
    control_name: str | None,
    threshold: float | None,
    is_host_time: bool = False,
) -> list[Series]:
    tracks = [Track.of(line, metric) for line in lines]
    valid_tracks = list(filter(None, tracks))
    control = Control(control_name, valid_tracks, len(runs))
    for valid_track in valid_tracks:
        if valid_track.line.impl != control_name and (beside := control.beside(valid_track)):
            valid_track.cancel_noise(beside[0])
    places = place_cuts(valid_tracks, len(runs))
    newest_cases = sum(int(line.positions[-1]) == len(runs) - 1 for line in lines)

    rows = []
    for line, track in zip(lines, tracks, strict=True):
        series = Series(**line._asdict())
        if track:
            # The threshold of the host's time depends on how long that time is.
            least = host_threshold(float(track.fitted_values.min())) if is_host_time else threshold
            outcome, regression = judge_newest(track, runs, control, least, newest_cases)
            series = replace(
                series,
                fitted=track.fitted_values,
                noise=track.fit.noise,
                steps=tuple(steps_of(track, places.get(track, []), runs, control, least)),
                drifts=tuple(drifts_of(track, runs, control, least)),
                outcome=outcome,
                regression=regression,
                is_copied=track.is_copied,
            )
        elif line.positions[-1] == len(runs) - 1:
            series = replace(series, outcome=Outcome.STILL_FAILING)
        rows.append(series)
    return rows
