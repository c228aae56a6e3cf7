"""A comparison in words, tables and JSON."""

from collections.abc import Sequence

from .._analysis.case import Case
from .._analysis.comparison import Comparison
from .._model.measurement import describe_statistic
from .._model.shape import Value
from .._wording.text import amount, listing, plural, ratio, shape_label
from .blocks import Block, Bullets, Heading, Paragraph, Rows
from .closing import closing
from .headline import comparison_headline

_MAX_SHAPE_COLUMNS, _MAX_GROUPS = 6, 200


def summary_table(
    comparisons: Sequence[tuple[str, Comparison]], title: str, *, shapes: bool = True
) -> Rows:
    """A row for each labelled comparison. Columns for rarer outcomes appear only where they count something."""
    header = [
        title,
        "Geomean",
        "Best",
        "Worst",
        "Faster",
        "Slower",
        "Within noise",
        "Inconclusive",
        "Left out",
    ]
    rows = []
    for label, one in comparisons:
        ends = [
            one.describe_case(case) if shapes or not case else ratio(case.speedup)
            for case in (one.best, one.worst)
        ]
        rows.append(
            [
                label,
                one.describe_geomean(),
                *ends,
                *map(str, one.counts.values()),
                str(len(one.unmatched)),
            ]
        )
    kept = [i for i in range(len(header)) if i < 7 or any(row[i] != "0" for row in rows)]
    return Rows(
        [header[i] for i in kept],
        [[row[i] for i in kept] for row in rows],
        "llll" + "r" * (len(kept) - 4),
    )


def case_table(comparison: Comparison, cases: Sequence[Case], fold: str = "") -> Rows:
    dims, unit = comparison.varying_dims, comparison.metric.unit
    apart = 0 < len(dims) <= _MAX_SHAPE_COLUMNS
    intervals = any(case.low for case in cases)
    rows = []
    for case in cases:
        shape = (
            [str(case.shape.get(dim, "")) for dim in dims]
            if apart
            else [shape_label(case.shape, dims or None)]
        )
        sides = [
            "" if not side else "failed" if side.failure else amount(side.value, unit)
            for side in case.sides
        ]
        interval = (
            f"{ratio(case.low, '')} to {ratio(case.high, '')}" if case.low and case.high else ""
        )
        verdict = case.reason or case.verdict + (
            f" (warning: {case.warning})" if case.warning else ""
        )
        rows.append(
            [
                *shape,
                *sides,
                "" if case.reason else ratio(case.speedup),
                *[interval] * intervals,
                verdict,
            ]
        )
    names = dims if apart else ["Shape"]
    header = [
        *names,
        comparison.baseline,
        comparison.candidate,
        "Speedup",
        *["Interval"] * intervals,
        "Verdict",
    ]
    return Rows(header, rows, "l" * len(names) + "r" * (3 + intervals) + "l", fold)


def groups(comparison: Comparison) -> dict[str, dict[Value, Comparison]]:
    """The comparison split by each dimension that names a kind of case, such as a dtype or an operator."""
    found, partitions = {}, set()
    for dim in comparison.varying_dims:
        values = comparison.values(dim)
        kinds = all(isinstance(value, str) for value in values) and "shape" not in dim.casefold()
        if dim == "impl" or (kinds and len(values) <= min(_MAX_GROUPS, len(comparison.rows) - 1)):
            split = comparison.split(dim)
            partition = frozenset(part.rows for part in split.values())
            if sum(map(len, partition)) == len(comparison.rows) and partition not in partitions:
                found[dim] = split
            partitions.add(partition)
    return found


def answer(comparison: Comparison) -> list[Block]:
    """The headline, then the geomean overall and by group. Implementations are never pooled with each other."""
    parts = {str(impl): part for impl, part in comparison.by_impl.items()}
    by_group: dict[str, list[tuple[str, Comparison]]] = {}
    for impl, part in (parts or {"": comparison}).items():
        for dim, split in groups(part).items():
            by_group.setdefault(dim, []).extend(
                (f"{impl}, {value}" if impl else str(value), one) for value, one in split.items()
            )
    overall = (
        summary_table(list(parts.items()), "Implementation", shapes=False)
        if parts
        else _overall(comparison)
    )
    tables = [summary_table(rows, dim, shapes=False) for dim, rows in by_group.items()]
    return [Paragraph(comparison_headline(comparison), strong=True), overall, *tables]


def _overall(comparison: Comparison) -> Bullets:
    counts = {**comparison.counts, "left out": len(comparison.unmatched)}
    tally = [
        f"{count:,} {'within noise' if name == 'same' else name}"
        for name, count in counts.items()
        if count or name in ("faster", "slower", "same")
    ]
    ends = [
        f"Best: {comparison.describe_case(comparison.best)}",
        f"Worst: {comparison.describe_case(comparison.worst)}",
    ]
    return Bullets(
        [f"Geomean: {comparison.describe_geomean()}", *ends, f"Cases: {', '.join(tally)}"]
    )


def details(comparison: Comparison) -> list[Block]:
    """Regressions in the open, then everything folded, then the set-up and caveats."""
    blocks: list[Block] = []
    if regressions := comparison.regressions:
        blocks += [
            Heading(f"Regressions ({len(regressions):,})"),
            case_table(comparison, regressions),
        ]
    every = comparison.rows
    blocks.append(case_table(comparison, every, f"All {plural(len(every), 'case')}"))
    thresholds = listing(
        (f"{one * 100:g}%" for one in sorted({case.threshold for case in comparison.cases})),
        separator=" or ",
    )
    metric = comparison.metric
    method = [
        f"Speedup is the ratio of {metric.name} ({metric.better} is better); above 1× favours {comparison.candidate}.",
        f"Values: {describe_statistic(comparison.measurements)}."
        + (f" A change must exceed {thresholds}." if thresholds else ""),
    ]
    return blocks + closing(every, method, comparison.notes)


def as_json(comparison: Comparison) -> dict[str, object]:
    metric = comparison.metric
    return {
        "headline": comparison_headline(comparison),
        "baseline": comparison.baseline,
        "candidate": comparison.candidate,
        "metric": {
            "name": metric.name,
            "unit": metric.unit,
            "higher_is_better": metric.higher_is_better,
        },
        **_summary_json(comparison),
        "regressions": len(comparison.regressions),
        "groups": [
            {"dimension": dim, "value": value, **_summary_json(part)}
            for dim, split in groups(comparison).items()
            for value, part in split.items()
        ],
        "cases": [_case_json(case) for case in comparison.cases],
        "unmatched": [
            {"shape": dict(case.shape), "verdict": case.verdict, "reason": case.reason}
            for case in comparison.unmatched
        ],
        "notes": comparison.notes,
    }


def _summary_json(comparison: Comparison) -> dict[str, object]:
    low, high = comparison.interval or (None, None)
    best, worst = (case and _case_json(case) for case in (comparison.best, comparison.worst))
    return {
        "geomean": comparison.geomean,
        "low": low,
        "high": high,
        "best": best,
        "worst": worst,
        "counts": comparison.counts,
    }


def _case_json(case: Case) -> dict[str, object]:
    baseline, candidate = (side and side.value for side in case.sides)
    figures = {"speedup": case.speedup, "low": case.low, "high": case.high, "verdict": case.verdict}
    return {"shape": dict(case.shape), **figures, "baseline": baseline, "candidate": candidate}
