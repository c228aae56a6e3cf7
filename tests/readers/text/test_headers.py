import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    ("header", "impl", "unit", "value"),
    [
        ("fused_effective_bandwidth_gbs", "fused", "GB/s", 2),
        ("ck TB/s", "ck", "GB/s", 2000),
        ("ck_pr_6764 (ms)", "ck_pr_6764", "µs", 2000),
        ("delta_rule_us", "delta_rule", "µs", 2),
        ("max_pool_us", "max_pool", "µs", 2),
        ("torch.compile(naive) (GiB/s)", "torch.compile(naive)", "GB/s", 2.147483648),
        ("mine_tokens_per_sec", "mine", "tokens/s", 2),
        ("mine frames/s", "mine", "frames/s", 2),
        ("time/ms", "kernel", "µs", 2000),
        ("MineGFLOPs", "Mine", "TFLOP/s", 0.002),
        ("peak_mem_mb", "kernel", "MB", 2),
    ],
)
def test_headers(write, header, impl, unit, value):
    results = kp.read(write(f"size_mb,{header}\n1,2\n"))
    assert (results.impls, results.metrics[0].unit, results.dims) == ((impl,), unit, ("size_mb",))
    assert results.to_frame()["value"].item() == pytest.approx(value)
