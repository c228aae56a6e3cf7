import csv
import json
from pathlib import Path

import numpy as np
import pytest

import kernelplots as kp
from kernelplots._charts.canvas.cell_labels import CellLabels


class CountingTimer:
    def __init__(self, fail_at=None, error=None):
        self.calls, self.fail_at, self.error = 0, fail_at, error

    def time_us(self, run):
        run()
        self.calls += 1
        if self.calls == self.fail_at:
            raise self.error
        return float(self.calls)

    def describe(self):
        return {"device": "counter", "timer": "calls", "cache": "none"}


def doubling(spoil=lambda out, n: out):
    def variants(M, N):
        x = np.linspace(1, 2, N).astype(np.float16)
        expected = x.astype(np.float32) * 2
        return [
            kp.Variant("base", lambda: x * 2, expected, 1e-3, bytes_moved=4000),
            kp.Variant(
                "new", lambda: spoil(x + x, N), expected, 1e-3, settings={"depth": 2}, flops=10**6
            ),
        ]

    return variants


SHAPES = [{"M": 1, "N": 8}, {"M": 1, "N": 16}]


def test_measure_warms_up_interleaves_and_records():
    kp.measure("data/x.csv", doubling(), SHAPES, samples=20, warmup=3, timer=CountingTimer())
    rows = list(csv.DictReader(Path("data/x.csv").read_text().splitlines()))
    assert list(rows[0])[:5] == ["M", "N", "depth", "impl", "trial"]
    assert (len(rows), rows[0]["time_us"]) == (80, "7.000")
    assert {(a["impl"], b["impl"]) for a, b in zip(rows[::2], rows[1::2], strict=True)} == {
        ("base", "new"),
        ("new", "base"),
    }
    for row in rows:
        rate, work = (row["bandwidth_gbs"], 4) if row["impl"] == "base" else (row["tflops"], 1)
        assert float(rate) * float(row["time_us"]) == pytest.approx(work, rel=1e-3)
    meta = json.loads(Path("data/x.meta.json").read_text())
    assert meta.keys() == {
        "format_version",
        "device",
        "timer",
        "cache",
        "software",
        "commit",
        "date",
        "command",
    }
    assert len(kp.compare(kp.read("data/x.csv")).cases) == 2


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_failed_run_leaves_earlier_data(error):
    kp.measure("x.csv", doubling(), SHAPES, timer=kp.WallTimer())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(error):
        kp.measure("x.csv", doubling(), SHAPES, timer=CountingTimer(100, error))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_too_few_samples_are_refused():
    with pytest.raises(kp.InputError, match="20 or more"):
        kp.measure("x.csv", doubling(), SHAPES, samples=19, timer=kp.WallTimer())


@pytest.mark.parametrize(
    "fault",
    [
        lambda out: np.append(out[:-1], 0),
        lambda out: np.append(out[:-1], np.nan),
        lambda out: out[:1],
    ],
)
def test_a_wrong_kernel_is_caught(cli, fault):
    kp.measure(
        "x.csv",
        doubling(lambda out, n: fault(out) if n == 16 else out),
        SHAPES,
        timer=CountingTimer(),
    )
    done = cli("compare", "x.csv", "--fail-on-regression", "--json", "--out", "out")
    assert done.status == 1
    assert [case["shape"]["N"] for case in done.json["cases"]] == [8]
    assert done.json["geomean"] == pytest.approx(done.json["cases"][0]["speedup"])
    assert "new is wrong" in Path("out/report.md").read_text().partition("<details>")[0]
    (labels,) = kp.heatmap(kp.compare(kp.read("x.csv")), x="N", y="M").findobj(CellLabels)
    assert labels.labels[1] == "wrong"
    checked = cli("accuracy", "x.csv", "--json", "--out", "out")
    assert (checked.status, sum(not case["passed"] for case in checked.json["cases"])) == (1, 1)


def test_an_error_column_and_a_tolerance_from_flags(cli, write):
    path = write("n,base_us,new_us,new_abs_error,new_mean_diff\n1,4,2,0.01,9\n2,8,1,0.5,0\n")
    assert "--error" in cli("compare", path, "--tolerance", "0.1").err
    for error in ("abs_error", "new_abs_error"):
        done = cli(
            "compare",
            path,
            "--error",
            error,
            "--tolerance",
            "0.1",
            "--fail-on-regression",
            "--json",
        )
        assert (done.status, done.json["geomean"]) == (1, 2)
    assert (
        cli(
            "compare", path, "--error", "abs_error", "--tolerance", "0.5", "--fail-on-regression"
        ).status
        == 0
    )


def test_errors_without_times(cli, write):
    done = cli(
        "accuracy",
        write("n,impl,max_err\n1,a,0\n1,b,nan\n"),
        "--tolerance",
        "1",
        "--json",
        "--out",
        "out",
    )
    assert [case["passed"] for case in done.json["cases"]] == [True, False]


@pytest.mark.parametrize("column", ["correct", "allclose"])
def test_a_failed_check_column_fails_the_gate(cli, write, column):
    path = write(f"M,torch_us,mine_us,{column}\n1,10,5,True\n2,20,10,False\n")
    done = cli("compare", path, "--fail-on-regression", "--json")
    assert (done.status, done.json["unmatched"][0]["verdict"]) == (1, "wrong")


def test_a_crash_is_not_accurate(cli, write):
    path = write("M,impl,time_us,error,status\n1,a,5,1e-4,ok\n1,b,,,crash\n")
    assert cli("accuracy", path, "--tolerance", "1e-3").status == 1


def test_a_nan_error_is_mentioned_without_a_tolerance(cli, write):
    assert "NaN" in cli("compare", write("M,impl,time_us,error\n1,torch,10,0\n1,mine,5,nan\n")).out


def test_an_infinite_tolerance_is_no_tolerance(cli, write):
    assert (
        "--tolerance" in cli("accuracy", write("n,impl,error,tolerance\n1,a,5,inf\n"), "--json").err
    )
