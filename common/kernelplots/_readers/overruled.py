"""Find a `unit` or `better` that has no effect, because the file says otherwise."""

from collections.abc import Sequence

from .._errors import InputError, bad_file
from .._model.enums import MetricKind
from .._model.metric import Unit, named_unit, parse_unit
from .._model.results import Results
from .._roles import Roles
from .._wording.text import quote
from .schema import Layout, SeriesSchema
from .text.headers import parse_header


def overruled_roles(
    layouts: Sequence[Layout], results: Results, roles: Roles
) -> dict[str, InputError]:
    """The refusal for each. One that only repeats what the file says is harmless."""
    refusals = {}
    if "unit" in roles and not _takes_unit(layouts, roles):
        cause = f"it states its own units, so the unit {quote(roles['unit'])} would have no effect"
        fix = "Leave out --unit (unit= in Python), or correct the unit in the file."
        refusals["unit"] = bad_file(results.source, None, cause, fix)

    if "better" in roles and not _takes_direction(results, roles["better"]):
        cause = f"its units say which way is better, so {roles['better']} would have no effect"
        fix = "Leave out --better (better= in Python), which is for a unit that is not known."
        refusals["better"] = bad_file(results.source, None, cause, fix)
    return refusals


def _takes_unit(layouts: Sequence[Layout], roles: Roles) -> bool:
    given = named_unit(roles["unit"], roles.get("better"))
    for layout in layouts:
        if any(given in _units_of(series, layout, given) for series in layout.schema.series):
            return True
    return False


def _units_of(series: SeriesSchema, layout: Layout, given: Unit | None) -> list[Unit | None]:
    if series.unit_column:
        texts = layout.cells(series.unit_column).texts
        return [parse_unit(text) or parse_header(text).unit or given for text in texts]
    return [unit or series.unit for unit in layout.numbers(series.value).units or [None]]


def _takes_direction(results: Results, better: str) -> bool:
    metrics = [metric for metric in results.metrics if not metric.is_error]
    agreeing = [metric for metric in metrics if metric.better == better]
    return agreeing == metrics or any(metric.kind is MetricKind.OTHER for metric in agreeing)
