import gzip
import json
from pathlib import Path

import pytest

import kernelplots as kp
from kernelplots._model.kernel_names import short_names
from kernelplots._readers.profiles import json_stream
from samples import PROFILES, event, trace


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize(
    "save", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_each_format_counts_device_kernels_only(cli, write, name, save):
    (profile,) = cli("breakdown", write(save(PROFILES[name]), "file"), "--json").json["profiles"]
    assert profile["total_us"] == pytest.approx(40)
    assert [(one["time_us"], one["share"]) for one in profile["kernels"]] == [
        pytest.approx((30, 0.75)),
        pytest.approx((10, 0.25)),
    ]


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


def test_communication_is_counted_and_said(write):
    assert "Communication" in kp.read_profiles(write(PROFILES["msprof details"])).notes[0]


def test_groups_show_what_matched_nothing(cli, write):
    found = cli(
        "breakdown",
        write(trace()),
        "--group",
        "reduce=combine",
        "--group",
        "gemm=cutlass",
        "--json",
    ).json
    assert [(one["short_name"], one["time_us"]) for one in found["profiles"][0]["kernels"]] == [
        ("main", 30),
        ("reduce", 10),
    ]
    assert found["ungrouped"] == ["void ns::main<128>(Params)"]
    assert "Group gemm (cutlass) matched no kernel." in found["notes"]
    assert "regular expression" in cli("breakdown", "results.csv", "--group", "a=(").err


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
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "breakdown.png",
        "report.md",
        "timeline.png",
    ]


def test_parts_from_columns_show_the_remainder(cli, write):
    path = write("ctx,us_other,us_pa,us_pa_kernel,us_reduce_kernel\n1,9,20,14,5\n2,9,20,18,4\n")
    found = cli("breakdown", path, "--json").json
    parts = [
        {one["name"]: one["time_us"] for one in profile["kernels"]} for profile in found["profiles"]
    ]
    assert parts == [
        {"pa_kernel": 14, "reduce_kernel": 5, "remainder": 1},
        {"pa_kernel": 18, "reduce_kernel": 4},
    ]
    assert "add up to more than pa" in found["notes"][0]
    assert "--part" in cli("breakdown", write("n,a_us,b_us\n1,2,3\n")).err


def test_short_names_keep_kernels_distinct():
    generic = "void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<{0}, MulFunctor<{0}>>>(int)"
    names = [
        generic.format("float"),
        generic.format("half"),
        "x" * 3000 + "a" + "y" * 99,
        "x" * 3000 + "b" + "y" * 99,
    ]
    short = list(short_names(names).values())
    assert short[:2] == ["MulFunctor (elementwise) <float>", "MulFunctor (elementwise) <half>"]
    assert len(set(short)) == 4 and max(map(len, short)) < 90


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (trace()[:-20], "cut short"),
        ('{"traceEvents": []}', "no device kernel time"),
        ("[" * 300, "nested"),
        (json.dumps([event("kernel", "k", 0, -1)]), "negative"),
        ('"Name","Calls","TotalDurationNs"\n"hipMemcpy",1,5\n', "no device kernel time"),
        ("Name,Type,Duration(us)\na,A,1\nb,B,soon\n", "line 3: 'soon'"),
    ],
    ids=range(6),
)
def test_bad_profiles(cli, write, content, message):
    done = cli("breakdown", write(content))
    assert done.status == 2
    assert message in done.err


def test_the_trace_limit(write, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_TRACE_BYTES", 500)
    with pytest.raises(kp.InputError, match="limit"):
        kp.read_profiles(write(gzip.compress(trace().encode())))


def test_numbers_that_json_lacks_are_tolerated_in_arguments(write):
    odd = json.dumps(
        event(
            "kernel", "inf, nan]", 0, 2, a=2**64 - 1, b=[2**64 - 1], c=float("inf"), d=float("nan")
        )
    )
    odd = odd.replace("Infinity", "inf")
    plain = json.dumps(event("kernel", "plain", 0, 1))
    (profile,) = kp.read_profiles(write(f"[{', '.join([plain] * 2000 + [odd] * 3000)}]")).profiles
    assert profile.kernels == (("inf, nan]", 3000, 6000), ("plain", 2000, 2000))
