"""What a user can say about a table where inference cannot know. Each is also a flag."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, TypedDict

from ._errors import InputError


class Roles(TypedDict, total=False):
    #: The column that names the implementation.
    impl: str
    #: Columns that are dimensions, beside any that are inferred.
    dims: Sequence[str]
    #: The only columns that hold measurements.
    values: Sequence[str]
    #: Columns that hold measurements, beside any that are inferred.
    measurements: Sequence[str]
    #: The columns that number samples, tell runs apart and say whether a row succeeded.
    trial: str
    run: str
    status: str
    #: The columns that hold the spread of the first measurement.
    low: str
    high: str
    std: str
    #: The column that holds the error against a reference.
    error: str
    #: Columns that are not to be read.
    ignore: Sequence[str]
    #: The unit of values that state none, and its direction if it is not a known one.
    unit: str
    better: Literal["higher", "lower"]
    #: The decimal mark.
    decimal: Literal[".", ","]
    #: A regular expression for the lines of a log. Its named groups are the columns.
    pattern: str
    #: The encoding of the file, such as `cp1251`.
    encoding: str


NOT_COLUMNS = ("unit", "better", "decimal", "pattern", "encoding")
LIST_ROLES = ("dims", "values", "measurements", "ignore")
_CHOICES = {"better": ("higher", "lower"), "decimal": (".", ",")}


def check_roles(roles: Mapping[str, object]) -> None:
    for role, value in roles.items():
        if role not in Roles.__annotations__:
            known = ", ".join(Roles.__annotations__)
            raise InputError(f"{role}= is not a column role. Choose from: {known}.")
        if role in _CHOICES and value not in _CHOICES[role]:
            choices = " or ".join(map(repr, _CHOICES[role]))
            raise InputError(f"{role}={value!r} is not understood. Use {choices}.")
    if "encoding" in roles:
        check_encoding(str(roles["encoding"]))


def check_encoding(name: str) -> None:
    try:
        b"text".decode(name, errors="ignore")
    except (LookupError, ValueError):
        raise InputError(
            f"{name!r} is no encoding. Use one such as utf-8, cp1251 or big5."
        ) from None


def named_columns(roles: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """(role, column) for each column that the user named."""
    for role in Roles.__annotations__:
        given = roles.get(role)
        if role in NOT_COLUMNS or not isinstance(given, Sequence):
            continue
        for column in [given] if isinstance(given, str) else given:
            yield role, str(column)
