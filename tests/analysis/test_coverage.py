import pytest

import kernelplots as kp

BEFORE = "N,time_us,memory_mb\n1,10.5,100.5\n2,20.5,200.5\n4,40.5,400.5\n"


def compare(cli, write, after, *flags):
    files = write(BEFORE, "before.csv"), write(after, "after.csv")
    return cli("compare", *files, *flags, "--json")


@pytest.mark.parametrize(
    ("after", "strict", "said"),
    [
        (BEFORE, 0, "shows no measurable change from before over 3 cases"),
        (BEFORE.replace("4,40.5,400.5\n", ""), 1, "over 2 of 3 cases"),
        (BEFORE + "8,80.5,800.5\n", 0, "over 3 of 4 cases"),
        (BEFORE.replace("200.5", "802.0"), 1, "memory is worse in 1 case"),
        (BEFORE.replace("200.5", ""), 1, "about the same time as before"),
        (BEFORE.replace("200.5", "50.5"), 0, "about the same time as before"),
        (BEFORE.replace("1,10.5,100.5\n2,20.5", "2,61.5"), 1, "0.58× over 2 of 3 cases"),
    ],
)
def test_the_headline_and_the_gates(cli, write, after, strict, said):
    done = compare(cli, write, after, "--strict")
    assert compare(cli, write, after, "--fail-on-regression").status == done.status == strict
    assert said in done.json["headline"]
    assert ("no measurable change" in done.json["headline"]) == (after == BEFORE)
    assert ("Not cleared" in done.err) == bool(strict)


def test_the_json_accounts_for_every_case_row_and_column(cli, write):
    after = "N,time_us,memory_mb,host\n1,10.5,100.5,x\n2,OOM,,x\n8,5.5,1.5,x\nTotal,1,1,\n"
    assert compare(cli, write, after).json["coverage"] == {
        "cases": 4,
        "compared": 1,
        "only_in_baseline": 1,
        "only_in_candidate": 1,
        "failed": 1,
        "wrong": 0,
        "excluded": 0,
        "only_in_other_metrics": 0,
        "unread_rows": 0,
        "rows_read": 6,
        "left_out": [
            {"file": "after.csv", "reason": "summary", "rows": 1, "column": None},
            {"file": "after.csv", "reason": "bookkeeping", "rows": 0, "column": "host"},
        ],
    }


def test_rows_that_could_not_be_read_are_never_cleared(cli, write):
    rows = "x,a,4.5,ms\nx,b,4.5,ms\ny,a,9,zorks\ny,b,1,zorks\n"
    done = cli("compare", write("name,impl,score,unit\n" + rows), "--strict", "--json")
    assert done.status == 1
    assert "2 rows of the input could not be read" in done.json["headline"]


@pytest.mark.parametrize(("new", "passes"), [(108, True), (115, False)])
def test_an_inconclusive_case_that_looks_worse_is_not_cleared(write, new, passes):
    comparison = kp.compare(
        kp.read(write(f"n,impl,mean_us,std_us\n1,base,100,20\n1,new,{new},20\n"))
    )
    assert comparison.passes() == comparison.passes(strict=True) == passes
    assert "is inconclusive" in comparison.headline
    assert "runs with the sides taking turns" in comparison.notes[-1]


def test_a_rate_that_repeats_the_time_is_not_reported_again(write):
    comparison = kp.compare(kp.read(write("n,impl,us,gbs\n1,base,10.0,100.0\n1,new,20.0,50.0\n")))
    assert "bandwidth" not in " ".join([comparison.headline, *comparison.notes])


def test_a_selection_takes_its_other_metrics_with_it(write):
    after = kp.read(write(BEFORE.replace("200.5", "802.0"), "after.csv"))
    comparison = kp.compare(kp.read(write(BEFORE)), after)
    assert [comparison.where(N=n).passes(strict=True) for n in (1, 2)] == [True, False]


def test_a_metric_of_one_side_adds_no_case_beside_the_others_settings(cli, write):
    path = write("n,tile,impl,time_us,GB/s\n1,,base,20,5\n1,64,new,10,\n")
    assert cli("compare", path, "--json").json["coverage"]["cases"] == 1


@pytest.mark.parametrize(("gflops", "metrics"), [(33.9, ["time"]), (9.0, ["time", "compute"])])
def test_a_rate_that_nearly_repeats_a_large_gain_is_not_shown_again(write, gflops, metrics):
    path = write(f"N,impl,time_us,gflops\n1,old,110.0,3.00\n1,new,11.00,{gflops:.2f}\n")
    assert list(kp.compare(kp.read(path)).by_metric) == metrics
