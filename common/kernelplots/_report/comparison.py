"""A comparison in words and tables."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._analysis.groups import split_by_kind
from .._collections import group_by, unique
from .._model.dim_kinds import is_computed, is_declared, is_plainly_a_size, is_setting
from .._model.enums import Verdict
from .._model.measurement import Measurement, describe_statistic
from .._model.metric import NEUTRAL_WORDS, RatioWords
from .._model.row import varying_dims
from .._wording.labels import label
from .._wording.notes import GoodNews
from .._wording.text import label_listing, listing, plural, quote, shape_label
from .blocks import (
    MAX_OPEN_ROWS,
    AmountCell,
    Block,
    Bullets,
    Cell,
    Heading,
    IntervalCell,
    Paragraph,
    RatioAtCell,
    RatioCell,
    TableBlock,
    column_title,
    left_columns,
    right_columns,
    shape_columns_of,
    value_cell,
)
from .closing import closing_blocks
from .headline import comparison_headline
from .workload import workload_blocks

#: With more dimensions than this, a shape is one column.
_MAX_SHAPE_COLUMNS = 6
_MAX_METRIC_TABLES = 8
_MAX_OPEN_GROUPS = 8
#: These counts are shown only where they are not zero.
_RARE_OUTCOMES = ("within noise", "under the threshold", "inconclusive", "left out")

#: A row of a summary table.
LabelledComparison = tuple[str, Comparison]


def comparison_answer(comparison: Comparison) -> list[Block]:
    """The headline, then the geomean overall and by kind. Implementations are never pooled."""
    blocks: list[Block] = [Paragraph(comparison_headline(comparison), is_strong=True)]
    by_impl = [(label(impl), part) for impl, part in comparison.by_impl.items()]
    if by_impl:
        blocks.append(summary_table(by_impl, "Implementation", with_shapes=False))
    else:
        blocks += _overall_facts(comparison)

    if len(comparison.by_metric) > 1 and not by_impl:
        blocks.append(_metric_table(comparison))
    if comparison.weighted:
        blocks += workload_blocks(comparison.weighted, comparison.varying_dims)

    rows_by_dim: defaultdict[str, list[LabelledComparison]] = defaultdict(list)
    for impl, part in by_impl or [("", comparison)]:
        prefix = f"{impl}, " if impl else ""
        for dim, groups in split_by_kind(part).items():
            if sum(bool(group.cases) for group in groups.values()) < 2 and dim != part.group:
                continue
            for value, group in groups.items():
                rows_by_dim[dim].append((f"{prefix}{value_cell(dim, value)}", group))
    for dim, rows in rows_by_dim.items():
        title = column_title(dim, comparison.dims)
        table = summary_table(rows, title, with_shapes=False)
        # A long table would push the figure off the first screen.
        is_long = len(rows) > _MAX_OPEN_GROUPS and dim != comparison.group
        blocks.append(table._replace(fold=f"By {title}") if is_long else table)
    return blocks


def comparison_details(comparison: Comparison) -> list[Block]:
    """Regressions in the open, then everything folded, then the set-up and caveats."""
    blocks: list[Block] = []
    regressions, rows = comparison.regressions, comparison.rows
    # A short table shows every case once, in the open.
    is_short = len(rows) <= MAX_OPEN_ROWS
    if is_short:
        ending = f", with {plural(len(regressions), 'regression')}" if regressions else ""
        blocks += [Heading(f"Cases{ending}"), case_table(comparison, rows)]
    elif len(regressions) > max(MAX_OPEN_ROWS, len(rows) / 2):
        # Otherwise most of the table of all cases would stand there twice.
        blocks.append(Heading(f"Regressions ({len(regressions):,}), the worst {MAX_OPEN_ROWS}"))
        regressions = regressions[:MAX_OPEN_ROWS]
        blocks.append(case_table(comparison, regressions))
    elif regressions:
        blocks.append(Heading(f"Regressions ({len(regressions):,})"))
        blocks.append(case_table(comparison, regressions))

    other_losses = group_by(comparison.uncleared.other_losses, attrgetter("metric.label"))
    for metric, losses in other_losses.items():
        blocks += [Heading(f"Worse in {metric} ({len(losses):,})"), case_table(comparison, losses)]
    if not is_short and len(rows) > len(regressions):
        blocks.append(case_table(comparison, rows, f"All {len(rows):,} cases"))
    for other in list(comparison.by_metric.values())[1:_MAX_METRIC_TABLES]:
        fold = f"All {plural(len(other.rows), 'case')} in {other.metric.label}"
        blocks.append(case_table(other, other.rows, fold))

    in_tables = {str(note) for note in comparison.caveats if isinstance(note, GoodNews)}
    remarks = [text for text in comparison.remarks if text not in in_tables or comparison.by_impl]
    return blocks + closing_blocks(comparison.rows, _method(comparison), remarks)


def _metric_table(comparison: Comparison) -> TableBlock:
    """Each in its own direction and words."""
    rows = []
    for each in comparison.by_metric.values():
        metric = each.metric
        counts = _outcome_counts(each, metric.words)
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
        name = f"{metric.title} ({metric.better} is better)"
        rows.append([name, metric.words.name, *_summary_cells(each, ()), outcomes])
    return TableBlock(left_columns("Metric", "Ratio", "Geomean", "Best", "Worst", "Cases"), rows)


def _method(comparison: Comparison) -> list[str]:
    metric = comparison.metric
    speedup = (
        f"{metric.words.name} is the ratio of {metric.label} ({metric.better} is better); "
        f"above 1× favours {label(comparison.candidate)}."
    )
    columns = unique(row.metric.column for row in comparison.measurements)
    source = f", from {listing(map(quote, columns), 4)}" if all(columns) else ""
    values = f"Values: {describe_statistic(comparison.measurements)}{source}."
    if thresholds := sorted({case.threshold for case in comparison.cases}):
        percentages = " or ".join(f"{threshold * 100:g}%" for threshold in thresholds)
        by_case = ", depending on how a case was measured" if len(thresholds) > 1 else ""
        values += f" A change must exceed {percentages}{by_case}."
    if any(case.paired_runs for case in comparison.cases):
        values += " Ratios are taken within each run, and a change must exceed their noise too."
    if comparison.other_impls:
        return [speedup, values, f"Not compared here: {label_listing(comparison.other_impls, 8)}."]
    return [speedup, values]


def _outcome_counts(comparison: Comparison, words: RatioWords) -> dict[str, int]:
    counts, coverage = comparison.counts, comparison.coverage
    within_noise = sum(case.is_within_noise for case in comparison.cases)
    return {
        words.gain: counts[Verdict.FASTER],
        words.loss: counts[Verdict.SLOWER],
        "within noise": within_noise,
        "under the threshold": counts[Verdict.SAME] - within_noise,
        "inconclusive": counts[Verdict.INCONCLUSIVE],
        "left out": coverage.cases - coverage.compared,
    }


def shared_words(comparisons: Sequence[LabelledComparison]) -> RatioWords:
    """Words that are true of them all."""
    words = {comparison.metric.words for _, comparison in comparisons}
    return words.pop() if len(words) == 1 else NEUTRAL_WORDS


def _overall_facts(comparison: Comparison) -> list[Block]:
    """Only what the headline leaves out."""
    facts = []
    if len(comparison.cases) > 1:
        facts.append(f"Best: {comparison.describe_case(comparison.best)}")

    words = comparison.metric.words
    counts = {name: count for name, count in _outcome_counts(comparison, words).items() if count}
    if len(counts) > 1 and counts.keys() - {words.gain, words.loss}:
        facts.append("Cases: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()))
    return [Bullets(facts)] if facts else []


def summary_table(
    comparisons: Sequence[LabelledComparison], title: str, *, with_shapes: bool = True
) -> TableBlock:
    words = shared_words(comparisons)
    all_counts = [_outcome_counts(comparison, words) for _, comparison in comparisons]
    outcomes = [
        outcome
        for outcome in all_counts[0]
        if outcome not in _RARE_OUTCOMES or any(counts[outcome] for counts in all_counts)
    ]

    rows = []
    for (name, comparison), counts in zip(comparisons, all_counts, strict=True):
        figures = _summary_cells(comparison, comparison.naming_dims if with_shapes else ())
        rows.append([name, *figures, *(counts[outcome] for outcome in outcomes)])

    columns = left_columns(title, "Geomean", "Best", "Worst")
    columns += right_columns(*map(str.capitalize, outcomes))
    return TableBlock(columns, rows)


def _summary_cells(comparison: Comparison, dims: Sequence[str]) -> list[Cell]:
    """The geomean, the best case and the worst."""
    geomean, best, worst = comparison.geomean, comparison.best, comparison.worst
    if not (geomean and best and worst):
        return ["none", "none", "none"]
    return [
        RatioCell(geomean, comparison.interval),
        RatioAtCell(best.speedup, best.shape.only(dims)),
        RatioAtCell(worst.speedup, worst.shape.only(dims)),
    ]


def case_table(comparison: Comparison, cases: Sequence[Case], fold: str = "") -> TableBlock:
    # A case of another metric may have a shape that no main one has.
    dims = comparison.varying_dims
    if comparison.coverage.only_in_other_metrics:
        dims = tuple(varying_dims([*comparison.rows, *cases]))
    elif len(dims) > _MAX_SHAPE_COLUMNS:
        dims = comparison.naming_dims
    else:
        dims = tuple(dim for dim in dims if not _is_by_product(comparison, dim))
    shape_columns, cells_of = shape_columns_of(dims)
    has_intervals = any(case.low for case in cases)

    rows = []
    for case in cases:
        row = cells_of(case.shape)
        if comparison.has_several_baselines:
            row.append(label(case.against or ""))
        row += [measurement_cell(case.baseline), measurement_cell(case.candidate)]
        row.append(RatioCell(case.speedup) if case.is_compared else "")
        if has_intervals:
            row.append(IntervalCell(case.low, case.high) if case.low and case.high else "")
        row.append(_verdict_cell(case))
        rows.append(row)

    columns = shape_columns
    if comparison.has_several_baselines:
        columns += left_columns("Against")
    words = (cases[0].metric if cases else comparison.metric).words
    columns += right_columns(label(comparison.baseline), label(comparison.candidate), words.name)
    if has_intervals:
        columns += right_columns("Interval")
    return TableBlock(columns + left_columns("Verdict"), rows, fold)


def _is_by_product(comparison: Comparison, dim: str) -> bool:
    """Such as a checksum: a number that follows from the others, and that nobody chose."""
    is_chosen = is_plainly_a_size(dim) or is_setting(dim) or is_computed(dim) or is_declared(dim)
    if is_chosen or dim in comparison.naming_dims:
        return False
    return comparison.dimension(dim).is_numeric


def measurement_cell(measurement: Measurement | None) -> Cell:
    if measurement is None:
        return ""
    if measurement.failure:
        return "0" if measurement.uses_no_memory else "failed"
    return AmountCell(measurement.value, measurement.metric.unit, shape_label(measurement.chosen))


def _verdict_cell(case: Case) -> Cell:
    if not case.is_compared:
        return case.reason
    words = case.metric.words
    verdict = {Verdict.FASTER: words.gain, Verdict.SLOWER: words.loss}.get(
        case.verdict, case.verdict
    )
    return f"{verdict} (warning: {case.warning})" if case.warning else verdict
