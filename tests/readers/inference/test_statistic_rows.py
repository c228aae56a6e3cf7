import json

import pandas as pd
import pytest

import kernelplots as kp

STATISTICS = {"old": {"mean": 10.5, "std": 0.4}, "new": {"mean": 5.25, "std": 0.01}}


def summary(results):
    cases = kp.compare(results).cases
    return [(dict(case.shape), case.speedup, case.low, case.high) for case in cases]


def long_table(column, spell=str):
    rows = [
        f"{impl},{N},{spell(name)},{value * N}"
        for impl, own in STATISTICS.items()
        for N in (1, 2)
        for name, value in own.items()
    ]
    return "\n".join([f"impl,N,{column},time_ms", *rows])


@pytest.mark.parametrize("column", ["stat", "metric", "name", "what"])
@pytest.mark.parametrize("spell", [str, str.upper, {"mean": "Avg", "std": "Std. deviation"}.get])
@pytest.mark.parametrize("roles", [{}, {"values": ["time_ms"]}])
def test_statistics_read_alike_as_rows_and_as_columns(write, column, spell, roles):
    clean = (
        "impl,N,mean_ms,std_ms\nold,1,10.5,0.4\nold,2,21.0,0.8\nnew,1,5.25,0.01\nnew,2,10.5,0.02"
    )
    expected = summary(kp.read(write(clean)))
    assert summary(kp.read(write(long_table(column, spell)), **roles)) == expected


def test_what_pandas_describes_is_one_case(write):
    frame = pd.DataFrame({"old_ms": [9.0, 10.5, 11.0, 30.0], "new_ms": [10.7, 10.7, 10.8, 10.8]})
    (case,) = kp.compare(kp.read(write(frame.describe().to_csv()))).cases
    assert case.speedup == pytest.approx(1)


def test_a_closing_average_is_no_total(write):
    text = "Stat,Before,After\nMin,8.5 ms,8.5 ms\nMax,30.5 ms,9.5 ms\nAverage,18.5 ms,9.25 ms\n"
    (case,) = kp.compare(kp.read(write(text))).cases
    assert case.speedup == pytest.approx(2)


def test_a_deviation_in_a_smaller_unit_is_still_one(write):
    text = "|  | Before | After |\n|-|-|-|\n| Mean | 10.5 ms | 10.5 ms |\n| Std | 400 us | 100 us |"
    assert kp.compare(kp.read(write(text))).geomean == pytest.approx(1)


@pytest.mark.parametrize(("name", "speedups"), [("stddev", [2, 0.5]), ("p90", [2, 4, 0.5])])
def test_percentiles_are_cases_and_a_deviation_among_them_is_not(write, name, speedups):
    times = {
        "old": {"p50": 10.5, name: 20.5, "p99.9": 40.25},
        "new": {"p50": 5.25, name: 5.125, "p99.9": 80.5},
    }
    nested = {
        impl: {name: {"time_ms": value} for name, value in own.items()}
        for impl, own in times.items()
    }
    comparison = kp.compare(kp.read(write(json.dumps(nested), "results.json")))
    assert [case.speedup for case in comparison.cases] == pytest.approx(speedups)
    assert ("the median is compared" in str(comparison.notes)) == (name == "stddev")


def test_a_case_that_was_run_twice_has_two_means(write):
    header, rows = long_table("stat").split("\n", 1)
    cases = kp.compare(kp.read(write(f"{header}\n{rows}\n{rows}"))).cases
    assert [case.speedup for case in cases] == [pytest.approx(2)] * 2


@pytest.mark.parametrize(
    "labels",
    [("mean", "std", "max"), ("avg", "max", "min"), ("25%", "50%", "75%"), ("q1", "q2", "q3")],
)
def test_kernels_and_settings_with_such_names_stay_cases(write, labels):
    rows = [f"{label},{at}.5,{at}.25" for at, label in enumerate(labels, 5)]
    text = "\n".join(["name,old_ms,new_ms", *rows])
    assert len(kp.compare(kp.read(write(text))).cases) == 3


def test_a_given_dimension_keeps_its_rows(write):
    assert len(kp.compare(kp.read(write(long_table("stat")), dims=["stat"])).cases) == 4


def test_an_average_under_such_kernels_is_a_total(write):
    text = "op,old_ms,new_ms\nmin,8.5,8.5\nmax,9.5,9.5\nAverage,9.0,9.0\n"
    assert len(kp.compare(kp.read(write(text))).cases) == 2


def test_a_slow_mean_kernel_on_one_side_stays_a_case(write):
    text = "op,old_ms,new_ms\nmean,30.5,7.625\nstd,9.5,9.5\n"
    assert [case.speedup for case in kp.compare(kp.read(write(text))).cases] == [4, 1]


@pytest.mark.parametrize(
    ("header", "fine", "bad"),
    [
        ("time_ms,status", "{},ok", "{},failed"),
        ("time_ms,correct", "{},true", "{},false"),
        ("time_ms,max_abs_error,tolerance", "{},0.0001,0.01", "{},0.9,0.01"),
        ("time_ms", "{}", "OOM"),
    ],
)
@pytest.mark.parametrize(("name", "value"), [("std", 0.4), ("max", 11.5)])
def test_a_failure_on_any_statistics_row_fails_the_gate(cli, write, header, fine, bad, name, value):
    def exit_code(last):
        rows = [f"old,mean,{fine.format(10.5)}", f"old,{name},{fine.format(value)}"]
        rows += [f"new,mean,{fine.format(10.5)}", f"new,{name},{last.format(value)}"]
        path = write("\n".join([f"impl,stat,{header}", *rows]))
        return cli("compare", path, "--fail-on-regression").status

    assert (exit_code(fine), exit_code(bad)) == (0, 1)


@pytest.mark.parametrize(
    ("column", "rows"),
    [
        ("op", "mean,30.5,30.5\nstd,9.5,14.5"),
        ("name", "mean,30.5,30.5\nstd,9.5,9.5\nmax,5.5,25.5"),
        ("name", "mean,30.5,30.5\nstd,9.5,9.5\nmin,35.5,75.5"),
    ],
)
def test_a_slower_reduction_kernel_fails_the_gate(cli, write, column, rows):
    path = write(f"{column},old_ms,new_ms\n{rows}")
    assert cli("compare", path, "--fail-on-regression").status == 1


@pytest.mark.parametrize("tail", ["p90", "P99", "99.9%", "95th percentile"])
def test_a_slower_tail_beside_a_deviation_fails_the_gate(cli, write, tail):
    path = write(f"stat,old_ms,new_ms\nmean,10.5,10.5\nstd,0.4,0.1\n{tail},12.5,50.0")
    mean, slower = kp.compare(kp.read(path)).cases
    assert (mean.speedup, slower.speedup) == pytest.approx((1, 0.25))
    assert mean.low < 1 < mean.high
    assert cli("compare", path, "--fail-on-regression").status == 1


@pytest.mark.parametrize(
    "text",
    [
        "stat,old_ms,new_ms\nmean,10.5,10.5\nstd,0.4,0.1\ntrimmed mean,10.25,10.25",
        "stat,N,old_ms,new_ms\nmean,1,10.5,10.5\nstd,1,0.4,0.1\nmedian,2,20.5,20.5\nstd,2,0.4,0.1",
        "stat,old_ms,new_ms\nmean,10.5,10.5\nstd,6.4,3.1\ntrimmed mean,10.25,10.25",
        "name,old_ms,new_ms\nmean latency,10.5,10.5\nstd latency,0.4,0.1",
        "name,old_ms,new_ms\ngemm_avg,10.5,10.5\ngemm_stddev,0.4,0.1\nrelu_avg,0.2,0.2",
        "kernel,old_ms,new_ms\nMean,10.5,10.5\nStd. dev.,0.4,0.1",
    ],
)
def test_a_spread_that_stays_a_case_is_a_doubt(cli, write, text):
    path = write(text)
    done = cli("compare", path, "--fail-on-regression")
    assert done.status == 2
    assert "may be the spread" in done.out
    column = text.split(",")[0]
    assert cli("compare", path, "--fail-on-regression", "--dim", column).status == 0


def test_reduction_kernels_are_no_doubt(cli, write):
    path = write("op,old_ms,new_ms\nsum,8.5,8.5\nmean,8.75,8.75\nvar,12.5,6.5\nstd,12.5,6.5")
    assert cli("compare", path, "--fail-on-regression").status == 0


def test_a_failure_is_kept_among_several_kinds_of_spread(cli, write):
    rows = ["mean,10.5,10.5,ok", "variance,0.16,0.16,failed", "sem,0.1,0.1,ok"]
    path = write("\n".join(["stat,old_ms,new_ms,new_status", *rows]))
    assert cli("compare", path, "--fail-on-regression").status == 1


@pytest.mark.parametrize(
    ("clean", "typed"),
    [("old,1,std", "OLD,1,std"), ("old,1,std", " old ,1,std"), ("0.02", "0.02\nTotal,12,,48.48")],
)
def test_statistics_as_people_type_them_read_as_clean_ones(write, clean, typed):
    text = long_table("stat")
    assert clean in text
    expected = summary(kp.read(write(text)))
    assert summary(kp.read(write(text.replace(clean, typed)))) == expected


@pytest.mark.parametrize(
    ("name", "cell", "status"),
    [("max", "NaN", 1), ("min", "n/a", 1), ("std", "❌", 1), ("std", "NaN", 0), ("std", "-", 0)],
)
def test_only_a_spread_may_lack_its_number(cli, write, name, cell, status):
    other = 11.5 if name == "max" else 0.4
    path = write(f"stat,old_ms,new_ms\nmean,10.5,10.5\n{name},{other},{cell}")
    assert cli("compare", path, "--fail-on-regression").status == status


@pytest.mark.parametrize("tail", ["p1", "P05", "p10", "0.1%"])
def test_a_rates_slow_tail_is_a_low_percentile(cli, write, tail):
    path = write(f"stat,old_tflops,new_tflops\nmean,10.5,10.5\nstd,0.4,0.4\n{tail},9.5,2.5")
    assert cli("compare", path, "--fail-on-regression").status == 1


def test_a_statistics_word_in_unrelated_names_is_no_doubt(cli, write):
    path = write("op,old_ms,new_ms\navg_pool,30.5,30.5\nstd_sort,2.5,2.5\nvar_len,1.5,1.5")
    assert cli("compare", path, "--fail-on-regression").status == 0
