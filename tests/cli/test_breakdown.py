from pathlib import Path

import pytest

from support.samples import trace


def test_two_profiles_give_ratios_and_figures(cli, write):
    found = cli(
        "breakdown",
        "old=" + write(trace(2), "a"),
        "new=" + write(trace(), "b"),
        "--json",
        "--out",
        "out",
    ).json
    assert [one["speedup"] for one in found["profiles"][1]["kernels"]] == [2, 1]
    assert "| main | 30.0 µs (85.7%) | 15.0 µs (75%) | 2.00× |" in Path("out/report.md").read_text()
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        "breakdown.png",
        "report.md",
        "timeline.png",
    ]


@pytest.mark.parametrize("flags", [["--step", "1"], ["--unit", "ms"], ["--ignore", "name"]])
def test_a_flag_that_would_do_nothing_is_refused(cli, write, flags):
    done = cli("breakdown", write(trace(), "t.json"), *flags)
    assert (done.status, done.out) == (2, "")
