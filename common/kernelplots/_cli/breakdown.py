from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError
from .._report.blocks import Block, Paragraph, caveats
from .._roles import Roles
from . import options

if TYPE_CHECKING:
    from .._model.breakdown import Breakdown
    from .._model.profile import Profile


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
    out: Path | None,
    as_json: bool,
    **roles: Any,
) -> None:
    """Show where the kernel time goes.

    Reads PyTorch traces (CUDA, ROCm, Ascend), the tables of msprof, nsys, ncu and rocprof, and results
    whose columns are parts of one operation. Several files stand side by side.

    \b
    Examples:
      kernelplots breakdown trace.json.gz --group reduce=combine --group main=splitkv
      kernelplots breakdown before=old.json after=new.json --out report
      kernelplots breakdown pa_ps.csv --part pa_ps_kernel --part reduce_kernel --total pa_ps
    """
    from .._report import breakdown as text
    from . import output

    found = options.selected(
        _read(options.labelled(files), part, total, options.roles_from(roles)), where
    )
    if group:
        patterns = options.pairs(group, "--group", "NAME=REGEX")
        found = found.group(
            **{name: "|".join(alternatives) for name, alternatives in patterns.items()}
        )
    opening: list[Block] = [Paragraph(text.headline(found), strong=True)]
    tables = [text.overview(found), *text.details(found)]
    if out:
        from .._report.closing import closing

        method = [
            "Kernel time is the sum of device kernel durations; overlapping kernels each count in full."
        ]
        output.save(
            out,
            opening,
            _drawings(found, step),
            [*tables, *closing(found.profiles, method, found.notes)],
        )
    if as_json:
        output.show_json(text.as_json(found))
    else:
        output.show([*opening, *tables, *caveats(found.notes)])


def _read(
    files: list[tuple[str, str]], names: Sequence[str], total: str | None, roles: Roles
) -> "Breakdown":
    from .._analysis.parts import customary_parts, parts
    from .._model.merging import merge, with_constant_dims
    from .._readers.profiles import NotAProfile, default_labels, read_labelled
    from .._readers.read import examine_document, read_results

    paths = {
        label or default: file
        for (label, file), default in zip(
            files, default_labels([file for _, file in files]), strict=True
        )
    }
    if len(paths) < len(files):
        raise InputError(
            "Two files have the same label. Give each profile its own, as in before=a.json after=b.json."
        )
    first = None
    if not (names or total):
        try:
            return read_labelled(paths)
        except NotAProfile as refusal:
            try:
                first = examine_document(refusal.document, files[0][1], roles).results
                names, total = customary_parts(first.impls)
            except InputError:
                raise refusal from None
            if not names:
                raise
    if len(paths) == 1:
        return parts(first or read_results(files[0][1], roles), *names, total=total)
    return parts(
        merge(
            [
                with_constant_dims(read_results(path, roles), {"file": label})
                for label, path in paths.items()
            ]
        ),
        *names,
        total=total,
    )


def _drawings(found: "Breakdown", step: int | None) -> dict[str, Callable[[], object]]:
    from .._charts.kinds.breakdown import breakdown as bars
    from .._charts.kinds.timeline import timeline
    from .._charts.limits import MAX_STACKS

    drawings: dict[str, Callable[[], object]] = (
        {"breakdown": partial(bars, found)} if len(found.profiles) <= MAX_STACKS else {}
    )
    if step is not None or (
        len(found.profiles) <= 8 and all(map(_suits_a_timeline, found.profiles))
    ):
        drawings["timeline"] = partial(timeline, found, step=step)
    return drawings


def _suits_a_timeline(profile: "Profile") -> bool:
    """Without steps the whole trace is drawn, which shows nothing if the device is nearly always idle."""
    starts = profile.launches["start"]
    return len(starts) > 0 and (
        bool(profile.steps) or profile.total_us > 0.05 * float(starts.max() - starts.min())
    )
