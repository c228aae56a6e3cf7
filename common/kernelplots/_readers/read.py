"""`read`: detect a file's format and return its Results."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from .._errors import bad_file
from .._model.accuracy import mark_wrong
from .._model.merging import merge
from .._model.names import find_name
from .._model.results import Results
from .._model.row import Origin
from .._roles import COLUMN_ROLES, Roles, check_roles, columns_named
from .._wording.text import listing, quote
from .formats import detect
from .inference.interpret import interpret
from .inference.layout import Layout, NoMeasurements, lay_out
from .meta import read_origin
from .text.document import Document, load
from .text.table import Table
from .text.totals import without_totals


class Reading(NamedTuple):
    format: str
    layouts: list[Layout]
    results: Results


def read(path: str | Path, **roles: Unpack[Roles]) -> Results:
    """Read benchmark results in any supported format. `-` is standard input; `roles` settle what is ambiguous."""
    return examine(path, roles).results


def examine(path: str | Path, roles: Roles) -> Reading:
    return examine_document(load(path), path, roles)


def examine_document(document: Document, path: str | Path, roles: Roles) -> Reading:
    format_name, tables = detect(document)
    return Reading(format_name, *read_tables(tables, roles, read_origin(path)))


def read_tables(tables: list[Table], roles: Roles, origin: Origin) -> tuple[list[Layout], Results]:
    check_roles(roles)
    layouts, parts, refusals = [], [], []
    for table in tables:
        try:
            layout = lay_out(without_totals(table), roles)
            parts.append(
                interpret(layout, roles, origin._replace(device=origin.device or table.device))
            )
        except NoMeasurements as refusal:
            refusals.append(refusal)
        else:
            layouts.append(layout)
    _check_columns(tables, layouts, roles)
    notable = [refusal for refusal in refusals if refusal.notable]
    if not parts:
        raise (notable or refusals)[0]
    results = merge(parts)
    notes = [
        f"A table was left out. {why}".replace(origin.file, tables[0].short_name) for why in notable
    ]
    if "unit" in roles and all(
        field.unit for layout in layouts for field in layout.having("values")
    ):
        notes.append("The unit given was not used, as the file states its own.")
    results = replace(results, recorded_notes=(*results.recorded_notes, *notes))
    errors = {
        row.metric.name
        for row in results.rows
        if row.metric.kind == "error" and row.tolerance is not None
    }
    return layouts, mark_wrong(results, errors.pop()) if len(errors) == 1 else results


def _check_columns(tables: list[Table], layouts: list[Layout], roles: Roles) -> None:
    names = list(dict.fromkeys(column.name for table in tables for column in table.columns))
    found_error = any(layout.having("error") for layout in layouts)
    for role in COLUMN_ROLES:
        for wanted in columns_named(roles, role):
            if find_name(wanted, names) is None and not (role == "error" and found_error):
                cause = f"there is no column {quote(wanted)} to use as {role}"
                raise bad_file(
                    tables[0].file,
                    tables[0].header_line,
                    cause,
                    f"Choose from: {listing(names, 40)}.",
                )
