import re
from pathlib import Path

import pandas as pd
import pytest

import kernelplots as kp
from support.samples import grid


def test_sources_take_dimensions_from_file_names(write, tmp_path):
    for block, time in ((8, 20), (24, 10)):
        write(f"N,duration_us\n1,{time}\n", f"data/k_b{block}.csv")
    write('{"device": "910B"}', "data/k_b8.meta.json")
    results = kp.Source(tmp_path / "data/k_b{block}.*").read()
    assert results.values("block") == [8, 24]
    assert kp.compare(results, by="block", baseline=8, candidate=24).geomean == 2


def read_log(path):
    rows = re.findall(r"(\w+) took (\S+) at (\d+)", path.read_text())
    return [{"N": size, "impl": impl, "time": time} for impl, time, size in rows]


@pytest.mark.parametrize("reader", [read_log, lambda path: pd.DataFrame(read_log(path))])
def test_a_source_takes_the_users_own_reader(write, tmp_path, reader):
    write("torch took 8.5 at 64\nmine took 4.25 at 64\n", "run_fp16.log")
    write('{"device": "Test GPU"}', "run_fp16.meta.json")
    results = kp.Source(tmp_path / "run_{dtype}.log", reader=reader, unit="ms").read()
    (case,) = kp.compare(results).cases
    assert (case.shape, case.speedup) == ({"dtype": "fp16", "N": 64}, 2)
    assert "Device: Test GPU" in kp.to_markdown(kp.compare(results))


@pytest.mark.parametrize(
    ("reader", "roles", "message"),
    [
        (lambda path: 1 / 0, {}, "results.csv: <lambda> raised ZeroDivisionError"),
        (lambda path: None, {}, "returned NoneType"),
        (lambda path: [], {}, "results.csv: it has no rows"),
        (kp.read, {"unit": "ms"}, "unit would have no effect"),
    ],
)
def test_a_faulty_reader_gets_a_clear_message(write, tmp_path, reader, roles, message):
    with pytest.raises(kp.InputError, match=message):
        kp.Source(tmp_path / write(grid()), reader=reader, **roles).read()


def test_a_changed_reader_is_run_again_by_a_build(cli, write):
    script = (
        "import kernelplots as kp\n"
        "def rows(path):\n"
        "    return [{'n': 1, 'torch_us': 4, 'NAME_us': float(path.read_text())}]\n"
        "@kp.figure(kp.Source('time.txt', reader=rows))\n"
        "def times(results):\n"
        "    return kp.bars(results)\n"
    )
    write("2", "exp/time.txt")
    for name in ("first", "second"):
        write(script.replace("NAME", name), "exp/plot.py")
        assert cli("build").status == 0
        assert f"| {name} over torch | 2.00× |" in Path("exp/README.md").read_text()
    assert "first" not in Path("exp/figures/manifest.json").read_text()
