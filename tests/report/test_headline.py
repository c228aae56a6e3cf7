import kernelplots as kp


def test_one_case_that_makes_the_whole_gain_is_in_the_headline(write):
    rows = "".join(f"{n},10.0,10.0\n" for n in range(2, 9))
    comparison = kp.compare(kp.read(write(f"N,old_us,new_us\n1,975.0,2.0\n{rows}")))
    assert comparison.headline.endswith("; without N=1 the geomean is 1.00×.")


def test_two_groups_that_go_opposite_ways_are_in_the_headline(write):
    rows = "".join(f"fp16,{n},8.00,2.00\nfp32,{n},1.00,2.00\n" for n in (1, 2, 3))
    comparison = kp.compare(kp.read(write(f"dtype,N,old_us,new_us\n{rows}")))
    assert comparison.headline.endswith("; it is 4.00× for dtype=fp16 but 0.50× for dtype=fp32.")
