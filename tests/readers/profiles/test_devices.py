import json
from pathlib import Path

import kernelplots as kp
from support.samples import event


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
