import pytest

import kernelplots as kp


def test_limits(write):
    many = kp.read(write("M,N,a_us,b_us\n" + "".join(f"{n},{n},2,1\n" for n in range(101))))
    with pytest.raises(kp.InputError, match="10,000 cells"):
        kp.heatmap(kp.compare(many), x="M", y="N")
    with pytest.raises(kp.InputError, match="limit is 64"):
        kp.facet(kp.bars, many, by="M")
