import pytest

import kernelplots as kp


def test_a_copied_baseline_is_not_a_set_of_samples(write):
    header = "M,torch_time_us,torch_error,custom_swizzle,custom_time_us,custom_bandwidth_gbs\n"
    results = kp.read(
        write(header + "1,10,,a,5,1\n1,10,,b,4,1\n2,,disabled,a,5,1\n2,,disabled,b,8,1\n")
    )
    frame = results.to_frame()
    assert len(frame[frame["impl"] == "torch"]) == 1
    assert frame[frame["metric"] == "bandwidth"]["value"].iloc[0] == pytest.approx(2**30 / 1e9)
    assert [case.speedup for case in kp.compare(results).cases] == [2, 2.5]
    best = results.reduce("custom_swizzle")
    assert kp.compare(best).geomean == 2.5
    assert "best custom_swizzle" in best.notes[0]
