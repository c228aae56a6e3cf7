"""Errors against their tolerance in words, tables and JSON."""

import math
from collections.abc import Sequence

from .._collections import unique
from .._model.accuracy import passes
from .._model.measurement import Measurement
from .._model.row import dims_of, group_by_dims, varying_dims
from .._model.shape import key_of
from .._style import in_asked_order
from .._wording.labels import label
from .._wording.text import exact_number, number, plural, shape_label
from .blocks import ExactCell, NumberCell, TableBlock, left_columns, right_columns, shape_cells
from .comparison import measurement_cell


def accuracy_headline(errors: Sequence[Measurement]) -> str:
    outputs = plural(len(errors), "output")
    failing = [error for error in errors if not passes(error)]
    if failing:
        outcome = f"{len(failing):,} of {outputs} beyond tolerance"
    else:
        outcome = f"{len(errors):,} of {outputs} within tolerance"

    worst = max(errors, key=_share_of_tolerance)
    place = label(worst.impl)
    if shape := shape_label(worst.shape, varying_dims(errors)):
        place += f" at {shape}"
    figures = f"{number(worst.value)} against {exact_number(worst.tolerance)}"
    return f"{outcome}; the worst is {place}: {figures}."


def _share_of_tolerance(error: Measurement) -> float:
    if math.isnan(error.value):
        return math.inf
    return error.value / (error.tolerance or 1e-300)


def accuracy_table(errors: Sequence[Measurement], timings: Sequence[Measurement]) -> TableBlock:
    """Failures come first, and otherwise cases keep the file's order."""
    all_dims, dims = dims_of(errors), varying_dims(errors)
    position_of = {key: position for position, key in enumerate(group_by_dims(errors, all_dims))}
    timing_of = {(row.impl, key_of(row.shape, all_dims)): row for row in timings}

    impls = in_asked_order(unique(error.impl for error in errors))

    def order(error: Measurement) -> tuple[bool, int, int]:
        return passes(error), position_of[key_of(error.shape, all_dims)], impls.index(error.impl)

    rows = []
    for error in sorted(errors, key=order):
        row = [*shape_cells(error.shape, dims), label(error.impl)]
        if timings:
            row.append(measurement_cell(timing_of.get((error.impl, key_of(error.shape, all_dims)))))
        tolerance = "none" if error.tolerance is None else ExactCell(error.tolerance)
        row += [NumberCell(error.value), tolerance, "pass" if passes(error) else "FAIL"]
        rows.append(row)

    columns = left_columns(*map(label, dims), "Implementation")
    if timings:
        columns += right_columns(timings[0].metric.title)
    columns += right_columns(errors[0].metric.title, "Tolerance") + left_columns("Result")
    return TableBlock(columns, rows)


def accuracy_json(errors: Sequence[Measurement], notes: Sequence[str]) -> dict[str, object]:
    cases = [
        {
            "shape": error.shape,
            "impl": error.impl,
            "error": error.value if math.isfinite(error.value) else None,
            "tolerance": error.tolerance,
            "passed": passes(error),
        }
        for error in errors
    ]
    return {
        "headline": accuracy_headline(errors),
        "passed": all(map(passes, errors)),
        "cases": cases,
        "notes": notes,
    }
