"""Options and arguments that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from .._errors import InputError
from .._roles import Roles
from .._wording.text import quote

Command = TypeVar("Command", bound=Callable[..., Any])
Data = TypeVar("Data", bound=Any)


def _all(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _column(*names: str, text: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(
        *names, metavar="COLUMN", multiple=multiple, help=text + " May be repeated." * multiple
    )


role_options = _all(
    click.option(
        "--unit", metavar="UNIT", help="The unit of values that state none, such as us or GB/s."
    ),
    click.option(
        "--better",
        type=click.Choice(["higher", "lower"]),
        help="The direction of a unit that is not known.",
    ),
    click.option(
        "--decimal",
        type=click.Choice([".", ","]),
        help="The decimal mark, where 1,234 is ambiguous.",
    ),
    _column("--impl", text="Names the implementation."),
    _column("--dim", "dims", text="Is a dimension.", multiple=True),
    _column(
        "--value", "values", text="Holds measurements, to the exclusion of others.", multiple=True
    ),
    _column("--trial", text="Numbers the samples of a case."),
    _column("--run", text="Tells separate runs apart."),
    _column("--status", text="Says whether a row succeeded."),
    _column("--low", text="Is the low end of the value's spread."),
    _column("--high", text="Is the high end of the value's spread."),
    _column("--std", text="Is the value's standard deviation."),
    _column("--error", text="Holds the error against a reference."),
    _column("--ignore", text="Is not to be read.", multiple=True),
)
output_options = _all(
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write report.md and PNGs here.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."),
)
side_options = _all(
    click.option("--baseline", metavar="NAME", help="The implementation to compare against."),
    click.option("--candidate", metavar="NAME", help="The implementation under test."),
)
where_option = click.option(
    "--where",
    metavar="KEY=VALUE",
    multiple=True,
    help="Keep only these rows. Repeat a key for several values.",
)
metric_option = click.option(
    "--metric", metavar="NAME", help="The metric to use. Default: time, where there is one."
)
tolerance_option = click.option(
    "--tolerance",
    type=float,
    metavar="X",
    help="The largest error that passes. Default: the tolerance column.",
)


def roles_from(options: Mapping[str, Any]) -> Roles:
    return cast(
        Roles,
        {
            role: list(value) if isinstance(value, tuple) else value
            for role, value in options.items()
            if value
        },
    )


def pairs(texts: Sequence[str], flag: str, form: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not (key.strip() and equals and value):
            raise InputError(f"{flag} {quote(text)} is not understood. Write it as {flag} {form}.")
        found.setdefault(key.strip(), []).append(value)
    return found


def selected(data: Data, where: Sequence[str]) -> Data:
    return cast(Data, data.where(**pairs(where, "--where", "KEY=VALUE")))


def labelled(arguments: Sequence[str]) -> list[tuple[str, str]]:
    """(label, file) for each `LABEL=FILE` or `FILE`. A file that exists keeps any `=` in its name."""
    found = []
    for argument in arguments:
        label, equals, file = argument.partition("=")
        is_pair = equals and label and file and "/" not in label and not Path(argument).exists()
        found.append((label, file) if is_pair else ("", argument))
    if sum(file == "-" for _, file in found) > 1:
        raise InputError("Standard input can be read only once. Save one side to a file.")
    return found
