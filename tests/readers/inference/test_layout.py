import kernelplots as kp


def test_times_beside_a_serving_latency_are_metrics_too(write):
    results = kp.read(write("method,restore_ms,ttft_ms\nfull,1.5,80.5\npacked,9.5,20.5\n"))
    assert results.impls == ("full", "packed")
    assert [metric.name for metric in results.metrics] == ["restore time", "ttft time"]


def test_a_column_that_names_every_row_wins_over_an_impl_with_blanks(write):
    text = "N,backend,time_us,impl\n1,torch,4.5,\n1,fused,2.5,ptx\n2,torch,8.5,\n2,fused,4.5,ptx\n"
    assert kp.read(write(text)).impls == ("torch", "fused")


def test_a_baselines_column_in_a_long_table_is_no_metric_of_the_rows(write):
    path = write("N,impl,gflops,baseline_gflops\n1,old,21.5,170.1\n1,new,43.5,183.2\n")
    assert [metric.name for metric in kp.read(path).metrics] == ["compute"]


def test_one_time_beside_memory_of_other_names_is_one_implementation(write):
    path = write("N,Creation Time (ms),Mask Memory (GiB)\n1,0.5,4.2\n")
    results = kp.read(path)
    assert (len(results.impls), results.metrics[0].name) == (1, "time")
