import kernelplots as kp
from kernelplots._report.comparison import case_table


def test_a_table_keeps_raw_values_beside_their_wording(write):
    comparison = kp.compare(kp.read(write("n,base_us,new_us\n1,1234.5,500\n2,4,2\n")))
    size, baseline, _, speedup, verdict = case_table(comparison, comparison.cases).rows[0]
    assert (size, baseline.value, speedup.value, verdict) == (1, 1234.5, 2.469, "faster")
    assert (str(baseline), str(speedup)) == ("1.23 ms", "2.47×")
