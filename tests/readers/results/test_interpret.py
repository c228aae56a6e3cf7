import kernelplots as kp


def test_repeats_become_samples(write):
    results = kp.read(write("n,impl,time_us\n1,a,10\n1,a,30\n1,a,11\n"))
    assert results.rows[0].value == 11
    assert "2 rows repeating a case" in results.notes[-1]
