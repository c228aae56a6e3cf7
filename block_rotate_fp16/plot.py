"""(M x 128) times a 128 x 128 rotation, single-buffered against pipelined loads."""

import kernelplots as kp

ROTATE = kp.Source("data/rotate.csv")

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


if __name__ == "__main__":
    kp.main()
