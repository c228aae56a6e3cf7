import pytest

import kernelplots as kp


def test_distribution_shows_every_sample(results, write):
    assert [
        len(line.get_ydata()) for line in kp.distribution(results.where(batch=1, N=128)).lines
    ] == [20, 20]
    with pytest.raises(kp.InputError, match="no raw samples"):
        kp.distribution(kp.read(write("n,a_us\n1,2\n")))
