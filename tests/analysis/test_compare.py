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
