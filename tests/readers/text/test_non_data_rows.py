import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    "text",
    [
        ",old,,new,\nN,time (us),GB/s,time (us),GB/s\n1,10,1,40,2\n",
        "Run 7\n,old,old,new,new\nN,us,GB/s,us,GB/s\n1,10,1,40,2\n",
        "N,old (us),,new (us),\n,mean,std,mean,std\n1,10,1,40,2\n",
        "| | old | | new | |\n|-|-|-|-|-|\n| N | mean (us) | std | mean (us) | std |\n|1|10|1|40|2|\n",
    ],
)
def test_a_header_in_two_rows_names_each_implementation(write, text):
    comparison = kp.compare(kp.read(write(text)))
    assert (comparison.baseline, comparison.candidate, comparison.geomean) == ("old", "new", 0.25)
    assert [case.shape for case in comparison.cases] == [{"N": 1}]


def test_a_first_row_of_failures_is_no_header(write):
    results = kp.read(write("op,a_us,a_us\nx,OOM,OOM\ny,1,2\n"))
    assert results.values("op") == ["x", "y"]


def test_a_chinese_total_is_no_case(write):
    results = kp.read(write("任务,old_ms,new_ms\n加法,4,2\n乘法,8,2\n两项合计,12,4\n"))
    assert results.values("任务") == ["加法", "乘法"]
