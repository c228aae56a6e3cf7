import pandas as pd
import pytest

import kernelplots as kp
from support.samples import RESULTS


def test_a_frame_of_a_known_format_is_read_as_its_file_is(write):
    path = write(RESULTS["liger"][0])
    from_file, from_frame = kp.read(path), kp.Results.from_frame(pd.read_csv(path))
    pd.testing.assert_frame_equal(from_frame.to_frame(), from_file.to_frame())


def test_values_that_were_rescaled_without_their_bounds_are_refused(write):
    frame = kp.read(write("n,impl,median_us,min_us,max_us\n1,a,10,9,11\n")).to_frame()
    frame["value"] *= 2
    with pytest.raises(kp.InputError, match=r"line 1: .* lies outside its own bounds"):
        kp.Results.from_frame(frame)


def test_a_mean_may_lie_outside_its_percentiles(write):
    path = write("n,impl,mean_us,p20_us,p80_us\n1,a,20,9,11\n")
    results = kp.Results.from_frame(pd.read_csv(path))
    assert kp.Results.from_frame(results.to_frame()).rows[0].value == 20
