"""Small files of each format. Their numbers are made up."""

import json
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]


def native(medians, samples=20, noise=0.003, seed=0, dims="N"):
    """Raw samples around {(*shape, impl): median}."""
    random = np.random.default_rng(seed)
    rows = [
        ",".join(map(str, [*key, trial, f"{median * random.lognormal(0, noise):.4f}"]))
        for key, median in medians.items()
        for trial in range(samples)
    ]
    return "\n".join([f"{dims},impl,trial,time_us", *rows]) + "\n"


def grid(speedup=lambda batch, n: 1.5, batches=(1, 8, 64), lengths=(128, 1024, 8192), **options):
    medians = {}
    for batch in batches:
        for n in lengths:
            time = 5 + batch * n / 100
            medians |= {(batch, n, "base"): time, (batch, n, "new"): time / speedup(batch, n)}
    return native(medians, dims="batch,N", **options)


def _nvbench_state(impl, size, seconds):
    summaries = {
        "nv/cold/time/cpu/mean": 9,
        "nv/cold/time/gpu/mean": seconds,
        "nv/cold/time/gpu/stdev/relative": 0.01,
    }
    return {
        "device": 0,
        "axis_values": [{"name": "Impl", "value": impl}, {"name": "Elements", "value": str(size)}],
        "summaries": seconds
        and [
            {"tag": k, "data": [{"name": "value", "value": str(v)}]} for k, v in summaries.items()
        ],
        "is_skipped": not seconds,
    }


def _gbench(name, time, **more):
    return {
        "name": name,
        "iterations": 5,
        "real_time": time,
        "cpu_time": 1,
        "time_unit": "us",
        **more,
    }


def _pytest(impl, size, seconds):
    stats = {"median": seconds, "mean": 9, "q1": seconds * 0.99, "q3": seconds * 1.01, "rounds": 9}
    name = f"test_add[{impl}-{size}]"
    return {
        "name": name,
        "fullname": f"t.py::{name}",
        "params": {"lib": impl, "min": size},
        "stats": stats,
    }


_TIMES = [("old", 1, 10), ("new", 1, 5), ("old", 2, 80), ("new", 2, 10)]
_FLAGGEMS_RESULTS = [
    {"shape_detail": [[64]], "latency_base": 0.01, "latency": 0.005, "speedup": 9},
    {"shape_detail": [[128]], "latency_base": 0.08, "latency": 0.01, "speedup": 9},
]

#: In each, the baseline takes 10 and 80 µs, and the candidate 5 and 10: (text, baseline, candidate).
RESULTS = {
    "wide": (
        ",M,old_duration_us,us_new,old/new,new err\n0,1,10,5,0.5,0\n1,2,80,10,0.125,0.1\n",
        "old",
        "new",
    ),
    "printed": (
        "Warming up\n\nshape     old (ms)   new (ms)   speedup\n--------  --------   --------   -------\n(1, 2)       0.010      0.005      2.0x\n(2, 2)       0.080      0.010      8.0x\n\n2 passed in 0.4s\n",
        "old",
        "new",
    ),
    "printed with single spaces": ("N old_us new_us\n1 10.0 5.0\n2 80.0 10.0\n", "old", "new"),
    "printed with units in cells": (
        "```\nN   old kernel   new kernel\n1     10.0 us      5.0 us\n2     0.08 ms     10.0 us\n```\n",
        "old kernel",
        "new kernel",
    ),
    "printed under captions": (
        "Main:\nN=1\nop  time (us)\nmm  10.0\nN=2\nop  time (us)\nmm  80.0\n\nThis PR:\nN=1\nop  time (us)\nmm  5.0\nN=2\nop  time (us)\nmm  10.0\n",
        "Main",
        "This PR",
    ),
    "boxed": (
        "    Results\n┏━━━━━━┳━━━━━━┳━━━━━━┓\n┃      ┃ old  ┃ new  ┃\n┃ case ┃ (us) ┃ (us) ┃\n┡━━━━━━╇━━━━━━╇━━━━━━┩\n│ a    │ 10.0 │  5.0 │\n│ long │      │      │\n│ b    │ 80.0 │ 10.0 │\n└──────┴──────┴──────┘\n",
        "old",
        "new",
    ),
    "PrettyTable": (
        "+---+--------+--------+\n| N | old_us | new_us |\n+---+--------+--------+\n| 1 |  10.0  |  5.0   |\n| 2 |  80.0  |  10.0  |\n+---+--------+--------+\n",
        "old",
        "new",
    ),
    "torch Compare": (
        "[------ mm ------]\n       |  old  |  new\n1 threads: --------\n  N=1  |  10.0 |  5.0 (! 20%)\n  N=2  |  80.0 | 10.0\n\nTimes are in microseconds (us).\n",
        "old",
        "new",
    ),
    "Google Benchmark console": (
        "Run on (8 X 3000 MHz CPU s)\n------\nBenchmark    Time     CPU   Iterations\n------\nold/1     10.0 us  9.0 us   70\nnew/1     5000 ns  4000 ns  90\nold/2     80.0 us  9.0 us   70\nnew/2     10.0 us  9.0 us   70\n",
        "old",
        "new",
    ),
    "pytest-benchmark console": (
        "Name (time in us)     Median        Rounds\n-----\ntest_a[1-new]     5.0000 (1.0)     8\ntest_a[1-old]    10.0000 (2.00)    8\ntest_a[2-new]    10.0000 (2.00)    8\ntest_a[2-old]    80.0000 (16.00)   8\n-----\n\nLegend:\n",
        "old",
        "new",
    ),
    "log of pairs": (
        "starting\n[2026-01-02 10:11:12] INFO N=1 old=10.0 us (2.5 GB/s) new=5.0 us (5.0 GB/s)\n[2026-01-02 10:11:13] INFO N=2 old=0.08 ms (1.0 GB/s) new=10 us (8.0 GB/s)\n",
        "old",
        "new",
    ),
    "log with a line for each": (
        "size 1\nold: 10.0 us, 2.5 GB/s\nnew: 5.0 us, 5.0 GB/s\nsize 2\nold: 80.0 us, 1.0 GB/s\nnew: 10.0 us, 8.0 GB/s\n",
        "old",
        "new",
    ),
    "log of blocks": (
        "Batch size: 1\nOld time: 10.0 us\nNew time: 5.0 us\nSpeedup: 2.00x\n\nBatch size: 2\nOld time: 80.0 us\nNew time: 10.0 us\nSpeedup: 8.00x\n",
        "old",
        "new",
    ),
    "JSON records": (
        '{"device": "X", "results": [{"N": 1, "old_us": 10.0, "new_us": 5.0},\n{"N": 2, "old_us": 80.0, "new_us": 10.0}]}',
        "old",
        "new",
    ),
    "JSON by name": (
        '{"a": {"old": {"mean_ms": 0.01}, "new": {"mean_ms": 0.005}}, "b": {"old": {"mean_ms": 0.08}, "new": {"mean_ms": 0.01}}}',
        "old",
        "new",
    ),
    "JSON Lines": (
        "".join(
            json.dumps({"config": {"N": n}, "impl": impl, "avg_us": 99, "samples_us": [time] * 3})
            + "\n"
            for impl, n, time in _TIMES
        ),
        "old",
        "new",
    ),
    "sizes as columns": (
        "| (us) | 64 | 128 |\n|-|-|-|\n| old | 10 | 80 |\n| new | 5 | 10 |\n",
        "old",
        "new",
    ),
    "header with a line break": ('N,"old\n(us)","new\n(us)"\n1,10,5\n2,80,10\n', "old", "new"),
    "names as written": (
        "N,cuBLAS (us),cuBLAS-max (micro-seconds),dev/new-sched (us),Δ median\n1,9,10,5,-5\n2,9,80,10,-70\n",
        "cuBLAS-max",
        "dev/new-sched",
    ),
    "paired cells": (
        "| N | new / old |\n|-|-|\n| 1 | 5.0 / 10.0 us |\n| 2 | 0.01 / 0.08 ms |\n",
        "old",
        "new",
    ),
    "code block beside Markdown": (
        "| GPU | Driver |\n|-|-|\n| X | new |\n\n```\nN   old_us  new_us\n1   10.0    5.0\n2   80.0    10.0\n```\n",
        "old",
        "new",
    ),
    "nvbench console": (
        "".join(
            f"## {impl}\n\n| N | Samples | CPU Time | Noise | GPU Time | Noise |\n|-|-|-|-|-|-|\n| 1 | 90x | 99.0 us | 9.1% | {a} us | 0.5% |\n| 2 | 70x | 99.0 us | 7.2% | {b} us | 0.{b}% |\n\n"
            for impl, a, b in (("old", 10, 80), ("new", 5, 10))
        ),
        "old",
        "new",
    ),
    "CUTLASS profiler": (
        "Problem,Provider,OperationKind,Disposition,Status,m,Flops,Runtime\n"
        + "".join(
            f"{n},{impl},gemm,not_verified,success,{n},99,{time / 1000}\n"
            for impl, n, time in _TIMES
        ),
        "old",
        "new",
    ),
    "resources": (
        "M,kernel,shared_bytes,registers,time_us\n1,a,0,32,10\n1,b,16640,96,5\n2,a,0,32,80\n2,b,16640,96,10\n",
        "a",
        "b",
    ),
    "box with remarks": (
        "┌───┐\n│ N │ old(us) │ new(us) │\n├───┤\n│ 1 │ 10.0 │ 5.0 │ ← good\n│ 2 │ 80.0 │ 10.0 │\n└───┘\n",
        "old",
        "new",
    ),
    "log with names in brackets": (
        "N=1 FLOPs=2.5 GFLOP\n[old ] 10.0 us  3.5 TFLOPS\n[new ] 5.0 us  7.0 TFLOPS\nN=2 FLOPs=2.5 GFLOP\n[old ] 80.0 us  1.5 TFLOPS\n[new ] 10.0 us  12.0 TFLOPS\n",
        "old",
        "new",
    ),
    "log with names at the end": (
        "".join(f"N={n} {time}.0 us ({impl})\n" for impl, n, time in _TIMES),
        "old",
        "new",
    ),
    "wide with brackets": (
        "M\tTE/CK (ms)\tmy kernel [us]\n1\t0.01\t5\n2\t0.08\t10\n",
        "te/ck",
        "my kernel",
    ),
    "long": (
        "N,Kernel,AvgTimeMS,Speedup\n1,Old,0.01,1\n1,New,0.005,2\n2,Old,0.08,1\n2,New,0.01,8\n",
        "old",
        "new",
    ),
    "long in capitals": ("N,STAGE,AVGTIMEMS\n1,a,0.01\n1,b,0.005\n2,a,0.08\n2,b,0.01\n", "a", "b"),
    "unit column": (
        "n,impl,value,unit\n1,a,0.01,ms\n1,b,5,µs\n2,a,80000,ns\n2,b,10,us\n",
        "a",
        "b",
    ),
    "annotated": ("n,impl,tile,ms\n1,a,0,0.01\n1,b,16,0.005\n2,a,0,0.08\n2,b,32,0.01\n", "a", "b"),
    "pto": (
        "batch,N,fused_duration_us,separate_duration_us,fused_speedup_vs_separate,trials,fused_duration_mean_us,"
        "fused_duration_min_us,fused_duration_max_us,fused_duration_cv_pct,separate_duration_min_us,"
        "separate_duration_max_us\n1,128,5,10,2,3,6,4.9,5.1,1,9.9,10.1\n1,256,10,80,8,3,11,9.9,10.1,1,79,81\n",
        "separate",
        "fused",
    ),
    "triton printed": (
        "outputs match\nsoftmax:\n       M       N  Torch Compile (ms)  Triton (ms)\n"
        "0  512.0   512.0                0.01        0.005\n1  999.0  1024.0                0.08        0.010\ndone\n",
        "Torch Compile",
        "Triton",
    ),
    "liger": (
        "kernel_name,kernel_provider,metric_name,metric_unit,x_name,x_label,x_value,y_value_50,y_value_20,y_value_80,"
        "extra_benchmark_config_str,gpu_name,timestamp\n"
        + "".join(
            f'rms,{impl},{metric},V,vocab,{x},{value},{value},{value},"{{""B"": 8}}",A100,2024-09-03 15:31:{us}\n'
            for impl, x, us in _TIMES
            for metric, value in (("speed,ms", us / 1000), ("memory,MB", 7))
        ),
        "old",
        "new",
    ),
    "markdown": (
        "# Results\n\n| Part | Version |\n|---|---|\n| GPU | X |\n\n## Forward\n\n| n | `old` | new | vs old |\n"
        "|--:|--|--|--|\n| 1 | 10 ± 0.1 µs | **5 us** | 2.0x |\n\n## Backward (time in ms)\n\n| n | old | new |\n"
        "|--|--|--|\n| 1 | 0.08 | 0.01 |\n| **Average** | 0.08 | 0.01 |\n",
        "old",
        "new",
    ),
    "flaggems": (
        "\x1b[32mcollected 1 item\x1b[0m\nOperator: add  Performance Test (dtype=torch.float16, mode=kernel,level=core)\n"
        "Status   Torch Latency (ms)    Gems Latency (ms)   Gems Speedup   TFLOPS   Size Detail\n-----\n"
        "SUCCESS            0.010000             0.005000          2.000    1.000   [torch.Size([64]), inf]\n"
        "SUCCESS            0.080000             0.010000          8.000   ([torch.Size([9])], {'f': exit()})\n"
        "1 passed in 2s\n",
        "torch",
        "gems",
    ),
    "flaggems 2024": (
        "t.py::test Operator cat Performance Test (torch.float16)\nSize    Torch Latency (ms)   Gems Latency (ms)\n---\n"
        "1024      0.01     0.005\n6144      0.08     0.01\nPASSED\n",
        "torch",
        "gems",
    ),
    "flaggems record": (
        "[INFO] Logger on\n[INFO] "
        + json.dumps({"op_name": "add", "dtype": "f16", "result": _FLAGGEMS_RESULTS})
        + "\n",
        "torch",
        "gems",
    ),
    "gbench json": (
        json.dumps(
            {
                "context": {},
                "benchmarks": [
                    *(
                        _gbench(f"{impl}/{x}/real_time", us + d)
                        for impl, x, us in _TIMES
                        for d in (-1, 0, 1)
                    ),
                    *(
                        _gbench(f"old/1/real_time_{kind}", 999)
                        for kind in ("mean", "median", "stddev")
                    ),
                    {"name": "old_BigO", "big_o": "N"},
                ],
            }
        ),
        "old",
        "new",
    ),
    "gbench csv": (
        "Run on (8 X 3000 MHz CPU s)\nname,iterations,real_time,cpu_time,time_unit,label\n"
        + "".join(
            f'"{i}/n:{x}_mean",3,{us},1,us,\n"{i}/n:{x}_stddev",3,0.1,1,us,\n'
            for i, x, us in _TIMES
        ),
        "old",
        "new",
    ),
    "nvbench": (
        json.dumps(
            {
                "devices": [{"id": 0, "name": "X"}],
                "benchmarks": [
                    {
                        "name": "copy",
                        "states": [
                            _nvbench_state(i, x, us and us / 1e6)
                            for i, x, us in [*_TIMES, ("new", 3, None)]
                        ],
                    }
                ],
            }
        ),
        "old",
        "new",
    ),
    "pytest-benchmark": (
        json.dumps(
            {
                "machine_info": {},
                "benchmarks": [_pytest(impl, x, us / 1e6) for impl, x, us in _TIMES],
            }
        ),
        "old",
        "new",
    ),
}


def event(category, name, start, duration, pid=0, **args):
    return {
        "ph": "X",
        "cat": category,
        "name": name,
        "pid": pid,
        "tid": 7,
        "ts": start,
        "dur": duration,
        "args": args,
    }


def trace(scale=1):
    """Step 1's second kernel runs while the host is already in step 2."""
    return json.dumps(
        {
            "displayTimeUnit": "ms",
            "deviceProperties": [{"id": 0, "name": "Test GPU"}],
            "traceEvents": [
                event("kernel", "void ns::main<128>(Params)", 10, 10 * scale, correlation=1),
                event("kernel", "void ns::combine<4>(Params)", 120, 10, correlation=2),
                event("kernel", "void ns::main<128>(Params)", 140, 20 * scale, correlation=3),
                event("gpu_memcpy", "Memcpy DtoH", 190, 7, correlation=4),
                event("gpu_user_annotation", "ProfilerStep#1", 10, 120),
                event("cpu_op", "aten::mm", 0, 50, pid=9),
                *(
                    event("cuda_runtime", "launch", at, 1, pid=9, correlation=n)
                    for n, at in enumerate((5, 8, 110, 115), 1)
                ),
                event("user_annotation", "ProfilerStep#1", 0, 99, pid=9),
                event("user_annotation", "ProfilerStep#2", 100, 99, pid=9),
            ],
        }
    )


_NCU = '==PROF== Connected\n"ID","Process ID","Kernel Name",'

#: In each, one kernel takes 30 µs and another 10.
PROFILES = {
    "cuda trace": trace(),
    "ascend trace": json.dumps(
        [
            event(None, "MatMul", "1778463157324709.118", 30, pid=5, **{"Task Type": "AI_CORE"}),
            event(None, "Cast", "1778463157324800.5", 10, pid=5, **{"Task Type": "AI_VECTOR_CORE"}),
            event(
                None, "EVENT_WAIT", "1778463157324900", 500, pid=5, **{"Task Type": "EVENT_WAIT"}
            ),
            event(None, "Computing", "1778463157324709.118", 30, pid=6),
            {"ph": "M", "name": "process_name", "pid": 5, "args": {"name": "Ascend Hardware"}},
            {"ph": "M", "name": "process_name", "pid": 6, "args": {"name": "Overlap Analysis"}},
        ]
    ),
    "msprof details": "Step Id,Name,Type,Start Time(us),Duration(us),Wait Time(us),aicore_time(us)\n"
    "1,mm1,MatMul,100\t,12,99,1\n2,mm2,MatMul,200\t,18,99,1\n2,hcom_allReduce__1,hcom_allReduce_,300\t,10,0,N/A\n",
    "msprof statistic": "OP Type,Core Type,Count,Total Time(us),Avg Time(us)\nMatMul,AI_CORE,2,30,15\nCast,AI_CPU,1,10,10\n"
    "Total,,3,40,\n",
    "nsys csv": "Processing [a] with [cuda_api_sum.py]...\nTime (%),Total Time (ns),Num Calls,Name\n100,9999,1,cudaFree\n\n"
    'Processing [a] with [cuda_gpu_kern_sum.py]...\nTime (%),Total Time (ns),Instances,Name\n75,"30,000",2,"k<1, 2>(int)"\n'
    '25,"10,000",1,"k<1, 4>(int)"\n',
    "nsys printed": " Time (%)  Total Time (ms)  Instances   Category    Operation\n"
    " --------  ---------------  ---------  -----------  ------------------\n"
    "     60.0            0.030          2  CUDA_KERNEL  add(int, float *)\n"
    "     20.0            0.010          1  CUDA_KERNEL  mul\n"
    "     20.0            0.010          1  MEMORY_OPER  [CUDA memcpy HtoD]\n",
    "ncu details": _NCU
    + '"Metric Name","Metric Unit","Metric Value","Rule Name"\n"0","1","a","Duration","ns","30,000"\n'
    '"0","1","a","gpu__time_duration.sum","us","30"\n"0","1","a","SM Frequency","hz","1,000,000"\n'
    '"1","1","b","Duration","usecond","10"\n',
    "ncu raw": _NCU
    + '"gpu__time_duration.sum"\n"","","","ns"\n"0","1","a","30,000"\n"1","1","b","10,000"\n',
    "rocprof stats": '"Name","Calls","TotalDurationNs","AverageNs"\n"a",2,30000,15000\n"b",1,10000,10000\n',
    "rocprof trace": '"Kernel_Name","Start_Timestamp","End_Timestamp"\n'
    '"a",1778463157324709001,1778463157324739001\n"b","1,778,463,157,324,809,001",1778463157324819001\n',
}


def triton_viz(load, false, site="k.py:5"):
    return (
        f"--- Profiler: Mask Ratio Statistics ---\nOverall Load Operations:\n  Total mask elements:     {load}\n"
        f"  False elements:          {false}\n  Masked percentage:       1%\n\nStore Operations:\n"
        f"  No store operations detected\n\n#1. LOAD at {site}\n    Total elements: {load:,}\n"
        f"    False elements: {false:,} (1%)\n    Code: tl.load(x)\n"
    )


def ncu_text(name="gemm", time="12.5", unit="us", dram=80, hits=40, spills=0):
    rule = "    ------------------------------ --------------- ------------"
    rows = [
        ("DRAM Throughput", "%", dram),
        ("Duration", unit, time),
        ("Compute (SM) Throughput", "%", 30),
        ("L2 Hit Rate", "%", hits),
        ("Local Memory Spilling Requests", "", spills),
        ("Registers Per Thread", "register/thread", 64),
    ]
    lines = [
        f"  {name} (8, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0",
        "    Section: GPU Speed Of Light Throughput",
        rule,
        "    Metric Name                        Metric Unit Metric Value",
        rule,
        *(f"    {metric:30} {symbol:>15} {value:>12}" for metric, symbol, value in rows),
        rule,
    ]
    return "\n".join(lines) + "\n"


def instruction(pipe, start, duration, core="core0.veccore0", name="VADD"):
    return {"ph": "X", "name": name, "pid": core, "tid": pipe, "ts": start, "dur": duration}


def simulator_trace(*events):
    return json.dumps({"displayTimeUnit": "ns", "profilingType": "op", "traceEvents": events})
