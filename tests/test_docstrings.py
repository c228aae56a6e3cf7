"""Every public function documents its parameters, and has an example that runs."""

import doctest
import inspect

import numpy as np
import pandas as pd
import pytest

import kernelplots as kp
from support.nights import one_step
from support.samples import grid, ncu_text, trace

DATA_TYPES = (
    kp.Results,
    kp.Comparison,
    kp.Breakdown,
    kp.MaskUsage,
    kp.Counters,
    kp.Timelines,
    kp.Ranking,
    kp.Tuning,
    kp.Roofline,
    kp.History,
)
PUBLIC = {name: getattr(kp, name) for name in kp.__all__}
PUBLIC |= {
    "values": kp.Results.values,
    "where": kp.Results.where,
    "derive": kp.Results.derive,
    "exclude": kp.Results.exclude,
    "reduce": kp.Results.reduce,
    "Results.to_frame": kp.Results.to_frame,
    "from_frame": kp.Results.from_frame,
    "Comparison.to_frame": kp.Comparison.to_frame,
    "Tuning.to_frame": kp.Tuning.to_frame,
    "passes": kp.Comparison.passes,
    "group": kp.Breakdown.group,
    "pool": kp.MaskUsage.pool,
}
#: These are not called with arguments by users.
WITHOUT_PARAMETERS = (*DATA_TYPES, kp.InputError, kp.Timer)


@pytest.mark.parametrize(
    "name", [name for name in PUBLIC if PUBLIC[name] not in WITHOUT_PARAMETERS]
)
def test_each_parameter_is_described(name):
    for parameter in inspect.signature(PUBLIC[name]).parameters:
        assert parameter == "self" or f"{parameter}: " in PUBLIC[name].__doc__


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(write, name):
    for file in ("results.csv", "int4.csv", "int8.csv"):
        write(grid(), file)
    write(trace(), "trace.json")
    write(ncu_text(), "ncu.txt")
    write(one_step(), "nightly.csv")
    write("seq_len,true_lanes,total_lanes\n2,2,4\n6,6,6\n", "masks.csv")
    write("n,impl,time_us,error\n1,a,5,1e-4\n1,b,4,1e-2\n", "errors.csv")

    names = {"kp": kp, "np": np, "pd": pd, "__name__": "example"}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    assert example.examples
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0
