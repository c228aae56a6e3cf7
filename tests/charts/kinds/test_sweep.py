import matplotlib as mpl
import numpy as np
import pytest

import kernelplots as kp
from support.drawing import is_grey, legend_texts, tick_labels, words


def test_sweep_breaks_at_gaps_and_has_plain_ticks(write):
    ax = kp.sweep(
        kp.read(write("M,K,a_us,b_us\n128,7,20,10\n1024,7,OOM,200\n4096,7,5000,\n")), x="M"
    )
    lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    np.testing.assert_equal([lines["a"], lines["b"]], [[20, np.nan, 5000], [10, 200]])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    for expected in (
        "4096",
        "0.02 ms",
        "1 ms",
        "K=7",
        "1 measurement failed",
        "noise not measured",
    ):
        assert expected in words(ax)


def test_sweep_bands_hues_and_reference(results):
    ax = kp.sweep(results, x="N", hue="batch", reference="base")
    solid = [line for line in ax.lines if line.get_linestyle() == "-"]
    brightness = [sum(mpl.colors.to_rgb(line.get_color())) for line in solid]
    assert (len(solid), len(ax.lines), len(ax.collections)) == (3, 6, 6)
    assert brightness == sorted(brightness, reverse=True)


def test_levels_may_have_labels(write):
    results = kp.read(write("n,a_us\n1,2\n2,3\n"))
    ax = kp.sweep(results, x="n", reference={"floor": 1, "budget": np.int64(50)})
    assert "budget (50.0 µs)" in words(ax)
    assert ax.get_ylim()[1] >= 50
    for unusable in ([1, 2], {"peak": "high"}, float("nan")):
        with pytest.raises(kp.InputError, match="not understood"):
            kp.sweep(results, x="n", reference=unusable)


def test_a_line_does_not_break_where_only_another_has_a_point(write):
    ax = kp.sweep(kp.read(write("N,impl,time_us\n1,a,1\n4,a,4\n2,b,2\n3,b,3\n")), x="N")
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[1, 1], [4, 4]], [[2, 2], [3, 3]]]


def test_dimensions_that_move_together_are_shown_together(write):
    text = "rows,cols,K,time_us\n1024,8192,1024,9\n2048,512,2048,1\n4096,4096,4096,18\n"
    ax = kp.sweep(kp.read(write(text)), x="rows")
    assert tick_labels(ax.xaxis) == ["1024×8192", "2048×512", "4096×4096"]
    assert ax.get_xlabel() == "(rows = K) × cols"
    assert "varies" not in words(ax)


@pytest.mark.parametrize(
    ("times", "scale", "bottom"), [((100, 104), "linear", 90), ((10, 30), "linear", 0)]
)
def test_only_a_close_race_leaves_zero_out(write, times, scale, bottom):
    ax = kp.sweep(kp.read(write("N,a_us,b_us\n1,{0},{1}\n2,{0},{1}\n".format(*times))), x="N")
    assert ax.get_yscale() == scale
    assert bottom <= ax.get_ylim()[0] <= bottom * 1.08


def test_one_slow_kernel_does_not_flatten_the_rest(write):
    ax = kp.sweep(kp.read(write("N,a_us,b_us,c_us\n1,90,11,12\n2,99,12,13\n")), x="N")
    assert ax.get_yscale() == "log"


def test_the_legend_has_no_entry_without_a_line(write):
    text = (
        "N,depth,impl,time_us\n1,1,new,4\n2,1,new,5\n1,2,new,3\n2,2,new,4\n1,,copy,1\n2,,copy,2\n"
    )
    ax = kp.sweep(kp.read(write(text)), x="N", hue="depth", reference="copy")
    assert legend_texts(ax) == ["depth=1", "2", "copy"]


def test_short_names_among_long_ones_are_labelled_alike_and_a_baseline_is_quiet(write):
    rows = [
        f"{matrix},{order},{n},{n + 0.5}"
        for matrix in ("ldoor", "F1")
        for order in ("naive", "rcm", "nd")
        for n in (1, 2, 4)
    ]
    results = kp.read(write("\n".join(["matrix,order,N,time_us", *rows])))
    figure = kp.facet(kp.sweep, results, by="matrix", x="N", hue="order")
    assert legend_texts(figure) == ["naive", "rcm", "nd"]
    assert [ax.get_title() for ax in figure.axes] == ["ldoor", "F1"]
    assert [is_grey(line.get_color()) for line in figure.axes[0].lines] == [True, False, False]
