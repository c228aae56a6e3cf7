"""What a user can say about a table where inference cannot know. Each entry is also a command-line flag."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ._errors import InputError


class Roles(TypedDict, total=False):
    impl: str
    dims: Sequence[str]
    values: Sequence[str]
    trial: str
    run: str
    status: str
    low: str
    high: str
    std: str
    error: str
    ignore: Sequence[str]
    unit: str
    better: Literal["higher", "lower"]
    decimal: Literal[".", ","]


COLUMN_ROLES = (
    "impl",
    "dims",
    "values",
    "trial",
    "run",
    "status",
    "low",
    "high",
    "std",
    "error",
    "ignore",
)
_CHOICES = {"better": ("higher", "lower"), "decimal": (".", ",")}


def check_roles(roles: Mapping[str, object]) -> None:
    for role, value in roles.items():
        if role not in Roles.__annotations__:
            raise InputError(
                f"{role}= is not a column role. Choose from: {', '.join(Roles.__annotations__)}."
            )
        if value not in _CHOICES.get(role, (value,)):
            raise InputError(
                f"{role}={value!r} is not understood. Use {' or '.join(map(repr, _CHOICES[role]))}."
            )


def columns_named(roles: Mapping[str, object], role: str) -> list[str]:
    given = roles.get(role, ())
    return (
        [given]
        if isinstance(given, str)
        else [str(name) for name in given]
        if isinstance(given, Sequence)
        else []
    )
