"""Split a comparison by the dimensions that name a kind of case, such as a dtype or an operator."""

from .._model.shape import Value
from .comparison import Comparison

_MAX_GROUPS = 200


def split_by_kind(comparison: Comparison) -> dict[str, dict[Value, Comparison]]:
    """For each such dimension, a comparison for each of its values."""
    splits = {}
    seen_partitions = set()
    for dim in comparison.varying_dims:
        if not _names_kinds(comparison, dim):
            continue
        parts = comparison.split(dim)

        # Two dimensions that split the cases alike would give the same table twice.
        partition = frozenset(part.rows for part in parts.values())
        covers_all = sum(map(len, partition)) == len(comparison.rows)
        if covers_all and partition not in seen_partitions:
            splits[dim] = parts
        seen_partitions.add(partition)
    return splits


def _names_kinds(comparison: Comparison, dim: str) -> bool:
    if dim == "impl":
        return True
    values = comparison.values(dim)
    if "shape" in dim.casefold() or not all(isinstance(value, str) for value in values):
        return False
    # With a value for each case, it names the cases themselves.
    return len(values) <= _MAX_GROUPS and len(values) < len(comparison.rows)
