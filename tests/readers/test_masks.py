import pytest

import kernelplots as kp
from support.samples import triton_viz


@pytest.mark.parametrize(
    "table",
    ["true_lanes,total_lanes\n2,4\n6,6\n", "masked,total\n2,4\n0,6\n", "True,False\n2,2\n6,0\n"],
)
def test_usage_is_pooled_over_lanes(write, table):
    assert kp.read_masks(write(table)).usage == 0.8


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("true,total\n5,4\n", "line 2: the counts do not add up"),
        ("true,total\n1.5,4\n", "not a count"),
        ("n,usage_pct\n1,50\n", "--true"),
        (triton_viz(8, 2)[:90], "cut short"),
    ],
    ids=range(4),
)
def test_bad_counts(cli, write, content, message):
    assert message in cli("masks", write(content)).err


def test_a_total_row_is_not_counted_again(write):
    masks = kp.read_masks(write("kernel,true,total\na,1,4\nb,2,4\nTotal,3,8\n"))
    assert [case.true for case in masks.cases] == [1, 2]
