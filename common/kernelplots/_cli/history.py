"""`kernelplots history`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._collections import group_by, unique
from .._errors import InputError, bad_file
from .._git.repository import SHALLOW_ADVICE
from .._roles import Roles
from .._wording.notes import SHALLOW_CLONE, Doubt
from .._wording.text import plural
from . import options
from .output import Output, gate_status

if TYPE_CHECKING:
    from .._experiments.versions import Versions


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@click.option("--over", metavar="DIM", help="The column that tells runs apart, such as a date.")
@options.control_option
@options.where_option
@options.metric_option
@click.option(
    "--threshold",
    type=float,
    metavar="PCT",
    help="The smallest change that counts. Default: 2 for a step, 5 for the newest run.",
)
@options.tolerance_option
@options.gate_option
@options.output_options
@options.role_options
def history(
    files: Sequence[str],
    over: str | None,
    control: str | None,
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    is_gated: bool,
    output: Output,
    **roles: Any,
) -> int:
    """Follow each case over many runs, and find the run at which it changed.

    Several files are a run each, oldest first, and files with one LABEL are one run. With --over,
    a column tells the runs apart. One file without --over is followed through its git log.

    \b
    Examples:
      kernelplots history nightly/*.csv --control torch --out report
      kernelplots history all.csv --over date --fail-on-regression
      kernelplots history results.csv
    """
    from .._analysis.history.follow import follow
    from .._analysis.history.levels import MIN_LEVEL_RUNS
    from .._analysis.history.runs import newer_than_last
    from .._report.reports import history_report

    # A folder's `*` also gives the metadata, which is read with its data.
    data_files = [file for file in files if not file.endswith(".meta.json")] or files
    labelled = unique(options.labelled_files(data_files))
    versions = _read_runs(labelled, over, options.roles_from(roles))
    parts, runs, notes = _selected(versions, options.selection_from(where), over)
    if SHALLOW_CLONE in notes and len(runs) <= (MIN_LEVEL_RUNS if is_gated else 1):
        cause = f"git has only {plural(len(runs), 'version')} of it"
        raise bad_file(files[0], None, cause, SHALLOW_ADVICE)
    output.look.apply(*parts)
    found = follow(
        parts,
        runs=runs,
        over=over,
        control=control,
        metric=metric,
        threshold=threshold,
        tolerance=tolerance,
    ).with_notes(*notes)
    # A gate must never pass for want of runs.
    if is_gated and len(found.runs) <= MIN_LEVEL_RUNS:
        needed = MIN_LEVEL_RUNS + 1
        cause = f"judging the newest run takes {needed} runs, and there are {len(found.runs)}"
        raise bad_file(
            found.source, None, cause, "Until there are more, use `kernelplots compare`."
        )
    # Nor by judging an old run, where a shell's sorting has put that last.
    paths = [file.path for file in labelled if not file.label]
    if len(paths) > 1 and not over and (newer := newer_than_last(found.runs)):
        guess = f"{found.runs[-1]} comes last, though {newer} looks newer"
        fix = (
            "Give the files oldest first (`ls -v` sorts by number), or label each as LABEL=FILE "
            "if this order is meant"
        )
        doubt = Doubt(guess, fix, "the order of the runs")
        if is_gated and paths == sorted(paths):
            raise InputError(str(doubt))
        found = found.with_notes(doubt)

    output.deliver(history_report(found), [file.path for file in labelled])
    return gate_status(found.gate) if is_gated else 0


def _read_runs(files: Sequence[options.LabelledFile], over: str | None, roles: Roles) -> "Versions":
    from .._experiments.versions import Versions, read_versions
    from .._model import vocabulary
    from .._model.merging import merge
    from .._model.results import Results
    from .._readers.read import StoredFile, examine_file, read_each, read_results

    if over and any(file.label for file in files):
        raise InputError("With --over, that column names the runs. Leave out the labels.")
    if len(files) == 1 and not over and not files[0].label:
        # The newest version must bear out the roles. An older one may state its own unit.
        path = files[0].path
        newest = read_results(path, roles)

        def read(file: Path | StoredFile) -> Results:
            return examine_file(file, roles).results if isinstance(file, StoredFile) else newest

        return read_versions(Path(path), read)

    parts = read_each(
        [file.path for file in files], roles, [over, *vocabulary.DATE_COLUMNS] if over else []
    )
    by_run = group_by(range(len(files)), lambda at: files[at].label.casefold() or at)
    merged = []
    for positions in by_run.values():
        own_parts = [parts[at] for at in positions]
        merged.append(merge(own_parts).with_label(files[positions[0]].label))
    return Versions(merged, [], [])


def _selected(
    versions: "Versions", selection: dict[str, list[str]], over: str | None
) -> "Versions":
    """An old run may well lack what is asked for. Only a value that none has is refused."""
    from .._analysis.history.runs import runs_of_parts
    from .._experiments.versions import Versions
    from .._model.names import find_name
    from .._model.shape import find_value

    if not selection:
        return versions
    kept = list(zip(versions.parts, versions.runs or runs_of_parts(versions.parts), strict=True))
    newest = kept[-1][1]
    for dim, wanted in selection.items():
        having = [(part, run) for part, run in kept if find_name(dim, ("impl", *part.dims))]
        selected = []
        found: set[str] = set()
        for part, run in having:
            values = part.values(dim)
            if present := [each for each in wanted if find_value(each, values) is not None]:
                found.update(present)
                selected.append((part.where(**{dim: present}), run))
        if missing := [each for each in wanted if each not in found]:
            # This raises, with the names to choose from.
            (having or kept)[-1][0].where(**{dim: missing})
        kept = selected

    # An older run must not be judged in the newest one's place.
    if not over and kept[-1][1] != newest:
        raise InputError(
            f"The newest run, {newest}, has nothing that --where selects. "
            "Select something else, or leave out that run."
        )
    return Versions([part for part, _ in kept], [run for _, run in kept], versions.notes)
