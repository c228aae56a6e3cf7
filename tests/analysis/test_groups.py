from pathlib import Path

import pytest

import kernelplots as kp
from support.drawing import cells, tick_labels

SUITE = "op,dtype,N,torch_us,mine_us\nadd,f16,1,40,10\nadd,f16,2,160,10\nadd,f32,1,10,10\nnorm,f16,1,10,40\n"


def test_operators_weigh_the_same_and_each_get_a_figure(cli, write):
    answer = cli("compare", write(SUITE), "--group", "op", "--json", "--out", "out").json
    assert (answer["geomean"], answer["geomean_of_groups"]) == pytest.approx((2, 1))
    assert {path.stem for path in Path("out").glob("*.png")} == {
        "speedup",
        "speedup_by_dtype",
        "speedup_add",
        "speedup_norm",
    }


def test_a_cell_of_a_suite_is_a_geomean_that_hides_no_failure(write):
    comparison = kp.compare(kp.read(write(SUITE + "norm,f16,2,10,OOM\n")), group="op")
    assert [text for text, _ in cells(kp.heatmap(comparison, x="dtype", y="op"))] == [
        "8.00",
        "1.00",
        "OOM",
        "–",
    ]
    assert tick_labels(kp.speedups(comparison).yaxis) == ["add", "norm"]


def test_one_report_covers_each_metric_in_its_own_words(cli, write):
    text = "N,impl,time_us,bandwidth_gbs,peak_mem_mb\n1,base,10,1,4\n1,new,5,2,8\n2,base,10,1,4\n2,new,5,2,8\n"
    answer = cli("compare", write(text), "--json", "--out", "out").json
    report = Path("out/report.md").read_text()
    assert [(each["name"], each["geomean"]) for each in answer["metrics"]] == [
        ("time", 2),
        ("memory", 0.5),
    ]
    assert (
        "| Memory (lower is better) | Memory saving | 0.50× | 0.50× | 0.50× | 2 larger |" in report
    )
    assert "](memory.png)" in report
