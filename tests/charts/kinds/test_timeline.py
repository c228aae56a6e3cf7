import pytest
from matplotlib.patches import StepPatch

import kernelplots as kp
from support.drawing import assert_legible
from support.samples import instruction, simulator_trace, trace


def test_timelines_share_one_time_scale(write):
    ax = kp.timeline(
        kp.read_profiles(old=write(trace(), "a.json"), new=write(trace(2), "b.json")), step=1
    )
    paths = [path for bars in ax.collections for path in bars.get_paths()]
    spans = sorted(tuple(path.get_extents().intervalx) for path in paths)
    assert spans == [(0, 10), (0, 20), (110, 120), (110, 120)]
    assert_legible(ax.figure)


def test_a_dense_lane_shows_its_busy_share_as_height(write):
    text = simulator_trace(*(instruction("VECTOR", at, 0.25) for at in range(35_000)))
    ax = kp.timeline(kp.read_timelines(write(text, "t.json")))
    (steps,) = [patch for patch in ax.patches if isinstance(patch, StepPatch)]
    tops, _, floors = steps.get_data()
    assert (floors - tops) / 0.72 == pytest.approx(0.25, abs=0.01)
    assert_legible(ax.figure)
