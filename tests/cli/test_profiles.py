import json
from pathlib import Path

import pytest

from support.samples import event, instruction, ncu_text, simulator_trace, trace


def test_two_profiles_give_ratios_and_figures(cli, write):
    found = cli(
        "breakdown",
        "old=" + write(trace(2), "a"),
        "new=" + write(trace(), "b"),
        "--json",
        "--out",
        "out",
    ).json
    assert [one["speedup"] for one in found["profiles"][1]["kernels"]] == [2, 1]
    assert "| main | 30.0 µs (85.7%) | 15.0 µs (75%) | 2.00× |" in Path("out/report.md").read_text()
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        "breakdown.png",
        "report.md",
        "timeline.png",
    ]


@pytest.mark.parametrize("flags", [["--step", "1"], ["--unit", "ms"], ["--ignore", "name"]])
def test_a_flag_that_would_do_nothing_is_refused(cli, write, flags):
    done = cli("breakdown", write(trace(), "t.json"), *flags)
    assert (done.status, done.out) == (2, "")


def flag(name, pipe, start, end):
    place = {"name": name, "pid": "core0.veccore0", "tid": pipe}
    return {**place, "ph": "B", "ts": start}, {**place, "ph": "E", "ts": end}


def two_cores():
    return simulator_trace(
        instruction("MTE2", 1, 3),
        instruction("MTE2", 2, 3),
        *flag("SET_FLAG", "MTE2", 5, 6),
        *flag("WAIT_FLAG", "VECTOR", 1, 6),
        instruction("VECTOR", 5, 6),
        {"ph": "s", "name": "flow", "pid": "core0.veccore0", "tid": "MTE2", "ts": 50},
        instruction("USERMARK", 0, 99),
        instruction("CUBE", 0, 2, core="core1.cubecore0"),
    )


def test_work_is_a_union_and_waiting_is_no_work(cli, write):
    (found,) = cli("timeline", write(two_cores(), "t.json"), "--json").json["timelines"]
    assert (found["core"], found["span_us"], found["busiest"]) == ("core0.veccore0", 10, "VECTOR")
    assert found["lanes"] == {
        "MTE2": {"busy_us": 4, "waiting_us": 0},
        "VECTOR": {"busy_us": 6, "waiting_us": 4},
    }
    assert found["cores"] == {"core0.veccore0": 10, "core1.cubecore0": 2}


def test_the_headline_has_the_spans_and_the_busiest_pipe(cli, write):
    new = write(simulator_trace(instruction("VECTOR", 0, 4), instruction("MTE3", 4, 1)), "b.json")
    done = cli("timeline", write(two_cores(), "a.json"), new, "--out", "out")
    assert done.out.startswith("10.0 µs to 5.00 µs; VECTOR is busy 60% of the time, then 80%.")
    assert Path("out/timeline.png").exists()


def test_another_core_is_chosen_by_name(cli, write):
    done = cli("timeline", write(two_cores(), "t.json"), "--core", "core1.cubecore0", "--json")
    assert done.json["timelines"][0]["busiest"] == "CUBE"


def test_one_cores_file_numbers_its_pipes(cli, write):
    text = simulator_trace(
        {"ph": "M", "name": "process_name", "pid": 30, "tid": 0, "args": {"name": "VECTOR"}},
        {"ph": "M", "name": "thread_name", "pid": 30, "tid": 1, "args": {"name": "VECTOR_1"}},
        instruction(1, 0, 2, core=30),
        instruction(2, 1, 2, core=30),
        instruction(1, 3, 1, core=30, name="BAR"),
    )
    (found,) = cli("timeline", write(text, "core2.veccore1/trace.json"), "--json").json["timelines"]
    assert found["core"] == "core2.veccore1"
    assert found["lanes"] == {"VECTOR": {"busy_us": 3, "waiting_us": 1}}


def test_streams_have_idle_time_and_overlap(cli, write):
    events = [
        event("kernel", "gemm", 100, 10) | {"tid": 7},
        event("gpu_memcpy", "Memcpy HtoD", 106, 6) | {"tid": 9},
        event("kernel", "gemm", 115, 5) | {"tid": 7},
    ]
    path = write(json.dumps({"traceEvents": events}), "t.json")
    (found,) = cli("timeline", path, "--json").json["timelines"]
    assert (found["span_us"], found["idle_us"], found["overlap_us"]) == (20, 3, 4)
    assert list(found["lanes"]) == ["stream 7", "stream 9"]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (two_cores()[:300], [], "cut short"),
        (two_cores(), ["--core", "core9"], "core1.cubecore0"),
        (two_cores(), ["--step", "1"], "has no steps"),
        (trace(), ["--core", "core0"], "Only a simulator's trace has cores"),
        (trace(), ["--step", "9"], "there is no step 9"),
        (simulator_trace(instruction("MTE2", 1, -3)), [], "negative or missing duration"),
        ("n,time_us\n1,2\n", [], "it is not a trace"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_input_gets_its_cause(cli, write, text, flags, cause):
    done = cli("timeline", write(text, "t.json"), *flags)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_new_starts_an_experiment_from_traces(cli, write):
    cli("new", "why", write(two_cores(), "old.json"), write(two_cores(), "new.json"))
    assert 'kp.TimelineSource("data/old.json", "data/new.json")' in Path("why/plot.py").read_text()
    assert cli("build", "why").status == 0
    assert "VECTOR is busy 60%" in Path("why/README.md").read_text()


DETAILS = """==PROF== Connected to process 1
"ID","Process ID","Kernel Name","Section Name","Metric Name","Metric Unit","Metric Value","Rule Name"
"0","1","gemm","Speed","DRAM Throughput","%","80",
"0","1","gemm","Speed","Duration","ns","12,500",
"0","1","gemm","Speed","Compute (SM) Throughput","%","30",
"0","1","gemm","Speed","","","","SOLBottleneck"
"0","1","gemm","Memory","L2 Hit Rate","%","40",
"0","1","gemm","Memory","Local Memory Spilling Requests","","0",
"0","1","gemm","Launch","Registers Per Thread","register/thread","64",
"""
PEAK = "throughput.avg.pct_of_peak_sustained_elapsed"
RAW = f"""\
"ID","Process ID","Kernel Name","gpu__dram_{PEAK}","gpu__time_duration.sum","sm__{PEAK}","lts__t_sector_hit_rate.pct","derived__local_spilling_requests","launch__registers_per_thread"
"","","","%","us","%","%","","register/thread"
"0","1","gemm","80","12.5","30","40","0","64"
"""
BLOCKS = """\
block_id,sub_block_id,aic_time(us),aic_cube_ratio,aic_mte2_ratio,aiv_time(us),aiv_vec_ratio,aiv_mte2_ratio,
0,cube0,30,0.5,0.9,NA,NA,NA,
1,cube0,10,0.1,0.5,NA,NA,NA,
0,vector0,N/A,N/A,N/A,10,0.2,0.3,
"""
SUMMARY = """\
Op Name,OP Type,Task Duration(us),aicore_time(us),aic_total_cycles,aic_mac_ratio,aiv_total_cycles,aiv_vec_ratio
N/A,N/A,-0.001,N/A,N/A,N/A,N/A,N/A
a,MatMul,30,0.0,3000,0.8,0,0.0
b,MatMul,10,0.0,1000,0.4,0,0.0
c,Add,5,0.0,0,0.0,500,0.25
"""


def kernels(cli, path):
    return cli("counters", path, "--json").json["profiles"][0]["kernels"]


@pytest.mark.parametrize("text", [ncu_text(), DETAILS, RAW], ids=["text", "details", "raw"])
def test_nsight_computes_three_forms_agree(cli, write, text):
    counters = {"dram_pct": 80, "compute_pct": 30, "l2_hit_pct": 40, "spills": 0, "registers": 64}
    assert kernels(cli, write(text)) == [
        {"name": "gemm", "time_us": 12.5, "launches": 1, "busiest": "dram", "counters": counters}
    ]
    assert "kernelplots counters" in cli("compare", write(text, "a"), write(text, "b")).err


def test_launches_are_weighted_by_times_in_units_of_their_own(cli, write):
    text = ncu_text(time="500", dram=20) + ncu_text(time="1.50", unit="ms", dram=60)
    (kernel,) = kernels(cli, write(text))
    assert (kernel["time_us"], kernel["counters"]["dram_pct"]) == (1000, 50)


def test_what_moved_most_comes_first_and_new_spills_are_flagged(cli, write):
    new = write(ncu_text("gemm_v2", "10", dram=60, hits=85, spills=12), "b.txt")
    done = cli("counters", "old=" + write(ncu_text(), "a.txt"), "new=" + new, "--out", "out")
    assert "12.5 µs to 10.0 µs: L2 hit rate 40% to 85%, DRAM throughput 80% to 60% of" in done.out
    assert "New register spills in new" in done.out
    assert Path("out/counters.png").exists()


def test_kernels_are_matched_by_name(cli, write):
    old = write(ncu_text("fill", "99") + ncu_text("gemm"), "old.txt")
    done = cli("counters", old, write(ncu_text("gemm") + ncu_text("copy"), "new.txt"))
    assert done.out.startswith("gemm, 12.5 µs to 12.5 µs: no percentage moved")
    assert "Only in old: fill." in done.out


def test_a_pipes_share_is_of_the_blocks_that_have_it(cli, write):
    write(BLOCKS + "Total,,40,0.6,1.4,10,0.2,0.3,\n", "OPPROF_1/PipeUtilization.csv")
    write("Op Name,Op Type,Task Duration(us),\nmatmul,mix,31,\n", "OPPROF_1/OpBasicInfo.csv")
    (kernel,) = kernels(cli, "OPPROF_1")
    assert (kernel["name"], kernel["time_us"], kernel["busiest"]) == ("matmul", 30, "mte2")
    assert kernel["counters"] == pytest.approx({"cube_pct": 40, "mte2_pct": 70, "vector_pct": 20})
    assert "Uneven blocks" in cli("counters", "OPPROF_1").out


def test_an_op_summary_has_the_pipes_of_the_cores_that_ran(cli, write):
    found = {kernel["name"]: kernel["counters"] for kernel in kernels(cli, write(SUMMARY))}
    assert found == {"MatMul": {"cube_pct": pytest.approx(70)}, "Add": {"vector_pct": 25}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ncu_text()[:-100], "ends in the middle of a table"),
        (BLOCKS.replace("0.9", "high"), "'high'"),
        (BLOCKS.replace("0.9", "90"), "not a ratio from 0 to 1"),
        ("n,time_us\n1,2\n", "neither a report of Nsight Compute"),
    ],
    ids=["cut", "word", "percent", "foreign"],
)
def test_bad_counters_get_their_cause(cli, write, text, cause):
    done = cli("counters", write(text))
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_new_starts_an_experiment_from_profiles(cli, write):
    cli("new", "why", write(ncu_text(), "old.txt"), write(ncu_text(hits=90), "new.txt"))
    assert cli("build", "why").status == 0
    assert "L2 hit rate 40% to 90%" in Path("why/README.md").read_text()


@pytest.mark.parametrize("text", [DETAILS.rstrip("\n,"), RAW + "Total,,,80,12.5,30,40,0,64\n"])
def test_an_edited_ncu_report_gives_the_same_counters(cli, write, text):
    assert kernels(cli, write(text, "edited.csv")) == kernels(cli, write(DETAILS))
