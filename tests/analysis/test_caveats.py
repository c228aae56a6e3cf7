import json
from itertools import product

import pytest

import kernelplots as kp
from support.samples import grid


def test_too_few_samples_say_how_many_would_do(write):
    comparison = kp.compare(kp.read(write(grid(lambda *_: 1.04, samples=3))))
    assert comparison.counts["inconclusive"] == 9
    assert "is inconclusive" in comparison.headline
    assert "6 a side at least" in comparison.notes[0]
    one_slow = grid(lambda batch, n: 0.5 if (batch, n) == (1, 128) else 1, samples=6)
    assert kp.compare(kp.read(write(one_slow))).counts["slower"] == 1


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("1,10,10\n2,20,20\n3,900,30\n", "without n=3 (30.0×) it is 1.00×"),
        ("1,5,5\n16,5.1,5\n256,5.2,5.1\n", "launch overhead"),
        ("1,5,5\n16,50,\n", "only base has it"),
    ],
)
def test_caveats(write, rows, note):
    def notes(rows):
        return " ".join(kp.compare(kp.read(write("n,base_us,new_us\n" + rows))).notes)

    assert note in notes(rows)
    assert note not in notes("1,5,5\n16,50,50\n256,500,500\n")


def test_different_devices_and_timers_are_noticed(cli, write):
    for name in "ab":
        write(grid(), f"{name}.csv")
        write(f'{{"device": "GPU {name}", "timer": "clock {name}"}}', f"{name}.meta.json")
    notes = " ".join(cli("compare", "a.csv", "b.csv", "--json").json["notes"])
    assert "different devices: GPU a (before) and GPU b (after)" in notes
    assert "different timers" in notes


def test_totals_over_different_counts_are_flagged(write):
    text = "M,impl,iters,total_time_ms\n1,torch,100,10\n1,mine,1000,50\n"
    assert "totals over different numbers" in kp.compare(kp.read(write(text))).notes[0]


@pytest.mark.parametrize(
    ("cols", "time", "device", "is_noted"),
    [
        ((8, 8, 8), 5, "H100", True),
        ((8, 8, 8), 5, "Intel(R) Xeon(R) Gold", False),
        ((8, 8, 8), 400, "H100", False),
        ((256, 16, 1), 5, "H100", False),
    ],
)
def test_launch_overhead_is_blamed_only_where_it_could_be(write, cols, time, device, is_noted):
    write(json.dumps({"device": device}), "results.meta.json")
    sizes = zip((1, 16, 256), cols, strict=True)
    rows = "".join(f"{rows},{columns},{time},{time}\n" for rows, columns in sizes)
    notes = kp.compare(kp.read(write("rows,cols,base_us,new_us\n" + rows))).notes
    assert ("launch overhead" in " ".join(notes)) == is_noted


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({}, []),
        ({"card": "bb"}, ["cards: aa (before) and bb (after)."]),
        ({"card": ""}, []),
        ({"warmup": "50 rounds"}, ["warm-up settings: 5 rounds (before) and 50 rounds (after)."]),
        ({"device": "H200", "card": "bb"}, ["devices: H100 (before) and H200 (after)."]),
    ],
)
def test_another_card_or_warm_up_is_named(write, after, expected):
    setup = {"device": "H100", "card": "aa", "warmup": "5 rounds"}
    for name, meta in (("a", setup), ("b", setup | after)):
        write("N,time_us\n1,10\n", f"{name}.csv")
        write(json.dumps(meta), f"{name}.meta.json")

    notes = kp.compare(kp.read("a.csv"), kp.read("b.csv")).notes

    assert [note.partition("different ")[2] for note in notes if "different" in note] == expected


@pytest.mark.parametrize(
    ("runs", "trials", "is_noted"), [(1, 20, True), (3, 20, False), (20, 1, False)]
)
def test_a_single_run_says_what_its_interval_leaves_out(write, runs, trials, is_noted):
    rows = product(("base", "new"), range(runs), range(trials))
    text = "".join(
        f"{impl},{run},{trial},{10 + trial / 100 + run / 50}\n" for impl, run, trial in rows
    )

    notes = kp.compare(kp.read(write("impl,run,trial,time_us\n" + text))).notes

    assert any("a rerun may differ" in note for note in notes) == is_noted


@pytest.mark.parametrize(("fast_runs", "is_noted"), [(3, False), (4, True)])
def test_a_paired_speedup_that_is_not_the_ratio_of_the_medians_is_explained(
    write, fast_runs, is_noted
):
    rows = [f"base,{run},{10 if run < 3 else 20}" for run in range(7)]
    rows += [f"new,{run},{10 if run < fast_runs else 20}" for run in range(7)]
    notes = kp.compare(kp.read(write("\n".join(["impl,run,time_us", *rows])))).notes
    assert any("not the ratio of the two medians" in note for note in notes) == is_noted


def test_one_of_two_large_gains_is_not_singled_out(write):
    rows = "".join(f"{n},{old},1.00\n" for n, old in enumerate([1.6, 1.61, 1.62, 7.3, 7.39], 1))
    notes = kp.compare(kp.read(write(f"N,old_us,new_us\n{rows}"))).notes
    assert not any("One case moves" in note for note in notes)


def test_a_dimension_that_never_adds_work_is_no_sign_of_launch_overhead(write):
    rows = [f"{n},{scale},{n / 100},{n / 50}\n" for n in (32, 512, 8192) for scale in (1, 10, 30)]
    notes = kp.compare(kp.read(write("len,scale,old_us,new_us\n" + "".join(rows)))).notes
    assert not any("launch overhead" in note for note in notes)


@pytest.mark.parametrize(("drifting", "is_noted"), [(1, False), (4, True)])
def test_drift_counts_only_where_most_runs_have_it(write, drifting, is_noted):
    rows = [
        f"{run},{impl},{trial},{100 + trial * (1 if run < drifting else 0) + trial % 3 / 10}\n"
        for run in range(6)
        for impl in ("old", "new")
        for trial in range(21)
    ]
    notes = kp.compare(kp.read(write("run,impl,trial,time_us\n" + "".join(rows)))).notes
    assert any("Samples drift" in note for note in notes) == is_noted
