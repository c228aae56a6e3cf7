"""Rules that the manual states, each held to values worked out by hand or by scipy."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cmarkgfm
import numpy as np
import pytest
from PIL import Image
from scipy import stats

import kernelplots as kp
from samples import grid

RUNTIME_SCRIPT = """
import kernelplots as kp

@kp.figure(kp.Source("data/*.csv"), featured=True)
def runtime(results):
    return kp.bars(results)
"""
TWO_TIMES = "N,impl,time_us\n1,base,10\n1,new,5\n"


def samples_csv(samples):
    """A native CSV of {(N, impl): times}."""
    lines = ["N,impl,trial,time_us"]
    for (size, impl), times in samples.items():
        for trial, time in enumerate(times):
            lines.append(f"{size},{impl},{trial},{time}")
    return "\n".join(lines) + "\n"


def link_targets(markdown):
    """Where the links and images lead once GitHub has rendered the text."""
    html = cmarkgfm.github_flavored_markdown_to_html(markdown)
    return re.findall(r'<(?:a href|img src)="([^"]*)"', html)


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
        samples[size, "new"] = [50.0, 50.1, 50.2, 50.3, 50.4]
    results = kp.read(write(samples_csv(samples)))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.best.low > 1.9
    assert comparison.counts[verdict] == changed
    assert comparison.counts["same"] == cases - changed


def test_a_slowdown_that_the_rank_test_does_not_confirm_passes_the_gate(cli, write):
    # Four samples a side give p = 2 / 70 = 0.029 at best, and one case of two needs 0.025.
    samples = {
        (1, "base"): [100.0, 100.1, 100.2, 100.3],
        (1, "new"): [200.0, 200.1, 200.2, 200.3],
        (2, "base"): [100.0, 100.1, 100.2, 100.3],
        (2, "new"): [100.0, 100.1, 100.2, 100.3],
    }

    done = cli("compare", write(samples_csv(samples)), "--fail-on-regression", "--json")

    assert done.json["worst"]["high"] < 0.51
    assert done.json["worst"]["verdict"] == "inconclusive"
    assert done.status == 0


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


# Medians


@pytest.mark.parametrize(("times", "median"), [([90, 10, 11], 11), ([90, 10, 11, 13], 12)])
def test_the_samples_of_a_file_are_pooled_by_their_median(cli, write, times, median):
    samples = {(1, "base"): times, (1, "new"): [5, 5, 5]}

    case = cli("compare", write(samples_csv(samples)), "--json").json["cases"][0]

    assert case["baseline"] == pytest.approx(median)
    assert case["speedup"] == pytest.approx(median / 5)


def test_repeats_in_several_files_are_pooled_by_the_median_of_all_samples(write, tmp_path):
    # The median of all seven is 13. Their mean is 27, and the two files' medians are 11 and 25.
    write(samples_csv({(1, "base"): [10, 11, 12], (1, "new"): [1, 1, 1]}), "run1.csv")
    write(samples_csv({(1, "base"): [13, 20, 30, 93], (1, "new"): [1, 1, 1]}), "run2.csv")
    results = kp.Source(tmp_path / "run*.csv").read()

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.cases[0].speedup == pytest.approx(13)


def test_the_runs_of_one_file_are_pooled_by_their_median(write):
    write("N,run,base_us,new_us\n1,a,10,5\n1,b,12,6\n1,c,80,4\n")

    comparison = kp.compare(kp.read("results.csv"), baseline="base", candidate="new")

    assert comparison.cases[0].speedup == pytest.approx(12 / 5)


def test_the_interval_across_runs_spans_the_medians_of_the_runs(cli, write):
    write(samples_csv({(1, "mine"): [100] * 10 + [900]}), "old1.csv")
    write(samples_csv({(1, "mine"): [110] * 11}), "old2.csv")
    write(samples_csv({(1, "mine"): [50] * 11}), "new1.csv")
    write(samples_csv({(1, "mine"): [52] * 11}), "new2.csv")
    files = ["old=old1.csv", "old=old2.csv", "new=new1.csv", "new=new2.csv"]

    case = cli("compare", *files, "--json").json["cases"][0]

    assert case["low"] == pytest.approx(100 / 52)
    assert case["high"] == pytest.approx(110 / 50)


# Bands and intervals


def test_the_band_of_a_sweep_runs_from_the_10th_to_the_90th_percentile(write):
    samples = {(1, "mine"): range(100, 201), (2, "mine"): range(400, 299, -1)}
    results = kp.read(write(samples_csv(samples)))

    ax = kp.sweep(results, x="N")

    outline = ax.collections[0].get_paths()[0]
    corners = {(x, y) for x, y in outline.vertices}
    assert corners == {(1, 110), (1, 190), (2, 310), (2, 390)}


def test_the_line_on_a_bar_runs_from_the_10th_to_the_90th_percentile(write):
    results = kp.read(write(samples_csv({(1, "mine"): range(100, 201)})))

    ax = kp.bars(results)

    assert list(ax.lines[0].get_ydata()) == [110, 190]


def test_samples_against_a_summary_use_their_10th_to_90th_percentile(write):
    write(samples_csv({(1, "mine"): range(100, 201)}), "before.csv")
    write("N,impl,median_us,min_us,max_us\n1,mine,50,40,55\n", "after.csv")

    comparison = kp.compare(kp.read("before.csv"), kp.read("after.csv"))

    assert comparison.cases[0].low == pytest.approx(110 / 55)
    assert comparison.cases[0].high == pytest.approx(190 / 40)


def test_the_interval_of_the_geomean_joins_the_geomeans_of_the_bounds(cli, write):
    # The cases are 2 (1 to 4) and 8 (4 to 9), so the geomean is 4 (2 to 6).
    rows = [
        "N,impl,median_us,min_us,max_us",
        "1,base,20,10,40",
        "1,new,10,10,10",
        "2,base,80,40,90",
        "2,new,10,10,10",
    ]
    write("\n".join(rows) + "\n")

    comparison = kp.compare(kp.read("results.csv"), baseline="base", candidate="new")
    answer = cli("compare", "results.csv", "--json").json

    assert comparison.interval == pytest.approx((2, 6))
    assert "4.00× (2.00 to 6.00)" in comparison.headline
    assert answer["low"] == pytest.approx(2)
    assert answer["high"] == pytest.approx(6)


# The direction of units


@pytest.mark.parametrize(
    "unit",
    ["GB/s", "TiB/s", "TFLOP/s", "GFLOPS", "tokens/s", "items/s", "TOPS", "GOPS", "fps", "qps"],
)
def test_twice_as_much_of_a_rate_is_a_speedup(write, unit):
    results = kp.read(write(f"N,impl,value,unit\n1,base,10,{unit}\n1,new,20,{unit}\n"))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.metric.higher_is_better is True
    assert comparison.geomean == pytest.approx(2)
    assert comparison.cases[0].verdict == "faster"


@pytest.mark.parametrize("unit", ["ns", "us", "ms", "s", "cycles", "bytes", "MB", "GiB"])
def test_twice_as_much_time_or_memory_is_a_regression(write, unit):
    results = kp.read(write(f"N,impl,value,unit\n1,base,10,{unit}\n1,new,20,{unit}\n"))

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.metric.higher_is_better is False
    assert comparison.geomean == pytest.approx(0.5)
    assert comparison.cases[0].verdict == "slower"


@pytest.mark.parametrize(("better", "speedup"), [("higher", 2), ("lower", 0.5)])
def test_an_unknown_unit_takes_the_direction_it_is_given(write, better, speedup):
    write("N,impl,value\n1,base,10\n1,new,20\n")
    results = kp.read("results.csv", unit="joules", better=better)

    comparison = kp.compare(results, baseline="base", candidate="new")

    assert comparison.geomean == pytest.approx(speedup)


def test_a_lower_error_is_better(write):
    results = kp.read(write("N,impl,time_us,error\n1,mine,10,0.001\n"))

    directions = {metric.name: metric.higher_is_better for metric in results.metrics}

    assert directions == {"time": False, "error": False}


# Addresses in Markdown


@pytest.mark.parametrize(
    "name",
    [
        "https://example.com/kernel",
        "http://example.com",
        "www.example.com",
        "mailto:me@example.com",
        "mailto:me",
    ],
)
def test_a_name_that_looks_like_an_address_is_not_a_link(write, name):
    results = kp.read(write(f"N,impl,time_us\n1,base,10\n1,{name},5\n"))

    markdown = kp.to_markdown(kp.compare(results, baseline="base", candidate=name))

    assert link_targets(markdown) == []
    assert f"`{name}`" in markdown


def test_link_targets_in_a_gallery_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/run [1] (new).csv")

    assert cli("build", "exp").status == 0

    readme = Path("exp/README.md").read_text()
    assert link_targets(readme) == ["figures/runtime.png", "data/run%20%5B1%5D%20%28new%29.csv"]


def test_image_targets_in_the_top_readme_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "my exp (2)/plot.py")
    write(TWO_TIMES, "my exp (2)/data/results.csv")
    write(
        "<!-- kernelplots:featured -->\n"
        "<!-- /kernelplots:featured -->\n"
        "<!-- kernelplots:gallery -->\n"
        "<!-- /kernelplots:gallery -->\n",
        "README.md",
    )

    assert cli("build").status == 0

    readme = Path("README.md").read_text()
    assert '<img src="my%20exp%20%282%29/figures/runtime.png"' in readme
    assert "](my%20exp%20%282%29/figures/runtime.png)" in readme
    assert "](my%20exp%20%282%29/)" in readme


def test_targets_in_a_report_are_percent_quoted(cli, write):
    write(RUNTIME_SCRIPT, "my exp (2)/plot.py")
    write(TWO_TIMES, "my exp (2)/data/run [1].csv")
    assert cli("build").status == 0

    report = cli("report", "my exp (2)").out

    assert link_targets(report) == [
        "my%20exp%20%282%29/figures/runtime.png",
        "my%20exp%20%282%29/data/run%20%5B1%5D.csv",
    ]


# Staleness and orphans


def test_a_changed_meta_json_makes_a_figure_stale(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/results.csv")
    write('{"device": "First device"}', "exp/data/results.meta.json")
    assert cli("build", "exp").status == 0

    write('{"device": "Second device"}', "exp/data/results.meta.json")

    assert "runtime.png" in cli("build", "exp", "--check").out
    assert "Drew 1 of 1" in cli("build", "exp").out
    assert "Second device" in Path("exp/README.md").read_text()


def test_a_figure_from_another_renderer_is_redrawn(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/results.csv")
    assert "Drew 1 of 1" in cli("build", "exp").out
    assert "Drew 0 of 1" in cli("build", "exp").out

    manifest = json.loads(Path("exp/figures/manifest.json").read_text())
    manifest["figures"]["runtime"]["renderer"] = "0123456789abcdef"
    write(json.dumps(manifest), "exp/figures/manifest.json")

    assert "Drew 1 of 1" in cli("build", "exp").out


def test_a_change_to_the_drawing_code_makes_a_figure_stale(cli, write, tmp_path):
    write(grid(), "exp/data/results.csv")
    write(
        "import kernelplots as kp\n"
        "@kp.figure(kp.Source('data/results.csv'))\n"
        "def speedup(results):\n"
        "    return kp.heatmap(kp.compare(results), x='N', y='batch')\n",
        "exp/plot.py",
    )
    assert cli("build", "exp").status == 0
    package = Path(inspect.getsourcefile(kp)).parent
    heatmap_file = Path(inspect.getsourcefile(inspect.unwrap(kp.heatmap)))
    copy = tmp_path / "site" / "kernelplots"
    shutil.copytree(package, copy)
    command = [sys.executable, "-m", "kernelplots", "build", "exp"]
    environment = os.environ | {"PYTHONPATH": str(copy.parent)}

    before = subprocess.check_output(command, env=environment, text=True)
    with (copy / heatmap_file.relative_to(package)).open("a") as file:
        file.write("# A change.\n")
    after = subprocess.check_output(command, env=environment, text=True)

    assert "Drew 0 of 1" in before
    assert "Drew 1 of 1" in after


def test_a_picture_edited_by_hand_outlives_its_function(cli, write):
    write(RUNTIME_SCRIPT, "exp/plot.py")
    write(TWO_TIMES, "exp/data/results.csv")
    assert cli("build", "exp").status == 0
    picture = Path("exp/figures/runtime.png")
    Image.new("RGB", (8, 8), "red").save(picture)
    edited = picture.read_bytes()

    write(RUNTIME_SCRIPT.replace("def runtime", "def duration"), "exp/plot.py")
    assert cli("build", "exp").status == 0

    assert picture.read_bytes() == edited
    assert "runtime.png" not in Path("exp/README.md").read_text()
