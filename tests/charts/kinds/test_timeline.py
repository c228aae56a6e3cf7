import kernelplots as kp
from support.drawing import assert_legible
from support.samples import trace


def test_timelines_share_one_time_scale(write):
    ax = kp.timeline(
        kp.read_profiles(old=write(trace(), "a.json"), new=write(trace(2), "b.json")), step=1
    )
    spans = [
        [tuple(path.get_extents().intervalx) for path in bars.get_paths()]
        for bars in ax.collections
    ]
    assert spans == [[(0, 10), (110, 120)], [(0, 20), (110, 120)]]
    assert_legible(ax.figure)
