"""Dimensions and rates that follow from a formula on each measurement's shape."""

from collections.abc import Mapping

from .._errors import InputError
from .._model.dim_kinds import Dim, DimKind
from .._model.enums import MetricKind
from .._model.measurement import Measurement
from .._model.metric import Metric
from .._model.names import find_name
from .._model.results import Results
from .._model.shape import Shape
from .._wording.notes import Note
from .formulas import Formula, formula_of
from .roofline import BANDWIDTH, COMPUTE, as_rate

#: The metric that each amount of work adds, and what turns work a microsecond into its unit.
_RATES = {"bytes": (BANDWIDTH, 1e3), "flops": (COMPUTE, 1e6)}


def derive(results: Results, formulas: Mapping[str, object]) -> Results:
    if not formulas:
        raise InputError('derive() takes a formula, as in derive(bytes="2*M*N").')

    for name, given in formulas.items():
        if name == "impl" or find_name(name, results.dims):
            raise InputError(f"{results.source}: {name} is a dimension already. Use another name.")
        formula = formula_of(name, given, results.dims)
        dim = Dim.of(name, DimKind.COMPUTED)
        rows = [row._replace(shape=_with_value(row.shape, dim, formula)) for row in results.rows]
        results = results.with_rows(rows, (*results.dims, dim))
        results = results.with_notes(Note(f"{name} is computed as {formula.text}."))
        if name in _RATES:
            results = _with_rate(results, dim, *_RATES[name])
    return results


def _with_value(shape: Shape, dim: Dim, formula: Formula) -> Shape:
    value = formula.at(shape)
    return Shape({**shape, dim: int(value) if value.is_integer() else value})


def _with_rate(results: Results, work: Dim, rate: Metric, scale: float) -> Results:
    """It takes the place of a rate of that name which the file has."""
    time = results.choose_metric(None)
    if time.kind is not MetricKind.TIME:
        raise InputError(f"{results.source}: a rate needs a time, and it has only {time.name}.")

    rows: list[Measurement] = [row for row in results.rows if row.metric.name != rate.name]
    for timing in results.rows_of(time):
        if amount := float(timing.shape[work]) / scale:
            rows.append(as_rate(timing, rate, amount / timing.value))
    return results.with_rows(rows)
