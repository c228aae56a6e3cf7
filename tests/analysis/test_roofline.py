import pytest

import kernelplots as kp
from support.drawing import words

GEMM = "M,N,K,impl,median_us,min_us,max_us\n1000,1000,1000,mine,10,8,20\n1,1000,1000,mine,2,2,2\n"
COUNTS = {"flops": "2*M*N*K", "bytes": "2*(M*K+K*N+M*N)"}


def test_rates_are_metrics_with_their_spread(write):
    write('{"peak_tflops": "400", "peak_gbs": 2000}', "results.meta.json")
    roofline = kp.roofline(kp.read(write(GEMM)), **COUNTS)

    frame = roofline.results.where(M=1000).to_frame().set_index("metric")

    assert [(case.share_of_roof, case.bound) for case in roofline.cases] == [
        (0.5, "compute"),
        (0.501, "memory"),
    ]
    assert frame.loc["compute", ["value", "low", "high"]].tolist() == [200, 100, 250]
    assert frame.loc["share of peak", ["value", "low", "high"]].tolist() == [50, 25, 62.5]
    assert "FLOPs = 2*M*N*K" in words(kp.roofline_chart(roofline))


def test_a_point_above_the_roof_gets_a_caveat(cli, write):
    flags = [
        "--flops",
        COUNTS["flops"],
        "--bytes",
        COUNTS["bytes"],
        "--peak-tflops",
        "100",
        "--peak-gbs",
        "2000",
    ]
    answer = cli("roofline", write(GEMM), *flags, "--json", "--out", "out").json
    assert answer["cases"][0]["share_of_roof"] == 2
    assert any("in cache" in note for note in answer["notes"])


def test_each_device_has_its_own_peaks(write):
    results = kp.read(write("gpu,N,time_us\nNVIDIA A100,1,1\nNVIDIA H100,1,1\n"))
    counts = {"flops": 1, "bytes": 1e6}
    roofline = kp.roofline(results, **counts, peak_gbs={"a100": 2000, "h100": 4000})
    assert [(case.share_of_roof, case.bound) for case in roofline.cases] == [
        (0.5, None),
        (0.25, None),
    ]
    with pytest.raises(kp.InputError, match="one peak cannot hold"):
        kp.roofline(results, **counts, peak_gbs=2000)


def test_recorded_rates_need_no_formula_and_others_do(write):
    (case,) = kp.roofline(kp.read(write("N,time_us,tflops,bandwidth_gbs\n1,10,2,500\n"))).cases
    assert (case.intensity, case.share_of_roof) == (4, None)
    with pytest.raises(kp.InputError, match="--flops"):
        kp.roofline(kp.read(write(GEMM)))


def test_each_dtype_has_a_peak_of_its_own(write):
    write('{"peak_tflops": 400, "peak_gbs": 1e9}', "results.meta.json")
    results = kp.read(
        write("dtype,flops,bytes,time_us\nhalf,200000000,8,1.0\nfp32,25000000,8,1.0\n")
    )

    assert [point.roof.tflops for point in kp.roofline(results).cases] == [400, None]
    shares = [
        point.share_of_roof for point in kp.roofline(results, peak_tflops={"float32": 50}).cases
    ]
    assert shares == [0.5, 0.5]
    with pytest.raises(kp.InputError, match="one peak cannot hold for fp16, fp32"):
        kp.roofline(results, peak_tflops=50)


def test_a_kernel_without_flops_is_shown(cli, write):
    path = write("impl,N,time_us,tflops,gbs\naxpy,9,250.0,0.4,1600\ncopy,9,222.2,0,1800\n")
    done = cli("roofline", path, "--peak-tflops", 50, "--peak-gbs", 2000, "--out", "out", "--json")
    assert done.json["cases"][1]["share_of_roof"] == pytest.approx(0.9)
    assert "bandwidth.png" in done.err


def test_a_rate_has_the_spread_of_its_time(write):
    text = "N,impl,time_us,std_us,gbs\n1,base,10.0,2.0,100.0\n1,new,9.0,2.0,111.1\n"
    assert kp.compare(kp.read(write(text)), metric="bandwidth").counts["inconclusive"] == 1
