"""Detect a file's format, and turn its tables into Results."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .._collections import unique
from .._model.accuracy import apply_stated_tolerance
from .._model.merging import merge
from .._model.names import find_name
from .._model.results import Results
from .._model.row import Origin
from .._roles import Roles, check_roles, named_columns
from .._wording.notes import Note
from .._wording.notes.reading import TableLeftOut, UnitNotUsed
from .._wording.text import listing, quote
from .formats import detect
from .inference.field import Role
from .inference.interpret import interpret
from .inference.layout import Layout, lay_out
from .inference.series import NoMeasurements
from .meta import read_origin
from .text.document import Document, load
from .text.table import Table
from .text.totals import without_totals


class Reading(NamedTuple):
    """Results, and how they were arrived at."""

    #: The name of the file's format.
    format: str
    #: The roles of the columns, for each table that was read.
    layouts: list[Layout]
    results: Results


def read_results(path: str | Path, roles: Roles) -> Results:
    return examine(path, roles).results


def examine(path: str | Path, roles: Roles) -> Reading:
    return examine_document(load(path), path, roles)


def examine_document(document: Document, path: str | Path, roles: Roles) -> Reading:
    format_name, tables = detect(document)
    return read_tables(tables, roles, read_origin(path), format_name)


def read_tables(tables: list[Table], roles: Roles, origin: Origin, format_name: str) -> Reading:
    check_roles(roles)

    # A file may also hold tables that are not results, such as one of software versions.
    layouts = []
    parts = []
    rejections = []
    for table in tables:
        table_origin = origin._replace(device=origin.device or table.device)
        try:
            layout = lay_out(without_totals(table), roles)
            parts.append(interpret(layout, roles, table_origin))
        except NoMeasurements as error:
            rejections.append(error)
        else:
            layouts.append(layout)

    _check_named_columns(tables, layouts, roles)
    notable = [rejection for rejection in rejections if rejection.is_notable]
    if not parts:
        raise (notable or rejections)[0]

    notes: list[Note] = []
    for rejection in notable:
        notes.append(TableLeftOut(str(rejection).replace(origin.file, tables[0].short_name)))
    if "unit" in roles and all(map(_states_its_units, layouts)):
        notes.append(UnitNotUsed())

    results = apply_stated_tolerance(merge(parts).with_notes(*notes))
    return Reading(format_name, layouts, results)


def _states_its_units(layout: Layout) -> bool:
    return all(field.unit for field in layout.having(Role.MEASUREMENT))


def _check_named_columns(tables: list[Table], layouts: list[Layout], roles: Roles) -> None:
    """Each column that the user named must be in one of the tables."""
    names = unique(chain.from_iterable(table.names for table in tables))

    # In a wide table, `abs_error` stands for `torch_abs_error` and `mine_abs_error`.
    has_error = any(layout.having(Role.ERROR) for layout in layouts)
    for role, wanted in named_columns(roles):
        if find_name(wanted, names) is None and not (role == "error" and has_error):
            cause = f"there is no column {quote(wanted)} to use as {role}"
            raise tables[0].bad_header(cause, f"Choose from: {listing(names, 40)}.")
