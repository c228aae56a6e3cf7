import pytest

import kernelplots as kp
from support.samples import grid


def test_a_tolerance_for_a_finished_comparison_is_refused(write):
    with pytest.raises(kp.InputError, match="give them to compare"):
        kp.to_markdown(kp.compare(kp.read(write(grid()))), tolerance=0.1)
