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
