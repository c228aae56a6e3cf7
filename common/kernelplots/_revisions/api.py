"""The public `bench` and `bisect`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from .._api.comparison import Comparison
from .._api.public import made_public
from .._roles import Roles, check_roles
from . import bisection
from .bisection import Bisection
from .duel import Duel, repository_here
from .harness import Harness


def bench(
    script: str | Path | None = None,
    *arguments: str,
    base: str,
    command: str | None = None,
    results: str | None = None,
    build: str | None = None,
    minutes: float = 5,
    runs: int | None = None,
    **roles: Unpack[Roles],
) -> Comparison:
    """Measure the working tree against a revision, with the two taking turns.

    Args:
        script: A benchmark in Python. The working tree's version runs on both sides.
        *arguments: The script's.
        base: The revision. A branch stands for the commit where this one left it.
        command: In place of a script, a shell command whose output is read.
        results: The file that the command writes, to read in place of its output.
        build: A shell command that runs once on each side, untimed.
        minutes: How long to measure, unless every case is decided sooner.
        runs: A fixed number of runs, in place of stopping when every case is decided.
        **roles: As for `read`.

    Example:
        >>> kp.bench("bench.py", base="main").passes()  # doctest: +SKIP
    """
    harness = _harness(script, arguments, command, results, build, roles)
    duel = Duel(repository=repository_here(), harness=harness, minutes=minutes, runs=runs)
    return made_public(Comparison, duel.against_base(base)[0])


def bisect(
    script: str | Path | None = None,
    *arguments: str,
    good: str,
    bad: str = "HEAD",
    where: Mapping[str, object] | None = None,
    command: str | None = None,
    results: str | None = None,
    build: str | None = None,
    minutes: float = 2,
    **roles: Unpack[Roles],
) -> Bisection:
    """Find the commit that made a case slower.

    Args:
        script: As for `bench`.
        *arguments: The script's.
        good: A revision from before the change.
        bad: One from after it.
        where: Selects the case. Default: the worst one.
        command: As for `bench`.
        results: As for `bench`.
        build: As for `bench`.
        minutes: How long to measure each commit, unless it is decided sooner.
        **roles: As for `read`.

    Example:
        >>> kp.bisect("bench.py", good="v1.2", where={"N": 4096}).commit  # doctest: +SKIP
    """
    harness = _harness(script, arguments, command, results, build, roles)
    duel = Duel(repository=repository_here(), harness=harness, minutes=minutes, where=where or {})
    return bisection.bisect(duel, good, bad)


def _harness(
    script: str | Path | None,
    arguments: Sequence[str],
    command: str | None,
    results: str | None,
    build: str | None,
    roles: Roles,
) -> Harness:
    check_roles(roles)
    path = Path(script) if script else None
    return Harness(
        script=path, arguments=arguments, command=command, results=results, build=build, roles=roles
    )
