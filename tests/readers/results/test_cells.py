import pytest

import kernelplots as kp


@pytest.mark.parametrize("bad", ["0", "0.0", "-1", "nan", "inf", "OOM", "#DIV/0!"])
def test_invalid_times_are_failures(write, bad):
    comparison = kp.compare(kp.read(write(f"M,base_us,new_us\n1,10,5\n2,20,{bad}\n3,30,\n")))
    assert [case.shape["M"] for case in comparison.cases] == [1]
    assert [case.verdict for case in comparison.unmatched] == ["failed", "missing"]
