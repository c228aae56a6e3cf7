"""Errors against their tolerance in words, tables and JSON."""

import math
from collections.abc import Sequence

from .._model.accuracy import passes
from .._model.dimension import varying_dims
from .._model.measurement import Measurement
from .._model.row import dims_of
from .._model.shape import key_of
from .._wording.text import amount, exact_number, number, plural, shape_label
from .blocks import Rows


def headline(errors: Sequence[Measurement]) -> str:
    def closeness(row: Measurement) -> float:
        return math.inf if math.isnan(row.value) else row.value / (row.tolerance or 1e-300)

    worst, failing = max(errors, key=closeness), sum(not passes(row) for row in errors)
    outcome = f"{failing or len(errors):,} of {plural(len(errors), 'output')} {'beyond' if failing else 'within'}"
    where = " at ".join(filter(None, (worst.impl, shape_label(worst.shape, varying_dims(errors)))))
    return f"{outcome} tolerance; the worst is {where}: {number(worst.value)} against {exact_number(worst.tolerance)}."


def table(errors: Sequence[Measurement], timings: Sequence[Measurement]) -> Rows:
    """Failures come first."""
    dims, every = varying_dims(errors), dims_of(errors)
    cases = list(dict.fromkeys(key_of(row.shape, every) for row in errors))
    order = dict(zip(cases, range(len(cases)), strict=True))
    times = {
        (row.impl, key_of(row.shape, every)): "failed"
        if row.failure
        else amount(row.value, row.metric.unit)
        for row in timings
    }
    rows = [
        [
            *(str(row.shape.get(dim, "")) for dim in dims),
            row.impl,
            *[times.get((row.impl, key_of(row.shape, every)), "")] * bool(times),
            number(row.value),
            exact_number(row.tolerance),
            "pass" if passes(row) else "FAIL",
        ]
        for row in sorted(
            errors, key=lambda row: (passes(row), order[key_of(row.shape, every)], row.impl)
        )
    ]
    header = [
        *dims,
        "Implementation",
        *(row.metric.title for row in timings[:1]),
        errors[0].metric.title,
        "Tolerance",
        "Result",
    ]
    return Rows(header, rows, "l" * (len(dims) + 1) + "r" * (2 + bool(times)) + "l")


def as_json(errors: Sequence[Measurement], notes: Sequence[str]) -> dict[str, object]:
    cases = [
        {
            "shape": dict(row.shape),
            "impl": row.impl,
            "error": row.value if math.isfinite(row.value) else None,
            "tolerance": row.tolerance,
            "passed": passes(row),
        }
        for row in errors
    ]
    return {
        "headline": headline(errors),
        "passed": all(map(passes, errors)),
        "cases": cases,
        "notes": notes,
    }
