"""Measure one revision against another.

`sides` gives each revision a built copy of its own, and `redirect` makes its processes load their
code from there. `harness` runs the benchmark once. `duel` lets two sides take turns until
`stopping` is satisfied, with `runs_file` keeping the runs. `bisection` repeats that to find a
commit.
"""
