import pytest
from matplotlib.patches import Rectangle

import kernelplots as kp
from support.drawing import words
from support.samples import grid


@pytest.fixture
def results(write):
    return kp.read(write(grid()))


def test_a_note_points_at_its_measurement(results):
    ax = kp.mark_case(kp.sweep(results.where(batch=1), x="N"), "$5", impl="new", N=1024)
    (row,) = results.where(batch=1, impl="new", N=1024).rows
    assert [(note.get_text(), note.xy) for note in ax.texts] == [(r"\$5", (1024, row.value))]


def test_a_cell_is_framed_and_a_line_falls_between_columns(results):
    ax = kp.heatmap(kp.compare(results), x="N", y="batch")
    kp.mark_line(kp.mark_case(ax, "Spills", batch=64, N=1024), "L2", N=2000)
    assert [patch.get_xy() for patch in ax.patches if type(patch) is Rectangle] == [(0.5, 1.5)]
    assert ax.lines[0].get_xdata() == [1.5, 1.5]
    assert "Spills" in words(ax)


def test_a_mark_that_has_no_one_place_is_refused(results):
    ax = kp.sweep(results.where(batch=1), x="N")
    with pytest.raises(kp.InputError, match="2 match"):
        kp.mark_case(ax, "Which?", N=128)
    with pytest.raises(kp.InputError, match="No axis of the chart reaches"):
        kp.mark_line(ax, "Far", N=10**9)
