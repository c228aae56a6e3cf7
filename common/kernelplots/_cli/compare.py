"""`kernelplots compare`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from .._collections import unique
from . import options
from .output import Output, gate_status

if TYPE_CHECKING:
    from .._model.results import Results


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[LABEL=]FILE...")
@click.option(
    "--baseline",
    "baselines",
    metavar="NAME",
    multiple=True,
    help="The implementation to compare against. Repeat it for the best of several in each case.",
)
@options.candidate_option
@click.option("--base", metavar="REVISION", help="Compare the files with this git revision's.")
@options.where_option
@options.metric_option
@click.option(
    "--group",
    metavar="DIM",
    help="The column that names a suite's operators. They are ranked, and each gets a figure.",
)
@click.option("--weight", metavar="COLUMN", help="Holds each shape's number of calls.")
@click.option("--workload", metavar="FILE", help="A table of shapes and their calls.")
@options.threshold_option
@options.tolerance_option
@options.control_option
@options.gate_option
@options.output_options
@options.role_options
def compare(
    files: Sequence[str],
    baselines: Sequence[str],
    candidate: str | None,
    base: str | None,
    where: Sequence[str],
    metric: str | None,
    group: str | None,
    weight: str | None,
    workload: str | None,
    threshold: float | None,
    tolerance: float | None,
    control: str | None,
    is_gated: bool,
    output: Output,
    **roles: Any,
) -> int:
    """Compare two implementations, or before with after.

    With one file, two implementations in it are compared, and three or more are ranked. With two
    files, the first is the baseline and each implementation is compared with itself. LABEL=FILE
    names a side, and repeating a label gives it several runs. A FILE of - is standard input.

    \b
    Examples:
      kernelplots compare results.csv --baseline torch --candidate mine --out report
      kernelplots compare before.csv after.csv --where impl=mine --fail-on-regression
      kernelplots compare results.csv --base origin/main --fail-on-regression
      kernelplots compare main=run1.csv main=run2.csv pr=run3.csv pr=run4.csv
      kernelplots compare results.csv --error max_abs_error --tolerance 1e-3
    """
    from .._analysis.compare import compare as compare_results
    from .._analysis.ranking import rank
    from .._analysis.sides import revision_sides
    from .._readers.workload import read_workload
    from .._report.reports import comparison_report, ranking_report
    from .sides import ChosenSides, choose_file_sides, read_sides, sides_against_revision

    labelled = options.labelled_files(files)
    if base is None:
        chosen = choose_file_sides(labelled, unique(baselines), candidate)
    else:
        chosen = ChosenSides(sides_against_revision(labelled, base), unique(baselines), candidate)
    results = read_sides(
        chosen.sides,
        options.roles_from(roles),
        options.selection_from(where),
        [weight] if weight else [],
    )
    side_names = [
        side.label or default for side, default in zip(results, ("before", "after"), strict=False)
    ]
    output.look.apply(*results, names=side_names if len(results) > 1 else [])
    inputs = [*(file.path for file in labelled), *filter(None, [workload])]

    # A gate must never pass for want of two sides, so with one the refusal stands.
    wants_two_sides = any([baselines, candidate, group, weight, workload, control, is_gated])
    wants_two_sides = wants_two_sides or bool(revision_sides(results[0]))
    if len(results) == 1 and len(results[0].impls) > 2 and not wants_two_sides:
        ranking = rank(results[0], metric=metric, threshold=threshold, tolerance=tolerance)
        output.deliver(ranking_report(ranking), inputs)
        return 0

    comparison = compare_results(
        *results,
        baseline=chosen.baselines,
        candidate=chosen.candidate,
        metric=metric,
        threshold=threshold,
        error=_error_metric(results[-1], roles["error"]),
        tolerance=tolerance,
        control=control,
        group=group,
        weight=weight,
        workload=read_workload(workload) if workload else None,
    )

    # The order matters where the other one would turn a gain into a loss.
    cases = [*comparison.rows, *comparison.other_findings]
    if any(case.verdict == "faster" or case.only_baseline_broke for case in cases):
        comparison = comparison.with_notes(*chosen.doubts)
    output.deliver(comparison_report(comparison), inputs)
    return gate_status(comparison.gate) if is_gated else 0


def _error_metric(results: "Results", column: str | None) -> str | None:
    """`--error` names a column, such as `mine_abs_error`, whose metric may be `abs_error`."""
    return results.choose_metric(column).name if column else None
