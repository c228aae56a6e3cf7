import pytest

import kernelplots as kp


@pytest.mark.parametrize("chart", [kp.sweep, kp.bars, kp.distribution])
def test_a_hidden_dimension_is_an_error(results, chart):
    with pytest.raises(kp.InputError, match=r"batch varies \(1, 8, 64\) but is not on the figure"):
        chart(results, x="N")
