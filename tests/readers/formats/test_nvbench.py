import json

import pytest

import kernelplots as kp


def nvbench(*states):
    return json.dumps({"benchmarks": [{"name": "scan", "states": list(states)}]})


def state(size, tag="nv/cold/time/gpu/mean", seconds=1e-5, **more):
    summary = {"tag": tag, "data": [{"name": "value", "value": str(seconds)}]}
    return {"axis_values": [{"name": "N", "value": size}], "summaries": [summary], **more}


@pytest.mark.parametrize(("reason", "status"), [("Unexpected error: bad", 1), ("Too big", 0)])
def test_an_exception_is_a_failure_but_a_skip_is_not(cli, write, reason, status):
    skipped = state(2, is_skipped=True, skip_reason=reason) | {"summaries": None}
    before = write(nvbench(state(1), state(2)), "before.json")
    after = write(nvbench(state(1), skipped), "after.json")
    assert cli("compare", before, after, "--json").json["regressions"] == status


def test_a_benchmark_for_the_cpu_alone_has_its_time(write):
    results = kp.read(write(nvbench(state(1, "nv/cpu_only/time/cpu/mean", 2e-6))))
    assert results.to_frame()["value"].item() == pytest.approx(2)


def test_the_csv_gives_the_gpu_time_with_its_noise(write):
    header = "Benchmark,T,Skipped,Samples,CPU Time (sec),Noise,GPU Time (sec),Noise\n"
    results = kp.read(write(header + "scan,F32,No,9,9e-05,0.5,2e-05,0.1\nscan,F64,Yes,,,,,\n"))
    (row,) = results.to_frame()[["value", "low", "high"]].to_numpy()
    assert list(row) == pytest.approx([20, 18, 22])
    assert "skipped 1 case" in results.notes[0]


def test_an_axis_that_the_csv_spells_three_times_is_one_dimension(write):
    header = "Benchmark,N (pow2),N,Skipped,N,Samples,GPU Time (sec),Noise\n"
    path = write(header + "scan,2^1,2,No,2,99,2.6e-05,0.1\nscan,2^2,4,No,4,99,2.7e-05,0.1\n")
    assert kp.read(path).varying_dims == ("N",)
