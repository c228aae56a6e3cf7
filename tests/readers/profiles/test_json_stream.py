import gzip
import json

import pytest

import kernelplots as kp
from kernelplots._readers.profiles import json_stream
from support.samples import event, trace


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


def with_argument(json_text):
    kernel = event("kernel", "k", 0, 10, nested="HERE")
    return json.dumps({"traceEvents": [kernel]}).replace('"HERE"', json_text)


@pytest.mark.parametrize("sibling", ["[],", '"]",', '"\\"]",', '"\\\\",{},', " " * 700 + "[],"])
def test_depth_is_limited_whatever_stands_beside_each_level(write, sibling):
    path = write(with_argument(("[" + sibling) * 300 + "1" + "]" * 300), "t.json")
    with pytest.raises(kp.InputError, match="nested more than 200"):
        kp.read_profiles(path)


@pytest.mark.parametrize("padding", range(3))
def test_brackets_in_a_string_are_no_nesting(write, padding):
    path = write(with_argument(json.dumps("x" * padding + '"[' * 50_000)), "t.json")
    assert kp.read_profiles(path).profiles[0].total_us == 10


@pytest.mark.parametrize("piece", [200, 333, 1000])
def test_a_trace_cut_into_pieces_loses_and_repeats_nothing(write, monkeypatch, piece):
    monkeypatch.setattr("kernelplots._readers.profiles.json_stream._PIECE", piece)
    monkeypatch.setattr("kernelplots._readers.profiles.files._HEAD_BYTES", 100)
    events = [{"ph": "X", "cat": "kernel", "name": "k", "ts": at, "dur": 2} for at in range(60)]
    # These look like the end of an event, and so does what follows the list.
    events[40]["args"] = {"inputs": [{"name": "a"}, {"name": "b"}] * 30}
    text = json.dumps({"traceEvents": events, "devices": [{"name": "a"}, {"name": "b"}] * 30})
    assert kp.read_profiles(write(text)).profiles[0].total_us == 120
