"""`breakdown`, `timeline` and `counters`, which read the files of profilers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError
from .._roles import Roles
from .._saved_roles import saved_roles
from . import options
from .output import Output

if TYPE_CHECKING:
    from .._model.breakdown import Breakdown
    from .._readers.profiles import NotAProfile


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@click.option(
    "--group",
    metavar="NAME=REGEX",
    multiple=True,
    help="Gather the kernels whose name matches. May be repeated.",
)
@click.option(
    "--step",
    type=int,
    metavar="N",
    help="The step for the timeline. Default: the one of median kernel time.",
)
@click.option(
    "--part",
    metavar="NAME",
    multiple=True,
    help="In a table of results, a time that is one part. May be repeated.",
)
@click.option(
    "--total", metavar="NAME", help="In a table of results, the time that the parts make up."
)
@options.where_option
@options.output_options
@options.role_options
def breakdown(
    files: Sequence[str],
    group: Sequence[str],
    step: int | None,
    part: Sequence[str],
    total: str | None,
    where: Sequence[str],
    output: Output,
    **roles: Any,
) -> None:
    """Show where the kernel time goes.

    Reads PyTorch traces (CUDA, ROCm, Ascend), the tables of msprof, nsys, ncu and rocprof, and
    results whose columns are parts of one operation. Several files stand side by side.

    \b
    Examples:
      kernelplots breakdown trace.json.gz --group reduce=combine --group main=splitkv
      kernelplots breakdown before=old.json after=new.json --out report
      kernelplots breakdown pa_ps.csv --part pa_ps_kernel --part reduce_kernel --total pa_ps
    """

    from .._report.reports import breakdown_report

    if step is not None and not output.folder:
        raise InputError("--step chooses the timeline's step, so it needs --out. Add that.")

    paths = options.paths_by_label(files)
    profiles = _read(paths, part, total, options.roles_from(roles))
    profiles = profiles.where(**options.selection_from(where))
    if group:
        patterns = options.parse_pairs(group, "--group", "NAME=REGEX")
        profiles = profiles.group(**{name: "|".join(each) for name, each in patterns.items()})

    output.look.apply(profiles)
    output.deliver(breakdown_report(profiles, step), list(paths.values()))


def _read(
    paths: dict[str, str], part_names: Sequence[str], total: str | None, roles: Roles
) -> "Breakdown":
    from .._readers.profiles import NotAProfile, read_labelled, roles_on_profiles

    if part_names or total:
        return _read_parts(paths, part_names, total, roles)
    try:
        profiles = read_labelled(paths, roles.get("encoding"))
    except NotAProfile as refusal:
        return _read_customary_parts(paths, roles, refusal)

    if roles.keys() - {"encoding"}:
        raise roles_on_profiles(paths.values())
    return profiles


def _read_customary_parts(
    paths: dict[str, str], roles: Roles, refusal: "NotAProfile"
) -> "Breakdown":
    """A table of results will do without flags, if its names say which columns are parts."""
    from .._analysis.parts import customary_parts, parts
    from .._readers.meta import read_origin
    from .._readers.read import examine_document

    # The refusal holds the text, since standard input cannot be read again.
    try:
        path = next(iter(paths.values()))
        reading = examine_document(
            refusal.document, read_origin(path), roles, (), saved_roles(path)
        )
        results = reading.results
    except InputError:
        raise refusal from None
    part_names, total = customary_parts(results.impls)
    if not part_names:
        raise refusal
    if len(paths) == 1:
        return parts(results, *part_names, total=total)
    return _read_parts(paths, part_names, total, roles)


def _read_parts(
    paths: dict[str, str], part_names: Sequence[str], total: str | None, roles: Roles
) -> "Breakdown":
    from .._analysis.parts import parts
    from .._model.merging import merge, with_constant_dims
    from .._readers.read import read_each

    files = []
    for label, results in zip(paths, read_each(list(paths.values()), roles), strict=True):
        files.append(with_constant_dims(results, {"file": label}) if len(paths) > 1 else results)
    return parts(merge(files), *part_names, total=total)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@click.option(
    "--core", metavar="NAME", help="The simulator's core to show. Default: the one that ends last."
)
@click.option(
    "--step",
    type=int,
    metavar="N",
    help="The step of a PyTorch trace. Default: the one of median kernel time.",
)
@options.encoding_option
@options.output_options
def timeline(
    files: Sequence[str], core: str | None, step: int | None, encoding: str | None, output: Output
) -> None:
    """Show when each pipe or stream works and waits.

    Reads traces of the Ascend simulator and of PyTorch's profiler. Several traces are drawn on
    one time scale.

    \b
    Examples:
      kernelplots timeline before=old/trace.json after=new/trace.json --out why
      kernelplots timeline trace.json.gz --step 3
    """
    from .._readers.profiles.timelines import read_labelled_timelines
    from .._report.reports import timeline_report

    paths = options.paths_by_label(files)
    timelines = read_labelled_timelines(paths, core, step, encoding)
    output.look.apply(timelines)
    output.deliver(timeline_report(timelines), list(paths.values()))


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@options.encoding_option
@options.output_options
def counters(files: Sequence[str], encoding: str | None, output: Output) -> None:
    """Show which hardware counters moved.

    Reads what Nsight Compute prints or saves as CSV, and msprof's PipeUtilization, op_summary or
    kernel_details table, or its whole output folder. Give the old profile first.

    \b
    Examples:
      kernelplots counters before=old.csv after=new.csv --out why
      kernelplots counters OPPROF_old OPPROF_new
    """
    from .._readers.profiles.counters import read_labelled_counters
    from .._report.reports import counters_report

    paths = options.paths_by_label(files)
    found = read_labelled_counters(paths, encoding)
    output.look.apply(found)
    inputs = [origin.file for profile in found.profiles for origin in profile.origins]
    output.deliver(counters_report(found), inputs)
