"""Options and arguments that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import click

from .._errors import InputError
from .._roles import Roles, check_encoding
from .._wording.text import quote
from .look import html_option, look_options

Command = TypeVar("Command", bound=Callable[..., Any])
_Option = Callable[[Any], Any]


def _option_group(*options: _Option) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _column_option(flag: str, description: str) -> _Option:
    return click.option(flag, metavar="COLUMN", help=description)


def _columns_option(flag: str, role: str, description: str) -> _Option:
    return click.option(
        flag, role, metavar="COLUMN", multiple=True, help=f"{description} May be repeated."
    )


def at_most_once(_: click.Context, option: click.Parameter, values: Sequence[str]) -> str | None:
    """For an option that people may expect to be repeatable, where click would keep the last."""
    if len(set(values)) > 1:
        raise InputError(f"{option.opts[0]} is given {len(values)} times. Name only one.")
    return values[0] if values else None


def _checked_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name:
        check_encoding(name)
    return name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_checked_encoding,
    help="The files' encoding, if it is not found by itself.",
)
role_options = _option_group(
    encoding_option,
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
    click.option(
        "--pattern",
        metavar="REGEX",
        help="Reads a log that is not recognised: each match is a row, each named group a column.",
    ),
    _column_option("--impl", "Names the implementation."),
    _columns_option("--dim", "dims", "Is a dimension."),
    _columns_option("--value", "values", "Holds measurements, to the exclusion of others."),
    _columns_option("--measurement", "measurements", "Holds measurements, beside any others."),
    _column_option("--trial", "Numbers the samples of a case."),
    _column_option("--run", "Tells separate runs apart."),
    _column_option("--status", "Says whether a row succeeded."),
    _column_option("--low", "Is the low end of the value's spread."),
    _column_option("--high", "Is the high end of the value's spread."),
    _column_option("--std", "Is the value's standard deviation."),
    _column_option("--error", "Holds the error against a reference."),
    _columns_option("--ignore", "ignore", "Is not to be read."),
)
output_options = _option_group(
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write report.md and the figures here.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."),
    html_option,
    look_options,
)
candidate_option = click.option(
    "--candidate",
    metavar="NAME",
    multiple=True,
    callback=at_most_once,
    help="The implementation under test.",
)
strict_option = click.option(
    "--strict",
    is_flag=True,
    help="Exit 1 on a regression, and on what cannot be cleared: a baseline's case that was not "
    "compared, a loss in another metric, or an inconclusive case that looks over 10% worse.",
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
threshold_option = click.option(
    "--threshold",
    type=float,
    metavar="PCT",
    help="The smallest change that counts. Default: 2 in one run, else 5.",
)
tolerance_option = click.option(
    "--tolerance",
    type=float,
    metavar="X",
    help="The largest error that passes. Default: the tolerance column.",
)


def roles_from(options: Mapping[str, Any]) -> Roles:
    """Those of the `role_options` that were given."""
    roles = {}
    for role, value in options.items():
        if value:
            roles[role] = list(value) if isinstance(value, tuple) else value
    return cast(Roles, roles)


def selection_from(where: Sequence[str]) -> dict[str, list[str]]:
    return parse_pairs(where, "--where", "KEY=VALUE")


def parse_pairs(texts: Sequence[str], flag: str, form: str) -> dict[str, list[str]]:
    """The values that a repeated `flag` gives each key."""
    values: dict[str, list[str]] = {}
    for text in texts:
        key, _, value = text.partition("=")
        if not key.strip() or not value:
            raise InputError(f"{flag} {quote(text)} is not understood. Write it as {flag} {form}.")
        values.setdefault(key.strip(), []).append(value)
    return values


def single_values(texts: Sequence[str], flag: str, form: str) -> dict[str, str]:
    pairs = parse_pairs(texts, flag, form)
    for key, values in pairs.items():
        if len(set(values)) > 1:
            raise InputError(f"{flag} gives {quote(key)} {len(values)} values. Keep one.")
    return {key: values[0] for key, values in pairs.items()}


class LabelledFile(NamedTuple):
    #: Empty where none was given.
    label: str
    path: str


def labelled_files(arguments: Sequence[str]) -> list[LabelledFile]:
    """Each is `LABEL=FILE` or `FILE`. A file that exists keeps any `=` in its name."""
    files = []
    for argument in arguments:
        label, _, path = argument.partition("=")
        if label and path and "/" not in label and not Path(argument).exists():
            files.append(LabelledFile(label, path))
        else:
            files.append(LabelledFile("", argument))

    if [file.path for file in files].count("-") > 1:
        raise InputError("Standard input can be read only once. Save one side to a file.")
    return files
