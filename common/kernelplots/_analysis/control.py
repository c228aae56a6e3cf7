"""Take the machine's drift off a comparison, by an implementation that has not changed."""

from .._collections import group_by, unique
from .._errors import InputError
from .._model.measurement import Measurement
from .._model.names import require_name
from .._wording.notes import GraveNote
from .._wording.text import ratio
from .sides import Side, Sides
from .stats import geomean_of


def without_drift(sides: Sides, name: str, source: str) -> Sides:
    """The candidate's speeds as they would have been on the baseline's machine.

    Each is scaled by the control's change on its own shape, or else by that over all shapes.
    """
    (baseline, *other_baselines), candidate = sides.baselines, sides.candidate
    impls = unique(str(row.shape["impl"]) for row in candidate.rows if "impl" in row.shape)
    if other_baselines or len(impls) < 2:
        raise InputError(
            f"{source}: a control must be on both sides, beside another implementation. "
            "Compare two files or revisions that each have both."
        )
    control = require_name(name, impls, "implementation", source)

    def is_control(row: Measurement) -> bool:
        return str(row.shape.get("impl")).casefold() == control.casefold()

    before = {_case_of(row): row for row in baseline.rows if is_control(row) and row.ok}
    drifts = {
        _case_of(row): row.value / before[_case_of(row)].value
        for row in candidate.rows
        if is_control(row) and row.ok and row.metric.is_speed and _case_of(row) in before
    }
    if not drifts:
        raise InputError(
            f"{source}: the sides share no valid case of {control}. Measure it on both."
        )
    by_metric = group_by(drifts, lambda case: case[0])
    typical = {
        metric: geomean_of([drifts[case] for case in cases]) for metric, cases in by_metric.items()
    }

    corrected = []
    for row in candidate.rows:
        if not is_control(row):
            drift = drifts.get(_case_of(row)) or typical.get(row.metric.name, 1.0)
            corrected.append(_scaled(row, 1 / drift))

    metric, drift = next(iter(typical.items()))
    note = GraveNote(
        f"The {metric} of {control}, the control, changed by {ratio(drift)}. That is the machine's "
        f"doing, and is divided out of the values of {candidate.name}.",
        f"Corrected by {control}.",
    )
    kept = [row for row in baseline.rows if not is_control(row)]
    return Sides([Side(baseline.name, kept)], Side(candidate.name, corrected), [*sides.notes, note])


def _case_of(row: Measurement) -> tuple[str, object]:
    return row.metric.name, frozenset(row.shape.without(["impl"]).items())


def _scaled(row: Measurement, factor: float) -> Measurement:
    return row._replace(
        value=row.value * factor,
        runs=tuple(run._replace(samples=run.samples * factor) for run in row.runs),
        spread=row.spread and (row.spread[0] * factor, row.spread[1] * factor),
    )
