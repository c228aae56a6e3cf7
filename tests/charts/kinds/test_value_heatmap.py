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
