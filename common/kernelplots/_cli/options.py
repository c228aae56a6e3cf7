"""Options and arguments that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from itertools import starmap
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, cast, get_args, get_origin

import click

from .._errors import InputError
from .._roles import LIST_ROLES, Roles, check_roles
from .._wording.text import quote
from .look import Look, html_option, look_options
from .output import Output

Command = TypeVar("Command", bound=Callable[..., Any])
_Option = Callable[[Any], Any]


def option_group(*options: _Option) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def at_most_once(_: click.Context, option: click.Parameter, values: Sequence[str]) -> str | None:
    """For an option that people may expect to be repeatable, where click would keep the last."""
    if len(set(values)) > 1:
        raise InputError(f"{option.opts[0]} is given {len(values)} times. Name only one.")
    return values[0] if values else None


def _role_option(role: str, annotation: Any) -> _Option:
    """The flags are declared with the Python keywords, in `Roles`."""
    kind, flag = get_args(annotation)
    if get_origin(kind) is Literal:
        return click.option(flag.name, role, type=click.Choice(get_args(kind)), help=flag.help)
    is_list = role in LIST_ROLES
    description = f"{flag.help} May be repeated." if is_list else flag.help
    return click.option(flag.name, role, metavar=flag.metavar, multiple=is_list, help=description)


role_options = option_group(*starmap(_role_option, Roles.__annotations__.items()))
encoding_option = _role_option("encoding", Roles.__annotations__["encoding"])


def _with_output(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def with_output(out: Path | None, as_json: bool, look: Look, **others: Any) -> Any:
        return command(output=Output(out, as_json, look), **others)

    return with_output


output_options = option_group(
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write report.md and the figures here.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."),
    html_option,
    look_options,
    _with_output,
)
gate_option = option_group(
    click.option(
        "--fail-on-regression",
        "is_gated",
        flag_value=True,
        default=False,
        help="Exit 1 on a loss in any metric, a new failure or a wrong output, and on whatever "
        "could not be compared, such as a case that has vanished.",
    ),
    click.option("--strict", "is_gated", flag_value=True, default=False, help="The same."),
)
control_option = click.option(
    "--control",
    metavar="IMPL",
    multiple=True,
    callback=at_most_once,
    help="An implementation that has not changed. Any change in it is divided out of the others.",
)
candidate_option = click.option(
    "--candidate",
    metavar="NAME",
    multiple=True,
    callback=at_most_once,
    help="The implementation under test.",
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
    help="The smallest change that counts. Default: 1 with paired runs, 2 in one run, else 5.",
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
    check_roles(roles)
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


def paths_by_label(arguments: Sequence[str]) -> dict[str, str]:
    from .._readers.profiles.files import default_labels

    files = labelled_files(arguments)
    defaults = default_labels([file.path for file in files])
    paths = {
        file.label or default: file.path for file, default in zip(files, defaults, strict=True)
    }
    if len(paths) < len(files):
        raise InputError(
            "Two files have the same label. "
            "Give each profile its own, as in before=a.json after=b.json."
        )
    return paths
