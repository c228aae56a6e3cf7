"""A ranking in words, tables and JSON."""

from .._analysis.ranking import Ranking
from .._model.measurement import describe_statistic
from .._wording.labels import label
from .._wording.text import label_listing, listing, percent, plural
from .blocks import (
    MAX_OPEN_ROWS,
    Block,
    Cell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
    shape_columns_of,
)
from .closing import closing_blocks
from .comparison import measurement_cell
from .comparison_json import metric_json

_MAX_COLUMNS = 12
_MAX_NAMED = 3


def ranking_headline(ranking: Ranking) -> str:
    first, *others = ranking.impls
    contested = [case for case in ranking.cases if case.is_contested]
    shared = sum(case.winner == first.name and bool(case.tied) for case in contested)

    wins = f"best in {first.wins:,} of {plural(len(contested), 'case')}"
    if shared:
        wins += f" ({shared:,} of them within noise)"
    followers = [f"{label(each.name)} at {percent(each.share_of_best)}" for each in others]
    lead = (
        f"{label(first.name)} ranks first of {len(ranking.impls)} in {ranking.metric.label}: "
        f"{wins}, and at {percent(first.share_of_best)} of the best overall"
    )
    return f"{lead}; then {listing(followers, _MAX_NAMED)}." if followers else f"{lead}."


def standings_table(ranking: Ranking) -> TableBlock:
    rows: list[list[Cell]] = [
        [label(each.name), ShareCell(each.share_of_best), each.wins, each.ties, each.cases]
        for each in ranking.impls
    ]
    columns = left_columns("Implementation") + right_columns(
        "Share of the best", "Wins", "Ties", "Cases"
    )
    return TableBlock(columns, rows)


def contests_table(ranking: Ranking, fold: str = "") -> TableBlock:
    """A column for each implementation, or for the best of very many."""
    names = [each.name for each in ranking.impls[:_MAX_COLUMNS]]
    shape_columns, cells_of = shape_columns_of(ranking.varying_dims)
    rows = []
    for case in ranking.rows:
        values = [measurement_cell(case.measurements.get(name)) for name in names]
        winner = label(case.winner) if case.winner else "none"
        rows.append([*cells_of(case.shape), *values, winner, label_listing(case.tied, 4)])
    columns = (
        shape_columns + right_columns(*map(label, names)) + left_columns("Winner", "Tied with it")
    )
    return TableBlock(columns, rows, fold)


def ranking_details(ranking: Ranking) -> list[Block]:
    method = [
        "The share of the best is the geomean, over the cases, of an implementation's "
        f"{ranking.metric.label} set against the winner's ({ranking.metric.better} is better).",
        f"Values: {describe_statistic(ranking.measurements)}.",
    ]
    fold = f"All {plural(len(ranking.rows), 'case')}" if len(ranking.rows) > MAX_OPEN_ROWS else ""
    return [contests_table(ranking, fold), *closing_blocks(ranking.rows, method, ranking.remarks)]


def ranking_json(ranking: Ranking) -> dict[str, object]:
    cases = [
        {
            "shape": case.shape,
            "winner": case.winner,
            "tied": case.tied,
            "values": {
                name: row.value if row.ok else None for name, row in case.measurements.items()
            },
        }
        for case in ranking.rows
    ]
    return {
        "headline": ranking_headline(ranking),
        "metric": metric_json(ranking.metric),
        "impls": [each._asdict() for each in ranking.impls],
        "cases": cases,
        "notes": ranking.notes,
    }
