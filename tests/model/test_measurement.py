import pytest

import kernelplots as kp
from support.timings import samples_csv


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

    assert ax.collections[0].get_segments()[0][:, 1].tolist() == [110, 190]
