import pytest

import kernelplots as kp


def test_each_role_has_a_flag(cli, write):
    path = write("id,who,try,day,ok?,t,a,b,junk\n7,x,1,m,y,10,9,11,p\n7,z,1,m,y,5,4,6,q\n")
    flags = "--dim id --impl who --trial try --run day --ignore ok? --ignore junk --value t --unit us --low a --high b"
    (case,) = cli("compare", path, *flags.split(), "--json").json["cases"]
    assert (case["shape"], case["speedup"], case["low"], case["high"]) == ({"id": 7}, 2, 1.5, 2.75)
    assert "no column 'nope'" in cli("compare", path, *flags.split(), "--std", "nope").err


def test_warm_up_rows_are_not_pooled_with_the_rest(write):
    assert kp.read(write("impl,warmup,trial,time_us\na,1,0,90\na,0,1,10\n")).dims == ("warmup",)


@pytest.mark.parametrize(
    ("text", "impls", "dims", "metrics"),
    [
        (
            "Topo,Bandwidth,#SMs,GPUs\na,90 GB/s (RDMA),12,8\nb,61 GB/s (NVLink),6,8\n",
            ["kernel"],
            ["Topo"],
            ["bandwidth"],
        ),
        (
            "N,a P90(ms),b P90(ms),P90变化\n1,2,1,-50.0%\n2,2,3,+50.0%\n",
            ["a", "b"],
            ["N"],
            ["time"],
        ),
        (
            "engine_name,test_duration_sec,latency_sec\nx,60,0.5\ny,60,0.7\n",
            ["x", "y"],
            [],
            ["time"],
        ),
        (
            "N,TTFT(ms),TPOT(ms),tok/s\n1,30,14,70\n",
            ["kernel"],
            ["N"],
            ["TTFT time", "TPOT time", "tokens/s"],
        ),
        ("pass,a_us\n" + "".join(f"{n},{5 + n / 10}\n" for n in range(1, 11)), ["a"], [], ["time"]),
        ("pass,a_us\n1,5\n2,6\n3,7\n", ["a"], ["pass"], ["time"]),
        (
            "k,contender,micros,p_lo,p_hi\n1,x,5.5,5.1,5.9\n1,y,7.5,7.1,7.9\n",
            ["x", "y"],
            ["k"],
            ["time"],
        ),
    ],
    ids=range(7),
)
def test_columns_of_public_results_get_their_roles(write, text, impls, dims, metrics):
    results = kp.read(write(text))
    assert list(results.impls) == impls
    assert [dim for dim in results.dims if dim not in ("#SMs", "GPUs")] == dims
    assert [metric.name for metric in results.metrics] == metrics


def test_a_diff_in_signed_percent_is_a_change_and_no_error(write):
    results = kp.read(write("model,base_ms,pr_ms,diff\na,10.5,5.25,-50.00%\nb,8.5,4.25,-50.00%\n"))
    assert kp.compare(results).geomean == 2


def test_tries_are_samples_and_their_average_is_no_case(write):
    text = "| Try # | base (ms) | new (ms) |\n|---|---|---|\n| 1 | 8.5 | 4.5 |\n| 2 | 9.0 | 4.0 |\n| 3 | 9.5 | 5.0 |\n| ave. | 9.0 | 4.5 |\n"
    assert [case.speedup for case in kp.compare(kp.read(write(text))).cases] == [2]


def test_a_measurement_after_a_nameless_column_of_labels_is_no_size(write):
    results = kp.read(
        write(",optimized,vanilla\nf16 B=1,225.1,652.1\nf16 B=2,227.3,652.6\n"), unit="us"
    )
    assert results.impls == ("optimized", "vanilla")
