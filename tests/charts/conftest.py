import pytest

import kernelplots as kp
from support.samples import grid


@pytest.fixture
def results(write):
    write('{"device": "Test GPU"}', "results.meta.json")
    return kp.read(write(grid(lambda batch, n: {1: 2, 8: 1, 64: 0.5}[batch])))
