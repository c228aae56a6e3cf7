import pytest
from matplotlib.figure import Figure

import kernelplots as kp
from kernelplots._charts.canvas.export import render_figure
from support.drawing import drawn, tick_labels


@pytest.mark.parametrize("own_axes", [False, True])
@pytest.mark.parametrize("scale", ["log", "linear"])
def test_another_scale_keeps_the_unit(results, scale, own_axes):
    ax = kp.sweep(results.where(batch=8), x="N", ax=Figure().subplots() if own_axes else None)
    ax.set_yscale(scale)
    labels = [text for text in tick_labels(ax.yaxis) if text != "0"]
    assert len(labels) > 1
    assert all(text.endswith(" µs") for text in labels)


def test_other_limits_get_ticks(results):
    ax = kp.sweep(results.where(batch=1), x="N")
    ax.set_ylim(1000, 5000)
    assert len(tick_labels(ax.yaxis)) > 2


def test_a_band_follows_its_lines_colour(results):
    ax = kp.sweep(results.where(batch=8), x="N")
    ax.lines[1].set_color("red")
    drawn(ax)
    assert [tuple(band.get_facecolor()[0]) == (1, 0, 0, 0.2) for band in ax.collections] == [
        False,
        True,
    ]


@pytest.mark.parametrize("chart", [kp.sweep, kp.bars])
def test_a_legend_of_the_users_is_the_only_one_in_a_build(results, chart):
    def draw():
        ax = chart(results.where(batch=8), x="N")
        ax.legend()
        return ax

    with kp.style(title="Mine"):
        svg = render_figure(draw, ["svg"]).images["svg"].decode()
        once = render_figure(draw).images["png"]
        redrawn = render_figure(lambda: drawn(draw())).images["png"]
    assert svg.count(">base</text>") == 1
    assert once == redrawn
