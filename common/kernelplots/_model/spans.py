"""Stretches of time, as an array with a row of start and end for each."""

import numpy as np

from .measurement import Floats

NO_SPANS: Floats = np.zeros((0, 2))


def union(*parts: Floats) -> Floats:
    """The same time as spans that are in order and do not overlap."""
    spans = np.concatenate([NO_SPANS, *parts])
    if not len(spans):
        return spans
    # Sorted apart, starts and ends still cover the same time, and a gap shows between neighbours.
    starts, ends = np.sort(spans[:, 0]), np.sort(spans[:, 1])
    is_gap = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.r_[True, is_gap]], ends[np.r_[is_gap, True]]])


def length_of(spans: Floats) -> float:
    """To a picosecond, so that spans which only touch leave no overlap from rounding."""
    return round(float((spans[:, 1] - spans[:, 0]).sum()), 6)


def covered_shares(spans: Floats, edges: Floats) -> Floats:
    """How much of each bin is covered by spans that `union` gave."""
    if not len(spans):
        return np.zeros(len(edges) - 1)
    lengths = spans[:, 1] - spans[:, 0]
    so_far = np.cumsum(lengths)
    covered = np.column_stack([so_far - lengths, so_far])
    return np.diff(np.interp(edges, spans.ravel(), covered.ravel())) / np.diff(edges)
