import json

import pytest

import kernelplots as kp


@pytest.mark.parametrize(
    ("header", "baseline", "unit"),
    [
        ("形状,自定义(us),标杆(us)", "标杆", "µs"),
        ("N,Mine (MB),Torch (MB)", "Torch", "MB"),
        (
            'N,"Mine (Latency (ms, lower is better))","Torch (Latency (ms, lower is better))"',
            "Torch",
            "µs",
        ),
    ],
)
def test_headers_give_their_names_and_units(write, header, baseline, unit):
    comparison = kp.compare(kp.read(write(f"{header}\n1,20.5,10.25\n")))
    assert (comparison.baseline, comparison.metric.unit) == (baseline, unit)
    assert comparison.geomean == pytest.approx(0.5)


def test_noise_in_percent_is_a_spread_and_no_dimension(write):
    text = "N,Ref Time,Ref Noise,Cmp Time,Cmp Noise,%Diff\n1,100.0 us,2.00%,50.0 us,4.00%,-50.00%\n"
    frame = kp.read(write(text)).to_frame()
    assert list(frame.columns[:2]) == ["N", "impl"]
    assert list(frame["high"]) == pytest.approx([102, 52])


def test_hipblaslts_rates_belong_with_its_time(write):
    results = kp.read(
        write("Is supported 1\n[0]:transA,m,hipblaslt-Gflops,us\n    N,64,5000.5,20.5\n")
    )
    assert (results.dims, len(results.impls), len(results.metrics)) == (("transA", "m"), 1, 2)


def test_a_google_benchmark_error_row_may_lack_its_counters(write):
    text = (
        'name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message,"TFLOPS"\n'
        '"a/1",3,100,90,ns,,,2.5\n"b/1",,,,,true,"no memory"\n'
    )
    frame = kp.read(write(text)).to_frame()
    assert "failed: no memory" in " ".join(frame["status"])
    assert frame[frame["metric"] == "compute"]["value"].max() == 2.5


def test_two_registrations_of_one_name_are_not_pooled(write):
    entries = [{"name": "a", "family_index": at, "real_time": 5.5 + at} for at in (0, 1)]
    frame = kp.read(write(json.dumps({"benchmarks": entries}))).to_frame()
    assert list(frame["trial"]) == [0, 0]


def test_pytest_ids_name_lambdas(write):
    entries = [
        {
            "name": f"test_a[8-{name}]",
            "fullname": f"t.py::test_a[8-{name}]",
            "params": {"n": 8, "impl": f"UNSERIALIZABLE[<function <lambda> at 0x{at}>]"},
            "stats": {"median": 0.5},
        }
        for at, name in enumerate(["torch", "mine"])
    ]
    assert kp.read(write(json.dumps({"benchmarks": entries}))).impls == ("torch", "mine")


def test_flaggems_json_record_matches_its_printed_table(write):
    result = {"shape_detail": [[[8]], {"dim": 1}], "latency_base": 0.5, "latency": 0.25}
    entry = {"op_name": "sum", "dtype": "f16", "mode": "kernel", "result": [result]}
    record = write(json.dumps({"sum": {"details": [entry]}}, indent=2), "record.json")
    printed = write(
        "Operator: sum  Performance Test (dtype=f16, mode=kernel)\n"
        "Status   Torch Latency (ms)   Gems Latency (ms)   Size Detail\n"
        "SUCCESS   0.5   0.25   ([torch.Size([8])], {'dim': 1})\n"
    )
    comparison = kp.compare(kp.read(record), kp.read(printed))
    assert (len(comparison.cases), len(comparison.unmatched)) == (2, 0)


@pytest.mark.parametrize(
    "text",
    [
        "Time (%),Total Time (ns),Instances,Name\n100.0,7000,1,mm\n\nTotal (MB),Count,Avg (MB),Med (MB),Operation\n4.0,1,4.0,4.0,[CUDA memset]\n",
        'Domain,Operation,Kernel_Name,Start_Timestamp,Stop_Timestamp\nOPS,KernelExecution,"mm()",1000,8000\nOPS,CopyHostToDevice,,9000,9900\n',
        '"ID","Process ID","Kernel Name","Metric Name","Metric Unit","Metric Value"\n"0","9","mm","Duration (gpu__time_duration.sum)","us","7.00"\n',
    ],
    ids=["nsys --quiet", "rocprof 2", "ncu label-name"],
)
def test_profilers_rarer_forms(write, text):
    assert kp.read_profiles(write(text)).profiles[0].total_us == pytest.approx(7)


def test_titles_with_settings_select_and_still_name_sides(write):
    table = "|op|time (us)|\n|-|-|\n|mm|{}|\n\n"
    results = kp.read(write(f"# N=1\n{table.format(10)}# N=2\n{table.format(5)}"))
    assert results.values("N") == [1, 2]
    assert kp.compare(results, baseline="N=1", candidate="N=2").geomean == pytest.approx(2)


def test_a_trace_with_a_long_preamble_is_no_plain_json(write):
    text = json.dumps({"devices": "x" * 3000, "traceEvents": [{"ph": "X", "bw (GB/s)": 2.25}]})
    with pytest.raises(kp.InputError, match="profiler trace"):
        kp.read(write(text))


def test_an_unread_code_block_fails_the_strict_gate(write):
    page = "|N|old (us)|new (us)|\n|-|-|-|\n|1|10.5|5.5|\n\n"
    assert kp.compare(kp.read(write(page))).passes(strict=True)
    block = "```\nN  old (us)  new (us)\n2  10.5      55.5\n```\n"
    assert not kp.compare(kp.read(write(page + block))).passes(strict=True)


@pytest.mark.parametrize("above", ["", "My report,,\n,,\n", "```csv\n"])
def test_rows_without_a_header_are_all_read_under_a_title(write, above):
    rows = "torch,128,1.25 ms\nmine,128,1.05 ms\n,,\ntorch,512,1250.5 ms\nmine,512,990.2 ms\n"
    cases = kp.compare(kp.read(write(above + rows)), baseline="torch", candidate="mine").cases
    assert [case.speedup for case in cases] == pytest.approx([1.25 / 1.05, 1250.5 / 990.2])
