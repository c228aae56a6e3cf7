"""Judge recorded errors against a tolerance."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence

from .._collections import group_by, unique
from .._errors import InputError
from .._wording.notes import GraveNote, Note, unchecked_outputs
from .._wording.text import exact_number, label_listing, listing, number, plural
from .enums import MetricKind
from .measurement import Measurement
from .metric import Metric, choose_metric
from .names import customary_baseline
from .results import CaseKey, Results

#: An error that grows by this factor is a fault. Smaller errors count as FP32's rounding.
_ERROR_GROWTH = 100
_ROUNDING_ERROR = 1e-7


def passes(error: Measurement) -> bool:
    """NaN never passes, and neither does a check that could not be made."""
    return error.tolerance is not None and error.value <= error.tolerance


def errors_of(results: Results, name: str | None, tolerance: float | None) -> list[Measurement]:
    """The measurements of the error called `name`, each with `tolerance` or else the file's."""
    errors = results.rows_of(_choose_error(results, name))
    errors += _errors_of_failed_runs(results, errors)

    if tolerance is not None:
        if not 0 <= tolerance < math.inf:
            raise InputError(
                f"The tolerance is {tolerance}. Give a finite number that is zero or more."
            )
        return [error._replace(tolerance=tolerance) for error in errors]

    errors = [error for error in errors if error.tolerance is not None]
    if not errors:
        raise InputError(
            f"{results.source}: no tolerance is stated. Give --tolerance (tolerance= in Python)."
        )
    return errors


def _choose_error(results: Results, name: str | None) -> Metric:
    metrics = [metric for metric in results.metrics if metric.is_error]
    if not metrics:
        raise InputError(
            f"{results.source}: no column holds an error. Name one with --error (error= in a "
            "Source)."
        )
    if name is not None:
        return choose_metric(metrics, name, results.source)
    if len(metrics) > 1:
        choices = [metric.name for metric in metrics]
        raise InputError(
            f"{results.source}: several columns hold errors. Choose with --error (error=) from: "
            f"{listing(choices)}."
        )
    return metrics[0]


def _errors_of_failed_runs(results: Results, errors: list[Measurement]) -> list[Measurement]:
    """A run that failed has no output, which must not count as having no error. It gets NaN."""
    recorded = {results.case_key(error) for error in errors}
    tolerances = (error.tolerance for error in errors if error.tolerance is not None)
    tolerance = next(tolerances, None)

    added = {}
    for row in results.rows:
        if row.failure and row.metric.kind is MetricKind.TIME:
            key = results.case_key(row)
            if key not in recorded:
                added[key] = row._replace(metric=errors[0].metric, failure="", tolerance=tolerance)
    return list(added.values())


def mark_wrong(
    results: Results, name: str | None = None, tolerance: float | None = None
) -> Results:
    """Mark each timing whose output is beyond the tolerance, in place of any earlier such marks."""
    errors = {results.case_key(error): error for error in errors_of(results, name, tolerance)}

    rows = []
    unchecked = []
    for row in results.rows:
        mark = ""
        if not row.failure and not row.metric.is_error:
            error = errors.get(results.case_key(row))
            if error is None:
                unchecked.append(row.impl)
            elif not passes(error):
                limit = exact_number(error.tolerance)
                mark = f"{error.metric.name} {number(error.value)}, tolerance {limit}"
        if mark != row.beyond_tolerance:
            row = row._replace(beyond_tolerance=mark)
        rows.append(row)

    marked = results.with_rows(rows)
    if unchecked:
        return marked.with_notes(unchecked_outputs(unchecked))
    return marked


def apply_stated_tolerance(results: Results) -> Results:
    """Mark the outputs that are beyond the file's own tolerance in every error that it is for."""
    names = _errors_with_tolerance(results)
    if not names:
        return results

    first, *others = [mark_wrong(results, name) for name in names]
    rows = []
    for row, *readings in zip(first.rows, *(other.rows for other in others), strict=True):
        if row.beyond_tolerance and not all(reading.beyond_tolerance for reading in readings):
            row = row._replace(beyond_tolerance="")
        rows.append(row)
    return first.with_rows(rows)


def require_agreeing_errors(results: Results) -> None:
    """Refuse where one error passes the file's tolerance and another does not."""
    names = _errors_with_tolerance(results)
    if len(names) < 2:
        return
    outcomes: defaultdict[CaseKey, set[bool]] = defaultdict(set)
    for row in results.rows:
        if row.metric.is_error and row.tolerance is not None:
            outcomes[results.case_key(row)].add(passes(row))
    if any(len(outcome) > 1 for outcome in outcomes.values()):
        raise InputError(
            f"{results.source}: an output is within the tolerance by one error and beyond it by "
            f"another. Say which one the tolerance is for with --error (error=): {listing(names)}."
        )


def _errors_with_tolerance(results: Results) -> tuple[str, ...]:
    if not results.has_errors:
        return ()
    with_tolerance = [row.metric for row in results.rows if row.tolerance is not None]
    return unique(metric.name for metric in with_tolerance if metric.is_error)


def mark_grown_errors(
    results: Results, usual_error: Callable[[Measurement], float | None]
) -> Results:
    """Where no tolerance is known, an output is wrong if its error is far beyond the usual one.

    `usual_error` gives that for an error, or None if there is nothing to set it against.
    """
    marks = {}
    for error in results.rows:
        if not error.metric.is_error or error.tolerance is not None:
            continue
        usual = usual_error(error)
        if usual is None or not math.isfinite(usual):
            continue
        growth = error.value / max(usual, _ROUNDING_ERROR)
        if math.isnan(growth) or growth >= _ERROR_GROWTH or math.isclose(growth, _ERROR_GROWTH):
            marks[results.case_key(error)] = (
                f"its {error.metric.name} is {error.value:g} where {usual:g} is usual, "
                "and no --tolerance allows that error"
            )
    if not marks:
        return results

    rows = []
    for row in results.rows:
        mark = marks.get(results.case_key(row))
        is_timed = not (row.failure or row.metric.is_error)
        rows.append(row._replace(beyond_tolerance=mark) if mark and is_timed else row)
    return results.with_rows(rows)


def mark_errors_since(results: Results, earlier: Sequence[Results]) -> Results:
    """Each error is set against its own median in the earlier results."""
    if not results.has_errors:
        return results
    past = group_by(
        (row for part in earlier for row in part.rows if row.metric.is_error), _error_key
    )
    return mark_grown_errors(results, lambda error: _median_error(past.get(_error_key(error), [])))


def mark_unusual_errors(results: Results, settings: Sequence[str] = ()) -> Results:
    """An error that is not finite is wrong, where any other is.

    With `settings`, each is also set against the other configurations on its shape.
    """
    if not results.has_errors:
        return results
    errors = [row for row in results.rows if row.metric.is_error]
    alike = group_by(errors, lambda row: _error_key(row, settings))
    medians = {key: _median_error(rows) for key, rows in alike.items()} if settings else {}
    overall = _median_error(errors)

    # The reference has no error, which a file may write as NaN throughout.
    finite_impls = {row.impl for row in errors if math.isfinite(row.value)}

    def usual_error(error: Measurement) -> float | None:
        if math.isfinite(error.value):
            return medians.get(_error_key(error, settings))
        is_reference = error.impl not in finite_impls and customary_baseline([error.impl])
        return None if is_reference else overall

    return mark_grown_errors(results, usual_error)


def _error_key(row: Measurement, without: Sequence[str] = ()) -> object:
    return row.impl.casefold(), row.metric.name, frozenset(row.shape.without(without).items())


def _median_error(errors: Sequence[Measurement]) -> float | None:
    values = [row.value for row in errors if math.isfinite(row.value)]
    return statistics.median_low(values) if values else None


def flag_unjudged_errors(results: Results) -> list[Note]:
    """A note where errors that have no tolerance include one that no tolerance would pass."""
    if not results.has_errors:
        return []
    hopeless = [
        row
        for row in results.rows
        if not math.isfinite(row.value) and row.metric.is_error and row.tolerance is None
    ]
    if not hopeless:
        return []
    impls = unique(row.impl for row in hopeless)
    finding = f"{hopeless[0].metric.name} is NaN or infinite in {plural(len(hopeless), 'case')}"
    text = f"{finding} of {label_listing(impls)}. Give --tolerance to check the outputs."
    return [GraveNote(text, f"{finding}.")]


def timings_of(results: Results, metric: str | None) -> list[Measurement]:
    """The speeds to show beside the errors. A file may hold errors alone."""
    if not metric and all(own.is_error for own in results.metrics):
        return []
    return results.rows_of(results.choose_metric(metric))
