import pytest

import kernelplots as kp


def test_words_that_only_one_name_has_choose_it(write):
    results = kp.read(
        write("impl,time_us\n0. naive gemm,8.5\n1. tiled gemm,4.25\n2. tiled_v2 gemm,2.5\n")
    )
    comparison = kp.compare(results, baseline="Naive", candidate="tiled")
    assert (comparison.baseline, comparison.geomean) == ("0. naive gemm", 2)
    for name in ("gemm", "tile"):
        with pytest.raises(kp.InputError, match="Choose from"):
            kp.compare(results, baseline="naive", candidate=name)


def test_a_columns_whole_header_names_its_side(write):
    results = kp.read(write("N,Mean(ms),ref_ms\n1,4.25,8.5\n2,5.25,10.5\n"))
    assert kp.compare(results, baseline="ref_ms", candidate="Mean").geomean == 2


def test_the_parts_of_a_total_are_metrics_and_the_total_leads(write):
    text = "format,file_size_mb,load_ms,infer_ms,total_ms\nonnx,10.5,2,10,12\ntrt,8.25,2,4,6\n"
    results = kp.read(write(text))
    whole = kp.compare(results, baseline="onnx", candidate="trt")
    assert (whole.metric.name, whole.geomean) == ("total time", 2)
    assert kp.compare(results, baseline="onnx", candidate="trt", metric="infer").geomean == 2.5


def test_forward_and_backward_together_lead_where_both_are_given_too(write):
    text = "impl,N,fwd_ms,bwd_ms,fwd_bwd_ms\nold,1,4,8,12\nnew,1,1,3,4\n"
    assert kp.compare(kp.read(write(text))).geomean == pytest.approx(3)


def test_two_columns_that_were_read_as_metrics_can_be_named_as_the_sides(write):
    results = kp.read(write("kernel,N,cpu_ms,gpu_ms\nadd,1,4,2\nmul,1,8,1\n"))
    assert kp.compare(results, baseline="cpu", candidate="gpu").geomean == pytest.approx(4)


def test_kernel_and_end_to_end_times_are_not_averaged(write):
    text = "N,main kernel us,ours kernel us,main E2E us,ours E2E us\n1,8,2,12,6\n"
    comparison = kp.compare(kp.read(write(text)), baseline="main", candidate="ours")
    speedups = {name: each.geomean for name, each in comparison.by_metric.items()}
    assert speedups == {"time": 4, "E2E time": 2}


def test_a_vendor_library_is_the_baseline_however_it_is_capitalised(write):
    assert kp.compare(kp.read(write("impl,N,time_us\nmine,1,2\nrocBLAS,1,4\n"))).geomean == 2


@pytest.mark.parametrize("column", ["name", "impl"])
def test_a_part_of_each_label_names_the_side(write, column):
    rows = [
        "BM_exp_scalar/64,8.5",
        "BM_exp_simd/64,4.25",
        "BM_pow_scalar/64,9.5",
        "BM_pow_simd/64,2.375",
        "BM_exp_simdless/64,1.5",
        "BM_log_scalar/64,3.5",
    ]
    results = kp.read(write("\n".join([f"{column},time_us", *rows])))
    comparison = kp.compare(results, baseline="scalar", candidate="SIMD")
    assert [(*case.shape.values(), case.speedup) for case in comparison.cases] == [
        ("BM_exp_…/64", 2),
        ("BM_pow_…/64", 4),
    ]
    assert len(comparison.unmatched) == 1


def test_the_longer_name_claims_its_labels(write):
    results = kp.read(
        write("name,time_us\ntiled/1,8.5\ntiled_v2/1,4.25\ntiled/2,6.5\ntiled_v2/2,3.25\n")
    )
    assert kp.compare(results, baseline="tiled", candidate="tiled_v2").geomean == 2


def test_a_capital_starts_a_part(write):
    text = "name,time_us\nMaskOld_1KB,4\nMaskOldTuned_1KB,3\nMaskSIMD_1KB,2\n"
    assert kp.compare(kp.read(write(text)), baseline="Old", candidate="SIMD").geomean == 2
