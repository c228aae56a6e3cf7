import numpy as np
import pytest
from scipy import stats

import kernelplots as kp
from support.samples import native
from support.timings import samples_csv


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


@pytest.mark.parametrize(
    ("runs", "expected"), [((100, 101, 111, 112), "slower"), ((100, 110, 112, 122), "inconclusive")]
)
def test_the_spread_between_runs_counts(cli, write, runs, expected):
    files = [write(native({(1, "k"): time}, samples=40, seed=time), f"{time}.csv") for time in runs]
    sides = [
        f"{label}={file}" for label, file in zip(("old", "old", "new", "new"), files, strict=True)
    ]
    assert cli("compare", *sides, "--json").json["cases"][0]["verdict"] == expected


# The rank test and its correction


@pytest.mark.parametrize(
    ("changed", "cases", "verdict"),
    [
        (1, 6, "faster"),
        (1, 7, "inconclusive"),
        (2, 12, "faster"),
        (2, 13, "inconclusive"),
    ],
)
def test_a_speedup_must_survive_the_correction_across_cases(write, changed, cases, verdict):
    # Five samples wholly below five others give p = 2 / 252 = 0.0079. Benjamini-Hochberg allows
    # 0.05 * changed / cases, which is 0.0083 for 1 of 6 or 2 of 12, and under 0.0078 for the rest.
    samples = {}
    for size in range(1, cases + 1):
        samples[size, "base"] = [100.0, 100.1, 100.2, 100.3, 100.4]
        samples[size, "new"] = [100.0, 100.1, 100.2, 100.3, 100.4]
    for size in range(1, changed + 1):
        samples[size, "new"] = [96.0, 96.1, 96.2, 96.3, 96.4]
    results = kp.read(write(samples_csv(samples)))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.best.low > 1.03
    assert comparison.counts[verdict] == changed
    assert comparison.counts["same"] == cases - changed


def test_a_plain_loss_is_slower_however_few_the_samples(cli, write):
    # Four samples a side give p = 2 / 70 = 0.029 at best, and one case of two needs 0.025.
    samples = {
        (1, "base"): [100.0, 100.1, 100.2, 100.3],
        (1, "new"): [200.0, 200.1, 200.2, 200.3],
        (2, "base"): [100.0, 100.1, 100.2, 100.3],
        (2, "new"): [100.0, 100.1, 100.2, 100.3],
    }

    done = cli("compare", write(samples_csv(samples)), "--fail-on-regression", "--json")

    assert done.json["worst"]["high"] < 0.51
    assert done.json["worst"]["verdict"] == "slower"
    assert done.status == 1


def test_the_cases_called_changed_are_those_that_scipy_finds(write):
    random = np.random.default_rng(0)
    samples = {}
    p_values = []
    for size in range(1, 61):
        base = random.normal(100, 2, 8)
        new = random.normal(100 - size / 15, 2, 8)
        samples[size, "base"] = base
        samples[size, "new"] = new
        p_values.append(stats.mannwhitneyu(base, new, method="exact").pvalue)
    significant = stats.false_discovery_control(p_values, method="bh") <= 0.05
    uncorrected = np.array(p_values) <= 0.05
    assert 0 < significant.sum() < uncorrected.sum()
    results = kp.read(write(samples_csv(samples)))

    comparison = kp.compare(results, baseline="base", candidate="new", threshold=0)

    changed = [case.verdict in ("faster", "slower") for case in comparison.cases]
    assert changed == significant.tolist()


# Thresholds


@pytest.mark.parametrize(
    ("base", "new", "verdict"),
    [
        (101.99, 100, "same"),
        (102.01, 100, "faster"),
        (100, 101.99, "same"),
        (100, 102.01, "slower"),
    ],
)
def test_the_threshold_within_a_run_is_two_percent(write, base, new, verdict):
    samples = {(1, "base"): [base] * 10, (1, "new"): [new] * 10}
    results = kp.read(write(samples_csv(samples)))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.cases[0].verdict == verdict


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (104.99, 100, "same"),
        (105.01, 100, "faster"),
        (100, 104.99, "same"),
        (100, 105.01, "slower"),
    ],
)
def test_the_threshold_across_runs_is_five_percent(write, before, after, verdict):
    write(samples_csv({(1, "mine"): [before] * 10}), "before.csv")
    write(samples_csv({(1, "mine"): [after] * 10}), "after.csv")

    comparison = kp.compare(kp.read("before.csv"), kp.read("after.csv"))

    assert comparison.cases[0].verdict == verdict


@pytest.mark.parametrize(("base", "verdict"), [(104.99, "same"), (105.01, "faster")])
def test_the_threshold_for_lone_numbers_is_five_percent(write, base, verdict):
    results = kp.read(write(f"N,impl,time_us\n1,base,{base}\n1,new,100\n"))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.cases[0].verdict == verdict


def test_the_interval_across_runs_spans_the_medians_of_the_runs(cli, write):
    write(samples_csv({(1, "mine"): [100] * 10 + [900]}), "old1.csv")
    write(samples_csv({(1, "mine"): [110] * 11}), "old2.csv")
    write(samples_csv({(1, "mine"): [50] * 11}), "new1.csv")
    write(samples_csv({(1, "mine"): [52] * 11}), "new2.csv")
    files = ["old=old1.csv", "old=old2.csv", "new=new1.csv", "new=new2.csv"]

    case = cli("compare", *files, "--json").json["cases"][0]

    assert case["low"] == pytest.approx(100 / 52)
    assert case["high"] == pytest.approx(110 / 50)


def test_samples_against_a_summary_use_their_10th_to_90th_percentile(write):
    write(samples_csv({(1, "mine"): range(100, 201)}), "before.csv")
    write("N,impl,median_us,min_us,max_us\n1,mine,50,40,55\n", "after.csv")

    comparison = kp.compare(kp.read("before.csv"), kp.read("after.csv"))

    assert comparison.cases[0].low == pytest.approx(110 / 55)
    assert comparison.cases[0].high == pytest.approx(190 / 40)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("0.002,0.003", "inconclusive"),
        ("0.002,0.002", "inconclusive"),
        ("0.002,0.009", "slower"),
        ("0.00200,0.00300", "slower"),
        ("2,3\n2,4,5", "inconclusive"),
    ],
)
def test_printed_precision_is_part_of_the_uncertainty(write, pair, expected):
    comparison = kp.compare(kp.read(write(f"n,base_ms,new_ms\n1,{pair}\n")))
    assert comparison.cases[0].verdict == expected
    assert ("more digits" in " ".join(comparison.notes)) == (expected == "inconclusive")


def with_host_time(write, name, host_us):
    rows = [f"1,k,{trial},{50 + trial / 100},{host_us + trial / 10}" for trial in range(20)]
    return kp.read(write("\n".join(["N,impl,trial,time_us,host_time_us", *rows]), name))


@pytest.mark.parametrize("threshold", [None, 2])
@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [(30, 80, True), (8, 20, True), (600, 700, True), (50, 200, False), (500, 650, False)],
)
def test_the_hosts_time_differs_between_processes_without_any_change(
    write, before, after, passes, threshold
):
    old, new = with_host_time(write, "a.csv", before), with_host_time(write, "b.csv", after)
    assert kp.compare(old, new, threshold=threshold).passes() == passes


@pytest.mark.parametrize(("newest", "passes"), [(80, True), (190, False)])
def test_a_history_allows_for_the_hosts_noise_too(write, newest, passes):
    times = [31, 33, 30, 36, 32, 35, 31, 34, newest]
    runs = [with_host_time(write, f"{night}.csv", time) for night, time in enumerate(times)]
    assert kp.history(*runs).passes() == passes
