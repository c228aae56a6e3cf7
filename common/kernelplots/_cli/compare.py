from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._errors import InputError
from .._report.blocks import Heading, caveats
from .._roles import Roles
from .._wording.text import listing
from . import options

if TYPE_CHECKING:
    from .._model.results import Results


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@options.side_options
@options.where_option
@options.metric_option
@click.option(
    "--threshold",
    type=float,
    metavar="PCT",
    help="The smallest change that counts. Default: 2 in one run, else 5.",
)
@options.tolerance_option
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit 1 on a slowdown, a new failure or a wrong output.",
)
@options.output_options
@options.role_options
def compare(
    files: Sequence[str],
    baseline: str | None,
    candidate: str | None,
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    fail_on_regression: bool,
    out: Path | None,
    as_json: bool,
    **roles: Any,
) -> int:
    """Compare two implementations, or before with after.

    With one file, two implementations in it are compared. With two, the first is the baseline and each
    implementation is compared with itself. LABEL=FILE names a side, and repeating a label gives it several
    runs. A FILE of - is standard input.

    \b
    Examples:
      kernelplots compare results.csv --baseline torch --candidate mine --out report
      kernelplots compare before.csv after.csv --where impl=mine --fail-on-regression
      kernelplots compare main=run1.csv main=run2.csv pr=run3.csv pr=run4.csv
      kernelplots compare results.csv --error max_abs_error --tolerance 1e-3
    """
    from .._analysis.compare import compare as compare_results
    from .._model.names import find_name
    from .._report import comparison as text
    from . import output

    sides, baseline, candidate = _sides(files, baseline, candidate)
    read = [_read(label, paths, options.roles_from(roles)) for label, paths in sides]
    for condition, values in options.pairs(where, "--where", "KEY=VALUE").items():
        # A dimension that only one file has is selected in that file.
        having = [one for one in read if find_name(condition, ("impl", *one.dims))] or read
        read = [one.where(**{condition: values}) if one in having else one for one in read]
    error = read[-1].choose_metric(roles["error"]).name if roles["error"] else None
    comparison = compare_results(
        *read,
        baseline=baseline,
        candidate=candidate,
        metric=metric,
        threshold=threshold,
        tolerance=tolerance,
        error=error,
    )
    if out:
        from .._report.folder import comparison_drawings

        output.save(
            out, text.answer(comparison), comparison_drawings(comparison), text.details(comparison)
        )
    if as_json:
        output.show_json(text.as_json(comparison))
    else:
        cases = comparison.rows
        if len(cases) > output.MAX_ROWS:
            worst_first = sorted(comparison.cases, key=lambda case: case.speedup)
            cases = tuple(
                dict.fromkeys([*comparison.regressions, *worst_first, *comparison.unmatched])
            )
        heading = [Heading("Cases, from the worst")] * (len(cases) > output.MAX_ROWS)
        output.show(
            [
                *text.answer(comparison),
                *heading,
                text.case_table(comparison, cases),
                *caveats(comparison.notes),
            ]
        )
    return int(fail_on_regression and bool(comparison.regressions))


def _sides(
    arguments: Sequence[str], baseline: str | None, candidate: str | None
) -> tuple[list[tuple[str, list[str]]], str | None, str | None]:
    """Each side's label and files, and what is left of the names once those that pick a side are used."""
    sides: dict[object, tuple[str, list[str]]] = {}
    for position, (label, file) in enumerate(options.labelled(arguments)):
        sides.setdefault(label.casefold() or position, (label, []))[1].append(file)
    first, second = (sides.get((name or "").casefold()) for name in (baseline, candidate))
    rest = [side for side in sides.values() if side is not first and side is not second]
    if len(sides) > 1 and first is not None and first is second:
        raise InputError(
            f"--baseline and --candidate both name {baseline}. Name two different sides."
        )
    if len(sides) < 2:
        return list(sides.values()), baseline, candidate
    if len(sides) > 2 and not (first and second):
        names = listing(label or paths[0] for label, paths in sides.values())
        raise InputError(
            f"There are {len(sides)} sides ({names}), and two can be compared. "
            "Label the runs of each side alike, as in old=a.csv old=b.csv new=c.csv."
        )
    return (
        [first or rest.pop(0), second or rest.pop(0)],
        None if first else baseline,
        None if second else candidate,
    )


def _read(label: str, paths: Sequence[str], roles: Roles) -> "Results":
    from dataclasses import replace

    from .._model.merging import merge
    from .._readers.read import read_results

    # The same file twice is still one run.
    return replace(merge([read_results(path, roles) for path in dict.fromkeys(paths)]), label=label)
