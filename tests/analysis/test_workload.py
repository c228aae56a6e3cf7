from pathlib import Path

import pytest

import kernelplots as kp
from support.drawing import words

TIMES = "M,torch_us,mine_us\n1,10.0,12.0\n64,100.0,50.0\n4096,1000.0,400.0\n"


@pytest.mark.parametrize(
    "text",
    [
        "M,calls,torch_us,mine_us\n1,10000,10.0,12.0\n64,10,100.0,50.0\n4096,1,1000.0,400.0\n",
        "M,torch_us,mine_us,calls\n1,10.0,12.0,10000\n64,100.0,50.0,10\n4096,1000.0,400.0,1\n",
    ],
)
def test_a_gain_in_the_geomean_can_be_a_loss_by_calls(cli, write, text):
    answer = cli("compare", write(text), "--weight", "calls", "--json", "--out", "out").json
    assert answer["weighted"]["speedup"] == pytest.approx(102_000 / 120_900)
    assert (
        answer["weighted"]["cases"][0]["shape"],
        answer["weighted"]["cases"][0]["saved_us"],
    ) == ({"M": 1}, -20_000)
    assert "by calls it is 0.84×" in answer["headline"]
    assert "](workload.png)" in Path("out/report.md").read_text()


def test_a_workload_adds_up_repeats_and_lists_what_was_not_measured(write):
    workload = write("layer,m,Call count\nq,1,4000\nk,1.0,6000\nv,64,10\no,7,90\n", "calls.csv")
    comparison = kp.compare(kp.read(write(TIMES)), workload=workload)
    assert comparison.weighted.speedup == pytest.approx(101_000 / 120_500)
    assert comparison.weighted.unmeasured == (({"M": 7}, 90),)
    assert any("M=7" in note for note in comparison.notes)
    assert "20.0 ms lost" in words(kp.workload_chart(comparison))


@pytest.mark.parametrize(
    ("times", "workload", "message"),
    [
        (TIMES, "M,calls\n1,-3\n", "line 2"),
        (TIMES, "M,how_often\n1,3\n", "counts the calls"),
        (TIMES, "M,K,calls\n1,2,3\n", "no dimension 'K'"),
        (TIMES, "M,calls\n5,3\n", "no shape that the workload calls"),
        ("M,dtype,a_us,b_us\n1,x,2,1\n1,y,2,1\n", "M,calls\n1,3\n", "differ in dtype"),
        ("M,a_tflops,b_tflops\n1,2,1\n", "M,calls\n1,3\n", "needs times"),
    ],
)
def test_a_workload_that_does_not_fit_is_refused(cli, write, times, workload, message):
    done = cli("compare", write(times), "--workload", write(workload, "calls.csv"))
    assert (done.status, message in done.err) == (2, True), done.err
