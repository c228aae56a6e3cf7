"""`kernelplots compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._collections import unique
from . import options
from .look import Look

if TYPE_CHECKING:
    from .._analysis.comparison import Comparison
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
@options.strict_option
@options.output_options
@options.role_options
def compare(
    files: Sequence[str],
    baselines: Sequence[str],
    candidate: str | None,
    where: Sequence[str],
    metric: str | None,
    threshold: float | None,
    tolerance: float | None,
    fail_on_regression: bool,
    strict: bool,
    out: Path | None,
    as_json: bool,
    look: Look,
    **roles: Any,
) -> int:
    """Compare two implementations, or before with after.

    With one file, two implementations in it are compared. With two, the first is the baseline and
    each implementation is compared with itself. LABEL=FILE names a side, and repeating a label
    gives it several runs. A FILE of - is standard input.

    \b
    Examples:
      kernelplots compare results.csv --baseline torch --candidate mine --out report
      kernelplots compare before.csv after.csv --where impl=mine --fail-on-regression
      kernelplots compare main=run1.csv main=run2.csv pr=run3.csv pr=run4.csv
      kernelplots compare results.csv --error max_abs_error --tolerance 1e-3
    """
    from .._analysis.compare import compare as compare_results
    from .._report.comparison import comparison_answer, comparison_details
    from .._report.comparison_json import comparison_json
    from .._report.gate import uncleared_findings
    from . import output
    from .sides import choose_file_sides, read_sides

    labelled = options.labelled_files(files)
    chosen = choose_file_sides(labelled, unique(baselines), candidate)
    results = read_sides(chosen.sides, options.roles_from(roles), options.selection_from(where))
    side_names = [
        side.label or default for side, default in zip(results, ("before", "after"), strict=False)
    ]
    look.apply(*results, names=side_names if len(results) > 1 else [])
    comparison = compare_results(
        *results,
        baseline=chosen.baselines,
        candidate=chosen.candidate,
        metric=metric,
        threshold=threshold,
        error=_error_metric(results[-1], roles["error"]),
        tolerance=tolerance,
    )

    if out:
        from .._report.folder import comparison_drawings

        drawings = comparison_drawings(comparison)
        answer, details = comparison_answer(comparison), comparison_details(comparison)
        output.save(out, answer, drawings, details, [file.path for file in labelled], look.formats)
    if as_json:
        output.show_json(comparison_json(comparison))
    else:
        _show(comparison)
    if strict:
        output.list_uncleared(uncleared_findings(comparison))
    is_gated = fail_on_regression or strict
    return 1 if is_gated and not comparison.passes(strict=strict) else 0


def _error_metric(results: "Results", column: str | None) -> str | None:
    """`--error` names a column, such as `mine_abs_error`, whose metric may be `abs_error`."""
    return results.choose_metric(column).name if column else None


def _show(comparison: "Comparison") -> None:
    from .._analysis.comparison import worst_first
    from .._report.blocks import Heading, caveat_blocks
    from .._report.comparison import case_table, comparison_answer
    from . import output

    blocks = comparison_answer(comparison)
    cases = comparison.rows
    # Where not all will be shown, what matters most comes first.
    if len(cases) > output.MAX_ROWS:
        blocks.append(Heading("Cases, from the worst"))
        cases = unique(
            [*comparison.regressions, *worst_first(comparison.cases), *comparison.unmatched]
        )
    output.show([*blocks, case_table(comparison, cases), *caveat_blocks(comparison.notes)])
