import pytest

import kernelplots as kp
from support.drawing import legend_texts, tick_labels, words
from support.samples import grid


@pytest.mark.parametrize("speedup", [0.04, 0.7, 0.99, 1.03, 1.37, 2.2, 47, 3000])
def test_a_speedup_axis_has_a_tick_beyond_each_value(write, speedup):
    comparison = kp.compare(kp.read(write(grid(lambda *_: speedup)))).where(batch=1)
    ticks = kp.speedups(comparison, x="N", line=True).get_yticks()
    assert min(ticks) <= comparison.worst.speedup and comparison.best.speedup <= max(ticks)


def test_ratio_bars_stand_on_zero(write):
    ax = kp.speedups(kp.compare(kp.read(write(grid(lambda *_: 0.5)))).where(batch=1), x="N")
    assert [(bar.get_y(), round(bar.get_height(), 1)) for bar in ax.patches] == [(0, 0.5)] * 3
    assert ax.get_ylim()[0] == 0


def test_a_kernel_against_a_copy_is_a_share_of_it(write):
    results = kp.read(write(grid(lambda *_: 0.8).replace("base", "copy")))
    comparison = kp.compare(results, baseline="copy", candidate="new").where(batch=1)
    ax = kp.speedups(comparison, x="N", line=True)
    assert (tick_labels(ax.yaxis)[0], ax.get_ylabel()) == ("0%", "Share of copy's speed")
    assert "slower" not in words(ax)


def test_kinds_of_case_that_differ_get_a_curve_each(write):
    text = grid(lambda batch, _: 2 if batch == 1 else 0.8, (1, 8), range(1, 41), samples=3)
    assert legend_texts(kp.speedups(kp.compare(kp.read(write(text))))) == ["batch=1", "batch=8"]
