"""The `[[read]]` tables of `kernelplots.toml`, which say how a file is to be read."""

import os
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, cast

from ._errors import InputError
from ._files import write_files
from ._roles import LIST_ROLES, NOT_COLUMNS, Roles, check_roles, named_columns
from ._settings import (
    SETTINGS_FILE,
    SETTINGS_VERSION,
    SettingsTable,
    settings_files,
    settings_tables,
)
from ._wording.notes import GraveNote, Note
from ._wording.text import listing

#: `values` would hide the columns that a file gains later, so it cannot be saved.
_KEYS = ["files", *(role for role in Roles.__annotations__ if role != "values")]


class SavedRoles(NamedTuple):
    roles: Roles
    #: The tables that they come from, for messages.
    tables: tuple[SettingsTable, ...] = ()


def saved_roles(path: str | Path) -> SavedRoles:
    """Where several tables match the file, the later and nearer ones win."""
    if path == "-":
        return SavedRoles({})
    roles = Roles()
    matching = []
    for table in settings_tables(Path(path).parent, "read"):
        own_roles = _roles_in(table)
        name, pattern = _name_from(table.file, Path(path)), table.entries["files"]
        if name == pattern or fnmatchcase(name, pattern):
            roles = overriding(roles, own_roles)
            matching.append(table)
    return SavedRoles(roles, tuple(matching))


def overruled_notes(path: Path, roles: Roles) -> list[Note]:
    """A script's roles win, which is a surprise to one who has saved others for the same file."""
    saved = saved_roles(path)
    if not any(table.entries["files"] == _name_from(table.file, path) for table in saved.tables):
        return []
    used = overriding(saved.roles, roles)
    lost = [key for key in NOT_COLUMNS if saved.roles.get(key, used.get(key)) != used.get(key)]
    kept_columns = set(named_columns(used))
    lost += [name for role, name in named_columns(saved.roles) if (role, name) not in kept_columns]
    if not lost:
        return []
    text = (
        f"{path.name}: the plot script overrides what {SETTINGS_FILE} says of {listing(lost)}, so "
        "other commands read the file differently. Remove one of the two."
    )
    return [GraveNote(text, f"The plot script overrides the saved {listing(lost)}.")]


def overriding(older: Roles, newer: Roles) -> Roles:
    """Both together. A column that both name has its newer role."""
    renamed = {column.casefold() for _, column in named_columns(newer)}
    kept = without_columns(older, renamed)
    if "values" in newer:
        kept.pop("measurements", None)

    merged: dict[str, Any] = {**kept, **newer}
    for role in LIST_ROLES:
        if role in kept and role in newer:
            merged[role] = [*_columns_of(kept, role), *_columns_of(newer, role)]
    return cast(Roles, merged)


def without_saved(roles: Roles, saved: Roles) -> Roles:
    """Only what `roles` say otherwise than the saved ones."""
    same = set(named_columns(roles)) & set(named_columns(saved))
    kept = without_columns(roles, {column.casefold() for _, column in same})
    return cast(Roles, {key: value for key, value in kept.items() if saved.get(key) != value})


def without_columns(roles: Roles, columns: Collection[str]) -> Roles:
    """`columns` are in lower case."""
    kept: dict[str, Any] = {role: value for role, value in roles.items() if role in NOT_COLUMNS}
    for role, column in named_columns(roles):
        if column.casefold() not in columns:
            kept[role] = [*kept.get(role, ()), column] if role in LIST_ROLES else column
    return cast(Roles, kept)


def save_roles(path: Path, roles: Roles) -> Path:
    """Into the nearest settings file, whose other tables and comments stay as they are."""
    import tomlkit

    # A new file must be where the data will find it.
    is_below = path.parent.resolve().is_relative_to(Path.cwd())
    new_file = (Path.cwd() if is_below else path.parent.resolve()) / SETTINGS_FILE
    file = next(settings_files(path.parent), new_file)
    text = (
        file.read_text("utf-8-sig") if file.exists() else f"format_version = {SETTINGS_VERSION}\n"
    )

    document = tomlkit.parse(text)
    name = _name_from(file, path)
    table = next((each for each in document.get("read", ()) if each["files"] == name), None)
    if table is None:
        added = tomlkit.dumps({"read": [{"files": name, **roles}]})
        text = f"{text.rstrip()}\n\n{added}"
    else:
        for role in [key for key in table if key != "files" and key not in roles]:
            del table[role]
        table.update({role: value for role, value in roles.items() if table.get(role) != value})
        text = tomlkit.dumps(document)
    write_files({file: text})
    return Path(os.path.relpath(file))


def _columns_of(roles: Mapping[str, object], wanted: str) -> list[str]:
    return [column for role, column in named_columns(roles) if role == wanted]


def _name_from(settings_file: Path, path: Path) -> str:
    return (path.parent.resolve() / path.name).relative_to(settings_file.parent).as_posix()


def _roles_in(table: SettingsTable) -> Roles:
    table.require_known_keys(_KEYS)
    if "files" not in table.entries:
        raise table.fault("read", "the table names no files", 'Add a line such as files = "*.csv".')

    for key, value in table.entries.items():
        texts = value if key in LIST_ROLES and isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in texts):
            example = '["a", "b"]' if key in LIST_ROLES else '"a"'
            raise table.fault(key, f"{key} is not text", f"Write it as {key} = {example}.")
        try:
            check_roles({} if key == "files" else {key: value})
        except InputError as error:
            raise table.fault(key, "its value is not valid", str(error)) from None
    return cast(Roles, {key: value for key, value in table.entries.items() if key != "files"})
