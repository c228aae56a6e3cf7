import pytest

import kernelplots as kp

BOTH = """impl,N,avg_latency,throughput,peak_memory
old,1,8.5,100.5,7.5
new,1,4.25,301.5,7.5
"""


@pytest.mark.parametrize(("unit", "speedup"), [("us", 2), ("GB/s", 3), ("MB", 1)])
def test_a_given_unit_goes_to_the_columns_that_can_be_in_it(write, unit, speedup):
    results = kp.read(write(BOTH), unit=unit)
    assert len(results.metrics) == 1
    assert kp.compare(results).geomean == pytest.approx(speedup)


def test_the_user_is_believed_where_no_column_fits(write):
    results = kp.read(write("impl,N,throughput\nold,1,8.5\nnew,1,4.25\n"), unit="us")
    assert kp.compare(results).geomean == 2


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        (
            "mmlu_acc (%),ppl",
            ("84.2,5.9", "81.9,6.2"),
            {"mmlu accuracy": (84.2, True), "perplexity": (5.9, False)},
        ),
        (
            "a_accuracy_pct,b_accuracy",
            ("70.5,0.25", "60.5,0.35"),
            {"a accuracy": (70.5, True), "b accuracy": (25, True)},
        ),
        ("accuracy", ("1e-4", "2e-4"), {}),
        ("acc", ("16", "32"), {}),
    ],
)
def test_model_quality_is_a_metric_only_where_its_numbers_say_so(write, header, cells, expected):
    results = kp.read(write(f"impl,time_us,{header}\nbase,2,{cells[0]}\nnew,1,{cells[1]}\n"))
    for each in (results, kp.Results.from_frame(results.to_frame())):
        rows = [row for row in each.rows if row.impl == "base" and row.metric.name != "time"]
        assert {
            row.metric.name.removesuffix(" %"): (row.value, row.metric.higher_is_better)
            for row in rows
        } == expected
