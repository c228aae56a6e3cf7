"""What a user can say about a table where inference cannot know. Each is also a flag."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, TypedDict

from ._errors import InputError


class Flag(NamedTuple):
    """A role as the command line has it."""

    name: str
    help: str
    metavar: str = "COLUMN"


class Roles(TypedDict, total=False):
    impl: Annotated[str, Flag("--impl", "Names the implementation.")]
    dims: Annotated[Sequence[str], Flag("--dim", "Is a dimension.")]
    values: Annotated[Sequence[str], Flag("--value", "Holds measurements, and others do not.")]
    measurements: Annotated[
        Sequence[str], Flag("--measurement", "Holds measurements, beside any others.")
    ]
    trial: Annotated[str, Flag("--trial", "Numbers the samples of a case.")]
    run: Annotated[str, Flag("--run", "Tells separate runs apart.")]
    status: Annotated[str, Flag("--status", "Says whether a row succeeded.")]
    low: Annotated[str, Flag("--low", "Is the low end of the value's spread.")]
    high: Annotated[str, Flag("--high", "Is the high end of the value's spread.")]
    std: Annotated[str, Flag("--std", "Is the value's standard deviation.")]
    error: Annotated[str, Flag("--error", "Holds the error against a reference.")]
    counters: Annotated[
        Sequence[str],
        Flag("--counter", "Holds a hardware counter, which is drawn and never gated."),
    ]
    ignore: Annotated[Sequence[str], Flag("--ignore", "Is not to be read.")]
    unit: Annotated[
        str, Flag("--unit", "The unit of values that state none, such as us or GB/s.", "UNIT")
    ]
    better: Annotated[
        Literal["higher", "lower"], Flag("--better", "The direction of a unit that is not known.")
    ]
    decimal: Annotated[
        Literal[".", ","], Flag("--decimal", "The decimal mark, where 1,234 is ambiguous.")
    ]
    pattern: Annotated[
        str, Flag("--pattern", "Reads any log: a match is a row, a named group a column.", "REGEX")
    ]
    encoding: Annotated[
        str, Flag("--encoding", "The files' encoding, if it is not found by itself.", "NAME")
    ]


NOT_COLUMNS = ("unit", "better", "decimal", "pattern", "encoding")
LIST_ROLES = ("dims", "values", "measurements", "counters", "ignore")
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
        _check_encoding(str(roles["encoding"]))


def _check_encoding(name: str) -> None:
    try:
        b"text".decode(name, errors="ignore")
    except (LookupError, ValueError):
        raise InputError(
            f"{name!r} is not a known encoding. Use one such as utf-8, cp1251 or big5."
        ) from None


def named_columns(roles: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """(role, column) for each column that the user named."""
    for role in Roles.__annotations__:
        given = roles.get(role)
        if role in NOT_COLUMNS or not isinstance(given, Sequence):
            continue
        for column in [given] if isinstance(given, str) else given:
            yield role, str(column)
