"""Mask usage in words, tables and JSON."""

from operator import attrgetter

from .._model.masks import Lanes, MaskUsage, sum_lanes
from .._wording.labels import label
from .._wording.text import percent, plural, shape_label
from .blocks import CountCell, ShareCell, TableBlock, left_columns, right_columns, shape_cells


def masks_headline(masks: MaskUsage) -> str:
    shares = [f"{percent(part.usage)} of {op} lanes" for op, part in masks.by_op().items()]
    clauses = [f"{' and '.join(shares)} are true"]

    lowest = min(masks.cases, key=attrgetter("usage"))
    place = shape_label(lowest.shape, masks.varying_dims)
    if place and not lowest.always_true:
        clauses.append(f"the lowest is {percent(lowest.usage)} at {place}")

    always_true = sum(lanes.always_true for lanes in masks.cases)
    clauses.append(
        f"the mask is always true in {always_true:,} of {plural(len(masks.cases), 'case')}"
    )
    return "; ".join(clauses) + "."


def masks_table(masks: MaskUsage) -> TableBlock:
    """The most wasteful come first."""
    dims = masks.varying_dims or masks.dims
    rows = []
    for lanes in sorted(masks.cases, key=attrgetter("usage")):
        if lanes.always_true:
            remark = "always true: could be dropped"
        else:
            remark = f"wastes {plural(lanes.total - lanes.true, 'lane')}"
        figures = CountCell(lanes.true), CountCell(lanes.total), ShareCell(lanes.usage)
        rows.append([*shape_cells(lanes.shape, dims), *figures, remark])

    columns = left_columns(*map(label, dims)) + right_columns("True lanes", "All lanes", "Usage")
    return TableBlock(columns + left_columns("Mask"), rows)


def masks_json(masks: MaskUsage) -> dict[str, object]:
    return {
        "headline": masks_headline(masks),
        **_counts_json(sum_lanes(masks.cases)),
        "ops": {op: _counts_json(sum_lanes(part.cases)) for op, part in masks.by_op().items()},
        "cases": [
            {"shape": lanes.shape, **_counts_json(lanes), "always_true": lanes.always_true}
            for lanes in masks.cases
        ],
        "notes": masks.notes,
    }


def _counts_json(lanes: Lanes) -> dict[str, object]:
    return {"true": lanes.true, "total": lanes.total, "usage": lanes.usage}
