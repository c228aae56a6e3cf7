"""Many contenders at once: who wins where, and how near each comes to the best overall.

A contender is an implementation for `rank`, and a configuration for `tune`.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, permutations
from operator import attrgetter, itemgetter
from typing import NamedTuple

from .._collections import group_by, unique
from .._errors import InputError
from .._model.accuracy import (
    flag_unjudged_errors,
    mark_unusual_errors,
    mark_wrong,
    require_agreeing_errors,
)
from .._model.dataset import Dataset, Record
from .._model.dim_kinds import is_plainly_a_size
from .._model.enums import CHANGED, MetricKind
from .._model.measurement import Measurement, flag_measurements
from .._model.metric import Metric, choose_metric
from .._model.results import Results
from .._model.row import Origin, dims_of, group_by_dims, origins_of
from .._model.shape import Shape
from .._wording import refusals
from .._wording.labels import label
from .._wording.notes import GraveNote, Note, picked_after_measuring, single_run
from .._wording.text import duration, listing, plural, quote
from .gate import Policy
from .matching import match_cases
from .verdicts import judge

#: A contender that is further behind than this factor is not tested for a tie.
_HOPELESS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    """One shape."""

    shape: Shape
    #: By contender, valid or not.
    measurements: Mapping[str, Measurement] = field(repr=False)
    #: None where no measurement is valid.
    winner: str | None
    #: The others that the winner is not clearly better than, from the best.
    tied: tuple[str, ...]
    #: Of each valid contender, from the best: its speed over the winner's.
    shares: Mapping[str, float] = field(repr=False)

    @property
    def origins(self) -> tuple[Origin, ...]:
        return origins_of(self.measurements.values())

    @property
    def series(self) -> object:
        return None

    @property
    def is_contested(self) -> bool:
        return self.winner is not None and len(self.measurements) > 1

    @property
    def margin(self) -> float | None:
        """The winner's speedup over the runner-up."""
        shares = list(self.shares.values())
        return 1 / shares[1] if len(shares) > 1 else None


def find_winners(
    entries: Sequence[tuple[Shape, Mapping[str, Measurement]]], threshold: float | None
) -> list[Contest]:
    """`threshold` is a fraction. Ties are judged together, by the same rule as any comparison."""
    all_shares = [_shares(measurements) for _, measurements in entries]

    pairs = {}
    for index, ((_, measurements), shares) in enumerate(zip(entries, all_shares, strict=True)):
        for name in list(shares)[1:]:
            if shares[name] * _HOPELESS > 1:
                pairs[index, name] = measurements[name], measurements[next(iter(shares))]
    judgements = judge(list(pairs.values()), threshold, separate_runs=False)
    ties = {key for key, each in zip(pairs, judgements, strict=True) if each.verdict not in CHANGED}

    return [
        Contest(
            shape=shape,
            measurements=measurements,
            winner=next(iter(shares), None),
            tied=tuple(name for name in shares if (index, name) in ties),
            shares=shares,
        )
        for index, ((shape, measurements), shares) in enumerate(
            zip(entries, all_shares, strict=True)
        )
    ]


def merit(row: Measurement) -> float:
    """Higher is better, whatever the metric."""
    return row.value if row.metric.higher_is_better else 1 / row.value


def _shares(measurements: Mapping[str, Measurement]) -> dict[str, float]:
    merits = {name: merit(row) for name, row in measurements.items() if row.ok}
    # Equals go by name, so that the order of the rows decides nothing.
    ranked = sorted(merits, key=lambda name: (-merits[name], name))
    return {name: merits[name] / merits[ranked[0]] for name in ranked}


#: A tenth of a nanosecond.
_SHORTEST_US = 1e-4
#: One shape on which a rival is absurdly far ahead counts as no more than this.
_LOWEST_SHARE = 1e-3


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
            return [Note("Noise was not measured, so ties rest on the threshold alone.")]
        if any(row.is_from_one_run and row.has_samples for row in valid):
            return [single_run()]
        return []


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking(Contests):
    @cached_property
    def impls(self) -> tuple[Standing, ...]:
        """From the best.

        A size that an implementation lacks or fails counts as the lowest share that anyone has,
        or running only the easy sizes would be rewarded. But a machine or an operator that it never
        ran at all does not count against it.
        """
        valid_cases = _cases_by_impl(self.cases, lambda case: case.shares)
        tried_cases = _cases_by_impl(self.rows, lambda case: case.measurements)
        wins = Counter(case.winner for case in self.cases if case.is_contested)
        ties = Counter(chain.from_iterable(case.tied for case in self.cases))
        lowest = min((min(case.shares.values()) for case in self.cases), default=1.0)
        lowest = max(lowest, _LOWEST_SHARE)

        standings = []
        for name, tried in tried_cases.items():
            valid = valid_cases.get(name, [])
            shares = [max(case.shares[name], _LOWEST_SHARE) for case in valid]
            lacking = self._count_expected(tried) - len(valid)
            logs = math.fsum(map(math.log, shares)) + lacking * math.log(lowest)
            share = math.exp(logs / (len(valid) + lacking)) if valid else 0.0
            standings.append(Standing(name, wins[name], ties[name], len(valid), share))
        return tuple(
            sorted(standings, key=lambda each: (-each.share_of_best, -each.cases, each.name))
        )

    @cached_property
    def _by_setting(self) -> dict[object, list[Contest]]:
        """The cases by their dimensions that are names, such as a machine or an operator."""
        return group_by(self.cases, _named_part)

    def _count_expected(self, tried: Sequence[Contest]) -> int:
        """Every size of the machines and operators that an implementation ran at all."""
        settings = unique(map(_named_part, tried))
        return sum(len(self._by_setting.get(setting, ())) for setting in settings)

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
        partial = [
            f"{label(each.name)} has {each.cases:,}" for each in self.impls if each.cases < total
        ]
        if partial:
            text = (
                f"Of the {plural(total, 'case')}, {listing(partial, 5)}. A missing or failed size "
                "counts as the lowest share that anyone has."
            )
            notes.append(GraveNote(text, "A missing case counts as the lowest share."))
        if alone := sum(not case.is_contested for case in self.cases):
            notes.append(
                Note(
                    f"No win is counted where only one implementation ran: {plural(alone, 'case')}."
                )
            )
        notes += mixed_setups(self.rows)
        return (*notes, *self.noise_notes)

    def records(self) -> Iterator[Record]:
        for case in self.rows:
            for name, row in case.measurements.items():
                figures = {"value": row.value, "share_of_best": case.shares.get(name)}
                yield case.shape, {"impl": name, **figures, "is_winner": name == case.winner}


def _cases_by_impl(
    cases: Sequence[Contest], names_in: Callable[[Contest], Iterable[str]]
) -> dict[str, list[Contest]]:
    by_impl: dict[str, list[Contest]] = {}
    for case in cases:
        for name in names_in(case):
            by_impl.setdefault(name, []).append(case)
    return by_impl


def _named_part(case: Contest) -> object:
    """A shape such as `[64, 128]` is text too, and is a size."""
    return frozenset(
        (dim, value)
        for dim, value in case.shape.items()
        if isinstance(value, str) and not is_plainly_a_size(dim)
    )


def _without_impossible_values(results: Results, metric: Metric) -> Results:
    """No kernel takes less than a clock cycle, so the compiler has removed such a one's work."""
    rows = []
    for row in results.rows:
        if row.metric == metric and metric.kind is MetricKind.TIME and row.value < _SHORTEST_US:
            row = row._replace(value=math.nan, failure=f"{duration(row.value)} is no possible time")
        rows.append(row)
    return results.with_rows(rows)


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
        name = rows[0].impl
        raise InputError(
            f"{results.source}: there is only one implementation, {quote(name)}. Give more files, "
            "or name the column to rank with --impl (by= in Python)."
        )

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
        notes.append(picked_after_measuring("best", unique(picked)))

    contests = find_winners(list(entries.values()), None if threshold is None else threshold / 100)
    if not any(contest.is_contested for contest in contests):
        raise InputError(
            f"{results.source}: no case has two implementations and a valid measurement. Measure "
            "the same shapes, or drop a column that differs with --ignore (ignore= in a Source)."
        )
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
    chosen = choose_metric(comparable, metric, results.source)
    return _without_impossible_values(results, chosen), chosen


def checked(
    results: Results, function: str, threshold: float | None, tolerance: float | None
) -> Results:
    """With wrong outputs marked, once the arguments are known to be sound."""
    if not isinstance(results, Results):
        raise refusals.takes_results(function)
    Policy.of(threshold, tolerance)
    results = results.without_excluded()
    if tolerance is not None:
        return mark_wrong(results, None, tolerance)
    require_agreeing_errors(results)
    return mark_unusual_errors(results).with_notes(*flag_unjudged_errors(results))


def _common_shapes(rows: Sequence[Measurement], source: str) -> tuple[list[Shape], list[Note]]:
    """Each row's shape, without what only describes its implementation."""
    notes: list[Note] = []
    first, *others = group_by(rows, attrgetter("impl")).values()
    for other in others:
        with suppress(InputError):
            notes += match_cases(first, other, source, separate_files=False)[1]
    annotations = {note.column: note for note in notes}

    # Rows of one implementation with the same dimensions lose the same ones.
    families = group_by(rows, lambda row: (row.impl, frozenset(row.shape).difference(annotations)))
    own_dims: dict[object, set[str]] = {family: set(annotations) for family in families}
    by_dims = group_by(families, itemgetter(1))
    for dims, other_dims in permutations(by_dims, 2):
        extras = dims - other_dims, other_dims - dims
        if all(any(map(is_plainly_a_size, extra)) for extra in extras):
            continue
        shared = sorted(dims & other_dims)
        others_at = group_by_dims(
            chain.from_iterable(families[family] for family in by_dims[other_dims]), shared
        )
        for family in by_dims[dims]:
            keys = group_by_dims(families[family], shared)
            if any(row.impl != family[0] for key in keys for row in others_at.get(key, ())):
                own_dims[family] |= extras[0]

    shapes = [
        row.shape.without(own_dims[row.impl, frozenset(row.shape).difference(annotations)])
        for row in rows
    ]
    return shapes, list(annotations.values())


def mixed_setups(contests: Sequence[Contest]) -> list[Note]:
    """A note where the contenders of some shape were not measured on one device."""
    for contest in contests:
        devices = unique(origin.device for origin in contest.origins if origin.device)
        if len(devices) > 1:
            return [
                GraveNote(
                    f"One case has measurements from different devices: {listing(devices)}.",
                    "Measured on different devices.",
                )
            ]
    return []
