"""`compare`: choose the two sides, match their cases and judge them."""

import math

from .._errors import InputError
from .._model.accuracy import flag_unjudged_errors, mark_wrong
from .._model.merging import respell_dims
from .._model.metric import choose_metric
from .._model.names import customary_baseline
from .._model.results import Results
from .._model.row import dims_of
from .._model.shape import Value
from .._wording.text import listing, quote, shape_label
from .case import Case
from .comparison import Comparison
from .matching import Match, match
from .sides import across, within
from .verdicts import judge


def compare(
    results: Results,
    after: Results | None = None,
    *,
    baseline: Value | None = None,
    candidate: Value | None = None,
    by: str | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    error: str | None = None,
    tolerance: float | None = None,
) -> Comparison:
    """Compare two implementations in `results`, or each implementation in `results` with itself in `after`.

    `baseline` and `candidate` are implementations, or values of the dimension `by`. `threshold` is in percent.
    With a `tolerance`, cases whose `error` metric exceeds it are marked wrong and left out.
    """
    if not isinstance(results, Results) or not isinstance(after, Results | None):
        raise InputError(
            "compare() takes Results. Read each file first, as in compare(read(a), read(b))."
        )
    if threshold is not None and not 0 <= threshold < math.inf:
        raise InputError(
            f"The threshold is {threshold}. Give a percentage that is zero or more, such as 5."
        )
    if tolerance is not None or error is not None:
        # Results from before a check was added have no errors to judge.
        if after is None or any(one.kind == "error" for one in results.metrics):
            results = mark_wrong(results, error, tolerance)
        after = after and mark_wrong(after, error, tolerance)
    if after is None:
        sides, notes = within(results, baseline, candidate, by), results.recorded_notes
        if baseline is None and candidate is None and not customary_baseline([sides[0].name]):
            notes += (
                f"No baseline was named, so {sides[0].name} was taken. --baseline chooses another.",
            )
    else:
        sides = across(results, respell_dims(after, results.dims), baseline, candidate, by)
        notes = (*results.recorded_notes, *after.recorded_notes)
    if tolerance is None:
        notes += tuple(flag_unjudged_errors(after or results))
    place = results.source + (f" and {after.source}" if after else "")
    first, second = ({row.metric.name: row.metric for row in side.rows} for side in sides)
    if not first.keys() & second.keys():
        raise InputError(
            f"{place}: {sides[0].name} has {listing(first)} but {sides[1].name} has {listing(second)}. "
            "Compare sides that measure the same thing."
        )
    chosen = choose_metric(
        [one for name, one in first.items() if name in second and one.kind != "error"],
        metric,
        place,
    )
    measured = [[row for row in side.rows if row.metric.name == chosen.name] for side in sides]
    matches, match_notes = match(measured[0], measured[1], place, separate_files=after is not None)
    names = sides[0].name, sides[1].name
    cases = _judged(
        matches,
        names,
        None if threshold is None else threshold / 100,
        separate_runs=after is not None,
    )
    comparison = Comparison(
        rows=cases,
        dims=dims_of(cases),
        baseline=names[0],
        candidate=names[1],
        metric=chosen,
        recorded_notes=tuple(dict.fromkeys([*notes, *match_notes])),
    )
    if not comparison.cases and not comparison.regressions:
        if failed := [case for case in cases if case.verdict != "missing"]:
            where = shape_label(failed[0].shape) or "its only shape"
            raise InputError(
                f"{place}: no case is valid on both sides (at {where}, {failed[0].reason}). Measure again."
            )
        examples = " and ".join(
            f"{name} has {quote(shape_label(rows[0].shape))}"
            for name, rows in zip(names, measured, strict=True)
        )
        raise InputError(
            f"{place}: no case has a valid measurement on both sides (for example, {examples}). "
            "Measure the same shapes, or drop a column that differs with --ignore (ignore= in a Source)."
        )
    return comparison


def _judged(
    matches: list[Match], names: tuple[str, str], threshold: float | None, separate_runs: bool
) -> tuple[Case, ...]:
    valid = {i: (a, b) for i, (_, a, b) in enumerate(matches) if a and b and a.ok and b.ok}
    judgements = dict(
        zip(valid, judge(list(valid.values()), threshold, separate_runs=separate_runs), strict=True)
    )
    return tuple(
        Case(one.shape, (one.baseline, one.candidate), *judgements[i])
        if i in valid
        else _unmatched(one, names)
        for i, one in enumerate(matches)
    )


def _unmatched(one: Match, names: tuple[str, str]) -> Case:
    sides = one.baseline, one.candidate
    for name, side in zip(names[::-1], sides[::-1], strict=True):
        if side and side.wrong:
            return Case(one.shape, sides, verdict="wrong", reason=f"{name} is wrong: {side.wrong}")
        if side and side.failure:
            return Case(one.shape, sides, verdict="failed", reason=f"{name} failed: {side.failure}")
    return Case(one.shape, sides, reason=f"only {names[0] if one.baseline else names[1]} has it")
