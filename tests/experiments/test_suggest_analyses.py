from pathlib import Path

import pytest

from support.nights import noisy

TIMES = noisy([10] * 4 + [13] * 4)


@pytest.mark.parametrize("in_files", [True, False])
def test_nightly_results_get_a_trend_and_are_not_pooled(cli, write, in_files):
    days = {f"2026-01-0{day}": f"1,{time:.3f}" for day, time in enumerate(TIMES, 1)}
    if in_files:
        files = [write(f"N,time_us\n{row}\n", f"{day}.csv") for day, row in days.items()]
    else:
        files = [write("date,N,time_us\n" + "".join(f"{day},{row}\n" for day, row in days.items()))]
    assert cli("new", "exp", *files).status == cli("build", "exp").status == 0
    assert (
        "1 step (1 slower) in 1 series over 8 runs. At 2026-01-05"
        in Path("exp/README.md").read_text()
    )
