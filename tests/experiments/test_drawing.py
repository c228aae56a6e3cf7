import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from support.building import SCRIPT, changed, python


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_rebuilding_is_identical_under_any_matplotlibrc(write, built, method):
    shutil.rmtree("exp/figures")
    write(
        "font.size: 30\nfont.family: serif\nfigure.dpi: 50\nsavefig.bbox: tight\ntext.usetex: True\naxes.grid: True\n",
        "matplotlibrc",
    )
    script = f"import multiprocessing as m, kernelplots._cli as c; m.set_start_method({method!r}); c.main()"
    assert python("-c", script, "build", "--jobs", "2").returncode == 0
    assert changed(built) == {"matplotlibrc"}


@pytest.mark.parametrize(
    ("target", "sent", "status"),
    [("group", signal.SIGINT, 130), ("parent", signal.SIGTERM, 130), ("worker", signal.SIGKILL, 2)],
)
def test_an_interrupted_build_ends_and_leaves_whole_files(
    write, built, tmp_path_factory, target, sent, status
):
    flag = tmp_path_factory.mktemp("flag") / "pid"
    stall = f"import os, time, pathlib; pathlib.Path({str(flag)!r}).write_text(str(os.getpid())); time.sleep(300); return kp.sweep"
    write(SCRIPT.replace("return kp.sweep", stall), "exp/plot.py")
    script = "import signal, kernelplots._cli as c; signal.signal(signal.SIGINT, signal.default_int_handler); c.main()"
    command = [sys.executable, "-c", script, "build", "--jobs", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while process.poll() is None and not (flag.exists() and flag.read_text()):
            time.sleep(0.05)
        os.kill(
            {"group": -process.pid, "parent": process.pid, "worker": int(flag.read_text())}[target],
            sent,
        )
        # The pipe closes only when every worker has gone too.
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors) == (status, False)
    assert changed(built) <= {"exp/plot.py", "exp/figures/manifest.json"}
