"""Output that lost or invented cases."""

import json

import pytest

import kernelplots as kp

GBENCH = "Benchmark      Time      CPU   Iterations\n"
NVBENCH = (
    "Benchmark,Device,T,Skipped,Samples,GPU Time (sec),Noise,Samples,CPU Time (sec),Noise,Tile\n"
)
NESTED = {"host": "x", "out": {"context": {}, "benchmarks": [{"name": "BM_a", "real_time": 5000}]}}
CASES = {
    "no header": ("64,1.5\n128,2.5\n", [1500, 2500]),
    "picoseconds": (
        "a   time:   [499.0 ps 500.0 ps 501.0 ps]\nb   time:   [1.9 ns 2.0 ns 2.1 ns]\n",
        [0.0005, 0.002],
    ),
    "progress": (
        "".join(
            f"Benchmarking {name}: Warming up for 3.0000 s\n{name}   time:   [1.9 µs 2.0 µs 2.1 µs]\n"
            for name in ("fold", "scan")
        ),
        [2, 2],
    ),
    "the winner again": (
        "tile=1, time=3.0ms\ntile=2, time=2.0ms\nFastest:\ntile=2, time=2.0ms\n",
        [3000, 2000],
    ),
    "own statistics": (
        GBENCH
        + "BM_a   2 us   2 us   900\n" * 2
        + "BM_a_stddev   1 us   1 us   2\nBM_a_p_99   7 us   7 us   2\nBM_a_cv   1.0 %   1.0 %   2\n",
        [2],
    ),
    "wrapped JSON": (json.dumps(NESTED), [5]),
    "later axes, CPU rows and commas": (
        NVBENCH
        + "a,0,pair<int, int>,No,9,1e-06,0.01,,,,64\na,0,I32,No,9,2e-06,0.01,,,,64\n"
        + "a,0,I32,No,9,3e-06,0.01,,,,128\nplan,,,No,,,,9,4e-06,0.01,\n",
        [1, 2, 3, 4],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_measurement_is_read_once(write, case):
    text, times = CASES[case]
    results = kp.read(write(text), **({"unit": "ms"} if case == "no header" else {}))
    assert [row.value for row in results.rows] == pytest.approx(times)


def test_outer_titles_hold_for_the_inner_ones(write):
    text = ""
    for op in ("scan", "sort"):
        text += f"Testing {op}\n"
        for dtype in ("f16", "f32"):
            text += f"  dtype {dtype}\n    Torch time: 0.4 ms\n    Mine time: 0.2 ms\n"
    assert kp.read(write(text)).values("table")[-1] == "Testing sort / dtype f32"


def test_an_ncu_summary_has_a_row_for_each_grid(write):
    header = "Process ID,Kernel Name,Grid Size,Invocations,Metric Name,Metric Unit,Average\n"
    rows = "7,gemm,8,2,Duration,us,10.00\n7,gemm,4096,3,Duration,us,500.00\n"
    assert kp.read_profiles(write(header + rows)).profiles[0].total_us == 1520


def test_the_reports_of_two_nsys_runs_are_refused(write):
    header = "Time (%),Total Time (ns),Instances,Name\n"
    with pytest.raises(kp.InputError, match="reports of several runs"):
        kp.read_profiles(write(f"{header}100,4000,1,k\n\n{header}100,9000,1,k\n"))


def test_a_word_before_the_only_rate_names_no_implementation(write):
    results = kp.read(write("N,median ms,logical GB/s,estimated GFLOP/s\n1,1.59,0.92,0.54\n"))
    assert (results.impls, len(results.metrics)) == (("kernel",), 3)


def test_two_times_of_each_side_are_not_silently_two_cases(write):
    results = kp.read(
        write("N,torch_main_us,torch_all_us,mine_main_us,mine_all_us\n1,4.5,9.5,6.5,7.5\n")
    )
    assert "--value" in kp.compare(results, baseline="torch", candidate="mine").doubts[0]


def test_a_spread_in_brackets_is_no_argument(write):
    lines = [
        f"test {name} ... bench:   {ns} ns/iter (+/- {ns // 20})"
        for name, ns in (("dot", 932), ("dot_avx", 651))
    ]
    assert (
        len(kp.compare(kp.read(write("\n".join(lines))), baseline="dot", candidate="dot_avx").cases)
        == 1
    )
