"""Mask usage in words, tables and JSON."""

from .._model.dimension import varying_dims
from .._model.masks import MaskUsage
from .._wording.text import percent, plural, shape_label
from .blocks import Rows


def headline(masks: MaskUsage) -> str:
    pooled = " and ".join(
        f"{percent(part.usage)} of {op} lanes" for op, part in masks.by_op().items()
    )
    worst, always = (
        min(masks.cases, key=lambda row: row.usage),
        sum(row.always_true for row in masks.cases),
    )
    at = shape_label(worst.shape, varying_dims(masks.cases))
    lowest = (
        f"; the lowest is {percent(worst.usage)} at {at}" if at and not worst.always_true else ""
    )
    return f"{pooled} are true{lowest}; the mask is always true in {always:,} of {plural(len(masks.cases), 'case')}."


def table(masks: MaskUsage) -> Rows:
    """The most wasteful come first."""
    dims = varying_dims(masks.cases) or list(masks.dims)
    rows = [
        [
            *(str(row.shape.get(dim, "")) for dim in dims),
            f"{row.true:,}",
            f"{row.total:,}",
            percent(row.usage),
            "always true: could be dropped"
            if row.always_true
            else f"wastes {plural(row.total - row.true, 'lane')}",
        ]
        for row in sorted(masks.cases, key=lambda row: row.usage)
    ]
    return Rows([*dims, "True lanes", "All lanes", "Usage", "Mask"], rows, "l" * len(dims) + "rrrl")


def as_json(masks: MaskUsage) -> dict[str, object]:
    def pooled(part: MaskUsage) -> dict[str, object]:
        return {
            "true": sum(row.true for row in part.cases),
            "total": sum(row.total for row in part.cases),
            "usage": part.usage,
        }

    cases = [
        {
            "shape": dict(row.shape),
            "true": row.true,
            "total": row.total,
            "usage": row.usage,
            "always_true": row.always_true,
        }
        for row in masks.cases
    ]
    ops = {op: pooled(part) for op, part in masks.by_op().items()}
    return {
        "headline": headline(masks),
        **pooled(masks),
        "ops": ops,
        "cases": cases,
        "notes": masks.notes,
    }
