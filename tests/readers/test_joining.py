import pytest

import kernelplots as kp

ROWS = [("gemm", "old", 4.5), ("gemm", "new", 1.5), ("norm", "old", 0.6), ("norm", "new", 0.2)]


@pytest.mark.parametrize(
    "form",
    [
        "{0}  {1}   {2} ms",
        "{0}  {1}={2}ms",
        "{0} | {1} time: {2} ms",
        "{0}  {1}_time={2}ms {1}_bw={3:.1f}GB/s",
        "{0} | {1} time: {2} ms | {3:.1f} GB/s",
        '{{"kernel": "{0}", "N": 1, "{1}_ms": {2}}}',
    ],
)
def test_sides_in_tables_of_their_own_are_never_pooled(write, form):
    path = write("".join(form.format(*row, 9 / row[2]) + "\n" for row in ROWS), "run.log")
    comparison = kp.compare(kp.read(path))
    assert (comparison.candidate, len(comparison.cases)) == ("new", 2)
    assert comparison.geomean == pytest.approx(3)


def test_phases_on_lines_of_their_own_stay_two_metrics(write):
    lines = [
        f'{{"impl": "{impl}", "N": 1, "{phase}_ms": {time}}}\n'
        for impl in ("old", "new")
        for phase, time in (("fwd", 1.5), ("bwd", 4.5))
    ]
    results = kp.read(write("".join(lines), "run.jsonl"))
    assert sorted((row.metric.name, row.value) for row in results.rows if row.impl == "new") == [
        ("bwd time", 4500),
        ("fwd time", 1500),
    ]
