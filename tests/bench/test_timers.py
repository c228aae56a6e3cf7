"""Against a stand-in for torch that has only the names which torch and torch_npu both have."""

import sys
from types import SimpleNamespace

import pytest

import kernelplots as kp
from support.measuring import CountingTimer

UUID = "12345678-0000-0000-0000-0000000000ab"


def stand_in(kind, uuid, log):
    class Event:
        def __init__(self, device, *, enable_timing):
            assert (device, enable_timing) == (kind, True)

        def record(self):
            log.append("event")

        def elapsed_time(self, end):
            return 0.25

    def empty(size, dtype, device):
        assert device == kind
        return SimpleNamespace(zero_=lambda: log.append(f"clear {size >> 20} MiB"))

    def module_of(wanted):
        return SimpleNamespace(
            is_available=lambda: wanted == kind,
            current_device=lambda: 0,
            get_device_properties=lambda index: SimpleNamespace(
                name="Stand-in", uuid=uuid, L2_cache_size=192 << 20
            ),
            synchronize=lambda: log.append("wait"),
            reset_peak_memory_stats=lambda: log.append("reset"),
            memory_allocated=lambda: 1000,
            max_memory_allocated=lambda: 1600,
        )

    accelerator = SimpleNamespace(
        is_available=lambda: bool(kind), current_accelerator=lambda: SimpleNamespace(type=kind)
    )
    return SimpleNamespace(
        accelerator=accelerator, get_device_module=module_of, Event=Event, empty=empty, int8=None
    )


@pytest.fixture
def device(monkeypatch):
    def install(kind, uuid=UUID, nvml=None):
        log = []
        monkeypatch.setitem(sys.modules, "torch", stand_in(kind, uuid, log))
        monkeypatch.setitem(sys.modules, "pynvml", nvml)
        return log

    return install


@pytest.mark.parametrize("kind", ["cuda", "npu"])
def test_events_surround_the_call_alone_on_any_accelerator(device, kind):
    log = device(kind)
    timer = kp.EventTimer()

    assert timer.time_us(lambda: log.append("call")) == 250
    assert log[-5:] == ["clear 384 MiB", "event", "call", "event", "wait"]
    assert timer.peak_bytes(list) == 600
    assert timer.describe()["timer"] == f"{kind.upper()} events"


def test_a_card_is_known_by_a_short_hash(device):
    cards = []
    for uuid in (UUID, UUID, UUID.replace("ab", "ac"), "00000000-0000-0000-0000-000000000000"):
        device("npu", uuid)
        cards.append(kp.EventTimer().describe().get("card"))

    assert cards[0] == cards[1] != cards[2]
    assert len(cards[0]) == 8 and cards[0] not in UUID
    assert cards[3] is None


def test_what_nvml_can_tell_is_recorded_and_the_rest_left_out(device):
    def unsupported(card):
        raise LookupError

    nvml = SimpleNamespace(
        NVMLError=LookupError,
        NVML_CLOCK_SM=1,
        nvmlInit=list,
        nvmlDeviceGetHandleByUUID={f"GPU-{UUID}": "card"}.__getitem__,
        nvmlSystemGetDriverVersion=lambda: "580.1",
        nvmlDeviceGetEnforcedPowerLimit=unsupported,
        nvmlDeviceGetClockInfo=lambda card, clock: 1755,
        nvmlDeviceGetCurrentClocksEventReasons=lambda card: 0x01 | 0x04 | 0x20,
    )
    device("cuda", nvml=nvml)
    timer = kp.CudaTimer()
    timer.time_us(list)

    entries = timer.describe()

    assert "power_limit" not in entries
    assert (entries["driver"], entries["clock"]) == ("580.1", "1755 MHz")
    assert entries["throttling"] == "power cap and temperature"


@pytest.mark.parametrize(
    ("timer", "kind"), [(kp.EventTimer, None), (kp.CudaTimer, "npu"), (kp.ProfilerTimer, "npu")]
)
def test_without_its_device_a_timer_points_to_the_host_clock(device, timer, kind):
    device(kind)
    with pytest.raises(RuntimeError, match="WallTimer"):
        timer()


def test_mps_has_no_properties_streams_or_peak_memory(device):
    device("mps")
    torch = sys.modules["torch"]
    mps = SimpleNamespace(is_available=lambda: True, synchronize=list)
    torch.get_device_module = lambda kind: mps
    torch.backends = SimpleNamespace(mps=SimpleNamespace(get_name=lambda: "Apple M3"))
    timer = kp.EventTimer()

    assert timer.time_us(list) == 250
    assert timer.untimed_us(list) == 0
    assert timer.describe()["device"] == "Apple M3"
    with pytest.raises(kp.InputError, match="Leave out memory=True"):
        timer.peak_bytes(list)


def test_the_filler_is_twice_the_last_level_cache_of_an_xpu(device):
    log = device("xpu")
    torch = sys.modules["torch"]
    xpu = torch.get_device_module("xpu")
    properties = SimpleNamespace(name="Max 1550", last_level_cache_size=204 << 20)
    xpu.get_device_properties = lambda index: properties
    torch.get_device_module = lambda kind: xpu

    kp.EventTimer().time_us(list)

    assert log[0] == "clear 408 MiB"


def test_a_warm_timer_runs_the_call_in_place_of_clearing_the_cache(device):
    log = device("cuda")
    timer = kp.EventTimer(warm=True)
    timer.time_us(lambda: log.append("call"))
    assert log.count("call") == 2
    assert "clear 384 MiB" not in log[log.index("call") :]
    assert "warm" in timer.describe()["timer"]


def test_a_loss_on_the_host_fails_the_gate(cli):
    class Timer(CountingTimer):
        def time_us(self, run):
            self.host_us = 160 if run() == "busy" else 10
            return 50.0

    variants = [kp.Variant("base", lambda: "idle"), kp.Variant("new", lambda: "busy")]
    kp.measure("x.csv", lambda N: variants, [{"N": 1}], timer=Timer())
    done = cli("compare", "x.csv", "--fail-on-regression")
    assert done.status == 1
    assert "host time" in done.out
