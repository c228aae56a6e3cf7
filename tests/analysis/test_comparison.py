import pickle

import pytest

import kernelplots as kp


def test_the_interval_of_the_geomean_joins_the_geomeans_of_the_bounds(cli, write):
    # The cases are 2 (1 to 4) and 8 (4 to 9), so the geomean is 4 (2 to 6).
    rows = [
        "N,impl,median_us,min_us,max_us",
        "1,base,20,10,40",
        "1,new,10,10,10",
        "2,base,80,40,90",
        "2,new,10,10,10",
    ]
    write("\n".join(rows) + "\n")

    comparison = kp.compare(kp.read("results.csv"), baseline="base", candidate="new")
    answer = cli("compare", "results.csv", "--json").json

    assert comparison.interval == pytest.approx((2, 6))
    assert "4.00× (2.00 to 6.00)" in comparison.headline
    assert answer["low"] == pytest.approx(2)
    assert answer["high"] == pytest.approx(6)


def test_a_comparison_pickles(write):
    comparison = kp.compare(kp.read(write("n,base_us,new_us\n1,4,2\n2,4,OOM\n")))
    again = pickle.loads(pickle.dumps(comparison))
    assert (again.headline, again.notes) == (comparison.headline, comparison.notes)
    assert again.where(n=1).geomean == 2
