import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelplots as kp
from support.samples import ROOT, grid
from support.strategies import seeds


def mixed(seed, samples):
    random = np.random.default_rng(seed)
    return grid(
        lambda *_: random.choice([0.8, 0.97, 1, 1.03, 1.3]), samples=samples, noise=0.015, seed=seed
    )


def outcomes(comparison):
    return {
        tuple(case.shape.values()): (pytest.approx(case.speedup), case.verdict)
        for case in comparison.cases
    }


@given(seeds, st.sampled_from([1, 3, 9, 61]))
def test_swapping_sides_inverts_everything(write, seed, samples):
    results = kp.read(write(mixed(seed, samples)))
    forth, back = kp.compare(results, baseline="base"), kp.compare(results, baseline="new")
    for one, other in zip(forth.cases, back.cases, strict=True):
        assert one.speedup * other.speedup == pytest.approx(1)
        assert (one.low or 1) * (other.high or 1) == pytest.approx(1)
        assert other.verdict == {"faster": "slower", "slower": "faster"}.get(
            one.verdict, one.verdict
        )


@given(seeds)
def test_row_order_units_and_rates_change_nothing(write, seed):
    header, *rows = mixed(seed, 9).splitlines()
    expected = outcomes(kp.compare(kp.read(write("\n".join([header, *rows, ""])))))
    np.random.default_rng(seed).shuffle(rows)
    for unit, convert in {
        "time_us": float,
        "time_s": lambda t: t / 1e6,
        "gbs": lambda t: 5000 / t,
    }.items():
        lines = [
            f"{row.rpartition(',')[0]},{convert(float(row.rpartition(',')[2]))!r}" for row in rows
        ]
        comparison = kp.compare(
            kp.read(write("\n".join([header.replace("time_us", unit), *lines, ""])))
        )
        assert {
            tuple(case.shape.values()): (case.speedup, case.verdict) for case in comparison.cases
        } == expected


def test_identical_kernels_on_a_real_gpu_show_no_change():
    control = kp.read(ROOT / "block_rotate_fp16/data/rotate.csv").where(depth=1)
    assert (
        "no measurable change"
        in kp.compare(control, baseline="single", candidate="pipelined").headline
    )


def test_each_case_is_compared_in_a_metric_that_it_has(cli, write):
    rows = "x,a,1000,ops/s\nx,b,400,ops/s\ny,a,50,ms\ny,b,25,ms\nz,a,9,MB\nz,b,90,MB\n"
    found = cli("compare", write("name,impl,score,unit\n" + rows), "--json", "--out", "out").json
    assert {case["shape"]["name"]: case["speedup"] for case in found["cases"]} == {"x": 0.4, "y": 2}
    assert [case["speedup"] for case in found["other_metrics"]] == [0.1]
    assert "over 2 of 3 cases" in found["headline"]


def test_a_repeated_baseline_is_the_best_of_them_in_each_case(cli, write):
    path = write("M,torch_us,cutlass_us,mine_us\n1,10,20,5\n2,40,15,30\n4,50,,10\n8,OOM,24,12\n")
    flags = ["--baseline", "torch", "--baseline", "cutlass", "--json", "--out", "out"]
    found = cli("compare", path, *flags).json
    assert [(case["against"], case["speedup"]) for case in found["cases"]] == [
        ("torch", 2),
        ("cutlass", 0.5),
        ("torch", 5),
        ("cutlass", 2),
    ]
    assert found["baseline"] == "the best of torch and cutlass"
    assert "only one" in cli("compare", path, "--candidate", "mine", "--candidate", "torch").err


def test_of_several_baselines_the_highest_throughput_is_the_one_to_beat(write):
    results = kp.read(write("N,slow_tflops,fast_tflops,mine_tflops\n1,10,40,20\n"))
    (case,) = kp.compare(results, baseline=["slow", "fast"]).cases
    assert (case.against, case.speedup) == ("fast", 0.5)
