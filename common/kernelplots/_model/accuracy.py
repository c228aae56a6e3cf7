"""Judge recorded errors against a tolerance."""

import math
from dataclasses import replace

from .._errors import InputError
from .._wording.text import exact_number, listing, number, plural
from .measurement import Measurement
from .metric import choose_metric
from .results import Results

_BEYOND = ", tolerance "


def passes(error: Measurement) -> bool:
    """NaN never passes, and neither does a check that could not be made."""
    return error.tolerance is not None and error.value <= error.tolerance


def errors_of(results: Results, error: str | None, tolerance: float | None) -> list[Measurement]:
    """The error measurements, each with its tolerance: the one given, or else the file's."""
    metrics = [metric for metric in results.metrics if metric.kind == "error"]
    if not metrics:
        raise InputError(
            f"{results.source}: no column holds an error. Name one with --error (error= in a Source)."
        )
    if error is None and len(metrics) > 1:
        names = listing(metric.name for metric in metrics)
        raise InputError(
            f"{results.source}: several columns hold errors. Choose with --error (error=) from: {names}."
        )
    errors = results.rows_of(
        metrics[0] if error is None else choose_metric(metrics, error, results.source)
    )
    # A run that failed has no output, which must not count as having no error.
    recorded = {results.case_key(row) for row in errors}
    failed = {
        results.case_key(row): row
        for row in results.rows
        if row.failure and row.metric.kind == "time"
    }
    stated = next((row.tolerance for row in errors if row.tolerance is not None), None)
    errors += [
        row._replace(metric=errors[0].metric, failure="", tolerance=stated)
        for key, row in failed.items()
        if key not in recorded
    ]
    if tolerance is not None:
        if not 0 <= tolerance < math.inf:
            raise InputError(
                f"The tolerance is {tolerance}. Give a finite number that is zero or more."
            )
        return [row._replace(tolerance=tolerance) for row in errors]
    if all(row.tolerance is None for row in errors):
        raise InputError(
            f"{results.source}: no tolerance is stated. Give --tolerance (tolerance= in Python)."
        )
    return [row for row in errors if row.tolerance is not None]


def mark_wrong(
    results: Results, error: str | None = None, tolerance: float | None = None
) -> Results:
    """Mark each timing whose output is beyond the tolerance. This replaces the marks of an earlier tolerance."""
    errors = {results.case_key(row): row for row in errors_of(results, error, tolerance)}

    def marked(row: Measurement) -> Measurement:
        found = errors.get(results.case_key(row))
        if found is None or passes(found) or row.failure or row.metric.kind == "error":
            return row._replace(wrong="") if _BEYOND in row.wrong else row
        return row._replace(
            wrong=f"{found.metric.name} {number(found.value)}{_BEYOND}{exact_number(found.tolerance)}"
        )

    timings = (row for row in results.rows if row.metric.kind != "error" and not row.failure)
    unchecked = dict.fromkeys(row.impl for row in timings if results.case_key(row) not in errors)
    note = f"No error is recorded for some or all cases of {listing(unchecked)}, so those are unchecked."
    notes = dict.fromkeys([*results.recorded_notes, *[note] * bool(unchecked)])
    return replace(results, rows=tuple(map(marked, results.rows)), recorded_notes=tuple(notes))


def unchecked_errors(results: Results) -> list[str]:
    """A note where errors that nobody judged include one that no tolerance would pass."""
    unjudged = [row for row in results.rows if row.metric.kind == "error" and row.tolerance is None]
    if broken := [row for row in unjudged if not math.isfinite(row.value)]:
        where = (
            f"{plural(len(broken), 'case')} of {listing(dict.fromkeys(row.impl for row in broken))}"
        )
        return [
            f"{broken[0].metric.name} is NaN or infinite in {where}. Give --tolerance to check the outputs."
        ]
    return []


def timings_of(results: Results, metric: str | None) -> list[Measurement]:
    """The speeds to show beside the errors. A file may hold errors alone."""
    timed = metric or any(one.kind != "error" for one in results.metrics)
    return results.rows_of(results.choose_metric(metric)) if timed else []
