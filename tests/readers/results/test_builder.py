from pathlib import Path

import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    "text",
    [
        "N,impl,time_us,occupancy_pct\n8,base,10,90.5\n8,new,10,9.5\n",
        "N,impl,time_us,occupancy_pct\n8,base,10,90.5%\n8,new,10,9.5%\n",
        "N,base_us,new_us,base_occupancy_pct,new_occupancy_pct\n8,10,10,90.5,9.5\n",
        "N,impl,trial,time_us,occupancy_pct\n8,base,0,10,90\n8,base,1,10,91\n8,new,0,10,9.5\n",
    ],
)
def test_a_counter_is_kept_and_drawn_but_never_gates(cli, write, text):
    (case,) = kp.compare(kp.read(write(text))).cases
    values = [dict(side.counters) for side in case.sides]
    assert values == [{"occupancy_pct": 90.5}, {"occupancy_pct": 9.5}]
    assert cli("compare", write(text), "--fail-on-regression", "--out", "out").status == 0
    assert Path("out/occupancy_pct.png").exists()


def test_a_swept_occupancy_stays_a_dimension(write):
    assert kp.read(write("occupancy,impl,time_us\n1,a,10\n2,a,8\n")).values("occupancy") == [1, 2]


def test_any_column_can_be_declared_a_counter(write):
    results = kp.read(write("N,impl,time_us,stalls\n8,a,10,3\n"), counters=["stalls"])
    assert results.rows[0].counters == (("stalls", 3),)
