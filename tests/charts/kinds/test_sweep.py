import matplotlib as mpl
import numpy as np
import pytest

import kernelplots as kp
from support.drawing import words


def test_sweep_breaks_at_gaps_and_has_plain_ticks(write):
    ax = kp.sweep(
        kp.read(write("M,K,a_us,b_us\n128,7,20,10\n1024,7,OOM,200\n4096,7,5000,\n")), x="M"
    )
    lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    np.testing.assert_equal([lines["a"], lines["b"]], [[20, np.nan, 5000], [10, 200, np.nan]])
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    for expected in ("4096", "20 µs", "1 ms", "K=7", "1 measurement failed", "noise not measured"):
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
