"""A made-up kernel against a made-up baseline."""

import kernelplots as kp

RESULTS = kp.Source("data/results.csv")


@kp.figure(RESULTS, featured=True)
def speedup(results):
    """Speedup by batch size and row length."""
    comparison = kp.compare(results, baseline="base", candidate="new")
    return kp.heatmap(comparison, x="N", y="batch")


@kp.figure(RESULTS)
def runtime(results):
    """Runtime of a single row."""
    return kp.sweep(results.where(batch=1), x="N")


if __name__ == "__main__":
    kp.main()
