import pytest

import kernelplots as kp
from support.drawing import cells

COPY = "M,N,copy_gbs,mine_gbs\n1,1,100,50\n1,2,200,190\n"


@pytest.mark.parametrize(("reference", "shares"), [("copy", ["50%", "95%"]), (400, ["12%", "48%"])])
def test_cells_are_shares_of_the_reference(write, reference, shares):
    results = kp.read(write(COPY))
    if reference == 400:
        results = results.where(impl="mine")
    (low, warm), (high, cool) = cells(kp.heatmap(results, x="N", y="M", reference=reference))
    assert [low, high] == shares
    assert warm[0] - warm[2] > cool[0] - cool[2]


def test_a_share_of_a_time_is_a_share_of_its_speed(write):
    ax = kp.heatmap(
        kp.read(write("M,N,copy_us,mine_us\n1,1,10,40\n")), x="N", y="M", reference="copy"
    )
    assert cells(ax)[0][0] == "25%"
