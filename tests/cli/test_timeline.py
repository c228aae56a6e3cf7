import json
from pathlib import Path

import pytest

from support.samples import event, instruction, simulator_trace, trace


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
