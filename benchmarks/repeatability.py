"""Do the intervals hold when the same code is measured again?

Give it two folders that each hold the experiments' data, from two separate `make bench`.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import pandas as pd

import kernelplots as kp

CHANGED = ("faster", "slower")
#: The settings that one file compares, where it has a single implementation.
COMPARED_SETTINGS = {"launch.csv": "num_warps"}


def timings(path: Path, run: str | None) -> kp.Results | None:
    """None for a file that holds no timings."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "time_us" not in frame:
        return None
    if run:
        frame = frame[frame["run"] == run]
    return kp.Results.from_frame(frame, values=["time_us"])


def comparisons(results: kp.Results, by: str) -> Iterator[kp.Comparison]:
    for baseline, candidate in combinations(sorted(results.values(by), key=str), 2):
        yield kp.compare(results, baseline=baseline, candidate=candidate, by=by)


def count_file(first: kp.Results, second: kp.Results, by: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for one, other in zip(comparisons(first, by), comparisons(second, by), strict=True):
        again = {frozenset(case.shape.items()): case for case in other.cases}
        for case in one.cases:
            twin = again[frozenset(case.shape.items())]
            assert case.low and case.high and twin.low and twin.high
            counts["intervals"] += 1
            counts["apart"] += case.high < twin.low or twin.high < case.low

    unchanged = kp.compare(first, second)
    counts["cases"] += len(unchanged.cases)
    counts["false"] += sum(case.verdict in CHANGED for case in unchanged.cases)

    frame = second.to_frame()
    slowed = kp.Results.from_frame(frame.assign(value=frame["value"] * 1.1))
    counts["found"] += kp.compare(first, slowed).counts["slower"]
    return counts


def count_all(first: Path, second: Path, run: str | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in sorted(first.glob("*/data/*.csv*")):
        one, other = timings(path, run), timings(second / path.relative_to(first), run)
        # The question is about one card, and not about its host.
        if one and other and "cpu" not in path.name:
            counts += count_file(one, other, COMPARED_SETTINGS.get(path.name, "impl"))
    return counts


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / total:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, type=Path)
    folders = parser.parse_args().folders

    print("| Each set | Intervals that do not overlap | False verdicts | 10% slowdowns found |")
    print("| --- | --: | --: | --: |")
    for label, run in (("All its runs", None), ("Its first run alone", "1")):
        counts = count_all(folders[0], folders[1], run)
        cells = [
            share(counts["apart"], counts["intervals"]),
            share(counts["false"], counts["cases"]),
            share(counts["found"], counts["cases"]),
        ]
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
