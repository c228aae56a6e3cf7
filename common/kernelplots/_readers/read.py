"""Detect a file's format, and turn its tables into Results."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from .._collections import unique
from .._errors import InputError
from .._model.accuracy import apply_stated_tolerance
from .._model.merging import merge
from .._model.names import find_name
from .._model.results import Results
from .._model.row import Origin
from .._model.tally import LeftOut, Omission, Tally, sum_tallies
from .._roles import Roles, check_roles, named_columns
from .._wording.notes.reading import TableLeftOut, UnitFromProse
from .._wording.text import listing, quote
from .formats import logs
from .formats.detect import detect
from .inference.field import Role
from .inference.interpret import interpret
from .inference.layout import Layout, lay_out, with_one_impl_column
from .inference.series import NoMeasurements
from .inference.turned import upright
from .meta import parse_origin, read_origin
from .overruled import overruled_roles
from .text.document import Document, load, name_of
from .text.paired import split_paired_columns
from .text.stated_unit import stated_unit
from .text.table import Table
from .text.totals import without_totals


class Reading(NamedTuple):
    """Results, and how they were arrived at."""

    #: The name of the file's format.
    format: str
    #: The roles of the columns, for each table that was read.
    layouts: list[Layout]
    results: Results
    #: The refusal for each role that the file overrules.
    overruled: dict[str, InputError]


class StoredFile(NamedTuple):
    """A file as git has it."""

    #: As git writes it, such as `main:./results.csv`.
    name: str
    content: bytes
    #: Its `.meta.json`. Empty where it has none.
    meta: bytes


def read_results(path: str | Path, roles: Roles) -> Results:
    return examine(path, roles).results


def read_each(
    paths: Sequence[str | Path | StoredFile], roles: Roles, dims: Sequence[str] = ()
) -> list[Results]:
    """For files that are used together, where a role may be meant for only some of them.

    `dims` are dimensions in those of the files that have them.
    """
    readings = [examine_file(path, roles, dims) for path in paths]
    refuse_overruled_roles(readings)
    return [reading.results for reading in readings]


def examine_file(file: str | Path | StoredFile, roles: Roles, dims: Sequence[str] = ()) -> Reading:
    check_roles(roles)
    encoding = roles.get("encoding")
    if not isinstance(file, StoredFile):
        return examine_document(load(file, None, encoding), read_origin(file), roles, dims)
    origin = Origin(name_of(file.name))
    if file.meta:
        origin = parse_origin(file.name, load(f"{file.name}'s .meta.json", file.meta))
    return examine_document(load(file.name, file.content, encoding), origin, roles, dims)


def examine(path: str | Path, roles: Roles) -> Reading:
    reading = examine_file(path, roles)
    refuse_overruled_roles([reading])
    return reading


def refuse_overruled_roles(readings: Sequence[Reading]) -> None:
    for role, refusal in readings[0].overruled.items():
        if all(role in reading.overruled for reading in readings):
            raise refusal


def examine_document(
    document: Document, origin: Origin, roles: Roles, dims: Sequence[str] = ()
) -> Reading:
    format_name, tables = detect(document, roles.get("pattern"))
    columns = unique(chain.from_iterable(table.names for table in tables))
    ignored = list(roles.get("ignore", ()))
    if present := [dim for dim in dims if find_name(dim, columns) and not find_name(dim, ignored)]:
        roles = roles | Roles(dims=[*roles.get("dims", ()), *present])
    try:
        return read_tables(tables, roles, origin, format_name)
    except NoMeasurements as refusal:
        for name, others in _second_readings(document, format_name, tables, roles, refusal):
            with suppress(InputError):
                return read_tables(others, roles, origin, name)
        raise


def _second_readings(
    document: Document, format_name: str, tables: list[Table], roles: Roles, refusal: NoMeasurements
) -> Iterator[tuple[str, list[Table]]]:
    """For a file in whose tables nothing could be read."""
    if "unit" not in roles and (stated := stated_unit(document)):
        unit, line = stated
        note = UnitFromProse(tables[0].short_name, unit, line.number)
        yield format_name, [replace(table, unit=unit).with_notes(note) for table in tables]
    # Its only table may be nvidia-smi's, over a log of results.
    if not refusal.is_notable and (log_tables := logs.tables(document)):
        yield "log", log_tables


def read_tables(tables: list[Table], roles: Roles, origin: Origin, format_name: str) -> Reading:
    check_roles(roles)

    # A file may also hold tables that are not results, such as one of software versions.
    arranged = []
    rejected = []
    for table in tables:
        try:
            upright_table = upright(without_totals(split_paired_columns(table)), roles)
            arranged.append(lay_out(upright_table, roles))
        except NoMeasurements as error:
            rejected.append((table, error))

    layouts = []
    parts = []
    for layout in with_one_impl_column(arranged, roles):
        table_origin = origin._replace(device=origin.device or layout.table.device)
        try:
            parts.append(interpret(layout, roles, table_origin))
        except NoMeasurements as error:
            rejected.append((layout.table, error))
        else:
            layouts.append(layout)

    _check_named_columns([*tables, *(layout.table for layout in layouts)], layouts, roles)
    if not parts:
        # The table that looks most like results gives the most useful message.
        raise max((error for _, error in rejected), key=attrgetter("is_notable"))

    results = merge(parts)
    if rejected:
        unread = Tally(omissions=tuple(_rejected_rows(*rejection) for rejection in rejected))
        results = replace(results, tally=sum_tallies([results.tally, unread]))
    overruled = overruled_roles(layouts, results, roles)
    return Reading(format_name, layouts, apply_stated_tolerance(results), overruled)


def _rejected_rows(table: Table, error: NoMeasurements) -> Omission:
    if not error.is_notable:
        return Omission(LeftOut.TEXT, table.short_name, table.row_count)
    note = TableLeftOut(str(error).replace(table.file, table.short_name))
    return Omission(LeftOut.UNREAD_TABLE, table.short_name, table.row_count, note=note)


def _check_named_columns(tables: list[Table], layouts: list[Layout], roles: Roles) -> None:
    """Each column that the user named must be in one of the tables."""
    names = unique(chain.from_iterable(table.names for table in tables))

    # In a wide table, `abs_error` stands for `torch_abs_error` and `mine_abs_error`.
    has_error = any(layout.having(Role.ERROR) for layout in layouts)
    for role, wanted in named_columns(roles):
        if find_name(wanted, names) is None and not (role == "error" and has_error):
            cause = f"there is no column {quote(wanted)} to use as {role}"
            raise tables[0].bad_header(cause, f"Choose from: {listing(names, 40)}.")
