import kernelplots as kp


def test_warm_up_rows_are_not_pooled_with_the_rest(write):
    assert kp.read(write("impl,warmup,trial,time_us\na,1,0,90\na,0,1,10\n")).dims == ("warmup",)
