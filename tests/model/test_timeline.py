import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kernelplots._model.timeline import Lane, Timeline, covered_shares, length_of, union

SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 10)), max_size=8)


def as_spans(pairs):
    return np.array([(start, start + length) for start, length in pairs], float).reshape(-1, 2)


def ticks(pairs):
    return {tick for start, length in pairs for tick in range(start, start + length)}


@given(SPANS)
def test_a_union_covers_each_tick_once(pairs):
    spans = union(as_spans(pairs))
    assert length_of(spans) == len(ticks(pairs))
    assert set(np.flatnonzero(covered_shares(spans, np.arange(41.0)))) == ticks(pairs)


@given(st.lists(SPANS, min_size=1, max_size=4))
def test_idle_time_and_overlap_agree_with_counting(lanes):
    timeline = Timeline(
        label="",
        span_us=40,
        lanes={str(at): Lane(work=union(as_spans(pairs))) for at, pairs in enumerate(lanes)},
    )
    at_work = [sum(tick in ticks(pairs) for pairs in lanes) for tick in range(40)]
    assert timeline.idle_us == at_work.count(0)
    assert timeline.overlap_us == sum(count > 1 for count in at_work)
