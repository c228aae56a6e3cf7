"""A tuning sweep in words, tables, JSON and CSV."""

import csv
import io
import re

from .._analysis.tuning import Tuning
from .._model.enums import CHANGED
from .._model.measurement import describe_statistic
from .._model.names import unique_name
from .._model.shape import key_of
from .._wording.labels import label
from .._wording.text import amount, percent, plural, ratio, ratio_at, shape_label
from .blocks import (
    MAX_OPEN_ROWS,
    AmountCell,
    Block,
    Bullets,
    Paragraph,
    RatioCell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
    shape_cells,
    shape_columns_of,
    value_cell,
)
from .closing import closing_blocks
from .comparison_json import metric_json

#: In the table of winners, these follow the dimensions and the knobs.
WINNER_COLUMNS = ("value", "default_value", "unit", "speedup", "tied")
#: Where a spreadsheet would start a formula. Some also split cells at a semicolon or a tab.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+@-])")


def tuning_headline(tuning: Tuning) -> str:
    configs = plural(len(tuning.configs), "configuration")
    cases = plural(len(tuning.cases), "case")
    default = "the default" if tuning.given_default else "the best single one"
    clauses = [f"The best of {configs} is known for {cases}"]
    if len(tuning.cases) == 1:
        (winner,) = tuning.winners
        value = amount(winner.value, tuning.metric.unit)
        clauses = [f"The best of {configs} is {shape_label(winner.best)}, at {value}"]
        if tuning.given_default and winner.speedup:
            clauses.append(f"that is {ratio(winner.speedup)} over the default")
    elif tuning.geomean:
        most = max(tuning.winners, key=lambda case: case.speedup or 0)
        peak = ratio_at(most.speedup or 0, most.shape, tuning.varying_dims)
        clauses = [
            f"The best of {configs} gains a geomean of {ratio(tuning.geomean)} over {default} "
            f"in {cases}, and up to {peak}"
        ]

    cover = tuning.cover
    if cover.share_of_best and len(tuning.cases) > 1:
        verb = "reaches" if len(cover.configs) == 1 else "together reach"
        shipped = plural(len(cover.configs), "configuration")
        clauses.append(f"{shipped} {verb} {percent(cover.share_of_best)} of the best")
    if tuning.failed:
        clauses.append(f"{tuning.failed:,} of {len(tuning.measurements):,} runs failed")
    return "; ".join(clauses) + "."


def tuning_answer(tuning: Tuning) -> list[Block]:
    facts = [f"Default: {shape_label(tuning.default)}"]
    facts += [
        f"Best over {label(impl)}: {ratio(speedup)}"
        for impl, speedup in tuning.over_references.items()
    ]
    return [
        Paragraph(tuning_headline(tuning), is_strong=True),
        Bullets(facts),
        _knob_table(tuning),
        _cover_table(tuning),
    ]


def _knob_table(tuning: Tuning) -> TableBlock:
    rows = [
        [
            label(knob.name),
            value_cell(knob.name, "" if knob.best_value is None else knob.best_value),
            ShareCell(knob.share_at_best),
            value_cell(knob.name, "" if knob.worst_value is None else knob.worst_value),
            ShareCell(knob.share_at_worst),
        ]
        for knob in tuning.knobs
    ]
    columns = left_columns("Knob", "Best value") + right_columns("Held there")
    return TableBlock(columns + left_columns("Worst value") + right_columns("Held there"), rows)


def _cover_table(tuning: Tuning) -> TableBlock:
    rows = [
        [number, *shape_cells(config, tuning.knob_names)]
        for number, config in enumerate(tuning.cover.configs, 1)
    ]
    return TableBlock(right_columns("To ship") + left_columns(*map(label, tuning.knob_names)), rows)


def winners_table(tuning: Tuning, fold: str = "") -> TableBlock:
    unit = tuning.metric.unit
    shape_columns, cells_of = shape_columns_of(tuning.varying_dims)
    rows = []
    for case in tuning.winners:
        row = [
            *cells_of(case.shape),
            *shape_cells(case.best, tuning.knob_names),
            AmountCell(case.value, unit),
        ]
        row.append(AmountCell(case.default_value, unit) if case.default_value else "")
        row.append(RatioCell(case.speedup) if case.speedup else "")
        rows.append(
            [*row, "" if case.verdict in (None, *CHANGED) else "the default ties", len(case.tied)]
        )
    columns = shape_columns + left_columns(*map(label, tuning.knob_names))
    columns += right_columns("Best", "Default", tuning.metric.words.name) + left_columns("")
    return TableBlock(columns + right_columns("Tied"), rows, fold)


def tuning_details(tuning: Tuning) -> list[Block]:
    method = [
        "This share of the best speed is left if one knob is fixed and the others are still tuned.",
        "The configurations to ship are the set that comes nearest to the best, if each shape "
        "uses the fastest of them.",
        f"Values: {describe_statistic(tuning.measurements)}.",
    ]
    fold = (
        f"The winners of all {plural(len(tuning.cases), 'case')}"
        if len(tuning.cases) > MAX_OPEN_ROWS
        else ""
    )
    return [winners_table(tuning, fold), *closing_blocks(tuning.rows, method, tuning.remarks)]


def winner_records(tuning: Tuning) -> tuple[list[str], list[list[object]]]:
    """The header and the rows, with the data's own names and unrounded values."""
    names: list[str] = []
    for dim in (*tuning.dims, *tuning.knob_names):
        names.append(unique_name(dim, [*WINNER_COLUMNS, *names]))
    rows: list[list[object]] = []
    for case in tuning.winners:
        figures = case.value, case.default_value, tuning.metric.unit, case.speedup, len(case.tied)
        rows.append(
            [*key_of(case.shape, tuning.dims), *key_of(case.best, tuning.knob_names), *figures]
        )
    return [*names, *WINNER_COLUMNS], rows


def winners_csv(tuning: Tuning) -> str:
    header, rows = winner_records(tuning)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_spreadsheet_cell, header))
    writer.writerows(map(_spreadsheet_cell, row) for row in rows)
    return text.getvalue()


def _spreadsheet_cell(value: object) -> object:
    """An apostrophe makes a spreadsheet take what follows as text."""
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def tuning_json(tuning: Tuning) -> dict[str, object]:
    return {
        "headline": tuning_headline(tuning),
        "metric": metric_json(tuning.metric),
        "geomean": tuning.geomean,
        "default": tuning.default,
        "configurations": len(tuning.configs),
        "failed": tuning.failed,
        "knobs": [knob._asdict() for knob in tuning.knobs],
        "cases": [case._asdict() for case in tuning.winners],
        "cover": tuning.cover._asdict(),
        "references": tuning.over_references,
        "notes": tuning.notes,
    }
