"""Time kernelplots as whole processes, each beside its baseline in the same run. Exits 1 if a
target is missed.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import inputs

HERE = Path(__file__).resolve().parent
PYTHON, TOOL = sys.executable, str(Path(sys.executable).with_name("kernelplots"))
GROUPED_MEDIAN = (
    "import pandas, sys; "
    "pandas.read_csv(sys.argv[1]).groupby(['batch', 'N', 'impl']).time_us.median()"
)

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


class Row(NamedTuple):
    work: str
    ours: Cost
    baseline: Cost
    most_ratio: float | None
    most_mebibytes: float | None = None

    @property
    def met(self) -> bool:
        in_time = (
            self.most_ratio is None or self.ours.seconds <= self.most_ratio * self.baseline.seconds
        )
        return in_time and (
            self.most_mebibytes is None or self.ours.mebibytes <= self.most_mebibytes
        )

    def __str__(self) -> str:
        limits = [f"ratio {self.most_ratio:g}"] if self.most_ratio else []
        limits += [f"{self.most_mebibytes:g} MiB"] if self.most_mebibytes else []
        ours, baseline = self.ours.seconds, self.baseline.seconds
        cells = [
            f"{ours:.2f} s",
            f"{baseline:.2f} s",
            f"{ours / baseline:.2f}",
            f"{self.ours.mebibytes:.0f} MiB",
        ]
        return (
            "| "
            + " | ".join([self.work, *cells, ", ".join(limits), "yes" if self.met else "NO"])
            + " |"
        )


def once(command: Command, folder: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return Cost(
        time.perf_counter() - start,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    )


def race(folder: Path, *commands: Command, rounds: int = 3) -> list[Cost]:
    """The median time and the peak memory of each command. They take turns, so drift affects all
    alike.
    """
    turns = [[once(command, folder) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(cost.seconds for cost in own), max(cost.mebibytes for cost in own))
        for own in zip(*turns, strict=True)
    ]


def building(scratch: Path) -> Iterator[Row]:
    folder = scratch / "gallery"
    shutil.copytree(HERE.parent / "fast_hadamard" / "data", folder)
    shutil.copy(HERE / "gallery_plot.py", folder / "plot.py")
    cold = ["sh", "-c", 'rm -rf figures README.md && exec "$0" build', TOOL]
    ours, seaborn = race(folder, cold, [PYTHON, HERE / "gallery_seaborn.py"])
    yield Row("Cold build of 12 figures, against plain seaborn", ours, seaborn, 1 / 7)


def starting(_: Path) -> Iterator[Row]:
    plots = ["make", "--silent", "--no-print-directory", "plots"]
    once(plots, HERE.parent)
    idle, usage, pandas = race(
        HERE.parent, plots, [TOOL, "--help"], [PYTHON, "-c", "import pandas"], rounds=11
    )
    yield Row("make plots, nothing stale, against importing pandas", idle, pandas, 0.5)
    yield Row("kernelplots --help, against importing pandas", usage, pandas, 0.5)


def comparing(scratch: Path) -> Iterator[Row]:
    def compare(path: Path) -> Command:
        return [TOOL, "compare", path, "--baseline", "a", "--candidate", "b", "--json"]

    for samples in (20, 1000):
        million, ten_million = (
            inputs.samples_csv(scratch / f"{rows}.csv", rows, samples) for rows in (10**6, 10**7)
        )
        ours, pandas = race(
            scratch, compare(million), [PYTHON, "-c", GROUPED_MEDIAN, million], rounds=5
        )
        yield Row(f"compare, 1M samples at {samples} a side, against pandas", ours, pandas, 2, 500)
        yield Row(
            f"compare, 10M samples at {samples} a side, against 1M",
            once(compare(ten_million), scratch),
            ours,
            12,
        )


def tuning(scratch: Path) -> Iterator[Row]:
    large, small = (
        inputs.sweep_csv(scratch / f"{count}.csv", count, 4) for count in (20_000, 2000)
    )
    ours, tenth = race(scratch, [TOOL, "tune", large, "--json"], [TOOL, "tune", small, "--json"])
    yield Row("tune, 20,000 configurations on 4 shapes, against 2,000", ours, tenth, 12)


def naming(scratch: Path) -> Iterator[Row]:
    for command, write, count, things in (
        ("breakdown", inputs.instances_csv, 30_000, "instances of one template"),
        ("rank", inputs.contenders_csv, 10_000, "implementations that share few shapes"),
    ):
        paths = [write(scratch / f"{command}{each}.csv", each) for each in (count, count // 10)]
        ours, tenth = race(scratch, *([TOOL, command, path, "--json"] for path in paths))
        yield Row(f"{command}, {count:,} {things}, against {count // 10:,}", ours, tenth, 12)


def simulating(scratch: Path) -> Iterator[Row]:
    def timeline(instructions: int) -> Cost:
        path = inputs.simulator_trace(scratch / "trace.json", instructions)
        return once([TOOL, "timeline", path, "--out", scratch / "report"], scratch)

    tenth, million = timeline(10**5), timeline(10**6)
    yield Row("timeline, 1M instructions, against 100,000", million, tenth, 10, 300)
    yield Row("timeline, 10M instructions, against 1M", timeline(10**7), million, 10, 3000)


def following(scratch: Path) -> Iterator[Row]:
    def history(runs: int) -> Command:
        path = inputs.history_csv(scratch / f"{runs}.csv", 2000, runs)
        return [TOOL, "history", path, "--over", "night", "--json"]

    ours, tenth = race(scratch, history(200), history(20))
    yield Row("history, 2,000 series of 200 runs, against 20 runs", ours, tenth, 12)

    longer = history(500)
    grouped = GROUPED_MEDIAN.replace("'impl'", "'night'")
    ours, pandas = race(scratch, longer, [PYTHON, "-c", grouped, longer[2]], rounds=1)
    yield Row("history, 2,000 series of 500 runs, against pandas", ours, pandas, 8, 400)


def profiling(scratch: Path) -> Iterator[Row]:
    path = inputs.trace(scratch / "trace.json", 300)
    breakdown = [TOOL, "breakdown", path, "--json"]
    ours, load = race(
        scratch, breakdown, [PYTHON, "-c", "import json, sys; json.load(open(sys.argv[1]))", path]
    )
    yield Row("breakdown, 300 MB trace, against json.load", ours, load, 0.3, 200)
    inputs.trace(path, 900)
    yield Row("breakdown, 900 MB trace, against 300 MB", once(breakdown, scratch), ours, None, 200)


def main() -> int:
    # An installed package has its bytecode, whatever PYTHONDONTWRITEBYTECODE says.
    compileall.compile_dir(HERE.parent / "common", quiet=1)

    every_part = (building, starting, comparing, tuning, naming, following, profiling, simulating)
    parts = {part.__name__: part for part in every_part}
    print("| Work | Ours | Baseline | Ratio | Memory | Target | Met |")
    print("| --- | --: | --: | --: | --: | --- | --- |")
    missed = False
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for row in parts[name](Path(scratch)):
                print(row, flush=True)
                missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
