from typing import TYPE_CHECKING, Any

import click

from .._report.blocks import Block, Bullets, Rows, caveats
from .._wording.text import listing
from . import options

if TYPE_CHECKING:
    from .._readers.read import Reading

_ROLES = {
    "impl": "implementation",
    "dims": "dimension",
    "values": "measurement",
    "trials": "number of trials",
    "reason": "reason for a failure",
    "metric": "metric's name",
    "better": "direction",
}


@click.command()
@click.argument("file")
@options.role_options
def inspect(file: str, **roles: Any) -> None:
    """Show how a results file is understood.

    Lists its format, implementations, dimensions, metrics and the role of every column. The options
    correct a role, here and in the other commands.

    \b
    Examples:
      kernelplots inspect results.csv
      kernelplots inspect results.csv --impl stage --ignore host --unit ms
    """
    from .._readers.read import examine
    from . import output

    reading = examine(file, options.roles_from(roles))
    output.show(
        [*_contents(reading), _columns(reading), *caveats(reading.results.notes)], most_rows=500
    )


def _contents(reading: "Reading") -> list[Block]:
    from .._collections import group_by
    from .._model.dimension import independent_dims
    from .._model.measurement import describe_statistic
    from .._model.row import devices_of
    from .._model.shape import key_of

    results = reading.results
    free, dims = independent_dims(results.rows), []
    for dim in results.dims:
        values = results.values(dim)
        kind = (
            "fixed" if len(values) == 1 else "varies" if dim in free else "follows from the others"
        )
        dims.append([dim, kind, str(len(values)), listing(values, 8)])
    metrics = [
        [
            metric.name,
            metric.unit,
            f"{metric.better} is better",
            "the worst of each case"
            if metric.kind == "error"
            else describe_statistic(results.rows_of(metric)),
        ]
        for metric in results.metrics
    ]
    by_impl = group_by(results.rows, lambda row: row.impl).values()
    cases = max(len({key_of(row.shape, results.dims) for row in rows}) for rows in by_impl)
    facts = [
        f"Format: {reading.format}",
        f"Cases: {cases:,}",
        f"Implementations: {listing(results.impls, 50)}",
    ]
    facts.append(f"Device: {listing(devices_of(results.rows)) or 'not recorded'}")
    tables = [
        Rows(["Dimension", "", "Count", "Values"], dims, "llrl"),
        Rows(["Metric", "Unit", "Direction", "Samples"], metrics, "llll"),
    ]
    return [Bullets(facts), *(table for table in tables if table.rows)]


def _columns(reading: "Reading") -> Rows:
    rows: dict[tuple[str, str], None] = {}
    for layout in reading.layouts:
        for field in layout.fields:
            impls = [
                one.impl
                for one in layout.series
                if one.impl and field in (one.value, *one.spread.values())
            ]
            role = (
                f"ignored: {field.reason}"
                if field.role == "ignore"
                else _ROLES.get(field.role, field.role)
            )
            rows[field.name or "(unnamed)", role + (f" of {listing(impls)}" if impls else "")] = (
                None
            )
    return Rows(["Column", "Role"], list(rows), "ll")
