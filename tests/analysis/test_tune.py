import pytest

import kernelplots as kp
from support.drawing import assert_legible
from support.measuring import csv_rows

SWEEP = """M,tile,warps,regs,time_us
16,32,4,40,10.0
16,32,8,41,10.1
16,128,4,90,20.0
16,128,8,91,11.0
4096,32,4,40,400.0
4096,32,8,41,OOM
4096,128,4,90,100.0
4096,128,8,91,110.0
"""


def test_the_best_the_gain_the_knobs_and_the_cover(cli, write):
    defaults = ["--default", "tile=32", "--default", "warps=4"]
    for _ in range(2):
        answer = cli("tune", write(SWEEP), *defaults, "--cover", "1", "--json", "--out", "out").json

    assert answer["geomean"] == pytest.approx(2)
    assert [(case["shape"], case["best"], case["tied"]) for case in answer["cases"]] == [
        ({"M": 16}, {"tile": 32, "warps": 4}, [{"tile": 32, "warps": 8}]),
        ({"M": 4096}, {"tile": 128, "warps": 4}, []),
    ]
    assert answer["cover"] == {
        "configs": [{"tile": 128, "warps": 8}],
        "share_of_best": pytest.approx(1 / 1.1),
    }
    assert (answer["knobs"][0]["name"], answer["knobs"][0]["share_at_worst"]) == (
        "tile",
        pytest.approx(0.5),
    )
    assert (answer["failed"], "1 of 8 runs failed" in answer["headline"]) == (1, True)
    assert csv_rows("out/winners.csv")[1] | {"tied": "0"} == {
        "M": "4096",
        "tile": "128",
        "warps": "4",
        "value": "100.0",
        "default_value": "400.0",
        "unit": "µs",
        "speedup": "4.0",
        "tied": "0",
    }


def test_a_configuration_that_fails_somewhere_covers_nothing_there(write):
    tuning = kp.tune(kp.read(write("M,tile,time_us\n1,8,1\n1,16,OOM\n2,8,OOM\n2,16,1\n")), cover=1)
    assert tuning.cover.share_of_best == 0
    assert_legible(kp.tuning_chart(tuning))


def test_a_pto_swizzle_sweep_needs_no_flags(write):
    header = "M,torch_time_us,custom_swizzle_direction,custom_swizzle_count,custom_swizzle,custom_time_us\n"
    rows = "".join(
        f"{m},{10 * m},{d},{c},d{d}_c{c},{m * (4 + d + abs(c - m))}\n"
        for m in (1, 3)
        for d in (0, 1)
        for c in (1, 3)
    )
    tuning = kp.tune(kp.read(write(header + rows)))
    assert [list(case.best.values()) for case in tuning.winners] == [[0, 1], [0, 3]]
    assert tuning.over_references == {"torch": pytest.approx(2.5)}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--default", "tile=32"], "Give warps too"),
        (["--default", "tile=7"], "was not measured"),
        (["--knob", "tiles"], "no dimension 'tiles'"),
        (["--knob", "tile", "--default", "warps=4"], "no knob 'warps'"),
    ],
)
def test_what_cannot_be_meant_is_refused(cli, write, flags, message):
    done = cli("tune", write(SWEEP), *flags)
    assert (done.status, message in done.err) == (2, True)


def test_reduce_keeps_the_winning_value(write):
    text = "M,tile,impl,time_us\n1,,torch,10\n1,32,mine,20\n1,64,mine,5\n"
    best = kp.read(write(text)).reduce("tile")
    assert best.to_frame()["chosen_tile"].dropna().tolist() == [64]
    assert "5.00 µs (tile=64)" in kp.to_markdown(kp.compare(best))
    assert kp.Results.from_frame(best.to_frame()).dims == ("M",)


@pytest.mark.parametrize("error", ["nan", "0.5"])
def test_a_wrong_output_never_wins_and_one_shape_names_its_winner(write, error):
    rows = f"4,10.1,0.001\n8,2.1,{error}\n2,12.1,0.001\n"
    tuning = kp.tune(kp.read(write("num_warps,time_us,max_abs_err\n" + rows)))
    assert "is num_warps=4, at 10.1 µs" in tuning.headline


def test_unknown_columns_are_knobs_where_that_fills_the_grid(write):
    rows = "16,16,64,9.5\n16,32,64,8.5\n16,32,128,7.5\n32,32,256,4.5\n"
    assert len(kp.tune(kp.read(write("RX,RY,threads,time_ms\n" + rows))).winners) == 1
