from types import SimpleNamespace

import pytest

import kernelplots as kp
from kernelplots._bench import streams
from support.measuring import csv_rows


def activity(stream, start, end):
    return SimpleNamespace(
        device_resource_id=stream, time_range=SimpleNamespace(start=start, end=end)
    )


@pytest.mark.parametrize(
    ("call", "end", "untimed"),
    [
        ([(7, 2400, 2580)], 2580, 0),
        ([(7, 2400, 2500), (13, 2400, 2580)], 2580, 0),
        ([(13, 2400, 2580)], 2400, 180),
        ([(13, 900, 1080)], 2400, 180),
        ([(7, 2400, 2500), (13, 2400, 2505)], 2500, 5),
    ],
    ids=["one stream", "forked and joined", "not joined", "not forked", "a short tail"],
)
def test_the_profile_shows_work_outside_the_events(call, end, untimed):
    fillers = [(7, start, start + 100) for start in [*range(0, 2400, 100), end]]
    activities = [activity(*each) for each in call + fillers]
    device = SimpleNamespace(
        kind="cuda", module=SimpleNamespace(Stream=object), profile=lambda run: activities
    )

    assert streams.untimed_us(device, list) == untimed


@pytest.mark.parametrize("kind", ["npu", "cuda"])
@pytest.mark.parametrize(("stream", "untimed"), [("current", 0), ("side", 180)])
def test_without_a_profile_the_wait_for_the_device_shows_it(monkeypatch, kind, stream, untimed):
    clock = SimpleNamespace(now=0, current=0, side=0)

    def wait_for(*names):
        clock.now = max(clock.now, *(getattr(clock, name) for name in names)) + 5000

    module = SimpleNamespace(
        Stream=object,
        synchronize=lambda: wait_for("current", "side"),
        current_stream=lambda: SimpleNamespace(synchronize=lambda: wait_for("current")),
    )
    device = SimpleNamespace(kind=kind, module=module, profile=lambda run: [])
    monkeypatch.setattr(streams, "time", SimpleNamespace(perf_counter_ns=lambda: clock.now))

    found = streams.untimed_us(device, lambda: setattr(clock, stream, clock.now + 185_000))

    assert found == untimed


def test_a_variant_that_is_partly_timed_fails_with_the_reason(tmp_path):
    class Timer(kp.WallTimer):
        def untimed_us(self, run):
            return run()

    def variants(N):
        return [kp.Variant("joined", lambda: 0), kp.Variant("side", lambda: 180)]

    kp.measure(tmp_path / "r.csv", variants, [{"N": 1}], timer=Timer())

    rows = csv_rows(tmp_path / "r.csv")
    (side,) = [row for row in rows if row["impl"] == "side"]
    assert side["time_us"] == ""
    assert "180 µs of work on another stream is not timed" in side["status"]
    assert all(row["time_us"] for row in rows if row["impl"] == "joined")
