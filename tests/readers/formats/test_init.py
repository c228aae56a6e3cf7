import gzip

import pytest

import kernelplots as kp
from support.samples import RESULTS


def times(comparison):
    return [side.value for case in comparison.cases for side in case.sides]


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize(
    "save", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_each_format_gives_the_same_times(write, name, save):
    text, baseline, candidate = RESULTS[name]
    comparison = kp.compare(
        kp.read(write(save(text), "file")), baseline=baseline, candidate=candidate
    )
    assert times(comparison) == pytest.approx([10, 5, 80, 10])
    assert comparison.geomean == pytest.approx(4)
    assert not comparison.unmatched


@pytest.mark.parametrize(
    "name", ["pto", "liger", "gbench json", "gbench csv", "nvbench", "pytest-benchmark"]
)
def test_spread_is_used_where_the_format_has_it(write, name):
    text, baseline, candidate = RESULTS[name]
    assert kp.compare(kp.read(write(text)), baseline=baseline, candidate=candidate).interval
