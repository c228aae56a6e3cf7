import pytest

import kernelplots as kp


def test_points_that_group_thousands_are_recognised_without_any_comma(write):
    frame = kp.read(write("n\ta_ns\n1\t1.024\n2\t11.088.176\n")).to_frame()
    assert list(frame["value"]) == pytest.approx([1.024, 11088.176])
