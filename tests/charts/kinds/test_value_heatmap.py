import numpy as np
import pytest

import kernelplots as kp
from support.drawing import cells


def test_one_implementation_gives_a_heatmap_of_values(write):
    results = kp.read(write("M,N,gbs,other_gbs\n1,1,10,1\n1,2,1000,1\n"))
    assert [
        label for label, _ in cells(kp.heatmap(results.where(impl="kernel"), x="N", y="M"))
    ] == ["10.0", "1000"]
    with pytest.raises(kp.InputError, match="compare"):
        kp.heatmap(results, x="N", y="M")


@pytest.mark.parametrize("other", ["0", "0.001"])
def test_an_error_of_zero_is_drawn(write, other):
    results = kp.read(write(f"m,n,time_us,error\n1,1,5,0\n1,2,6,{other}\n"))
    ax = kp.heatmap(results, x="n", y="m", metric="error")
    ax.figure.canvas.draw()
    assert ax.collections[1].labels[0] == "0"


@pytest.mark.parametrize(("column", "best"), [("time_us", 0), ("bandwidth_gbs", 1)])
def test_the_best_cell_has_the_strongest_colour(write, column, best):
    ax = kp.heatmap(kp.read(write(f"M,N,{column}\n1,1,10\n1,2,90\n")), x="N", y="M")
    assert np.argmin([sum(colour) for _, colour in cells(ax)]) == best
