import errno
import sys
from pathlib import Path

import pytest

from support.building import python
from support.samples import grid, trace


@pytest.mark.parametrize("fault", ["MemoryError", "ZeroDivisionError"])
def test_a_fault_never_looks_like_a_regression(write, fault):
    program = (
        "from kernelplots import _cli\nfrom kernelplots._readers import read\n"
        f"def fail(*_): raise {fault}\nread.load = fail\n_cli.main(['compare', 'x.csv'])"
    )
    done = python("-c", program)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_failed_write_names_the_file(cli, write, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write(grid())
    monkeypatch.setattr(Path, "write_bytes", fail)
    assert "out/report.md: No space left" in cli("compare", "results.csv", "--out", "out").err


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_a_file_name_need_not_be_utf8(cli, write):
    before, after = write(grid(), "caf\udce9.csv"), write(grid(seed=1), "th\udce9.csv")
    assert cli("compare", before, after, "--out", "out").status == 0
    assert "caf" in Path("out/report.md").read_text()
    assert cli("compare", f"\udce9={before}", after, "--out", "out").status == 0
    assert cli("breakdown", write(trace(), "\udce9.json"), "--out", "out").status == 0
    assert cli("new", "exp\udce9", before).status == 0
    assert cli("build", "--jobs", "1").status == 0
    assert cli("build", "--check", "--jobs", "1").status == 0
    assert cli("report", "exp\udce9").status == 0
