import itertools
import weakref
from functools import partial

import numpy as np
import pytest

import kernelplots as kp
from support.measuring import CountingTimer, csv_rows, measured


@pytest.fixture(params=[np.float16, np.float64, np.int8])
def x(request):
    return np.arange(1, 9).astype(request.param)


def is_wrong(row):
    return not float(row["error"]) <= float(row["tolerance"])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("fault", ["zeros", "nothing", "all but one"])
def test_a_shared_buffer_hides_no_fault(x, fault, order):
    out = np.zeros_like(x)

    def faulty():
        if fault == "zeros":
            out[:] = 0
        elif fault == "all but one":
            out[:-1] = 2 * x[:-1]
        return out

    variants = [
        kp.Variant("right", lambda: np.add(x, x, out=out), 2 * x, 1e-3),
        kp.Variant("faulty", faulty, 2 * x, 1e-3),
    ]
    rows = measured(*variants[::order])

    assert float(rows["right"]["error"]) == 0
    assert is_wrong(rows["faulty"])
    assert kp.compare(kp.read("x.csv"), baseline="right").unmatched[0].verdict == "wrong"


def test_an_answer_that_was_there_from_the_start_does_not_pass(x):
    out = 2 * x
    row = measured(kp.Variant("idle", lambda: out, 2 * x, 1e-3))["idle"]
    assert is_wrong(row)
    assert "unwritten" in row["status"]
    assert (out == 2 * x).all()


def test_memory_that_the_allocator_hands_out_again_hides_no_fault(x):
    free = [2 * x for _ in range(4)]

    def empty():
        block = free.pop()
        view = block.view()
        weakref.finalize(view, free.append, block)
        return view

    row = measured(kp.Variant("idle", empty, 2 * x, 1e-3))["idle"]
    assert is_wrong(row)


def test_one_unwritten_buffer_among_several_is_found(x):
    levels, scale = np.zeros_like(x), np.zeros(1)

    def write(with_scale):
        levels[:] = x
        if with_scale:
            scale[:] = 2
        return levels, scale

    variant = partial(
        kp.Variant, expected=2 * x, tolerance=1e-3, decode=lambda pair: pair[0] * pair[1]
    )
    rows = measured(
        variant("right", lambda: write(True)), variant("forgetful", lambda: write(False))
    )
    assert [name for name, row in rows.items() if is_wrong(row)] == ["forgetful"]


def test_what_a_kernel_rightly_leaves_alone_is_no_fault(x):
    scale, padded, expected = np.array([2.0]), np.zeros(12, x.dtype), 2 * x

    def into_padded():
        padded[:8] = 2 * x
        return padded

    rows = measured(
        kp.Variant(
            "constant",
            lambda: (x.copy(), scale),
            expected,
            0,
            decode=lambda pair: pair[0] * pair[1],
        ),
        kp.Variant("padding", into_padded, expected, 0, decode=lambda out: out[:8]),
        kp.Variant("the reference itself", lambda: expected, expected, 0),
        kp.Variant("read-only", lambda: np.broadcast_to(expected, 8), expected, 0),
        kp.Variant("number", lambda: 2.0, 2.0, 0),
    )
    assert {(row["error"], row.get("status")) for row in rows.values()} == {("0", None)}


def test_reset_gives_every_call_the_same_input_and_is_not_timed(x):
    original, seen, events = x.copy(), [], []

    def in_place():
        seen.append(x.tolist())
        return np.add(x, x, out=x)

    def after():
        seen.append(x.tolist())
        return x + x

    def reset():
        events.append("reset")
        x[:] = original

    class Timer(CountingTimer):
        def time_us(self, run):
            before = len(events)
            run()
            assert len(events) == before
            return 1.0

    rows = measured(
        kp.Variant("in place", in_place, 2 * original, 0, reset=reset),
        kp.Variant("after", after, 2 * original, 0),
        timer=Timer(),
    )
    assert [row["error"] for row in rows.values()] == ["0", "0"]
    assert len(seen) > 60
    assert all(values == original.tolist() for values in seen)


def test_an_in_place_kernel_that_stays_right_passes_with_a_warning():
    x = np.arange(-4.0, 4)
    row = measured(kp.Variant("relu", lambda: np.maximum(x, 0, out=x), x.clip(0), 0))["relu"]
    assert row["error"] == "0"
    note = kp.read("x.csv").notes[0]
    assert "reset=" in note and note.count("warning") == 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("returns_input", [True, False])
def test_a_kernel_that_spoils_its_input_is_wrong_and_no_other(order, returns_input):
    def variants(N):
        x = np.arange(1.0, 9)

        def spoiling():
            np.add(x, x, out=x)
            return x if returns_input else x.copy()

        both = [
            kp.Variant("spoiling", spoiling, 2 * x, 0),
            kp.Variant("honest", lambda: x + x, 2 * x, 0),
        ]
        return both[::order]

    kp.measure("x.csv", variants, [{"N": 1}], timer=CountingTimer())

    assert {row["impl"] for row in csv_rows() if is_wrong(row)} == {"spoiling"}
    (case,) = kp.compare(kp.read("x.csv"), baseline="honest").unmatched
    assert case.verdict == "wrong" and "changes its input" in case.reason


@pytest.mark.parametrize("phase", range(10))
@pytest.mark.parametrize("fault", ["garbage", "nothing"])
def test_a_kernel_that_is_wrong_in_one_call_of_ten_is_wrong(phase, fault):
    x, out, calls = np.arange(1.0, 9), np.zeros(8), itertools.count()

    def racy():
        if next(calls) % 10 != phase:
            out[:] = x + x
        elif fault == "garbage":
            out[:] = x
        return out

    assert is_wrong(measured(kp.Variant("racy", racy, 2 * x, 0))["racy"])


def test_a_kernel_that_goes_wrong_while_it_is_timed_is_wrong():
    timer = CountingTimer()
    row = measured(kp.Variant("late", lambda: 1.0 + (timer.calls > 9), 1.0, 0), timer=timer)["late"]
    assert is_wrong(row) and "after the timing" in row["status"]


def test_rounding_in_the_file_does_not_pass_a_wrong_output():
    assert is_wrong(measured(kp.Variant("near", lambda: 1.002001, 1.0, 2e-3))["near"])


def test_a_kernel_that_is_right_only_at_first_is_wrong(x):
    answers = iter([x + x, x + x])
    flaky = kp.Variant("flaky", lambda: next(answers, x * 0), 2 * x, 0, reset=list)
    assert is_wrong(measured(flaky)["flaky"])


@pytest.mark.parametrize("reference", [None, 1.0])
def test_a_variant_without_a_reference_is_timed_and_marked(cli, reference):
    rows = measured(kp.Variant("base", lambda: 1.0, reference, 0), kp.Variant("new", lambda: None))

    answer = cli("compare", "x.csv", "--json").json

    assert rows["new"]["status"] == "unchecked"
    assert len(answer["cases"]) == 1
    (note,) = [note for note in answer["notes"] if "unchecked" in note]
    assert ("base" in note, "new" in note) == (reference is None, True)


def test_a_reference_needs_a_tolerance():
    with pytest.raises(kp.InputError, match="no tolerance"):
        kp.Variant("a", list, 1.0)
