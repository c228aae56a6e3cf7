"""Split a comparison by the dimensions that name a kind of case, such as a dtype or an operator."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._collections import unique
from .._model.dim_kinds import names_kernel
from .._model.enums import Verdict
from .._model.row import group_by_dims, varying_dims
from .._model.shape import Value
from .case import Case
from .comparison import Comparison

_MAX_GROUPS = 200
_MANY_CASES = 60
#: Kinds of case get a curve each if they are few, their geomeans differ by 10%, and they leave at
#: most this share of the variance unexplained.
_MAX_CURVES = 6
_DIFFERENT = 0.1
_UNEXPLAINED = 0.75


def split_by_kind(comparison: Comparison) -> dict[str, dict[Value, Comparison]]:
    """For each such dimension, a comparison for each of its values."""
    splits = {}
    seen_partitions = set()
    for dim in unique(filter(None, [comparison.group, *comparison.varying_dims])):
        if dim != comparison.group and not _names_kinds(comparison, dim):
            continue
        parts = comparison.groups if dim == comparison.group else comparison.split(dim)

        # Two dimensions that split the cases alike would give the same table twice.
        partition = frozenset(part.rows for part in parts.values())
        covers_all = sum(map(len, partition)) == len(comparison.rows)
        if dim == comparison.group or (covers_all and partition not in seen_partitions):
            splits[dim] = parts
        seen_partitions.add(partition)
    return splits


def _names_kinds(comparison: Comparison, dim: str) -> bool:
    if dim == "impl":
        return True
    values = comparison.values(dim)
    if "shape" in dim.casefold() or not all(isinstance(value, str) for value in values):
        return False
    if all(re.fullmatch(r"[\W\dx]+", str(value)) for value in values):  # Such as `64x128`.
        return False
    # With a value for each case or two, it names the cases themselves.
    cases_a_value = len(comparison.rows) / max(len(values), 1)
    is_few = len(values) <= _MAX_CURVES or names_kernel(dim)
    return len(values) <= _MAX_GROUPS and cases_a_value > (1 if is_few else 2)


def likely_group(comparison: Comparison) -> str | None:
    """The dimension that names the operators, where there are too many cases to name each."""
    if len(comparison.cases) <= _MANY_CASES:
        return None
    dims = [dim for dim in varying_dims(comparison.cases) if names_kernel(dim) or dim == "section"]
    return next((dim for dim in dims if _names_kinds(comparison, dim)), None)


def overall_verdict(comparison: Comparison) -> Verdict:
    """Of its geomean, which must clear the threshold with its whole interval."""
    assert comparison.geomean, "It has cases."
    low, high = comparison.interval or (comparison.geomean, comparison.geomean)
    edge = 1 + max(case.threshold for case in comparison.cases)
    if low > edge and comparison.counts[Verdict.FASTER]:
        return Verdict.FASTER
    if high < 1 / edge and comparison.counts[Verdict.SLOWER]:
        return Verdict.SLOWER
    return Verdict.INCONCLUSIVE


def geomean_case(comparison: Comparison, cases: Sequence[Case]) -> Case:
    """Stands for several cases in one cell. A failure of the candidate is not averaged away."""
    part = comparison.with_rows(cases)
    if broken := next((case for case in cases if case.is_broken), None):
        return broken
    if not part.geomean:
        return cases[0]
    low, high = part.interval or (None, None)
    return replace(
        part.cases[0], speedup=part.geomean, low=low, high=high, verdict=overall_verdict(part)
    )


def telling_dim(cases: Sequence[Case]) -> str | None:
    """The dimension of a few values that accounts for most of how the speedups differ, if any."""
    logs = np.log([case.speedup for case in cases])
    explained = {}
    for dim in varying_dims(cases):
        kinds = group_by_dims(cases, [dim])
        if len(kinds) <= _MAX_CURVES and (None,) not in kinds:
            own_logs = [np.log([case.speedup for case in own]) for own in kinds.values()]
            means = [own.mean() for own in own_logs]
            within = sum(len(own) * own.var() for own in own_logs) / len(cases)
            if np.ptp(means) > _DIFFERENT and within < _UNEXPLAINED * logs.var():
                explained[dim] = logs.var() - within
    return max(explained, key=explained.__getitem__, default=None)
