"""(M x 128) times a 128 x 128 rotation, single-buffered against pipelined loads."""

import kernelplots as kp

ROTATE = kp.Source("data/rotate.csv")
SERIES = kp.Source("data/series.csv.gz")
COUNTERS = kp.CounterSource("data/counters/single.csv", "data/counters/pipelined.csv")
DELIBERATE = "The pipeline's depth was lowered from 4 to 3 at run 31, on purpose"

kp.style(
    kernel="Block rotation",
    labels={"single": "Single buffer", "pipelined": "Pipelined", "depth": "Depth"},
)


@kp.figure(ROTATE)
def single_against_buffered(results: kp.Results) -> object:
    """Single-buffered loads against a pipeline four deep."""
    return kp.sweep_speedup(
        kp.compare(results.where(depth=4), baseline="single", candidate="pipelined"), x="M"
    )


@kp.figure(COUNTERS)
def counters(profiles: kp.Counters) -> object:
    """Nsight Compute's counters for one launch of 2^20 rows, at depth 1 and at depth 4."""
    kp.style(title="Block rotation: pipelined loads keep the memory busier")
    return kp.counter_chart(profiles)


@kp.figure(ROTATE)
def shallow_against_deep(results: kp.Results) -> object:
    """A pipeline two deep against one eight deep."""
    return kp.sweep_speedup(kp.compare(results, by="depth", baseline=2, candidate=8), x="M")


@kp.figure(ROTATE)
def speedup_by_depth(results: kp.Results) -> object:
    """Speedup at each depth. Depth 1 is the single-buffered kernel again, so its column is a
    control.
    """
    kp.style(title="Block rotation: speedup over a single buffer, by pipeline depth")
    return kp.heatmap(
        kp.compare(results, baseline="single", candidate="pipelined"), x="depth", y="M"
    )


@kp.figure(ROTATE)
def duration(results: kp.Results) -> object:
    """Duration beside PyTorch and a plain copy of the same bytes."""
    return kp.sweep(results.where(depth=4), x="M", reference="copy")


@kp.figure(ROTATE)
def bandwidth(results: kp.Results) -> object:
    """Bandwidth at each pipeline depth, beside a plain copy."""
    return kp.sweep(
        results.where(impl=["pipelined", "copy"]),
        x="M",
        hue="depth",
        metric="bandwidth",
        reference="copy",
    )


@kp.figure(SERIES)
def trend(results: kp.Results) -> object:
    """48 fresh processes, one after another. We lowered the pipeline's depth from 4 to 3 at run 31
    on purpose, and did not tell `history`.
    """
    kp.style(subtitle=DELIBERATE)
    history = kp.history(results, over="run", control="torch")
    return kp.facet(kp.trend, history.where(M=[1024, 65536, 262144, 1048576]), by="M", share=False)


@kp.figure(SERIES)
def every_run(results: kp.Results) -> object:
    """The same runs, with the same deliberate change, as one overview."""
    kp.style(subtitle=DELIBERATE)
    return kp.history_map(kp.history(results, over="run", control="torch"))


if __name__ == "__main__":
    kp.main()
