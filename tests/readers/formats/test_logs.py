import pytest

import kernelplots as kp

LINES = "N=1 old=10.0 us new=5.0 us\nN=2 old=80.0 us new=10.0 us\n"


def serving(title, mean, tail):
    return (
        f"{title}:\n==== Serving Benchmark Result ====\nSuccessful requests:     100\n"
        f"Total generated tokens:  {int(mean * 7)}\nOutput token throughput (tok/s):  800.50\n"
        f"----Time to First Token----\nMean TTFT (ms):   {mean}\nP99 TTFT (ms):    {tail}\n======\n"
    )


def test_serving_blocks_keep_mean_and_tail_apart(write):
    results = kp.read(write(serving("Before", 200.0, 300.0) + serving("After", 100.0, 600.0)))
    assert kp.compare(results, metric="TTFT time").geomean == pytest.approx(2)
    assert kp.compare(results, metric="P99 TTFT time").geomean == pytest.approx(0.5)


@pytest.mark.parametrize("line", ["N=4 old=90.0 us new=OOM\n", "N=4 failed: out of memory\n"])
def test_a_line_about_a_failure_is_a_failed_case(write, line):
    comparison = kp.compare(kp.read(write(LINES + line)))
    assert [(case.shape["N"], case.verdict) for case in comparison.unmatched] == [(4, "failed")]


def test_a_line_that_is_cut_short_fails_the_strict_gate(write):
    assert kp.compare(kp.read(write(LINES + "Total time: 12.5 s\n"))).passes(strict=True)
    comparison = kp.compare(kp.read(write(LINES + "N=4 old=90.0 us")))
    assert not comparison.passes(strict=True)
    assert "line 3" in " ".join(map(str, comparison.notes))


def test_a_pattern_reads_what_nothing_else_does(cli, write):
    path = write("<old|1|10.5>\n<new|1|5.25>\n".replace("|", "~"))
    refused = cli("compare", path)
    assert (refused.status, "not recognised" in refused.err) == (2, True)
    assert "old~1~10.5" in refused.err and "--pattern" in refused.err

    pattern = r"<(?P<impl>\w+)~(?P<N>\d+)~(?P<time_us>[\d.]+)>"
    assert cli("compare", path, "--pattern", pattern, "--json").json["geomean"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(", "not a valid regular expression"),
        (r"(\d+)", "no named groups"),
        ("(?P<a>z)", "nothing in it"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused(write, pattern, message):
    with pytest.raises(kp.InputError, match=message):
        kp.read(write(LINES), pattern=pattern)


def test_a_closing_fail_marks_the_case(write):
    text = LINES.replace("\n", " PASS\n") + "N=4 old=90.0 us new=9.0 us FAIL\n"
    comparison = kp.compare(kp.read(write(text)))
    assert [case.shape["N"] for case in comparison.unmatched] == [4]


def test_a_time_per_item_stays_with_its_own_line(write):
    text = "sample time = 30.5 ms (0.5 ms per token)\neval time = 900.5 ms (15.5 ms per token)\n"
    assert {"sample per token", "eval per token"} < set(kp.read(write(text)).impls)


def test_a_table_without_results_does_not_hide_the_log_under_it(write):
    box = "| GPU  Name   | Memory-Usage | GPU-Util |\n|=============+==============+==========|\n| 0  V100     | 0MiB / 16MiB | 0%       |\n\n"
    log = "Naive | Time: 8.5 ms | GFLOPS: 10.5\nTiled | Time: 4.25 ms | GFLOPS: 21.0\n"
    assert kp.compare(kp.read(write(box + log, "r.log"))).geomean == 2


def test_a_label_keeps_its_own_brackets(write):
    log = "[Torch (FP32)] mean=5.4ms, sd=0.7ms\n[TRT (FP16)] mean=0.5ms, sd=0.03ms\n"
    assert kp.read(write(log)).impls == ("Torch (FP32)", "TRT (FP16)")


def test_sizes_with_colons_in_a_title_are_dimensions(write):
    block = "Test attention B:{} S:512\nold: {} ms\nnew: 1.5 ms\n"
    comparison = kp.compare(kp.read(write(block.format(1, 3.0) + block.format(2, 6.0))))
    assert [(case.shape["B"], case.speedup) for case in comparison.cases] == [(1, 2), (2, 4)]


def test_the_quantity_may_come_before_the_name(write):
    results = kp.read(write("Time old: 0.548\nTime new: 0.274\n"), unit="ms")
    assert kp.compare(results).geomean == pytest.approx(2)


@pytest.mark.parametrize(
    "log",
    [
        "BenchmarkDot/naive/128-8 \t 1000\t  1052 ns/op\n"
        "BenchmarkDot/simd/128-8 \t 5000\t 263 ns/op\n",
        "naive sum f32   [1.040 us 1.052 us 1.070 us]\nsimd sum f32   [0.26 us 0.263 us 0.27 us]\n",
        "dot/naive/128   time:   [1.040 µs 1.052 µs 1.070 µs]\n"
        "                change: [-1.2% +0.1% +1.3%] (p = 0.88 > 0.05)\n"
        "dot/simd/128    time:   [260.0 ns 263.0 ns 267.0 ns]\n",
    ],
)
def test_an_iteration_count_or_bounds_beside_the_time_are_no_dimensions(write, log):
    comparison = kp.compare(kp.read(write(log)), baseline="naive", candidate="simd")
    assert comparison.geomean == pytest.approx(4)


def test_a_case_that_comes_again_under_other_words_is_no_sample(write):
    block = (
        "Running with {} elements...\n"
        "  Thrust          Time: {}s | Valid: YES\n"
        "  One single pass Time: 0.010s | Valid: YES\n"
    )
    results = kp.read(write(block.format(64, "0.020") + block.format(512, "0.080")))
    comparison = kp.compare(results, baseline="Thrust")
    assert {case.shape["elements"]: case.speedup for case in comparison.cases} == {64: 2, 512: 8}


def test_a_scoped_name_stays_whole_and_a_closing_ratio_is_no_dimension(write):
    block = "sorting input that is {}\n std::sort ... {} s\n avx ... 0.25 s (2.00)\n"
    results = kp.read(write(block.format("ascending", 0.5) + block.format("random", 1.0)))
    comparison = kp.compare(results, baseline="std::sort")
    assert [case.speedup for case in comparison.cases] == [2, 4]


def test_a_place_in_the_source_is_no_field_and_commas_make_no_csv(write):
    line = "LOG (speed-test.cc:458) For trace, for dim = {}, speed was {} gigaflops.\n"
    log = "Old:\n" + line.format(64, 1.1125) + "New:\n" + line.format(64, 2.2250 + 1e-4)
    comparison = kp.compare(kp.read(write(log)), baseline="Old", candidate="New")
    assert comparison.geomean == pytest.approx(2, rel=1e-3)


def test_a_latency_may_be_named_after_its_number(write):
    log = "qps = 1: 9.8 ms ITL, 0.49s e2e latency\nqps = 2: 9.7 ms ITL, 0.52s e2e latency\n"
    assert [metric.name for metric in kp.read(write(log)).metrics] == ["ITL time", "e2e time"]


@pytest.mark.parametrize(
    "form",
    [
        "  old: ........   {old} us\n  new (v2): ......   {new} us\n",
        "  old: {old} us\n  new (v2): {new} us (padded to 16)\n",
        "Number of NaNs in out: 0\nold: {old} us\nnew (v2): {new} us\n",
    ],
)
def test_text_beside_a_measurement_names_no_implementation(write, form):
    text = "".join(f"N={n}\n" + form.format(old=n * 4.5, new=n * 1.5) for n in (8, 12, 20))
    results = kp.read(write(text))
    assert list(results.impls) == ["old", "new (v2)"]
    assert [case.speedup for case in kp.compare(results).cases] == pytest.approx([3, 3, 3])


@pytest.mark.parametrize(
    "caption", ["RUN {0}\nStarted: 2026-09-28T11:38:5{0}+00:00\n", "trial {0}/3: starting...\n"]
)
def test_numbered_repeats_are_samples_of_one_case(write, caption):
    lines = "N=1 old=10.{0} us new=5.{0} us\nN=2 old=80.{0} us new=10.{0} us\n"
    text = "".join(f"{caption}== results ==\n{lines}".format(run) for run in (1, 2, 3))
    cases = kp.compare(kp.read(write(text))).cases
    assert [case.speedup for case in cases] == pytest.approx([10.2 / 5.2, 80.2 / 10.2])


def test_numbered_runs_of_different_work_are_not_pooled(write):
    titles = ["with the cache flushed each time", "with everything left in the cache"]
    text = "".join(f"Run {run}: {title}\n{LINES}" for run, title in enumerate(titles, 1))
    assert len(kp.compare(kp.read(write(text))).cases) == 4


def test_pasted_outputs_are_named_by_the_words_above_them(write):
    block = "- `{}`\n\n```\nshape of out: [8, 64]\nold 2^20: {} ms\nnew 2^20: 1.5 ms\n```\n\n"
    text = block.format("prefill.py", 3.0) + block.format("decode.py", 6.0)
    cases = kp.compare(kp.read(write(text)), baseline="old", candidate="new").cases
    assert {case.shape["table"]: case.speedup for case in cases} == {
        "prefill.py": 2,
        "decode.py": 4,
    }


def test_rust_benchmarks_are_matched_across_modules(write):
    text = (
        "test naive::box3_old  ... bench:   6,000 ns/iter (+/- 23)\n"
        "test naive::box11_old ... bench:  80,000 ns/iter (+/- 40)\n"
        "test simd::box3_new   ... bench:   2,000 ns/iter (+/- 16)\n"
        "test simd::box11_new  ... bench:  20,000 ns/iter (+/- 26)\n"
    )
    cases = kp.compare(kp.read(write(text)), baseline="old", candidate="new").cases
    assert sorted(case.speedup for case in cases) == pytest.approx([3, 4])


def test_a_name_that_is_measured_on_one_line_is_a_result_on_every_line(write):
    path = write(
        "=== Kernel only ===\n"
        "N=1: old=0.4465 new=0.3239\nN=2: old=1.4345 new=0.9107\n"
        "=== End to end ===\n"
        "Loading:  20%|##   | 387/1951 [00:00<00:00, 3845.29it/s]\n"
        "Loading:  40%|#### | 772/1951 [00:01<00:02, 487.59it/s]\n"
        "N=1: old=42.7ms new=21.0ms\nN=2: old=43.6ms new=22.0ms\nN=4: OOM\n",
        "run.log",
    )

    assert kp.read(path).tally.unread_rows == 2
    results = kp.read(path, unit="ms")
    assert (results.impls, results.tally.unread_rows) == (("old", "new"), 0)
    comparison = kp.compare(results)
    assert len(comparison.cases) == 4
    assert [case.reason for case in comparison.rows if case.reason] == ["new failed: OOM"]


def test_why_a_case_was_skipped_is_no_header(write):
    lines = [
        f"prefill  old   {n}.019 ms\nprefill  new   {n}.078 ms\n"
        "prefill  big   skipped: out of resource: shared memory, Required: 98304, Limit: 65536 B\n"
        f" decode  old   0.{n}88 ms\n decode  new   0.{n}53 ms\n"
        for n in (2, 3)
    ]
    path = write(f"== N=2048\n{lines[0]}== N=4096\n{lines[1]}", "run.log")
    assert len(kp.compare(kp.read(path)).cases) == 4


def test_a_name_may_look_like_a_unit_and_a_remark_is_no_name(write):
    lines = [
        f"N={n}\n  plain  {n}.88 ms  sv[min/max] 1.000/1.001\n  gram NS  {n}.50 ms  sv[min/max] 1/1\n"
        for n in (2, 4)
    ]
    assert kp.read(write("".join(lines), "run.log")).impls == ("plain", "gram NS")


def test_settings_that_only_later_sections_have_stay_in_their_titles(write):
    times = "  Torch time: 0.20 ms\n  Mine time: 0.012 ms\n"
    titles = ["shape (1, 8) f32", "shape (2, 8) f32", "qlen=1 f32", "qlen=2 f32"]
    results = kp.read(write("".join(f"{title}\n{times}" for title in titles), "run.log"))
    assert results.values("table") == titles


def test_figures_without_a_unit_under_other_names_are_said_to_be_unread(write):
    path = write(
        "N=1 eager=0.4465 graph=0.3239\nN=2 eager=1.4345 graph=0.9107\n"
        "N=1 old=42.7ms new=21.0ms\nN=2 old=43.7ms new=22.0ms\n",
        "run.log",
    )
    assert "were not read, at line 1, 2" in kp.read(path).notes[0]
