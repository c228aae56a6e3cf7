import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest

import kernelplots as kp
from support.measuring import csv_rows

SCRIPT = """
import os, sys
from pathlib import Path
import kernelplots as kp

with open("started", "a") as log:
    print(os.getpid(), os.environ.get("OPENBLAS_NUM_THREADS"), *sys.argv[1:], file=log)
run = len(Path("started").read_text().splitlines())

class Timer:
    def time_us(self, call):
        return call()

    def describe(self):
        return {"device": "made up", "clock": f"{run} MHz", "peak_gbs": str(8 + run)}

def variants(N):
    return [kp.Variant("base", lambda: 100.0), kp.Variant("new", lambda: 96.0 - run)]

kp.measure("data/x.csv", variants, [{"N": 1}], timer=Timer())
kp.record("data/lanes.csv", [{"N": 1, "true": 3, "total": 4}], {})
"""


def test_runs_are_fresh_processes_pooled_under_a_run_column(cli, write):
    done = cli("bench", write(SCRIPT, "bench.py"), "--", "--dtype", "bf16")

    started = [line.split() for line in Path("started").read_text().splitlines()]
    meta = json.loads(Path("data/x.meta.json").read_text())
    comparison = kp.compare(kp.read("data/x.csv"))

    assert done.status == 0
    assert len({os.getpid(), *(int(line[0]) for line in started)}) == 4
    assert started[0][2:] == ["--dtype", "bf16"]
    assert Counter(row["run"] for row in csv_rows("data/x.csv")) == {"1": 50, "2": 50, "3": 50}
    assert (meta["runs"], meta["clock"], meta["peak_gbs"]) == (3, "1 MHz, 2 MHz, 3 MHz", "11")
    assert comparison.interval == pytest.approx((100 / 95, 100 / 93))
    assert comparison.cases[0].threshold == 0.02
    assert not any("single run" in note for note in comparison.notes)
    assert re.search(r"Run 2 of 3, about \d+ s left", done.err)
    # The same counts three times are still 3 of 4 lanes.
    assert kp.read_masks("data/lanes.csv").cases[0].total == 4


def test_each_run_has_an_order_of_its_own(cli, write):
    cli("bench", "--runs", "2", write(SCRIPT, "bench.py"))
    order = [row["impl"] for row in csv_rows("data/x.csv")]
    assert order[:50] != order[50:]


def test_a_run_that_fails_replaces_nothing_and_loses_nothing(cli, write, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write("earlier", "data/x.csv")

    done = cli("bench", write(SCRIPT + "sys.exit(run == 2)", "bench.py"))

    assert done.status == 2
    assert "bench.py: run 2 ended with status 1" in done.err
    assert Path("data/x.csv").read_text() == "earlier"
    kept = Path(re.search(r"kept in (.+)\.$", done.err)[1])
    assert len(list(kept.glob("1/*/results.csv"))) == 2


def test_a_script_that_records_nothing_is_refused(cli, write):
    done = cli("bench", write("", "bench.py"))
    assert (done.status, "recorded nothing" in done.err) == (2, True)


def test_the_script_keeps_its_blas_threads(write, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    command = [
        sys.executable,
        "-m",
        "kernelplots",
        "bench",
        "--runs",
        "1",
        write(SCRIPT, "bench.py"),
    ]
    subprocess.run(command, check=True)
    assert Path("started").read_text().split()[1] == "None"
