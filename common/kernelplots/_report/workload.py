"""A comparison by calls, in words, a table and JSON."""

from collections.abc import Sequence

from .._analysis.workload import Weighted
from .._wording.text import duration, plural, ratio_with_interval, shape_label
from .blocks import (
    AmountCell,
    Block,
    Cell,
    CountCell,
    Heading,
    NumberCell,
    ShareCell,
    TableBlock,
    left_columns,
    right_columns,
    shape_columns_of,
)

_MAX_ROWS = 15


def weighted_clause(weighted: Weighted) -> str:
    times = f"from {duration(weighted.before_us)} to {duration(weighted.after_us)}"
    clause = f"by calls it is {ratio_with_interval(weighted.speedup, weighted.interval)}, {times}"
    if weighted.unmeasured:
        clause += f", without {plural(len(weighted.unmeasured), 'shape')} of the workload"
    return clause


def workload_blocks(weighted: Weighted, dims: Sequence[str]) -> list[Block]:
    shape_columns, cells_of = shape_columns_of(dims)
    rows = []
    for each in weighted.contributions:
        times = [AmountCell(time, "µs") for time in (each.before_us, each.after_us, each.saved_us)]
        rows.append(
            [
                *cells_of(each.shape),
                _calls_cell(each.calls),
                *times,
                ShareCell(each.before_us / weighted.before_us),
            ]
        )
    columns = shape_columns + right_columns("Calls", "Before", "After", "Saved", "Share before")

    blocks: list[Block] = [Heading("By calls"), TableBlock(columns, rows[:_MAX_ROWS])]
    if len(rows) > _MAX_ROWS:
        blocks.append(TableBlock(columns, rows[_MAX_ROWS:], f"{len(rows) - _MAX_ROWS:,} more"))
    if weighted.unmeasured:
        missing = [[shape_label(shape), _calls_cell(calls)] for shape, calls in weighted.unmeasured]
        blocks.append(TableBlock(left_columns("Not measured") + right_columns("Calls"), missing))
    return blocks


def _calls_cell(calls: float) -> Cell:
    return CountCell(int(calls)) if calls == int(calls) else NumberCell(calls)


def weighted_json(weighted: Weighted) -> dict[str, object]:
    low, high = weighted.interval or (None, None)
    return {
        "speedup": weighted.speedup,
        "low": low,
        "high": high,
        "before_us": weighted.before_us,
        "after_us": weighted.after_us,
        "cases": [each._asdict() | {"saved_us": each.saved_us} for each in weighted.contributions],
        "unmeasured": [each._asdict() for each in weighted.unmeasured],
    }
