import pytest

import kernelplots as kp
from kernelplots._model.metric import parse_unit

# The direction of units


@pytest.mark.parametrize(
    "unit",
    ["GB/s", "TiB/s", "TFLOP/s", "GFLOPS", "tokens/s", "items/s", "TOPS", "GOPS", "fps", "qps"],
)
def test_twice_as_much_of_a_rate_is_a_speedup(write, unit):
    results = kp.read(write(f"N,impl,value,unit\n1,base,10,{unit}\n1,new,20,{unit}\n"))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.metric.higher_is_better is True
    assert comparison.geomean == pytest.approx(2)
    assert comparison.cases[0].verdict == "faster"


@pytest.mark.parametrize("unit", ["ns", "us", "ms", "s", "cycles", "bytes", "MB", "GiB"])
def test_twice_as_much_time_or_memory_is_a_regression(write, unit):
    results = kp.read(write(f"N,impl,value,unit\n1,base,10,{unit}\n1,new,20,{unit}\n"))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.metric.higher_is_better is False
    assert comparison.geomean == pytest.approx(0.5)
    assert comparison.cases[0].verdict == "slower"


@pytest.mark.parametrize(("better", "speedup"), [("higher", 2), ("lower", 0.5)])
def test_an_unknown_unit_takes_the_direction_it_is_given(write, better, speedup):
    write("N,impl,value\n1,base,10\n1,new,20\n")
    results = kp.read("results.csv", unit="joules", better=better)

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.geomean == pytest.approx(speedup)


def test_a_lower_error_is_better(write):
    results = kp.read(write("N,impl,time_us,error\n1,mine,10,0.001\n"))

    directions = {metric.name: metric.higher_is_better for metric in results.metrics}

    assert directions == {"time": False, "error": False}


def test_a_time_may_be_for_one_of_anything_but_another_unit():
    assert parse_unit("ns/MAC") == parse_unit("ns") and parse_unit("ms/token") == parse_unit("ms")
    assert parse_unit("ms/sec") is None
