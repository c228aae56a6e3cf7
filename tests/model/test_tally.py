import kernelplots as kp


def test_a_measured_column_that_was_not_read_is_a_caveat(write):
    notes = kp.compare(kp.read(write("n,a_us,b_us,throughput\n1,4,2,7.25\n"))).notes
    assert "the column 'throughput' was not compared, since its unit is not known" in notes[1]
