"""The options that say how revisions are built and measured, for `bench` and `bisect`."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from .._roles import Roles
from .._wording.text import printable
from . import options

if TYPE_CHECKING:
    from .._revisions.duel import Duel


class Measuring(NamedTuple):
    script: Path | None
    arguments: Sequence[str]
    command: str | None
    results: str | None
    build: str | None
    minutes: float | None
    where: Sequence[str]
    metric: str | None
    threshold: float | None
    tolerance: float | None
    roles: Roles

    def duel(self, default_minutes: float, runs: int | None = None) -> "Duel":
        from .._revisions.duel import Duel, repository_here
        from .._revisions.harness import Harness

        harness = Harness(
            script=self.script,
            arguments=self.arguments,
            command=self.command,
            results=self.results,
            build=self.build,
            roles=self.roles,
        )
        return Duel(
            repository=repository_here(),
            harness=harness,
            minutes=default_minutes if self.minutes is None else self.minutes,
            runs=runs,
            where=options.selection_from(self.where),
            metric=self.metric,
            threshold=self.threshold,
            tolerance=self.tolerance,
            say=lambda text: click.echo(printable(text), err=True),
        )


def _with_measuring(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def with_measuring(**given: Any) -> Any:
        roles = options.roles_from({role: given.pop(role) for role in Roles.__annotations__})
        own = {name: given.pop(name) for name in Measuring._fields if name != "roles"}
        return command(measuring=Measuring(**own, roles=roles), **given)

    return with_measuring


measuring_options = options.option_group(
    click.argument(
        "script", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
    ),
    click.argument("arguments", nargs=-1, type=click.UNPROCESSED),
    click.option(
        "--command", metavar="CMD", help="Measures in place of SCRIPT, and prints results."
    ),
    click.option(
        "--results", metavar="FILE", help="Read this file of the command's, not its output."
    ),
    click.option("--build", metavar="CMD", help="Runs once on each side, untimed."),
    click.option(
        "--minutes",
        type=float,
        metavar="N",
        help="The most to spend on measuring two sides. Default: 5, and for bisect 2.",
    ),
    options.where_option,
    options.metric_option,
    options.threshold_option,
    options.tolerance_option,
    options.role_options,
    _with_measuring,
)
