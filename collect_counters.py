"""Profile an experiment's kernel with Nsight Compute, once for each setting in its counters.py.

Run it in the experiment's folder. It writes data/counters/SETTING.csv and its .meta.json.
"""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import torch

SECTIONS = ("SpeedOfLight", "MemoryWorkloadAnalysis", "LaunchStats", "Occupancy")
NCU = ["ncu", "--csv", "--clock-control=none", "--profile-from-start=off"]
NCU += [f"--section={section}" for section in SECTIONS]


def launch_once(setting: str) -> None:
    """The first call compiles the kernel, and only the second is profiled."""
    launch = runpy.run_path("counters.py")["launches"]()[setting]
    launch()
    torch.cuda.synchronize()
    with torch.cuda.profiler.profile():
        launch()
        torch.cuda.synchronize()


def collect() -> None:
    folder = Path("data/counters")
    folder.mkdir(exist_ok=True)
    meta = {"format_version": 1, "device": torch.cuda.get_device_name(), "timer": "Nsight Compute"}
    for setting in runpy.run_path("counters.py")["launches"]():
        command = [*NCU, sys.executable, __file__, setting]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

        # The profiler's own messages name paths of this machine.
        rows = [line for line in output.splitlines(keepends=True) if not line.startswith("==")]
        (folder / f"{setting}.csv").write_text("".join(rows))
        (folder / f"{setting}.meta.json").write_text(json.dumps(meta, indent=2) + "\n")


if __name__ == "__main__":
    sys.path.insert(0, ".")
    if sys.argv[1:]:
        launch_once(sys.argv[1])
    else:
        collect()
