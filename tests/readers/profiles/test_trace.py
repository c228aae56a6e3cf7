import json
from pathlib import Path

import pytest

import kernelplots as kp
from support.samples import PROFILES, event, trace


def test_a_kernel_belongs_to_the_step_that_launched_it(write):
    (profile,) = kp.read_profiles(write(trace())).profiles
    assert [(step.number, step.total_us, len(step.kernels)) for step in profile.steps] == [
        (1, 20, 2),
        (2, 20, 1),
    ]
    assert profile.copies == (("Memcpy DtoH", 1, 7),)
    assert profile.kernels[0].calls == 2


def test_ascend_steps_follow_the_flow_from_the_host(write):
    events = json.loads(PROFILES["ascend trace"])
    for step, (host, device) in enumerate(
        [(1778463157324000, 1778463157324709118), (1778463157324100, 1778463157324800500)]
    ):
        events.append(event("cpu_op", f"ProfilerStep#{step}", str(host), 90, pid=1))
        events.append({"ph": "s", "cat": "async_npu", "id": device, "ts": str(host + 5)})
    assert [
        step.total_us for step in kp.read_profiles(write(json.dumps(events))).profiles[0].steps
    ] == [30, 10]


def test_sums_hold_across_spooled_blocks(write):
    events = [event("kernel", f"k{n % 3}", n * 10, 2) for n in range(40_000)]
    (profile,) = kp.read_profiles(
        write(json.dumps([*events, event("cpu_op", "ProfilerStep#4", 0, 200_000 - 1)]))
    ).profiles
    assert (profile.total_us, profile.steps[0].total_us) == (80_000, 40_000)


@pytest.mark.parametrize("category", ["xpu_runtime", "privateuse1_driver"])
def test_any_backend_ties_kernels_to_the_step_that_launched_them(write, category):
    text = trace().replace("cuda_runtime", category)
    (profile,) = kp.read_profiles(write(text, "t.json")).profiles
    assert [step.total_us for step in profile.steps] == [20, 20]


def on_devices(*ids):
    properties = [{"id": 0, "name": "Small GPU"}, {"id": 1, "name": "Large GPU"}]
    events = [event("kernel", "k", 0, 10, pid=device, device=device) for device in ids]
    return json.dumps({"deviceProperties": properties, "traceEvents": events})


def test_the_device_is_the_one_that_ran_the_kernels(cli, write):
    cli("breakdown", write(on_devices(1), "t.json"), "--out", "out")
    report = Path("out/report.md").read_text()
    assert "Large GPU" in report
    assert "Small GPU" not in report
    assert "devices" not in report


def test_a_sum_over_devices_says_so(write):
    table = "Op Type,Task Duration(us),Device_id\nAdd,1,0\nAdd,1,1\n"
    for path in (write(on_devices(0, 1), "t.json"), write(table)):
        assert any("2 devices" in note for note in kp.read_profiles(path).notes)
