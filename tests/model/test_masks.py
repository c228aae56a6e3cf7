import pytest

import kernelplots as kp


def test_mask_usage_is_immutable(write):
    masks = kp.read_masks(write("n,true,total\n1,2,4\n"))
    with pytest.raises(TypeError):
        masks.cases[0].shape["n"] = 2
    with pytest.raises(TypeError):
        masks.pool().cases[0].shape.update(n=2)
    with pytest.raises(AttributeError):
        masks.dims = ()
