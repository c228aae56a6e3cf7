import pytest

import kernelplots as kp


@pytest.mark.parametrize(("error", "verdict"), [("false", "missing"), ("true", "failed")])
def test_a_skipped_row_of_the_csv_is_no_failure(write, error, verdict):
    header = "name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message\n"
    rows = f'"a/1",9,4,4,us,,\n"b/1",9,2,2,us,,\n"a/2",9,4,4,us,,\n"b/2",,,,,{error},"why"\n'
    comparison = kp.compare(kp.read(write(header + rows)), baseline="a", candidate="b")
    assert [case.verdict for case in comparison.unmatched] == [verdict]
