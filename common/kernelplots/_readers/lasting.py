"""Roles that can be kept for a file that will change."""

from contextlib import suppress
from typing import Any, cast

from .._collections import unique
from .._errors import InputError
from .._model.tally import LeftOut
from .._roles import Roles
from .._saved_roles import overriding
from .inference.infer import infer
from .read import Reading
from .schema import Role, Schema


def lasting_roles(reading: Reading) -> Roles:
    """What the user said, and the sure part of what was inferred.

    They name the columns to leave out, and never the only ones to read, so a column that is added
    later is read too.
    """
    said = reading.roles.copy()
    if chosen := said.pop("values", None):
        columns = [column for _, schema in reading.layouts for column in schema.columns]
        left_out = (LeftOut.NOT_CHOSEN, LeftOut.CHOSEN_ELSEWHERE)
        others = unique(column.name for column in columns if column.left_out in left_out)
        said = overriding(said, Roles(measurements=chosen))
        if others:
            said = overriding(said, Roles(ignore=list(others)))

    # With several tables, a column may have another role in each.
    (table, schema), *other_layouts = reading.layouts
    if other_layouts or schema.doubts or reading.format not in ("CSV", "TSV"):
        return said

    found: dict[str, Any] = {}
    for role in (Role.IMPL, Role.TRIAL, Role.RUN):
        if column := schema.first(role):
            found[role.value] = column.name
    spelled_out = overriding(cast(Roles, found), said)
    with suppress(InputError):
        if _roles_of(infer(table, spelled_out)) == _roles_of(schema):
            return spelled_out
    return said


def _roles_of(schema: Schema) -> list[Role]:
    return [column.role for column in schema.columns]
