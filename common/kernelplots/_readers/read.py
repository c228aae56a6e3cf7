"""Detect a file's format, and turn its tables into Results."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, cast

from .._collections import unique
from .._errors import InputError
from .._model import vocabulary
from .._model.accuracy import apply_stated_tolerance
from .._model.dim_kinds import is_device
from .._model.merging import merge
from .._model.names import UNNAMED, find_name, name_key
from .._model.results import Results
from .._model.row import MENTIONED_DEVICE, MENTIONED_SIZES, Origin
from .._model.tally import LeftOut, Omission, Tally, sum_tallies
from .._roles import NOT_COLUMNS, Roles, check_roles, named_columns
from .._saved_roles import SavedRoles, overriding, saved_roles, without_columns
from .._wording.notes import Note
from .._wording.text import listing, quote
from .formats import logs
from .formats.detect import detect
from .inference.infer import infer
from .inference.statistic_rows import statistics_as_columns
from .inference.turned import upright
from .joining import with_alike_joined
from .meta import parse_origin, read_origin
from .overruled import overruled_roles
from .results.interpret import interpret
from .schema import Layout, NoMeasurements, Role
from .text.captions import sizes_stated_once, stated_unit
from .text.document import Document, load, name_of
from .text.non_data_rows import without_totals
from .text.paired import split_paired_columns
from .text.table import Table


class Reading(NamedTuple):
    """Results, and how they were arrived at."""

    #: The name of the file's format.
    format: str
    #: The roles of the columns, for each table that was read.
    layouts: list[Layout]
    results: Results
    #: The refusal for each role that the file overrules.
    overruled: dict[str, InputError]
    #: Those that were given and saved, together.
    roles: Roles


class StoredFile(NamedTuple):
    """An earlier version of a file."""

    #: As git writes it, such as `main:./results.csv`.
    name: str
    content: bytes
    #: Its `.meta.json`. Empty where it has none.
    meta: bytes
    #: Where the file is today, which decides how all its versions are read.
    home: Path


def read_results(path: str | Path, roles: Roles) -> Results:
    return examine(path, roles).results


def read_each(
    paths: Sequence[str | Path | StoredFile],
    roles: Roles,
    dims: Sequence[str] = (),
    homes: Sequence[Path] = (),
) -> list[Results]:
    """For files that are used together, where a role may be meant for only some of them.

    `dims` are dimensions in those of the files that have them. `homes` are where the files
    belong, if these are copies.
    """
    # Columns that were settled for one side mean the same on the other.
    all_saved = [saved_roles(home) for home in homes or map(_home_of, paths)]
    first = next((saved.roles for saved in all_saved if saved.tables), Roles())
    shared = SavedRoles(
        cast(Roles, {key: value for key, value in first.items() if key not in NOT_COLUMNS})
    )

    readings = []
    for path, home, saved in zip(paths, homes or paths, all_saved, strict=True):
        if not saved.tables:
            saved = shared
        elif homes and Path(str(home)).resolve() != Path(str(path)).resolve():
            saved = SavedRoles(saved.roles)  # An earlier version may lack a saved column.
        readings.append(examine_file(path, roles, dims, saved))
    refuse_overruled_roles(readings)
    return [reading.results for reading in readings]


def examine_file(
    file: str | Path | StoredFile,
    roles: Roles,
    dims: Sequence[str] = (),
    saved: SavedRoles | None = None,
) -> Reading:
    check_roles(roles)
    saved = saved or saved_roles(_home_of(file))
    encoding = roles.get("encoding") or saved.roles.get("encoding")
    if not isinstance(file, StoredFile):
        return examine_document(load(file, None, encoding), read_origin(file), roles, dims, saved)

    origin = Origin(name_of(file.name))
    if file.meta:
        origin = parse_origin(file.name, load(f"{file.name}'s .meta.json", file.meta))
    # An earlier version may lack a column that was saved.
    document = load(file.name, file.content, encoding)
    return examine_document(document, origin, roles, dims, SavedRoles(saved.roles))


def _home_of(file: str | Path | StoredFile) -> str | Path:
    return file.home if isinstance(file, StoredFile) else file


def examine(path: str | Path, roles: Roles) -> Reading:
    reading = examine_file(path, roles)
    refuse_overruled_roles([reading])
    return reading


def refuse_overruled_roles(readings: Sequence[Reading]) -> None:
    for role, refusal in readings[0].overruled.items():
        if all(role in reading.overruled for reading in readings):
            raise refusal


def examine_document(
    document: Document, origin: Origin, flags: Roles, dims: Sequence[str], saved: SavedRoles
) -> Reading:
    format_name, tables = detect(document, flags.get("pattern") or saved.roles.get("pattern"))
    columns = unique(chain.from_iterable(table.names for table in tables))
    roles = overriding(_fitting_roles(saved, columns, document.name), flags)
    origin = _with_mentions(origin, document, tables, columns)
    reading = _read_detected(document, format_name, tables, origin, roles, dims)

    # A saved unit may be for other versions of the file, so only a flag must have an effect.
    overruled = {role: refusal for role, refusal in reading.overruled.items() if role in flags}
    return reading._replace(overruled=overruled)


def _with_mentions(
    origin: Origin, document: Document, tables: list[Table], columns: Sequence[str]
) -> Origin:
    """The text may speak of another run, so only the report's set-up repeats what it says."""
    text = document.text[: 2**16]
    details = list(origin.details)

    is_known = origin.device or any(each.device for each in tables) or any(map(is_device, columns))
    names = vocabulary.ACCELERATOR.findall(text)
    if not names and not re.search("(?i)[gn]pu|cuda", text):
        names = vocabulary.PROCESSOR_MODEL.findall(text)
    if not is_known and len(set(map(name_key, names))) == 1:
        details.append((MENTIONED_DEVICE, names[0].replace("(R)", "")))
    # In JSON the settings are fields, and any text is a remark on some of the results.
    is_json = text.lstrip().startswith(("{", "[{", "[\n"))
    if not is_json and (sizes := sizes_stated_once(text, columns)):
        details.append((MENTIONED_SIZES, ", ".join(sizes)))
    return origin._replace(details=tuple(details))


def _fitting_roles(saved: SavedRoles, columns: Sequence[str], file: str) -> Roles:
    """Without the columns that the file lacks. That is an error where they were saved for it."""
    lacking = {}
    for role, name in named_columns(saved.roles):
        if not find_name(name, columns) and role != "error":
            lacking[name.casefold()] = role, name
    for table, (role, name) in product(saved.tables, lacking.values()):
        if role != "ignore" and (role, name) in named_columns(table.entries):
            cause = f"{file} has no column {quote(name)}"
            raise table.fault(role, cause, f"Choose from: {listing(columns, 40)}.")
    return without_columns(saved.roles, lacking)


def _read_detected(
    document: Document,
    format_name: str,
    tables: list[Table],
    origin: Origin,
    roles: Roles,
    dims: Sequence[str],
) -> Reading:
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
        note = Note(
            f"{tables[0].short_name}: the unit {unit} was taken from the text on line "
            f"{line.number}."
        )
        yield format_name, [replace(table, unit=unit).with_notes(note) for table in tables]
    # Its only table may be nvidia-smi's, over a log of results.
    if not refusal.is_notable and (log_tables := logs.tables(document)):
        yield "log", log_tables


def _with_one_case_per_row(table: Table, roles: Roles) -> Table:
    table = split_paired_columns(table)
    # Statistics are tried first, since their `Average` would be dropped as a closing total.
    if joined := statistics_as_columns(upright(table, roles), roles):
        return joined
    table = upright(without_totals(table), roles)
    return statistics_as_columns(table, roles) or table


def read_tables(tables: list[Table], roles: Roles, origin: Origin, format_name: str) -> Reading:
    check_roles(roles)

    # A file may also hold tables that are not results, such as one of software versions.
    arranged = []
    rejected = []
    for table in tables:
        try:
            upright_table = _with_one_case_per_row(table, roles)
            arranged.append(Layout(upright_table, infer(upright_table, roles)))
        except NoMeasurements as error:
            rejected.append((table, error))

    layouts = []
    parts = []
    for layout in _with_one_impl_column(list(with_alike_joined(arranged, roles)), roles):
        table_origin = origin._replace(device=origin.device or layout.table.device)
        try:
            parts.append(interpret(layout, table_origin))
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
    return Reading(format_name, layouts, apply_stated_tolerance(results), overruled, roles)


def _with_one_impl_column(layouts: list[Layout], roles: Roles) -> Iterator[Layout]:
    """A table of one row has no rivals to show that a column names them, but the others do."""
    impl_columns = {column.name for _, schema in layouts for column in schema.having(Role.IMPL)}
    for table, schema in layouts:
        dims = [dim for dim in schema.having(Role.DIMENSION) if dim.name in impl_columns]
        is_unnamed = all(series.impl == UNNAMED for series in schema.series)
        if is_unnamed and dims and not dims[0].is_declared:
            schema = infer(table, roles | Roles(impl=dims[0].name))
        yield Layout(table, schema)


def _rejected_rows(table: Table, error: NoMeasurements) -> Omission:
    if not error.is_notable:
        return Omission(LeftOut.TEXT, table.short_name, table.row_count)
    refusal = str(error).replace(table.file, table.short_name)
    note = Note(f"A table was left out. {refusal}", "A table was left out.")
    return Omission(LeftOut.UNREAD_TABLE, table.short_name, table.row_count, note=note)


def _check_named_columns(tables: list[Table], layouts: list[Layout], roles: Roles) -> None:
    """Each column that the user named must be in one of the tables."""
    names = unique(chain.from_iterable(table.names for table in tables))

    # In a wide table, `abs_error` stands for `torch_abs_error` and `mine_abs_error`.
    has_error = any(layout.schema.having(Role.ERROR) for layout in layouts)
    for role, wanted in named_columns(roles):
        if find_name(wanted, names) is None and not (role == "error" and has_error):
            cause = f"there is no column {quote(wanted)} to use as {role}"
            raise tables[0].bad_header(cause, f"Choose from: {listing(names, 40)}.")
