import kernelplots as kp
from support.samples import triton_viz


def test_triton_viz_counters_are_cumulative_for_each_kernel(write):
    text = triton_viz(4096, 1896) + triton_viz(100, 0, "k.py:20") + triton_viz(8192, 1896)
    assert [(case.true, case.total) for case in kp.read_masks(write(text)).cases] == [
        (6296, 8192),
        (100, 100),
    ]
