import re

import pytest

import kernelplots as kp
from support.drawing import cells, tick_labels, words


def heat(write, speedups):
    rows = "".join(f"1,{n},{speedup * 100:.2f},100.01\n" for n, speedup in enumerate(speedups))
    return kp.heatmap(kp.compare(kp.read(write(f"M,N,base_us,new_us\n{rows}"))), x="N", y="M")


def test_where_every_cell_wins_the_colours_still_differ(write):
    ax = heat(write, [6, 7, 8, 9])
    reds = [colour[0] for _, colour in cells(ax)]
    assert reds == sorted(reds, reverse=True)
    assert reds[0] - reds[-1] > 0.4
    assert all(colour[2] > colour[0] for _, colour in cells(ax))
    assert "base faster" not in words(ax)


@pytest.mark.parametrize("speedups", [[0.85, 1.2], [0.05, 0.5, 20], [0.3, 0.9], [0.6, 1.7], [1.0]])
def test_the_bar_has_round_ticks(write, speedups):
    labels = tick_labels(heat(write, speedups).figure.axes[-1].yaxis)
    assert len(labels) > 1
    assert all(re.fullmatch(r"(0\.0*[1-9]5?|1\.[0-9]5?|[1-9]0*|2\.5)×", text) for text in labels)
