"""Many implementations at once: who wins where, and how near each comes to the best overall."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from operator import attrgetter
from typing import NamedTuple

from .._collections import group_by, unique
from .._errors import InputError
from .._model.accuracy import flag_unjudged_errors, mark_wrong, require_agreeing_errors
from .._model.dataset import Dataset
from .._model.dim_kinds import is_plainly_a_size
from .._model.measurement import Measurement, flag_measurements
from .._model.metric import Metric, choose_metric
from .._model.results import Results
from .._model.row import dims_of, group_by_dims
from .._model.shape import Shape
from .._wording import refusals
from .._wording.notes import Doubt, Note
from .._wording.notes.comparison import MatchedWithout, SingleRun
from .._wording.notes.contests import (
    ContendersFromDifferentDevices,
    PartialImplementations,
    TiesWithoutNoise,
    UncontestedCases,
)
from .._wording.notes.results import Reduced
from .contests import Contest, hold_contests, merit
from .matching import match_cases
from .stats import geomean_of


class Standing(NamedTuple):
    name: str
    #: The shapes in which it is the best of several.
    wins: int
    #: The other shapes in which it is within noise of the best.
    ties: int
    #: The shapes in which it has a valid measurement.
    cases: int
    #: The geomean of its speed over the winner's, with a penalty for the shapes that it lacks.
    share_of_best: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Contests(Dataset[Contest]):
    """What a ranking and a tuning have in common."""

    metric: Metric

    @cached_property
    def cases(self) -> tuple[Contest, ...]:
        """The shapes that have a winner."""
        return tuple(case for case in self.rows if case.winner is not None)

    @property
    def measurements(self) -> list[Measurement]:
        return [row for case in self.rows for row in case.measurements.values()]

    @property
    def noise_notes(self) -> list[Note]:
        valid = [row for row in self.measurements if row.ok]
        if any(row.spread is None and not row.has_samples for row in valid):
            return [TiesWithoutNoise()]
        if any(row.is_from_one_run and row.has_samples for row in valid):
            return [SingleRun(len(self.cases), len(self.cases))]
        return []


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking(Contests):
    @cached_property
    def impls(self) -> tuple[Standing, ...]:
        """From the best.

        A shape that an implementation lacks, or fails, counts as the lowest share that anyone has
        anywhere. Leaving it out would reward running only the shapes that go well.
        """
        cases = self.cases
        lowest = min((min(case.shares.values()) for case in cases), default=1.0)
        standings = []
        for name in unique(chain.from_iterable(case.measurements for case in self.rows)):
            valid_cases = sum(name in case.shares for case in cases)
            shares = [case.shares.get(name, lowest) for case in cases]
            standings.append(
                Standing(
                    name=name,
                    wins=sum(case.winner == name and case.is_contested for case in cases),
                    ties=sum(name in case.tied for case in cases),
                    cases=valid_cases,
                    share_of_best=geomean_of(shares) if valid_cases else 0.0,
                )
            )
        return tuple(
            sorted(standings, key=lambda each: (-each.share_of_best, -each.cases, each.name))
        )

    def as_results(self) -> Results:
        """What was ranked, without the columns that only describe an implementation."""
        rows = [
            row._replace(shape=case.shape)
            for case in self.rows
            for row in case.measurements.values()
        ]
        return Results(
            rows=tuple(rows), dims=self.dims, recorded_notes=self.recorded_notes, tally=self.tally
        )

    @cached_property
    def caveats(self) -> tuple[Note, ...]:
        notes = [*self.input_notes, *flag_measurements(self.measurements)]
        total = len(self.cases)
        if partial := tuple((each.name, each.cases) for each in self.impls if each.cases < total):
            notes.append(PartialImplementations(partial, total))
        if alone := sum(not case.is_contested for case in self.cases):
            notes.append(UncontestedCases(alone))
        notes += mixed_setups(self.rows)
        return (*notes, *self.noise_notes)


def rank(
    results: Results,
    *,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    tolerance: float | None = None,
) -> Ranking:
    """The work of `kernelplots.rank`, where the arguments are described."""
    results, chosen = ready_to_judge(results, "rank", metric, threshold, tolerance)
    if by is not None and results.resolve_dim(by) != "impl":
        results = results.with_impls_from(results.resolve_dim(by))
    rows = results.rows_of(chosen)
    if len({row.impl for row in rows}) < 2:
        raise refusals.nothing_to_rank(results.source, rows[0].impl)

    shapes, notes = _common_shapes(rows, results.source)
    entries: dict[object, tuple[Shape, dict[str, Measurement]]] = {}
    picked: list[str] = []
    for row, shape in zip(rows, shapes, strict=True):
        _, measurements = entries.setdefault(frozenset(shape.items()), (shape, {}))
        rival = measurements.setdefault(row.impl, row)
        if rival is not row:
            # An implementation with settings of its own enters with its best.
            picked += [dim for dim in row.shape if row.shape[dim] != rival.shape.get(dim)]
            if row.ok and (not rival.ok or merit(row) > merit(rival)):
                measurements[row.impl] = row
    if picked:
        notes.append(Reduced("best", unique(picked)))

    contests = hold_contests(list(entries.values()), None if threshold is None else threshold / 100)
    if not any(contest.is_contested for contest in contests):
        raise refusals.no_contest(results.source)
    return Ranking(
        rows=tuple(contests),
        dims=dims_of(contests),
        recorded_notes=unique([*results.recorded_notes, *notes]),
        tally=results.tally,
        metric=chosen,
    )


def ready_to_judge(
    results: Results,
    function: str,
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
) -> tuple[Results, Metric]:
    """With wrong outputs marked, and the metric that decides."""
    results = checked(results, function, threshold, tolerance)
    comparable = [each for each in results.metrics if not each.is_error]
    return results, choose_metric(comparable, metric, results.source)


def checked(
    results: Results, function: str, threshold: float | None, tolerance: float | None
) -> Results:
    """With wrong outputs marked, once the arguments are known to be sound."""
    if not isinstance(results, Results):
        raise refusals.takes_results(function)
    if threshold is not None and not 0 <= threshold < math.inf:
        raise refusals.bad_threshold(threshold)
    if tolerance is not None:
        return mark_wrong(results, None, tolerance)
    require_agreeing_errors(results)
    return results.with_notes(*flag_unjudged_errors(results))


def _common_shapes(rows: Sequence[Measurement], source: str) -> tuple[list[Shape], list[Note]]:
    """Each row's shape, without what only describes its implementation."""
    notes: list[Note] = []
    first, *others = group_by(rows, attrgetter("impl")).values()
    for other in others:
        with suppress(InputError):
            notes += match_cases(first, other, source, separate_files=False)[1]
    annotations = {note.dim: note for note in notes if isinstance(note, MatchedWithout)}

    # Rows of one implementation with the same dimensions lose the same ones.
    families = group_by(rows, lambda row: (row.impl, frozenset(row.shape).difference(annotations)))
    own_dims: dict[object, set[str]] = {family: set(annotations) for family in families}
    for one, other_family in combinations(families, 2):
        (impl, dims), (other_impl, other_dims) = one, other_family
        if impl == other_impl or dims == other_dims:
            continue
        extras = dims - other_dims, other_dims - dims
        if all(any(map(is_plainly_a_size, extra)) for extra in extras):
            continue
        shared = sorted(dims & other_dims)
        if (
            group_by_dims(families[one], shared).keys()
            & group_by_dims(families[other_family], shared).keys()
        ):
            own_dims[one] |= extras[0]
            own_dims[other_family] |= extras[1]

    shapes = [
        row.shape.without(own_dims[row.impl, frozenset(row.shape).difference(annotations)])
        for row in rows
    ]
    doubts = {note.column: note for note in notes if isinstance(note, Doubt)}
    return shapes, [*doubts.values(), *annotations.values()]


def mixed_setups(contests: Sequence[Contest]) -> list[Note]:
    """A note where the contenders of some shape were not measured on one device."""
    for contest in contests:
        devices = unique(origin.device for origin in contest.origins if origin.device)
        if len(devices) > 1:
            return [ContendersFromDifferentDevices(devices)]
    return []
