import numpy as np
import pytest

import kernelplots as kp
from support.drawing import tick_labels, words


@pytest.mark.parametrize("chart", [kp.sweep, kp.bars])
@pytest.mark.parametrize("unit", ["GFLOP/s", "TFLOP/s"])
def test_a_rate_is_shown_in_the_unit_that_suits_it(write, chart, unit):
    ax = chart(kp.read(write(f"N,mine ({unit})\n1,12.5\n2,25.5\n4,41.5\n")), x="N")
    assert f"Throughput ({unit})" in words(ax)
    assert "40" in tick_labels(ax.yaxis)


def test_a_wide_range_of_times_has_no_thousands_of_microseconds(write):
    ax = kp.sweep(kp.read(write("N,time_us\n1,8.5\n4,90.5\n16,900.5\n64,9500.5\n")), x="N")
    assert {label.split()[1] for label in tick_labels(ax.yaxis)} == {"ms"}


def test_a_few_scattered_sizes_are_labelled_from_end_to_end(write):
    sizes = [1000, 10**4, 10**6, 2 * 10**6, 4 * 10**6, 10**8, 5 * 10**8]
    results = kp.read(write("N,old_us,new_us\n" + "".join(f"{n},{n}.5,{n}.25\n" for n in sizes)))
    ax = kp.sweep_speedup(kp.compare(results), x="N").figure.axes[0]
    ticks = ax.get_xticks()
    assert len(ticks) > 2 and len(set(np.diff(np.log10(ticks)).round(6))) == 1
