import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import kernelplots as kp
from kernelplots._analysis.stats import rank_compare, survives_correction
from samples import ROOT, grid, native

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(
    ("n", "m"), [(4, 4), (5, 9), (20, 20), (50, 50), (3, 400), (70, 90), (300, 200)]
)
def test_rank_statistics_agree_with_scipy(n, m):
    random = np.random.default_rng(n)
    x, y = random.lognormal(0.03, 0.05, (3, n)), random.lognormal(0, 0.05, (3, m))
    method = "exact" if n * m <= 2500 else "asymptotic"
    for a, b, low, high, p in zip(x, y, *rank_compare(x, y), strict=True):

        def p_at(shift, a=a, b=b):
            return stats.mannwhitneyu(a / shift, b, method=method).pvalue

        assert p == pytest.approx(p_at(1), rel=1e-6)
        # The interval is the set of ratios that the test does not reject.
        nudge = 1 + (1e-8 if method == "exact" else 3e-5)
        assert (
            max(p_at(low / nudge), p_at(high * nudge))
            <= 0.05
            < min(p_at(low * nudge), p_at(high / nudge))
        )


def test_ties_are_corrected_for():
    random = np.random.default_rng(0)
    x, y = (
        random.integers(100, 104, (1, 80)).astype(float),
        random.integers(100, 105, (1, 80)).astype(float),
    )
    assert rank_compare(x, y)[2][0] == pytest.approx(stats.mannwhitneyu(x[0], y[0]).pvalue)


@given(seeds)
def test_the_correction_agrees_with_scipy(seed):
    p_values = np.random.default_rng(seed).random(30) ** 5
    assert list(survives_correction(p_values)) == list(
        stats.false_discovery_control(p_values) <= 0.05
    )


def mixed(seed, samples):
    random = np.random.default_rng(seed)
    return grid(
        lambda *_: random.choice([0.8, 0.97, 1, 1.03, 1.3]), samples=samples, noise=0.015, seed=seed
    )


def outcomes(comparison):
    return {
        tuple(case.shape.values()): (pytest.approx(case.speedup), case.verdict)
        for case in comparison.cases
    }


@given(seeds, st.sampled_from([1, 3, 9, 61]))
def test_swapping_sides_inverts_everything(write, seed, samples):
    results = kp.read(write(mixed(seed, samples)))
    forth, back = kp.compare(results, baseline="base"), kp.compare(results, baseline="new")
    for one, other in zip(forth.cases, back.cases, strict=True):
        assert one.speedup * other.speedup == pytest.approx(1)
        assert (one.low or 1) * (other.high or 1) == pytest.approx(1)
        assert other.verdict == {"faster": "slower", "slower": "faster"}.get(
            one.verdict, one.verdict
        )


@given(seeds)
def test_row_order_units_and_rates_change_nothing(write, seed):
    header, *rows = mixed(seed, 9).splitlines()
    expected = outcomes(kp.compare(kp.read(write("\n".join([header, *rows, ""])))))
    np.random.default_rng(seed).shuffle(rows)
    for unit, convert in {
        "time_us": float,
        "time_s": lambda t: t / 1e6,
        "gbs": lambda t: 5000 / t,
    }.items():
        lines = [
            f"{row.rpartition(',')[0]},{convert(float(row.rpartition(',')[2]))!r}" for row in rows
        ]
        comparison = kp.compare(
            kp.read(write("\n".join([header.replace("time_us", unit), *lines, ""])))
        )
        assert {
            tuple(case.shape.values()): (case.speedup, case.verdict) for case in comparison.cases
        } == expected


def verdict(write, *texts, **options):
    sides = [kp.read(write(text, f"{number}.csv")) for number, text in enumerate(texts)]
    return kp.compare(*sides, **options).cases[0].verdict


def test_the_threshold_is_wider_across_runs(write):
    together = native({(1, "base"): 103.5, (1, "new"): 100})
    assert verdict(write, together) == "faster"
    assert verdict(write, together, threshold=5) == "same"
    assert verdict(write, native({(1, "k"): 103.5}), native({(1, "k"): 100})) == "same"
    apart = together.replace("impl", "run,impl").replace("base", "0,base").replace("new", "1,new")
    assert verdict(write, apart) == "same"


def test_noise_gives_no_verdict(write):
    assert verdict(write, native({(1, "base"): 103, (1, "new"): 100}, noise=0.1)) == "inconclusive"


def test_summaries_are_judged_by_their_spread(write):
    assert verdict(write, "n,impl,median_us,std_us\n1,base,120,1\n1,new,100,1\n") == "faster"
    assert (
        verdict(write, "n,impl,median_us,std_us\n1,base,120,15\n1,new,100,15\n") == "inconclusive"
    )


def test_lone_numbers_need_five_percent(write):
    comparison = kp.compare(kp.read(write("n,base_us,new_us\n1,104,100\n2,106,100\n3,100,106\n")))
    assert [(case.verdict, case.low) for case in comparison.cases] == [
        ("same", None),
        ("faster", None),
        ("slower", None),
    ]
    assert "Noise was not measured" in comparison.notes[0]


def test_too_few_samples_say_how_many_would_do(write):
    comparison = kp.compare(kp.read(write(grid(samples=3))))
    assert comparison.counts["inconclusive"] == 9
    assert "is inconclusive" in comparison.headline
    assert "6 a side would do" in comparison.notes[0]
    one_slow = grid(lambda batch, n: 0.5 if (batch, n) == (1, 128) else 1, samples=6)
    assert kp.compare(kp.read(write(one_slow))).counts["slower"] == 1


@pytest.mark.parametrize(
    ("runs", "expected"), [((100, 101, 111, 112), "slower"), ((100, 110, 112, 122), "inconclusive")]
)
def test_the_spread_between_runs_counts(cli, write, runs, expected):
    files = [write(native({(1, "k"): time}, samples=40, seed=time), f"{time}.csv") for time in runs]
    sides = [
        f"{label}={file}" for label, file in zip(("old", "old", "new", "new"), files, strict=True)
    ]
    assert cli("compare", *sides, "--json").json["cases"][0]["verdict"] == expected


def test_identical_kernels_on_a_real_gpu_show_no_change():
    control = kp.read(ROOT / "block_rotate_fp16/data/rotate.csv").where(depth=1)
    assert (
        "no measurable change"
        in kp.compare(control, baseline="single", candidate="pipelined").headline
    )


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


def test_different_problems_are_never_paired(cli, write):
    for column, first, second in (("N", 1, 2), ("topk", 3, 8), ("dtype", "fp16", "bf16")):
        a, b = (
            write(f"M,{column},time_us\n1,{value},5\n2,{value},9\n", f"{value}.csv")
            for value in (first, second)
        )
        assert "--ignore" in cli("compare", a, b).err
        assert cli("compare", a, b, "--ignore", column, "--json").json["geomean"] == 1


def test_a_dimension_that_only_one_file_has_is_said(cli, write):
    files = write("M,time_us\n1,5\n", "a.csv"), write("M,N,time_us\n1,1,5\n1,64,50\n", "b.csv")
    assert "Only one side has N" in cli("compare", *files, "--json").json["notes"][0]
    assert cli("compare", *files, "--where", "N=1", "--json").json["geomean"] == 1


@pytest.mark.parametrize(("lost", "status"), [(1, 0), (10, 1)])
def test_a_case_fails_with_half_its_samples(cli, write, lost, status):
    text = native({(1, "base"): 9}) + "".join(
        f"1,new,{n},{'nan' if n < lost else 9 + n / 1000}\n" for n in range(20)
    )
    done = cli("compare", write(text), "--fail-on-regression")
    assert done.status == status
    assert f"{lost} sample" in done.out


def test_totals_over_different_counts_are_flagged(write):
    text = "M,impl,iters,total_time_ms\n1,torch,100,10\n1,mine,1000,50\n"
    assert "totals over different numbers" in kp.compare(kp.read(write(text))).notes[0]
