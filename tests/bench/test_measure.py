import csv
import gzip
import json
import re
from pathlib import Path

import numpy as np
import pytest

import kernelplots as kp
from kernelplots._charts.canvas.grid import CellLabels
from support.measuring import CountingTimer, measured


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
        "warmup",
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


def test_inputs_that_do_not_fit_fail_their_shape_and_no_other():
    def variants(M, N):
        if N == 8:
            raise MemoryError
        return doubling()(M, N)

    kp.measure("x.csv", variants, SHAPES, timer=CountingTimer())

    failures = {
        (row.impl, row.shape["N"]): row.failure for row in kp.read("x.csv").rows if row.failure
    }
    assert failures == dict.fromkeys(
        [("base", 8), ("new", 8)], "failed: out of memory for the inputs"
    )


def test_a_fault_in_the_script_is_not_blamed_on_a_kernel():
    with pytest.raises(KeyError):
        kp.measure("x.csv", lambda M, N: {}["typo"], SHAPES, timer=CountingTimer())


def test_results_are_not_replaced_by_nothing_but_failures(write):
    write("earlier", "x.csv")
    with pytest.raises(kp.InputError, match=r"no variant ran .*ZeroDivisionError"):
        measured(kp.Variant("a", lambda: 1 / 0))
    assert Path("x.csv").read_text() == "earlier"


def test_progress_and_the_time_left_go_to_standard_error(capsys):
    kp.measure("x.csv", doubling(), iter(SHAPES), timer=CountingTimer())
    out, err = capsys.readouterr()
    assert out == ""
    assert re.fullmatch(r"x.csv: 1 of 2 shapes, about \d+ s left\nx.csv: 2 shapes in \d+ s\n", err)


def test_a_name_that_ends_in_gz_is_compressed():
    kp.measure("x.csv.gz", doubling(), SHAPES, timer=CountingTimer())
    assert gzip.decompress(Path("x.csv.gz").read_bytes()).startswith(b"M,N,")
    assert kp.read("x.csv.gz").rows[0].origins[0].device == "counter"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"memory": True}, "CountingTimer cannot count memory"),
        ({"warmup": -1}, "0 or more"),
        ({"peaks": True, "timer": kp.WallTimer()}, "measures an accelerator"),
    ],
)
def test_an_option_that_cannot_work_is_refused(options, message):
    with pytest.raises(kp.InputError, match=message):
        measured(kp.Variant("a", list), **options)
